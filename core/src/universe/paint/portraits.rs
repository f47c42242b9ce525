//! The baked surfaces of far bodies: a sparse quadtree of shading tiles for each, all in one atlas.
//!
//! A shader starts at a body's root for a face, and follows `links` down for as long as there is a child that is
//! within reach. Tiles are asked for before they are within reach, so they come in unseen.

use super::Errand;
use crate::geo::{Grid, Shape, TileId};
use crate::produce::Pool;
use crate::select::{Slot, View};
use crate::tile::{Channel, Tile};
use crate::world::World;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// What a host uploads of a baked tile, whose grid is the default one. Heights only say how much air is above.
pub const BAKED_CHANNELS: [Channel; 3] = [Channel::Normal, Channel::Cover, Channel::Height];

const MOST_PENDING: usize = 24;
const UPLOADS_PER_UPDATE: usize = 6;
/// How much further than its reach a tile is asked for.
const LEAD: f64 = 1.2;
/// From a tile's centre to its corners, in sizes.
const HALF_DIAGONAL: f64 = 0.72;
const DEEPEST_LEVEL: u8 = 10;

/// A body to be shown.
pub struct Sitter<'a> {
    /// Differs for every world that has ever sat.
    pub key: u64,
    pub world: &'a World,
    /// Body-fixed.
    pub view: View,
    /// From `baked_reach`.
    pub reach: f64,
}

struct Node {
    key: u64,
    id: TileId,
    parent: Option<Slot>,
    children: [Option<Slot>; 4],
    child_centres: [DVec3; 4],
    used: u64,
}

pub struct Portraits {
    nodes: Vec<Option<Node>>,
    roots: BTreeMap<(u64, u8), Slot>,
    pending: BTreeMap<(u64, TileId), Errand<Tile>>,
    updates: u64,
    is_settled: bool,
}

/// A tile that a walk lacks, and the slot of its parent.
type Lack<'a> = (&'a Sitter<'a>, TileId, Option<Slot>);

impl Portraits {
    pub fn new(slots: usize) -> Self {
        let nodes = (0..slots).map(|_| None).collect();
        Self { nodes, roots: BTreeMap::new(), pending: BTreeMap::new(), updates: 0, is_settled: true }
    }

    pub fn slots(&self) -> usize {
        self.nodes.len()
    }

