//! Snapshots that differ only by their stamps and their removed objects.

use super::{Snapshot, World};
use crate::error::check_range;
use crate::field::Band;
use crate::field::stamps::{
    Changes, Edits, MAX_STAMPS, Removed, Road, Stamp, Stamps, check_count, check_width, read_edits, subdivide,
};
use crate::files::Files;
use crate::geo::Foot;
use crate::{Cancel, Error, Result};
use rustc_hash::FxHashSet;
use std::path::Path;
use std::sync::Arc;

impl World {
    pub fn stamps(&self) -> &Stamps {
        self.field().stamps()
    }

    pub(crate) fn under(&self, stamps: Stamps) -> Self {
        Self(Arc::new(Snapshot { field: self.field().with_stamps(stamps), ..Snapshot::clone(&self.0) }))
    }

    /// Removed objects stay removed.
    pub fn without_stamps(&self) -> Self {
        self.under(self.stamps().only_removals())
    }

    /// The scattered objects that are gone.
    pub fn removed(&self) -> &Removed {
        &self.stamps().removed
    }

    /// A snapshot in which each object is gone, or back. No tile changes.
    pub fn with_removed(&self, changes: impl IntoIterator<Item = (u64, bool)>) -> Result<Self> {
        let mut stamps = self.stamps().clone();
        changes.into_iter().try_for_each(|(id, is_removed)| stamps.removed.set(id, is_removed))?;
        Ok(self.under(stamps))
    }

    /// A snapshot in which just these objects are gone.
    pub fn with_only_removed(&self, ids: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut stamps = self.stamps().clone();
        stamps.removed = Removed::default();
        self.under(stamps).with_removed(ids.into_iter().map(|id| (id, true)))
    }

    /// A snapshot in which each id has that stamp, or none. It shares this one's files and rivers.
    pub fn edited(&self, edits: impl IntoIterator<Item = (u64, Option<Stamp>)>) -> Result<Self> {
        let mut stamps = self.stamps().clone();
        for (id, stamp) in edits {
            stamps.set(self.shape(), id, stamp).map_err(|error| match error {
                Error::Invalid { field, value, expected } => {
                    Error::invalid(format!("stamp {id}: {field}"), value, expected)
                }
                other => other,
            })?;
        }
        Ok(self.under(stamps))
    }

    /// A snapshot with just these stamps, whose ids count from 0.
    pub fn with_stamps(&self, stamps: impl IntoIterator<Item = Stamp>) -> Result<Self> {
        self.with_only((0..=MAX_STAMPS as u64).zip(stamps).collect())
    }

    /// A snapshot with just the stamps and the removed objects in a file.
    pub fn with_stamp_file(&self, files: &Files, path: &Path) -> Result<Self> {
        let Edits { stamps, removed } = read_edits(files, path)?;
        self.with_only(stamps)
            .and_then(|world| world.with_only_removed(removed))
            .map_err(|cause| Error::malformed(path, cause))
    }

    fn with_only(&self, stamps: Vec<(u64, Stamp)>) -> Result<Self> {
        check_count(stamps.len())?;
        let ids: FxHashSet<u64> = stamps.iter().map(|(id, _)| *id).collect();
        let others = self.stamps().iter().filter(|(id, _)| !ids.contains(id)).map(|(id, _)| (id, None));
        self.edited(others.chain(stamps.into_iter().map(|(id, stamp)| (id, Some(stamp)))))
    }

    /// Saves the removed objects too.
    pub fn save_stamps(&self, path: &Path) -> Result<()> {
        self.stamps().save(path)
    }

