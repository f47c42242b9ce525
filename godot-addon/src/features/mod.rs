//! `FacettFeatures`.