    /// How many slots are taken.
    pub fn tiles(&self) -> usize {
        self.nodes.iter().flatten().count()
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// Whether the last update lacked nothing that it had room for.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// By face, once all are in.
    pub fn roots(&self, key: u64) -> Option<[Slot; 6]> {
        let mut slots = [0; 6];
        for (face, slot) in (0..).zip(&mut slots) {
            *slot = *self.roots.get(&(key, face))?;
        }
        Some(slots)
    }

    /// For each slot, the slots of its quadrants, or -1. They change only when a tile arrives or a body leaves.
    pub fn links(&self) -> Vec<[f32; 4]> {
        let links = |node: &Node| node.children.map(|child| child.map_or(-1.0, |slot| slot as f32));
        self.nodes.iter().map(|node| node.as_ref().map_or([-1.0; 4], links)).collect()
    }

    /// Returns the tiles to upload. A body that is not among the sitters loses its tiles and its work. When the atlas
    /// is short, coarse tiles go first, and among those the earlier sitters'.
    pub fn update(&mut self, pool: &Pool, sitters: &[Sitter]) -> Vec<(Slot, Arc<Tile>)> {
        self.updates += 1;
        let is_sitting = |key: u64| sitters.iter().any(|sitter| sitter.key == key);
        if self.roots.keys().any(|&(key, _)| !is_sitting(key)) {
            self.roots.retain(|&(key, _), _| is_sitting(key));
            for node in &mut self.nodes {
                node.take_if(|node| !is_sitting(node.key));
            }
        }
        let lacks = self.walk(sitters);
        self.is_settled = lacks.is_empty();
        let wanted: BTreeSet<_> = lacks.iter().map(|(sitter, id, _)| (sitter.key, *id)).collect();
        self.pending.retain(|name, _| wanted.contains(name));

        let mut arrived = Vec::new();
        for (sitter, id, parent) in lacks {
            match self.pending.get(&(sitter.key, id)).map(Errand::outcome) {
                Some(Some(tile)) if arrived.len() < UPLOADS_PER_UPDATE => {
                    self.pending.remove(&(sitter.key, id));
                    arrived.extend(tile.ok().and_then(|tile| Some((self.insert(sitter, id, parent)?, tile))));
                }
                None if self.pending.len() < MOST_PENDING => {
                    let world = sitter.world.clone();
                    let errand = Errand::start(pool, move |cancel| Tile::generate(&world, Grid::default(), id, cancel));
                    self.pending.insert((sitter.key, id), errand);
                }
                _ => {}
            }
        }
        arrived
    }

    /// Marks the tiles in use, level by level, and lists those that are missing.
    fn walk<'a>(&mut self, sitters: &'a [Sitter<'a>]) -> Vec<Lack<'a>> {
        let mut queue = VecDeque::new();
        for sitter in sitters {
            let root = |face| (sitter, TileId::root(face), None, self.roots.get(&(sitter.key, face)).copied());
            queue.extend((0..6).map(root));
        }
        let mut lacks = Vec::new();
        for _ in 0..self.nodes.len() {
            let Some((sitter, id, parent, slot)) = queue.pop_front() else { break };
            let Some(node) = slot.and_then(|slot| self.nodes[slot as usize].as_mut()) else {
                lacks.push((sitter, id, parent));
                continue;
            };
            node.used = self.updates;
            let wanted = (0..4).filter(|&quadrant| sitter.wants(id.level + 1, node.child_centres[quadrant]));
            queue.extend(wanted.map(|quadrant| (sitter, id.child(quadrant), slot, node.children[quadrant])));
        }
        lacks
    }

    fn insert(&mut self, sitter: &Sitter, id: TileId, parent: Option<Slot>) -> Option<Slot> {
        let slot = self.nodes.iter().position(Option::is_none).or_else(|| self.evict())? as Slot;
        let child_centres = [0, 1, 2, 3].map(|quadrant| centre(sitter.world.shape(), id.child(quadrant)));
        let node = Node { key: sitter.key, id, parent, children: [None; 4], child_centres, used: self.updates };
        self.link(&node, Some(slot));
        self.nodes[slot as usize] = Some(node);
        Some(slot)
    }

    /// Frees the leaf that has been idle longest.
    fn evict(&mut self) -> Option<usize> {
        let nodes = self.nodes.iter().enumerate().filter_map(|(slot, node)| Some((slot, node.as_ref()?)));
        let idle = nodes.filter(|(_, node)| node.used < self.updates && node.children == [None; 4]);
        let (slot, _) = idle.min_by_key(|(_, node)| node.used)?;
        let node = self.nodes[slot].take()?;
        self.link(&node, None);
        Some(slot)
    }

    fn link(&mut self, node: &Node, slot: Option<Slot>) {
        match (node.parent.and_then(|parent| self.nodes[parent as usize].as_mut()), slot) {
            (Some(parent), _) => parent.children[node.id.quadrant()] = slot,
            (None, Some(slot)) => drop(self.roots.insert((node.key, node.id.face), slot)),
            (None, None) => drop(self.roots.remove(&(node.key, node.id.face))),
        }
    }
}

impl Sitter<'_> {
    fn wants(&self, level: u8, centre: DVec3) -> bool {
        let (size_m, view) = (self.world.shape().cell_m(level, 1), &self.view);
        let (offset, radius_m) = (centre - view.eye, HALF_DIAGONAL * size_m);
        let distance_m = offset.length();
        if level > DEEPEST_LEVEL || distance_m - radius_m > LEAD * self.reach * size_m {
            return false;
        }
        let body_m = self.world.shape().radius_m();
        let horizon_m = body_m * body_m / view.eye.length();
        if centre.dot(view.eye.normalize_or_zero()) + radius_m < horizon_m {
            return false;
        }
        // A long lens gets its detail only where it looks.
        let [width_px, height_px] = view.viewport_px;
        let (forward, slope) = (view.forward.normalize_or_zero(), 0.5 * (width_px + height_px) / view.focal_px());
        let is_in_view = offset.reject_from_normalized(forward).length() - radius_m < slope * offset.dot(forward);
        is_in_view || distance_m - radius_m < LEAD * self.reach * size_m * height_px / view.focal_px()
    }
}

fn centre(shape: &Shape, id: TileId) -> DVec3 {
    shape.foot_of_lattice(id.lattice_point(1, 1, 2)).point
}
