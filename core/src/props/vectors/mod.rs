//! Reads files of buildings, roads and points.
