//! What a `Scatterer` hands to its host, and the options that it takes.

use super::{Object, Region};
use crate::error::check_range;
use crate::{Error, Result};
use glam::DVec3;
use std::sync::Arc;

/// An object fades out over this last share of its range.
pub const FADE_SHARE: f64 = 0.25;
/// A region's distance is reported in this many steps over its rule's range.
pub(super) const STEPS: f64 = 32.0;

/// All that a moving eye needs of a region, so that it touches neither the region nor its objects.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub rule: usize,
    centre: DVec3,
    radius_m: f64,
    /// For each step of distance, how many objects are in range.
    counts: [u16; STEPS as usize + 1],
}

impl Gauge {
    pub fn of(&Region { rule, ref objects, centre, radius_m, .. }: &Region, largest_m: f64) -> Self {
        let counts = std::array::from_fn(|step| {
            objects.partition_point(|object| f64::from(object.size_m) * STEPS > step as f64 * largest_m) as u16
        });
        Self { rule, centre, radius_m, counts }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScatterOptions {
    /// Multiplies every rule's range.
    pub range_scale: f64,
    /// The share of each rule's objects to show, from the largest down.
    pub density: f64,
    /// How long a region takes to fade in.
    pub fade_s: f64,
    /// Ranges shrink until the objects in them fit. Each takes 80 bytes here.
    pub max_objects: u32,
    /// The most regions that the workers have at once.
    pub requests_per_frame: u32,
    /// The most regions that one update hands over.
    pub arrivals_per_frame: u32,
}

impl Default for ScatterOptions {
    fn default() -> Self {
        Self {
            range_scale: 1.0,
            density: 1.0,
            fade_s: 0.5,
            max_objects: 1_000_000,
            requests_per_frame: 24,
            arrivals_per_frame: 8,
        }
    }
}

impl ScatterOptions {
    pub fn check(&self) -> Result<()> {
        check_range("range_scale", self.range_scale, 0.01..=8.0)?;
        check_range("density", self.density, 0.0..=1.0)?;
        check_range("fade_s", self.fade_s, 0.0..=60.0)?;
        check_range("max_objects", self.max_objects, 1024..=1 << 25)?;
        check_range("requests_per_frame", self.requests_per_frame, 1..=256)?;
        check_range("arrivals_per_frame", self.arrivals_per_frame, 1..=256)
    }
}

/// A region that has objects, as the eyes see it.
#[derive(Clone, Debug)]
pub struct Shown {
    pub region: Arc<Region>,
    /// No object after this many is in range.
    pub count: usize,
    /// No object is nearer than this to an eye. It changes in steps.
    pub distance_m: f64,
    /// An object has faded out at this many times its size.
    pub range_per_size: f64,
    /// On the frame's clock.
    pub arrived_s: f64,
}

impl Shown {
    /// Returns whether anything changed. It holds until an eye has moved one step.
    pub(super) fn measure(&mut self, eyes: &[DVec3], range_m: f64, largest_m: f64, gauge: &Gauge) -> bool {
        let squared = eyes.iter().map(|eye| eye.distance_squared(gauge.centre)).fold(f64::MAX, f64::min);
        let (step_m, range_per_size) = (range_m / STEPS, range_m / largest_m);
        let steps = ((squared.sqrt() - gauge.radius_m) / step_m - 1.0).clamp(0.0, STEPS) as u32;
        let distance_m = f64::from(steps) * step_m;
        let has_changed = (distance_m, range_per_size) != (self.distance_m, self.range_per_size);
        if has_changed {
            (self.distance_m, self.range_per_size) = (distance_m, range_per_size);
            self.count = gauge.counts[steps as usize].into();
        }
        has_changed
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScatterStats {
    /// Regions that have objects, and those objects.
    pub regions: usize,
    pub objects: usize,
    /// The sum of every region's `count`.
    pub objects_in_range: usize,
    /// Regions that are wanted and not up to date.
    pub pending: usize,
    /// `range_scale`, or less if `max_objects` has shrunk it.
    pub range_scale: f64,
    /// Whether `max_objects` has shrunk the ranges, or held a region back.
    pub is_limited: bool,
    /// Whether all that will arrive has arrived and faded in.
    pub is_settled: bool,
}

/// A region is known by a handle: a small number that is its own until it leaves. Apply the lists in
/// the order in which they stand here.
#[derive(Debug, Default)]
pub struct ScatterFrame {
    pub left: Vec<u32>,
    /// One that the host holds already was edited. It takes its own place, and does not fade in again.
    pub arrived: Vec<u32>,
    /// Their `count`, `distance_m` or `range_per_size` is new.
    pub changed: Vec<u32>,
    /// The sum of the updates' times.
    pub clock_s: f64,
    pub stats: ScatterStats,
    /// Why a region could not be made. It is tried again later.
    pub error: Option<Error>,
    pub(super) fade_s: f64,
    pub(super) by_handle: Vec<Option<Shown>>,
}

impl ScatterFrame {
    pub fn get(&self, handle: u32) -> Option<&Shown> {
        self.by_handle.get(handle as usize)?.as_ref()
    }

    /// Every region, with its handle.
    pub fn shown(&self) -> impl Iterator<Item = (u32, &Shown)> {
        (0..).zip(&self.by_handle).filter_map(|(handle, shown)| Some((handle, shown.as_ref()?)))
    }

    /// How much of an object shows, from 0 to 1. A host's shader does the same.
    pub fn opacity(&self, shown: &Shown, object: &Object, eye: DVec3) -> f64 {
        let (range_m, age_s) = (f64::from(object.size_m) * shown.range_per_size, self.clock_s - shown.arrived_s);
        let by_distance = (range_m - eye.distance(object.position)) / (FADE_SHARE * range_m);
        by_distance.clamp(0.0, 1.0) * if age_s < self.fade_s { age_s / self.fade_s } else { 1.0 }
    }
}
