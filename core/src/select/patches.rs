//! Turns ranked tiles into culled patches with their morph weights.

use super::bounds::Outline;
use super::optics::Horizon;
use super::residency::{CORNERS, OFF_SURFACE};
use super::{MAX_VIEWS, Residency, Scene, Slot, Walk};
use crate::geo::TileId;
use crate::tile::{FULL_WEIGHT, snap_origin};
use glam::DVec3;

/// One quadrant of a tile, drawn where that child does not show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub tile: TileId,
    pub quadrant: u8,
    /// False for a patch that is kept only to cast shadows.
    pub is_visible: bool,
    /// Whether to draw the patch a second time, at the water's level.
    pub has_water: bool,
    pub slot: Slot,
    /// The tile that this one morphs to. A root's is its own.
    pub parent_slot: Slot,
    /// At the four corners, in quadrant order. `FULL_WEIGHT` shows the tile, and 0 its parent.
    pub weights: [u16; 4],
    /// What the patch's vertex buffer is measured from.
    pub anchor: DVec3,
    /// A ball that holds the patch at any morph.
    pub centre: DVec3,
    pub radius_m: f64,
    pub heights_m: [f32; 2],
}

impl Patch {
    /// The ground that the patch covers, as an address one level below its tile.
    #[inline]
    pub fn address(&self) -> TileId {
        self.tile.child(self.quadrant.into())
    }

    /// The same for the same ground in every frame.
    #[inline]
    pub fn id(&self) -> u64 {
        self.address().key()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SelectionStats {
    /// In view, and so not counting shadow casters.
    pub patches: u32,
    pub triangles: u64,
    pub shadow_patches: u32,
    /// Patches dropped by the frustum or the horizon.
    pub culled: u32,
    /// Tiles whose demand was weighed.
    pub visited: u32,
    /// The deepest that shows, and the side of its cells.
    pub level: u8,
    pub finest_cell_m: f64,
    /// A budget has made the ground coarser than the options ask.
    pub is_coarsened: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Finest first, which is roughly front to back.
    pub patches: Vec<Patch>,
    /// A point near the first eye. Each `anchor - origin` is exact in f32.
    pub origin: DVec3,
    pub stats: SelectionStats,
}

impl Selection {
    pub fn fill(&mut self, residency: &Residency, scene: &Scene, walk: &Walk) {
        let showing = || walk.kept().iter().rev().copied().filter(|&slot| walk.rank(slot) < walk.threshold);
        let is_drawn = |child: Slot| child != OFF_SURFACE && walk.rank(child) >= walk.threshold;
        // The drawn surface is closed, so it hides all that a ball inside it would.
        let ball = showing().fold(f64::INFINITY, |ball, slot| ball.min(residency.outlines[slot as usize].lowest));
        let mut horizons: [Option<Horizon>; MAX_VIEWS] = [None; MAX_VIEWS];
        horizons
            .iter_mut()
            .zip(&scene.optics)
            .for_each(|(horizon, optics)| *horizon = optics.horizon(&residency.shape, ball));
        let mut stats = SelectionStats {
            visited: walk.visited,
            level: walk.deepest_level(residency),
            is_coarsened: walk.is_coarsened,
            ..SelectionStats::default()
        };

        let casts = |centre: DVec3, radius_m: f64| {
            let reach_m = scene.options.shadow_distance_m + radius_m;
            scene.options.shadow_distance_m > 0.0
                && scene.optics.iter().any(|optics| optics.eye.distance_squared(centre) < reach_m * reach_m)
        };

        self.patches.clear();
        for slot in showing() {
            let (node, links) = (&residency.nodes[slot as usize], &residency.links[slot as usize]);
            let Outline { centre, radius_m, .. } = residency.outlines[slot as usize];
            if !scene.optics.iter().any(|optics| optics.frames(centre, radius_m)) && !casts(centre, radius_m) {
                stats.culled += links.children.into_iter().filter(|&child| is_drawn(child)).count() as u32;
                continue;
            }
            let mut weights = None;
            for (quadrant, bounds) in
                node.patches.iter().enumerate().filter(|(quadrant, _)| is_drawn(links.children[*quadrant]))
            {
                let mut views = scene.optics.iter().zip(&horizons);
                let is_visible = views.any(|(optics, horizon)| {
                    optics.frames(bounds.centre, bounds.radius_m)
                        && !horizon.as_ref().is_some_and(|horizon| horizon.hides(&bounds.cone))
                });
                if !is_visible && !casts(bounds.centre, bounds.radius_m) {
                    stats.culled += 1;
                    continue;
                }
                stats.patches += u32::from(is_visible);
                let weights =
                    weights.get_or_insert_with(|| tile_weights(&links.around, walk, scene.options.morph_start_ratio));
                let first = 3 * (quadrant >> 1) + (quadrant & 1);
                self.patches.push(Patch {
                    tile: node.id,
                    quadrant: quadrant as u8,
                    is_visible,
                    has_water: node.has_water[quadrant],
                    slot,
                    parent_slot: node.parent,
                    weights: [0, 1, 3, 4].map(|k| weights[first + k]),
                    anchor: node.anchor,
                    centre: bounds.centre,
                    radius_m: bounds.radius_m,
                    heights_m: bounds.heights_m,
                });
            }
        }
        stats.shadow_patches = self.patches.len() as u32 - stats.patches;
        stats.triangles = u64::from(stats.patches) * 2 * residency.grid.patch_cells().pow(2) as u64;
        stats.finest_cell_m = residency.shape.cell_m(stats.level, residency.grid.tile_cells());
        self.origin = snap_origin(&residency.shape, scene.optics[0].eye);
        self.stats = stats;
    }
}

/// The 3 by 3 weights of a tile. Each is the least showing of the tiles that meet there.
#[inline]
fn tile_weights(around: &[Slot; 9], walk: &Walk, morph_start_ratio: f64) -> [u16; 9] {
    let scale = f64::from(FULL_WEIGHT) / (walk.threshold * (1.0 - morph_start_ratio));
    // The cast takes a negative showing to 0.
    let showing = around.map(|slot| (((walk.threshold - walk.rank(slot)) * scale) as u16).min(FULL_WEIGHT));
    let mut weights = showing.map(|weight| weight.min(showing[4]));
    for (corner, meeting) in [0, 2, 6, 8].into_iter().zip(CORNERS) {
        weights[corner] = meeting.into_iter().fold(showing[4], |least, k| least.min(showing[k]));
    }
    weights
}
