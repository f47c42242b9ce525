//! What is resident: each tile's bounds and age, linked to its kin so that a walk never hashes.

use super::bounds::{Bounds, Outline};
use crate::geo::{Foot, Grid, Shape, TileId};
use crate::tile::{Summary, tile_anchor};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Names a resident tile, and its place in a host's atlas. Slots are reused, and stay below the most
/// tiles that were ever resident at once.
pub type Slot = u32;

pub(super) const MISSING: Slot = Slot::MAX;
/// A child that lies off the edge of a plane.
pub(super) const OFF_SURFACE: Slot = Slot::MAX - 1;

/// The part of a tile that every walk reads.
#[derive(Clone, Copy)]
pub(super) struct Links {
    /// The 3 by 3 tiles round this one, by row. Where the surface has none, it is this tile again.
    pub around: [Slot; 9],
    pub children: [Slot; 4],
    /// Of the tile and of what it morphs to.
    pub heights_m: [f32; 2],
    pub is_final: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub id: TileId,
    pub parent: Slot,
    pub anchor: DVec3,
    pub patches: [Bounds; 4],
    pub has_water: [bool; 4],
    summary: Summary,
}

impl Node {
    fn heights_m(&self) -> [f32; 2] {
        let ends_m = |end: usize| self.patches.iter().map(move |patch| patch.heights_m[end]);
        [ends_m(0).fold(f32::INFINITY, f32::min), ends_m(1).fold(f32::NEG_INFINITY, f32::max)]
    }
}

/// The entries of `Links::around` that meet at each quadrant's outer corner, besides the centre.
pub(super) const CORNERS: [[usize; 3]; 4] = [[0, 1, 3], [1, 2, 5], [3, 6, 7], [5, 7, 8]];

#[derive(Clone)]
pub struct Residency {
    pub(super) shape: Shape,
    pub(super) grid: Grid,
    pub(super) links: Vec<Links>,
    pub(super) child_centres: Vec<[Foot; 4]>,
    pub(super) outlines: Vec<Outline>,
    pub(super) nodes: Vec<Node>,
    /// 2 to the power of minus each tile's age.
    pub(super) youth: Vec<f64>,
    slots: FxHashMap<u64, Slot>,
    free: Vec<Slot>,
}

impl Residency {
    pub fn new(shape: Shape, grid: Grid) -> Self {
        Self {
            shape,
            grid,
            links: Vec::new(),
            child_centres: Vec::new(),
            outlines: Vec::new(),
            nodes: Vec::new(),
            youth: Vec::new(),
            slots: FxHashMap::default(),
            free: Vec::new(),
        }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.slots.values().copied()
    }

    pub fn slot(&self, id: TileId) -> Option<Slot> {
        self.slots.get(&id.key()).copied()
    }

    pub fn id(&self, slot: Slot) -> TileId {
        self.nodes[slot as usize].id
    }

    /// A root is its own parent.
    pub fn parent(&self, slot: Slot) -> Slot {
        self.nodes[slot as usize].parent
    }

    pub fn anchor(&self, slot: Slot) -> DVec3 {
        self.nodes[slot as usize].anchor
    }

    pub fn summary(&self, slot: Slot) -> &Summary {
        &self.nodes[slot as usize].summary
    }

    pub fn roots(&self) -> impl Iterator<Item = Slot> {
        self.shape.faces().filter_map(|face| self.slot(TileId::root(face)))
    }

    pub fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> + use<> {
        self.links[slot as usize].children.into_iter().filter(|&child| child < OFF_SURFACE)
    }

    /// Adds a tile whose age is counted in fade times. It needs its parent, and is refused without.
    pub fn insert(&mut self, id: TileId, summary: Summary, age: f64) -> Option<Slot> {
        if self.slot(id).is_some() {
            return None;
        }
        let parent = match id.parent() {
            Some(parent) => Some(self.slot(parent)?),
            None => None,
        };
        let slot = self.free.pop().unwrap_or(self.nodes.len() as Slot);
        let (node, child_centres) = self.measure(id, summary, parent, slot);
        let links = Links {
            around: std::array::from_fn(|k| {
                self.shape
                    .neighbour(id, k as i32 % 3 - 1, k as i32 / 3 - 1)
                    .filter(|&next| next != id)
                    .map_or(slot, |next| self.slot(next).unwrap_or(MISSING))
            }),
            children: std::array::from_fn(
                |quadrant| if self.shape.has_tile(id.child(quadrant)) { MISSING } else { OFF_SURFACE },
            ),
            heights_m: node.heights_m(),
            is_final: self.is_final(&summary, parent),
        };
        put(&mut self.links, slot, links);
        put(&mut self.child_centres, slot, child_centres);
        put(&mut self.outlines, slot, Outline::of(&node.patches));
        put(&mut self.nodes, slot, node);
        put(&mut self.youth, slot, libm::exp2(-age));
        self.slots.insert(id.key(), slot);
        self.point_kin_at(slot, slot);
        Some(slot)
    }

    /// Gives a resident tile other ground. It keeps its slot and its age.
    pub fn replace(&mut self, slot: Slot, summary: Summary) {
        if summary != *self.summary(slot) {
            self.restate(slot, summary);
            self.children(slot).for_each(|child| self.follow_parent(child));
        }
    }

