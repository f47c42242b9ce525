//! The height of the ground as a frame draws it.
