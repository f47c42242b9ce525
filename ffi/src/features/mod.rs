//! Buildings, roads and points.
