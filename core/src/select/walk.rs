//! The walk down the quadtree that ranks tiles by how much the views want them.
//!
//! A tile's rank is the largest of its views' demand, its youth, and twice the rank of each of its
//! *supports*: the four tiles one level up that meet at the corner it shares with its parent. Tiles
//! ranked below a threshold show, and those below half of it show fully. So wherever a tile shows at
//! all, its supports show fully.

use super::optics::Optics;
use super::residency::{CORNERS, Links, MISSING, OFF_SURFACE};
use super::{Residency, SelectOptions, Slot, View};
use crate::geo::TileId;

/// In sizes of the deepest tiles. A budget that would shrink ranges past the slack below this fades
/// out the deepest levels instead, because a morph band with no width is a pop.
const LEAST_RANGE: f64 = 1.0 / 32.0;

/// Fewer tiles than this a level leave no room for morph bands, so the deepest level gives way.
const TILES_PER_LEVEL: usize = 35;

/// The views and the limits, ready to walk with.
pub struct Scene {
    pub(super) optics: Vec<Optics>,
    pub(super) options: SelectOptions,
    pub(super) roots: Vec<Slot>,
    missing_roots: Vec<TileId>,
    root_size_m: f64,
    root_rank: f64,
    tile_budget: usize,
    deepest_level: u8,
    is_shallowed: bool,
}

impl Scene {
    /// The views and options must have passed their checks. `tile_limit` is what memory allows.
    pub fn new(
        residency: &Residency,
        views: &[View],
        options: &SelectOptions,
        deepest_level: u8,
        tile_limit: usize,
    ) -> Self {
        let shape = &residency.shape;
        let all_roots = shape.faces().map(TileId::root);
        let roots: Vec<Slot> = all_roots.clone().filter_map(|id| residency.slot(id)).collect();
        let ends_m =
            |end: usize| roots.iter().map(move |&root| f64::from(residency.links[root as usize].heights_m[end]));
        let [low_m, high_m] = [ends_m(0).fold(0.0, f64::min), ends_m(1).fold(0.0, f64::max)];
        // Finer levels find summits and pits that the roots' samples miss.
        let heights_m = [low_m * 1.5, high_m * 1.5];
        let tile_budget = options.tile_budget().min(tile_limit).max(all_roots.len());
        let affordable = (tile_budget / TILES_PER_LEVEL).saturating_sub(1).min(deepest_level.into()) as u8;
        let optics: Vec<_> = views.iter().map(|view| Optics::new(view, shape, heights_m, options)).collect();
        let deepest_rank = LEAST_RANGE * optics.iter().map(Optics::demand_per_size).fold(1.0, f64::min);
        Self {
            optics,
            root_rank: deepest_rank / f64::from(1 << affordable),
            options: *options,
            missing_roots: all_roots.filter(|&id| residency.slot(id).is_none()).collect(),
            roots,
            root_size_m: shape.root_size_m(heights_m[1]),
            tile_budget,
            deepest_level: affordable,
            is_shallowed: affordable < deepest_level,
        }
    }
}

/// A tile that is wanted and not resident.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub id: TileId,
    /// Lower is coarser or nearer.
    pub rank: f64,
    pub in_view: bool,
}

/// The outcome of a walk. It keeps its memory from one to the next.
#[derive(Default)]
pub struct Walk {
    /// By slot, and infinite for a tile that is not a candidate.
    ranks: Vec<f64>,
    /// By slot: the rank that a candidate will have once it and its supports have grown.
    grown_ranks: Vec<f64>,
    /// The present and the grown rank of each tile that youth holds back.
    young: Vec<[f64; 2]>,
    kept: Vec<Slot>,
    requests: Vec<Request>,
    order: Vec<(f64, u64)>,
    pub(super) threshold: f64,
    pub(super) visited: u32,
    pub(super) is_coarsened: bool,
    is_fading: bool,
}

impl Walk {
    /// Ranks the resident tiles, ages included: what to draw.
    pub fn for_drawing(&mut self, residency: &Residency, scene: &Scene) {
        self.run::<true>(residency, scene);
    }

    /// Ranks tiles as if none were young, and counts missing ones against the budget: what to load.
    /// Once it lacks nothing, it is also what will be drawn when the fades end.
    pub fn for_loading(&mut self, residency: &Residency, scene: &Scene) {
        self.run::<false>(residency, scene);
    }

    /// The resident tiles that the outcome rests on, coarsest first. None of them may be evicted.
    pub fn kept(&self) -> &[Slot] {
        &self.kept
    }

    /// Most urgent first: those in view, and among equals the lowest rank.
    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    /// Whether youth, and not distance, is holding any tile back.
    pub fn is_fading(&self) -> bool {
        self.is_fading
    }

    /// The deepest level that shows at all.
    pub fn deepest_level(&self, residency: &Residency) -> u8 {
        let deepest = self.kept.iter().rfind(|&&slot| self.rank(slot) < self.threshold);
        deepest.map_or(0, |&slot| residency.id(slot).level)
    }

    #[inline]
    pub(super) fn rank(&self, slot: Slot) -> f64 {
        self.ranks.get(slot as usize).copied().unwrap_or(f64::INFINITY)
    }

