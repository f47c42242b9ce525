//! The objects that collide, round physics anchors. No camera has any part in it.

use super::layout::Layout;
use super::near::{stretch, tiles_near, under};
use super::regions::{Regions, Workers};
use super::{Object, Region, Scatter, Subset};
use crate::collide::{Anchor, check_all};
use crate::error::check_range;
use crate::geo::{Ball, TileId};
use crate::produce::Pool;
use crate::{Cancel, Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_IN_FLIGHT: usize = 64;
/// The farthest that an anchor looks ahead, however fast it is.
const MAX_TRAVEL_M: f64 = 256.0;
/// An anchor reaches at most this many regions each way, however large it is.
const MAX_REGIONS_ACROSS: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidOptions {
    /// Objects within this distance of an anchor's ball are solid.
    pub margin_m: f64,
    /// So are those that it would come that near in this time.
    pub look_ahead_s: f64,
    /// Past this many, those nearest to an anchor are chosen.
    pub max_solids: u32,
}

impl Default for SolidOptions {
    fn default() -> Self {
        Self { margin_m: 8.0, look_ahead_s: 0.5, max_solids: 4096 }
    }
}

impl SolidOptions {
    pub fn check(&self) -> Result<()> {
        check_range("margin_m", self.margin_m, 0.1..=1000.0)?;
        check_range("look_ahead_s", self.look_ahead_s, 0.0..=60.0)?;
        check_range("max_solids", self.max_solids, 1..=1 << 20)
    }
}

/// Each list is in order of id. An object that an edit has moved is in both, so remove first.
#[derive(Clone, Debug, Default)]
pub struct SolidChanges {
    pub removed: Vec<u64>,
    pub added: Vec<Object>,
    /// Whether every region near an anchor is up to date.
    pub is_ready: bool,
    /// Why a region could not be made. It is tried again later.
    pub error: Option<Error>,
}

/// What is near one anchor. It stays put until the anchor is about to leave it.
struct Track {
    ball: Ball,
    /// By rule, nearest first. They reach past the ball, so that they are there before they are needed.
    tiles: Vec<Vec<TileId>>,
    /// With the gap between each and the ball's centre. `None` when they are out of date.
    objects: Option<Vec<(f64, Object)>>,
}

/// Keeps the solid objects of one physics space.
pub struct Solids {
    workers: Workers,
    options: SolidOptions,
    regions: Vec<Regions<Arc<Region>>>,
    tracks: BTreeMap<u64, Track>,
    /// In order of id.
    solids: Vec<Object>,
    changes: SolidChanges,
    /// Whether tracks have come or gone since the regions were chosen.
    has_moved: bool,
}

fn solid_part(layout: &Layout) -> Option<Subset> {
    let least_size_m = layout.rule.solid_from_m.filter(|&size_m| layout.rule.share_from(size_m) > 0.0)?;
    Some(Subset { least_size_m, ..Subset::ALL })
}

impl Solids {
    pub fn new(scatter: Scatter, pool: Arc<Pool>, options: SolidOptions) -> Result<Self> {
        options.check()?;
        let (regions, workers) =
            (scatter.layouts.iter().map(|_| Regions::default()).collect(), Workers::new(scatter, pool));
        let (tracks, solids, changes) = Default::default();
        Ok(Self { workers, options, regions, tracks, solids, changes, has_moved: false })
    }

    pub fn scatter(&self) -> &Scatter {
        self.workers.scatter()
    }

    pub fn set_options(&mut self, options: SolidOptions) -> Result<()> {
        options.check()?;
        if std::mem::replace(&mut self.options, options) != options {
            self.forget_tracks();
        }
        Ok(())
    }

    /// An object that the new snapshot has removed goes at the next update. Other edits wait for the workers.
    pub fn set_scatter(&mut self, scatter: Scatter) {
        let difference = scatter.since(self.scatter());
        for (rule, regions) in self.regions.iter_mut().enumerate() {
            match difference.keeps_regions(rule) {
                true => regions.spoil(difference.spoils(rule)),
                false => *regions = Regions::default(),
            }
        }
        self.regions.resize_with(scatter.layouts.len(), Regions::default);
        self.workers.set_scatter(scatter);
        self.tracks.values_mut().for_each(|track| track.objects = None);
        if !difference.has_same_rules() {
            self.forget_tracks();
        }
    }

    fn forget_tracks(&mut self) {
        self.tracks.clear();
        self.has_moved = true;
    }

    /// Every solid object, in order of id.
    pub fn objects(&self) -> &[Object] {
        &self.solids
    }

    /// What the last update returned.
    pub fn changes(&self) -> &SolidChanges {
        &self.changes
    }

    /// Call it once a physics tick. It never waits.
    pub fn update(&mut self, anchors: &[Anchor]) -> Result<&SolidChanges> {
        self.step(anchors, false)
    }

    /// `update` that makes what is lacking on this thread, so that the answer depends on no worker.
    /// It suits a spawn, a teleport or a server in lockstep.
    pub fn update_blocking(&mut self, anchors: &[Anchor]) -> Result<&SolidChanges> {
        self.step(anchors, true)
    }

    fn step(&mut self, anchors: &[Anchor], is_blocking: bool) -> Result<&SolidChanges> {
        check_all(anchors)?;
        self.changes = SolidChanges::default();
        anchors.iter().for_each(|anchor| self.follow(anchor));
        if self.tracks.len() > anchors.len() {
            let ids: FxHashSet<u64> = anchors.iter().map(|anchor| anchor.id).collect();
            self.tracks.retain(|id, _| ids.contains(id));
            self.has_moved = true;
        }
        let has_moved = std::mem::take(&mut self.has_moved);
        for rule in 0..self.regions.len() {
            if has_moved {
                let mut seen = FxHashSet::default();
                let tiles =
                    self.tracks.values().flat_map(|track| &track.tiles[rule]).filter(|&&tile| seen.insert(tile));
                self.regions[rule].want(&tiles.copied().collect::<Vec<_>>(), &[]);
            }
            self.fetch(rule, is_blocking);
        }
        if has_moved || self.tracks.values().any(|track| track.objects.is_none()) {
            self.choose();
        }
        self.changes.is_ready = self.regions.iter().all(|regions| regions.pending() == 0);
        Ok(&self.changes)
    }

    fn follow(&mut self, anchor: &Anchor) {
        let SolidOptions { margin_m, look_ahead_s, .. } = self.options;
        let travel = (anchor.velocity * look_ahead_s).clamp_length_max(MAX_TRAVEL_M);
        let (centre, needed_m) = (anchor.position + travel / 2.0, anchor.radius_m + margin_m + travel.length() / 2.0);
        let spare_m = margin_m / 2.0 + travel.length() / 4.0;
        let serves = |track: &Track| {
            track.ball.centre.distance(centre) + needed_m <= track.ball.radius_m
                && track.ball.radius_m < 2.0 * (needed_m + spare_m)
        };
        if self.tracks.get(&anchor.id).is_some_and(serves) {
            return;
        }
        let (shape, ball) = (self.scatter().world.shape(), Ball { centre, radius_m: needed_m + spare_m });
        let (foot, height_m) = under(shape, centre);
        let stretch = stretch(shape, height_m);
        let tiles = self.scatter().layouts.iter().map(|layout| {
            let reach_m = (ball.radius_m + 2.0 * spare_m + layout.rule.size_m[1]) / stretch;
            let around =
                Ball { centre: foot, radius_m: reach_m.min(MAX_REGIONS_ACROSS * shape.cell_m(layout.level, 1)) };
            let mut tiles = solid_part(layout).map_or(Vec::new(), |_| tiles_near(shape, layout.level, around));
            tiles.sort_by(|a, b| a.1.centre.distance_squared(foot).total_cmp(&b.1.centre.distance_squared(foot)));
            tiles.into_iter().map(|(tile, _)| tile).collect()
        });
        let track = Track { ball, tiles: tiles.collect(), objects: None };
        self.tracks.insert(anchor.id, track);
        self.has_moved = true;
    }

    fn fetch(&mut self, rule: usize, is_blocking: bool) {
        let (scatter, regions) = (self.workers.scatter(), &mut self.regions[rule]);
        let Some(subset) = solid_part(&scatter.layouts[rule]) else { return };
        let mut outcomes: Vec<_> =
            std::iter::from_fn(|| Some(regions.collect()?.map(|made| made.region.clone()))).collect();
        if is_blocking {
            outcomes.retain(Result::is_ok);
            for tile in regions.take_lacking() {
                let outcome = scatter.resolve(rule, tile, subset, &Cancel::default());
                outcomes.push(outcome.map(Arc::new).inspect_err(|_| regions.fail(tile)));
            }
        }
        for outcome in outcomes {
            match outcome {
                Ok(region) => {
                    let near = self.tracks.values_mut().filter(|track| track.tiles[rule].contains(&region.tile));
                    near.for_each(|track| track.objects = None);
                    regions.keep(region.tile, region);
                }
                Err(error) => self.changes.error = Some(error),
            }
        }
        regions.retry_when_due();
        while regions.in_flight() < MAX_IN_FLIGHT && regions.request(&self.workers, rule, subset, true) {}
    }

    fn choose(&mut self) {
        let (removed, most) = (self.workers.scatter().world.removed(), self.options.max_solids as usize);
        let nearest = |objects: &mut Vec<(f64, Object)>| {
            if objects.len() > most {
                objects.select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
                objects.truncate(most);
            }
        };
        let mut all: FxHashMap<u64, (f64, Object)> = FxHashMap::default();
        for Track { ball, tiles, objects } in self.tracks.values_mut() {
            let objects = objects.get_or_insert_with(|| {
                let near = self
                    .regions
                    .iter()
                    .zip(&*tiles)
                    .flat_map(|(all, near)| near.iter().filter_map(|&tile| all.get(tile)));
                let with_gap = |object: &Object| {
                    let (squared, size_m) = (object.position.distance_squared(ball.centre), f64::from(object.size_m));
                    let is_near = squared <= (ball.radius_m + size_m) * (ball.radius_m + size_m);
                    (is_near && !removed.contains(object.id)).then(|| (squared.sqrt() - size_m, *object))
                };
                let mut objects = near.flat_map(|region| &region.objects).filter_map(with_gap).collect();
                nearest(&mut objects);
                objects
            });
            for &(gap_m, object) in &*objects {
                all.entry(object.id).and_modify(|known| known.0 = known.0.min(gap_m)).or_insert((gap_m, object));
            }
        }
        let mut chosen = all.into_values().collect();
        nearest(&mut chosen);
        let mut solids: Vec<Object> = chosen.into_iter().map(|(_, object)| object).collect();
        solids.sort_unstable_by_key(|object| object.id);
        let lacks = |all: &[Object], one: &Object| {
            !all.binary_search_by_key(&one.id, |object| object.id).is_ok_and(|index| all[index] == *one)
        };
        self.changes.removed = self.solids.iter().filter(|old| lacks(&solids, old)).map(|old| old.id).collect();
        self.changes.added = solids.iter().filter(|new| lacks(&self.solids, new)).copied().collect();
        self.solids = solids;
    }
}
