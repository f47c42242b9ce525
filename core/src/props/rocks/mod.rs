//! Generated rocks.
