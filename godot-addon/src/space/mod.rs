//! `FacettSystem` and `FacettSky`.
