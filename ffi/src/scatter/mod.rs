//! Scattered objects.
