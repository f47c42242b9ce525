//! A node of the quadtree that has features under it.

use super::content::Content;
use super::ground::{TILE_LEVELS, band_under, heights_m};
use super::square::Square;
use super::{FeatureOptions, Index, Mesh};
use crate::geo::{Ball, Grid, Shape, TileId};
use crate::world::World;
use crate::{Cancel, Result};
use std::sync::Arc;

/// However fine the ground is, nodes stop at this size.
const LEAST_SIZE_M: f64 = 16.0;
/// Its cells are one lattice unit wide.
const LAST_LEVEL: u8 = 23;

pub type Nodes = Arc<[Arc<Node>]>;

/// What one tile of the terrain's quadtree carries. Its four children carry the same features in more detail.
#[derive(Debug)]
pub struct Node {
    pub(super) square: Square,
    pub(super) content: Content,
    pub(super) is_leaf: bool,
    /// About the lowest ground and the highest roof.
    pub(super) heights_m: [f64; 2],
    /// Holds all the ground that its meshes depend on.
    pub(super) reach: Ball,
    /// What it takes of the budget: at least what it carries, and among siblings at least their parent's charge.
    /// So coarsening always makes room.
    pub(super) charge: u32,
}

impl Node {
    pub fn tile(&self) -> TileId {
        self.square.tile
    }

    /// How many things it draws.
    pub fn things(&self) -> u32 {
        self.content.len() as u32
    }

    /// How many buildings it draws as themselves, and how many more it has merged into blocks.
    pub fn buildings(&self) -> [u32; 2] {
        [self.content.buildings.len() as u32, self.content.blocks.iter().map(|block| block.members).sum()]
    }

    /// Makes its meshes on this thread. They have the same bits on every machine.
    pub fn meshes(&self, world: &World, index: &Index, cancel: &Cancel) -> Result<Vec<Mesh>> {
        index.check_world(world)?;
        super::mesher::meshes(world, index, self, cancel).map(|(meshes, _)| meshes)
    }

    /// The roots, or the children of `parent`, that have features.
    pub(super) fn under(
        parent: Option<&Self>,
        world: &World,
        index: &Index,
        options: &FeatureOptions,
        cancel: &Cancel,
    ) -> Result<Nodes> {
        let (shape, leaf_level) = (world.shape(), leaf_level(world));
        let tiles: Vec<TileId> = match parent {
            None => shape.faces().map(TileId::root).collect(),
            Some(parent) if parent.is_leaf => Vec::new(),
            Some(parent) => (0..4).map(|quadrant| parent.tile().child(quadrant)).collect(),
        };
        let mut nodes = Vec::new();
        for tile in tiles.into_iter().filter(|&tile| shape.has_tile(tile)) {
            cancel.check()?;
            let (square, is_leaf) = (Square::new(shape, tile), tile.level >= leaf_level);
            let Some(content) = Content::new(index, &square, is_leaf, options.allowance() as usize) else { continue };
            // Over coarse ground a leaf can be too large for its features, and then it refines past the ground.
            let is_crowded = content.omitted > 0 || !content.blocks.is_empty();
            let is_leaf = is_leaf && !(is_crowded && can_split(shape, tile.level));
            let ground_m = heights_m(world, band_under(world, tile), &shape.nine_feet(tile), cancel)?;
            let [low_m, high_m] = [f64::min, f64::max].map(|pick| ground_m.iter().copied().fold(ground_m[0], pick));
            let roofs_m = content.buildings.iter().map(|&site| index.buildings.all[site as usize].height_m);
            let heights_m = [low_m, high_m + f64::from(roofs_m.fold(0.0, f32::max))];
            let reach = Ball { radius_m: square.ball.radius_m + content.overhang_m(index), ..square.ball };
            nodes.push(Self { square, is_leaf, heights_m, reach, charge: content.len() as u32, content });
        }
        let lacking =
            parent.map_or(0, |parent| parent.charge).saturating_sub(nodes.iter().map(|node| node.charge).sum());
        nodes.iter_mut().take(1).for_each(|node| node.charge += lacking);
        Ok(nodes.into_iter().map(Arc::new).collect())
    }
}

/// The level whose roads are cut along the finest triangles.
fn leaf_level(world: &World) -> u8 {
    let deepest = world.deepest_level(Grid::default()).saturating_sub(TILE_LEVELS);
    (0..deepest).find(|&level| !can_split(world.shape(), level)).unwrap_or(deepest)
}

fn can_split(shape: &Shape, level: u8) -> bool {
    level < LAST_LEVEL && shape.cell_m(level + 1, 1) >= LEAST_SIZE_M
}