    fn run<const AGED: bool>(&mut self, residency: &Residency, scene: &Scene) {
        self.ranks.clear();
        self.ranks.resize(residency.links.len(), f64::INFINITY);
        self.young.clear();
        if AGED {
            self.grown_ranks.clear();
            self.grown_ranks.resize(residency.links.len(), scene.root_rank);
        }
        self.kept.clone_from(&scene.roots);
        scene.roots.iter().for_each(|&root| self.ranks[root as usize] = scene.root_rank);
        self.requests.clear();
        (self.threshold, self.visited, self.is_coarsened, self.is_fading) =
            (1.0, scene.roots.len() as u32, false, false);
        if !scene.missing_roots.is_empty() {
            // Half a body would be a hole, so nothing shows yet.
            self.threshold = 0.0;
            self.requests.extend(scene.missing_roots.iter().map(|&id| Request { id, rank: 0.0, in_view: true }));
            return;
        }
        let mut start = 0;
        for level in 1..=scene.deepest_level {
            let (per_size, end) = (f64::from(1 << level) / scene.root_size_m, self.kept.len());
            for index in start..end {
                self.rank_children::<AGED>(residency, scene, self.kept[index], per_size);
            }
            start = end;
        }
        let wants_deeper = |&slot: &Slot| self.rank(slot) < 0.5 && !residency.links[slot as usize].is_final;
        self.is_coarsened = scene.is_shallowed && self.kept[start..].iter().any(wants_deeper);
        self.apply_budget(residency, scene);
        // Such a tile may already show in full, but it holds back the tiles that it supports. One that the
        // budget will leave out at any age changes nothing.
        self.is_fading = self.young.iter().any(|&[rank, grown]| 2.0 * rank >= self.threshold && grown < self.threshold);
        self.requests
            .sort_unstable_by(|a, b| b.in_view.cmp(&a.in_view).then(a.rank.total_cmp(&b.rank)).then(a.id.cmp(&b.id)));
    }

    #[inline]
    fn rank_children<const AGED: bool>(&mut self, residency: &Residency, scene: &Scene, parent: Slot, per_size: f64) {
        let greater = |a: f64, b: f64| if b > a { b } else { a };
        let (links, parent_rank) = (&residency.links[parent as usize], self.rank(parent));
        if parent_rank >= 0.5 {
            return;
        }
        for (quadrant, corner) in CORNERS.iter().enumerate() {
            let (child, supports) = (links.children[quadrant], corner.map(|k| links.around[k]));
            let floor = 2.0 * supports.iter().fold(parent_rank, |rank, &support| greater(rank, self.rank(support)));
            if floor >= 1.0 || child == OFF_SURFACE || AGED && child == MISSING {
                continue;
            }
            let (mut heights_m, mut is_final) = (links.heights_m, links.is_final);
            for support in supports {
                let Links { heights_m: [low_m, high_m], is_final: also_final, .. } = residency.links[support as usize];
                heights_m = [
                    if low_m < heights_m[0] { low_m } else { heights_m[0] },
                    if high_m > heights_m[1] { high_m } else { heights_m[1] },
                ];
                is_final &= also_final;
            }
            if is_final {
                continue;
            }
            self.visited += 1;
            let (centre, heights_m) = (&residency.child_centres[parent as usize][quadrant], heights_m.map(f64::from));
            let demand = scene
                .optics
                .iter()
                .fold(f64::INFINITY, |least, optics| least.min(optics.demand(centre, heights_m, per_size)));
            let mut rank = greater(floor, demand);
            if rank >= 1.0 {
                continue;
            }
            if child == MISSING {
                let in_view = scene.optics.iter().any(|optics| optics.outside(centre, heights_m, per_size) <= 0.0);
                self.requests.push(Request { id: residency.id(parent).child(quadrant), rank, in_view });
                continue;
            }
            if AGED {
                let grown_of = |slot: Slot| self.grown_ranks[slot as usize];
                let grown = greater(2.0 * supports.map(grown_of).into_iter().fold(grown_of(parent), greater), demand);
                self.grown_ranks[child as usize] = grown;
                rank = greater(rank, residency.youth[child as usize]);
                if rank > grown {
                    self.young.push([rank, grown]);
                }
            }
            if rank < 1.0 {
                self.ranks[child as usize] = rank;
                self.kept.push(child);
            }
        }
    }

    /// Lowers the threshold to the rank of the first tile that does not fit, which shrinks every
    /// range and morph band alike. That tile is kept too, because the threshold depends on it.
    fn apply_budget(&mut self, residency: &Residency, scene: &Scene) {
        if self.kept.len() + self.requests.len() <= scene.tile_budget {
            return;
        }
        let ranks = &self.ranks;
        let of_slot = |slot: Slot| (ranks[slot as usize], residency.id(slot).key());
        let of_request = |request: &Request| (request.rank, request.id.key());
        self.order.clear();
        self.order.extend(self.kept.iter().copied().map(of_slot).chain(self.requests.iter().map(of_request)));
        let last =
            *self.order.select_nth_unstable_by(scene.tile_budget, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).1;
        self.kept.retain(|&slot| of_slot(slot) <= last);
        self.requests.retain(|request| of_request(request) <= last);
        (self.threshold, self.is_coarsened) = (last.0, true);
    }
}
