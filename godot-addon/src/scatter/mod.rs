//! `FacettScatter`.
