//! The cube map of the galaxy's glow, built on the workers a strip at a time: first rough, and then fine.

use super::{Errand, glow};
use crate::produce::Pool;
use crate::universe::{Galaxy, Position};
use glam::IVec3;
use std::collections::VecDeque;
use std::ops::Range;

/// The glow is painted from the nearest point of this grid, which makes it a function of the place alone.
const GRID_LY: f64 = 16.0;
/// Within this many steps of the grid, the last map is a better stand-in than a rough one.
const NEAR_STEPS: i32 = 8;
const ROUGH: (usize, bool) = (16, false);
const FINE: (usize, bool) = (6, true);
const STRIP_ROWS: usize = 24;
/// Few, so that tiles never queue long behind them.
const MOST_PENDING: usize = 2;
const CACHED_MAPS: usize = 2;

type Key = (u64, IVec3);
type Faces = [Vec<u32>; 6];

struct Strip {
    face: u8,
    rows: Range<usize>,
    quality: (usize, bool),
}

/// Dropping it, or its cache, only costs the time to paint the same texels again.
pub struct GlowMap {
    key: Option<Key>,
    faces: Faces,
    waiting: VecDeque<Strip>,
    pending: VecDeque<(Strip, Errand<Vec<u32>>)>,
    strips: usize,
    /// Faces that the host has yet to be told of.
    changed: VecDeque<u8>,
    /// Finished maps of other places, oldest first.
    cache: VecDeque<(Key, Faces)>,
}

impl Default for GlowMap {
    fn default() -> Self {
        let (waiting, pending, changed, cache) = Default::default();
        Self { key: None, faces: Faces::default(), waiting, pending, strips: 0, changed, cache }
    }
}

impl GlowMap {
    /// Samples along a face, which is laid out as a root tile is.
    pub const SIDE: usize = glow::CELLS + 1;

    /// Never waits. Returns a face to upload, as RGB9E5 texels in suns per square light year.
    pub fn update(&mut self, pool: &Pool, galaxy: &Galaxy, eye: Position) -> Option<(u8, &[u32])> {
        let key = (galaxy.seed(), ((eye.ly() - galaxy.home().ly()) / GRID_LY).round().as_ivec3());
        if self.key != Some(key) {
            self.move_to(key);
        }
        while let Some(outcome) = self.pending.front().and_then(|(_, errand)| errand.outcome()) {
            let (Strip { face, rows, .. }, _) = self.pending.pop_front()?;
            let texels = &mut self.faces[usize::from(face)];
            texels.truncate(rows.start * Self::SIDE);
            texels.extend(outcome.iter().flat_map(|strip| strip.iter()));
            texels.resize(rows.end * Self::SIDE, 0);
            if rows.end == Self::SIDE {
                self.changed.push_back(face);
                // Before the next pass begins on this face.
                break;
            }
        }
        while self.pending.len() < MOST_PENDING * pool.threads()
            && let Some(strip) = self.waiting.pop_front()
        {
            let (structure, eye_ly) = (*galaxy.structure(), galaxy.home().ly() + key.1.as_dvec3() * GRID_LY);
            let (face, rows, quality) = (strip.face, strip.rows.clone(), strip.quality);
            let paint = move |cancel: &_| glow::paint(&structure, eye_ly, face, rows, quality, cancel);
            self.pending.push_back((strip, Errand::start(pool, paint)));
        }
        self.changed.pop_front().map(|face| (face, &self.faces[usize::from(face)][..]))
    }

    /// From 0 to 1, and 1 only once every face has been handed over.
    pub fn progress(&self) -> f64 {
        let left = self.waiting.len() + self.pending.len() + self.changed.len();
        if self.key.is_none() { 0.0 } else { 1.0 - left as f64 / self.strips.max(left).max(1) as f64 }
    }

    /// Forgets every map, the present one too.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn move_to(&mut self, key: Key) {
        let (is_whole, old) = (self.progress() == 1.0, self.key.replace(key));
        let cached = self.cache.iter().position(|(known, _)| *known == key).and_then(|index| self.cache.remove(index));
        if let Some(old) = old.filter(|_| is_whole) {
            self.cache.push_back((old, std::mem::take(&mut self.faces)));
            self.cache.drain(..self.cache.len().saturating_sub(CACHED_MAPS));
        }
        (self.waiting, self.pending, self.changed) = Default::default();
        if let Some((_, faces)) = cached {
            (self.faces, self.changed, self.strips) = (faces, (0..6).collect(), 6);
            return;
        }
        let is_near = |old: Key| old.0 == key.0 && old.1.saturating_sub(key.1).as_dvec3().length() <= NEAR_STEPS.into();
        if !(is_whole && old.is_some_and(is_near)) {
            self.waiting.extend((0..6).map(|face| Strip { face, rows: 0..Self::SIDE, quality: ROUGH }));
        }
        for (face, first) in
            (0..6).flat_map(|face| (0..glow::CELLS).step_by(STRIP_ROWS).map(move |first| (face, first)))
        {
            let end = if first + STRIP_ROWS == glow::CELLS { Self::SIDE } else { first + STRIP_ROWS };
            self.waiting.push_back(Strip { face, rows: first..end, quality: FINE });
        }
        self.strips = self.waiting.len();
    }
}