    /// A tile's bounds hold what it morphs to, and it is final if its parent is.
    fn follow_parent(&mut self, slot: Slot) {
        let was_final = self.links[slot as usize].is_final;
        self.restate(slot, *self.summary(slot));
        if self.links[slot as usize].is_final != was_final {
            self.children(slot).for_each(|child| self.follow_parent(child));
        }
    }

    fn restate(&mut self, slot: Slot, summary: Summary) {
        let parent = Some(self.parent(slot)).filter(|&parent| parent != slot);
        let (node, is_final) = (self.measure(self.id(slot), summary, parent, slot).0, self.is_final(&summary, parent));
        self.links[slot as usize] = Links { heights_m: node.heights_m(), is_final, ..self.links[slot as usize] };
        self.outlines[slot as usize] = Outline::of(&node.patches);
        self.nodes[slot as usize] = node;
    }

    /// A rough tile under a final one would lack its supports.
    fn is_final(&self, summary: &Summary, parent: Option<Slot>) -> bool {
        summary.is_final || parent.is_some_and(|parent| self.links[parent as usize].is_final)
    }

    /// Drops a tile, unless it has resident children. Returns whether it did.
    pub fn remove(&mut self, slot: Slot) -> bool {
        if self.children(slot).next().is_some() {
            return false;
        }
        self.point_kin_at(slot, MISSING);
        self.slots.remove(&self.id(slot).key());
        self.free.push(slot);
        true
    }

    /// Makes every tile older by some fade times.
    pub fn age_by(&mut self, fade_times: f64) {
        let factor = libm::exp2(-fade_times);
        // Subnormal numbers are slow, and an age past 60 is the same as any other.
        self.youth.iter_mut().for_each(|youth| *youth = if *youth > 1e-18 { *youth * factor } else { 0.0 });
    }

    /// Bounds on the finest resident patch under a foot, if the roots are in.
    pub fn heights_under(&self, foot: &Foot) -> Option<[f32; 2]> {
        let point = self.shape.lattice_of_foot(foot).round().as_ivec3();
        let mut slot = self.slot(self.shape.tile_at(point, 0))? as usize;
        loop {
            let quadrant = self.shape.tile_at(point, self.nodes[slot].id.level + 1).quadrant();
            match self.links[slot].children[quadrant] {
                MISSING | OFF_SURFACE => return Some(self.nodes[slot].patches[quadrant].heights_m),
                child => slot = child as usize,
            }
        }
    }

    fn measure(&self, id: TileId, summary: Summary, parent: Option<Slot>, slot: Slot) -> (Node, [Foot; 4]) {
        let v = id.axes()[1];
        let unwarped: [DVec3; 5] = std::array::from_fn(|k| {
            DVec3::from_array([0, 1, 2].map(|axis| self.shape.unwarp(axis, id.lattice_point(k, k, 4)[axis])))
        });
        let feet: [Foot; 25] = std::array::from_fn(|k| {
            let mut point = unwarped[k % 5];
            point[v] = unwarped[k / 5][v];
            self.shape.foot_of_unwarped(point)
        });
        let of_quadrant =
            |quadrant: usize, k: usize| feet[(2 * (quadrant >> 1) + k / 3) * 5 + 2 * (quadrant & 1) + k % 3];
        let parent_summary = parent.map(|parent| (&self.nodes[parent as usize].summary, id.quadrant()));
        let cell_m = self.shape.cell_m(id.level.saturating_sub(1), self.grid.tile_cells());
        let patches: [Bounds; 4] = std::array::from_fn(|quadrant| {
            let feet = std::array::from_fn(|k| of_quadrant(quadrant, k));
            Bounds::new(&self.shape, &feet, summary.patch_heights_m(quadrant, parent_summary), cell_m)
        });
        let has_water = std::array::from_fn(|quadrant| summary.patch_has_water(quadrant, parent_summary));
        let anchor = tile_anchor(&self.shape, &feet[12], summary.heights_m());
        (
            Node { id, parent: parent.unwrap_or(slot), anchor, patches, has_water, summary },
            std::array::from_fn(|quadrant| of_quadrant(quadrant, 4)),
        )
    }

    /// Writes `link` wherever the parent and neighbours of the tile in `slot` refer to it.
    fn point_kin_at(&mut self, slot: Slot, link: Slot) {
        let Node { id, parent, .. } = self.nodes[slot as usize];
        if parent != slot {
            self.links[parent as usize].children[id.quadrant()] = link;
        }
        for (k, neighbour) in self.links[slot as usize].around.into_iter().enumerate() {
            if neighbour == slot || neighbour == MISSING {
                continue;
            }
            let from = self.id(neighbour);
            let leads_back = |&k: &usize| self.shape.neighbour(from, k as i32 % 3 - 1, k as i32 / 3 - 1) == Some(id);
            let back = if from.face == id.face { Some(8 - k) } else { (0..9).find(leads_back) };
            self.links[neighbour as usize].around[back.expect("adjacency is mutual")] = link;
        }
    }
}

fn put<T>(items: &mut Vec<T>, slot: Slot, item: T) {
    match items.get_mut(slot as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
