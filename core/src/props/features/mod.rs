//! Buildings, roads and points on the terrain's quadtree.