    /// Whether both come from one opened world, and so differ by stamps at most.
    pub fn has_same_ground(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.description, &other.0.description)
    }

    /// `None` unless both have the same ground under their stamps.
    pub fn changes_since(&self, older: &Self) -> Option<Changes> {
        self.has_same_ground(older).then(|| self.stamps().changes_since(self.shape(), older.stamps()))
    }

    /// A road through some places that keeps close to this world's ground, and over its water, and is
    /// nowhere steeper than `max_grade` metres a metre. It waits for the ground, as a query does.
    pub fn graded_road(&self, path: &[[f64; 2]], width_m: f64, falloff_m: f64, max_grade: f64) -> Result<Road> {
        check_width(self.shape(), width_m, falloff_m)?;
        check_range("max_grade", max_grade, 0.0..=10.0)?;
        let feet: Vec<Foot> = subdivide(self.shape(), path, width_m.max(2.0))?.iter().map(|(foot, _)| *foot).collect();
        let mut ground_m = Vec::with_capacity(feet.len());
        self.field().sample(Band::FINEST, &feet, &Cancel::default(), &mut |samples| {
            let tops = samples.height_m.iter().zip(samples.water_level_m);
            ground_m.extend(tops.map(|(&height_m, &level_m)| f64::from(height_m.max(level_m + FREEBOARD_M))));
        })?;
        let steps_m: Vec<f64> = feet.windows(2).map(|ends| ends[0].point.distance(ends[1].point)).collect();
        let point = |(foot, height_m)| {
            let [a, b] = self.shape().map_of_foot(foot);
            [a, b, height_m]
        };
        let heights_m = graded(smoothed(ground_m, &steps_m, 2.0 * width_m), &steps_m, max_grade);
        Ok(Road { points: feet.iter().zip(heights_m).map(point).collect(), width_m, falloff_m })
    }
}

/// How far above water a graded road aims to be.
const FREEBOARD_M: f32 = 0.5;

/// Runs `next(last, own, step_m)` along a profile and then back, so that neither direction is favoured.
fn sweep(mut heights_m: Vec<f64>, steps_m: &[f64], next: impl Fn(f64, f64, f64) -> f64) -> Vec<f64> {
    (0..steps_m.len()).for_each(|i| heights_m[i + 1] = next(heights_m[i], heights_m[i + 1], steps_m[i]));
    (0..steps_m.len()).rev().for_each(|i| heights_m[i] = next(heights_m[i + 1], heights_m[i], steps_m[i]));
    heights_m
}

/// Irons out bumps shorter than about `length_m`. The ends keep their heights.
fn smoothed(heights_m: Vec<f64>, steps_m: &[f64], length_m: f64) -> Vec<f64> {
    let ends_m = [heights_m[0], heights_m[steps_m.len()]];
    let mut smooth_m =
        sweep(heights_m, steps_m, |last_m, own_m, step_m| last_m + (own_m - last_m) * step_m / (step_m + length_m));
    for is_end in [false, true] {
        let mut order: Vec<usize> = (0..smooth_m.len()).collect();
        if is_end {
            order.reverse();
        }
        let (error_m, mut along_m) = (ends_m[usize::from(is_end)] - smooth_m[order[0]], 0.0);
        let span_m = steps_m.iter().sum::<f64>().min(4.0 * length_m).max(f64::MIN_POSITIVE);
        for pair in order.windows(2) {
            smooth_m[pair[0]] += error_m * (1.0 - along_m / span_m).max(0.0);
            along_m += steps_m[pair[0].min(pair[1])];
        }
    }
    smooth_m
}

/// Halfway between the road that only cuts and the one that only fills, which strays least from the ground.
fn graded(heights_m: Vec<f64>, steps_m: &[f64], grade: f64) -> Vec<f64> {
    let cut_m = sweep(heights_m.clone(), steps_m, |last_m, own_m, step_m| own_m.min(last_m + grade * step_m));
    let filled_m = sweep(heights_m, steps_m, |last_m, own_m, step_m| own_m.max(last_m - grade * step_m));
    cut_m.into_iter().zip(filled_m).map(|(low_m, high_m)| low_m.midpoint(high_m)).collect()
}
