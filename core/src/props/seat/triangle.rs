//! The morphed triangle that holds a place.

use super::place::{Place, UNIT_LEVEL};
use crate::tile::{Tile, morph_sources, morph_weight};
use glam::{FloatExt, Vec2};

/// A share of a triangle, or an area in cells, that is only rounding.
const ROUNDING: f32 = 1e-5;

pub(super) struct DrawnPatch<'a> {
    pub tile: &'a Tile,
    pub parent: &'a Tile,
    pub weights: [u16; 4],
}

/// A tile's vertex, where it has slid to in cells, and its morph weight.
struct Corner {
    vertex: [usize; 2],
    at: Vec2,
    weight: f32,
}

impl DrawnPatch<'_> {
    /// `None` if the tile is not the place's, as when its slot has gone to another.
    pub fn height_m(&self, place: Place, limit: Place) -> Option<f32> {
        let (id, patch_cells) = (self.tile.id, self.tile.grid.patch_cells());
        let shift = UNIT_LEVEL - id.level;
        if place.face != id.face || place.along.map(|k| k >> shift) != [id.x, id.y] {
            return None;
        }
        let cell_span = id.span() as usize / self.tile.grid.tile_cells();
        let from_origin = |place: Place| [place.along[0] - (id.x << shift), place.along[1] - (id.y << shift)];
        let [at, limit] =
            [place, limit].map(|place| Vec2::from(from_origin(place).map(|k| k as f32)) / cell_span as f32);
        let home = from_origin(place).map(|k| k as usize / cell_span);
        let first = home.map(|k| k / patch_cells * patch_cells);
        let home_side = usize::from(at.x - (home[0] as f32) < at.y - home[1] as f32);

        // The first triangle holds the place, unless a vertex has slid. They slide down by at most a cell.
        let (mut best, mut height_m) = (f32::NEG_INFINITY, self.tile.height_m(home));
        for index in 0..8 {
            let [i, j] = [0, 1].map(|axis| (home[axis] + (index >> (axis + 1) & 1)).min(first[axis] + patch_cells - 1));
            let side = index & 1 ^ home_side;
            let [a, b, c] = [[i, j], [i + 1, j + 1], [i + 1 - side, j + side]].map(|k| self.corner(k, first, limit));
            let area = (b.at - a.at).perp_dot(c.at - a.at);
            let shares = Vec2::new((at - a.at).perp_dot(c.at - a.at), (b.at - a.at).perp_dot(at - a.at)) / area;
            let least = (1.0 - shares.x - shares.y).min(shares.min_element());
            if area.abs() > ROUNDING && least > best {
                let [a_m, b_m, c_m] = [a, b, c].map(|corner| self.corner_height_m(&corner));
                (best, height_m) = (least, a_m + shares.x * (b_m - a_m) + shares.y * (c_m - a_m));
            }
            if best >= -ROUNDING {
                break;
            }
        }
        Some(height_m)
    }

    fn corner(&self, vertex: [usize; 2], first: [usize; 2], limit: Vec2) -> Corner {
        let (id, grid) = (self.tile.id, self.tile.grid);
        let weight = morph_weight(self.weights, [vertex[0] - first[0], vertex[1] - first[1]], grid);
        let floats = |vertex: [usize; 2]| Vec2::from(vertex.map(|k| k as f32));
        let corner = floats([id.x, id.y].map(|k| (k as usize & 1) * grid.tile_cells()));
        let [low, high] = morph_sources(id, vertex, grid).map(|source| (2.0 * floats(source) - corner).min(limit));
        Corner { vertex, at: low.midpoint(high).lerp(floats(vertex).min(limit), weight), weight }
    }

    fn corner_height_m(&self, &Corner { vertex, weight, .. }: &Corner) -> f32 {
        if weight == 1.0 {
            return self.tile.height_m(vertex);
        }
        let [low_m, high_m] = morph_sources(self.tile.id, vertex, self.tile.grid).map(|k| self.parent.height_m(k));
        FloatExt::lerp(0.5 * (low_m + high_m), self.tile.height_m(vertex), weight)
    }
}
