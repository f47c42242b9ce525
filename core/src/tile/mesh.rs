//! The morph, and per-patch vertex buffers that stay watertight in f32.
//!
//! Positions and anchors are rounded to power-of-two grids, so `position + (anchor - origin)` is the
//! same real number, and rounds to the same float, in every patch that shares the vertex.

use super::Tile;
use crate::geo::{Foot, Grid, Shape, TileId};
use glam::{DVec3, Vec3, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;

/// A corner weight that shows a patch's own vertices in full.
pub const FULL_WEIGHT: u16 = 1 << 14;

/// Vertices along a side of the largest patch.
const MAX_SIDE: usize = 33;

/// How much of its own position vertex `(i, j)` of a patch shows. Corner weights go by quadrant
/// number. The sum is in integers, so that neighbours agree exactly along an edge.
#[inline]
pub fn morph_weight(weights: [u16; 4], [i, j]: [usize; 2], grid: Grid) -> f32 {
    let cells = grid.patch_cells();
    let row = |low: u16, high: u16| usize::from(low) * (cells - i) + usize::from(high) * i;
    let sum = row(weights[0], weights[1]) * (cells - j) + row(weights[2], weights[3]) * j;
    sum as f32 / (usize::from(FULL_WEIGHT) * cells * cells) as f32
}

/// The two vertices of the parent tile whose midpoint a tile's vertex morphs to. On the border both
/// are the lower one: an odd vertex slides onto its neighbour, and leaves no T-junction.
#[inline]
pub fn morph_sources(tile: TileId, [i, j]: [usize; 2], grid: Grid) -> [[usize; 2]; 2] {
    let cells = grid.tile_cells();
    let [i, j] = [i + cells * (tile.x as usize & 1), j + cells * (tile.y as usize & 1)];
    let up = usize::from(i & (cells - 1) != 0 && j & (cells - 1) != 0);
    [[i / 2, j / 2], [(i + up) / 2, (j + up) / 2]]
}

/// The triangles of every patch, anticlockwise from above in right-handed axes.
pub fn patch_indices(grid: Grid) -> Vec<u16> {
    let (cells, side) = (grid.patch_cells() as u16, grid.patch_cells() as u16 + 1);
    let corners = (0..cells).flat_map(|j| (0..cells).map(move |i| j * side + i));
    corners.flat_map(|k| [k, k + 1, k + side + 1, k, k + side + 1, k + side]).collect()
}

/// For a positive, normal number.
#[inline]
fn power_of_two_above(value: f64) -> f64 {
    2.0 * f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

#[inline]
fn snap(position: DVec3, step: f64) -> DVec3 {
    // Adding this pushes the bits below `step` off the end of an f64.
    let rounder = step * (3u64 << 51) as f64;
    (position + rounder) - rounder
}

/// About how far from the origin the ground lies. A small region may be high above its datum.
fn reach_m(shape: &Shape) -> f64 {
    shape.radius_m().max(20_000.0)
}

fn anchor_step_m(shape: &Shape) -> f64 {
    power_of_two_above(reach_m(shape)) / f64::from(1 << 22)
}

/// The point that a tile's vertices are measured from.
pub fn tile_anchor(shape: &Shape, centre: &Foot, [low_m, high_m]: [f32; 2]) -> DVec3 {
    snap(centre.raised(f64::from(low_m + high_m) / 2.0), anchor_step_m(shape))
}

/// A point near `eye` from which the offset to every anchor is exact in f32.
pub fn snap_origin(shape: &Shape, eye: DVec3) -> DVec3 {
    snap(eye.clamp_length_max(2.0 * reach_m(shape)), anchor_step_m(shape))
}

/// One of the two surfaces that a patch has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Ground,
    /// At the water's level, with the shape's normal. Where the land is dry it lies under the ground.
    Water,
}

impl Sheet {
    /// Rounded to a grid that is the same in every tile of its level that has the vertex.
    #[inline]
    fn position(self, foot: &Foot, bed_m: f32, level_m: f32, finest_m: f64) -> DVec3 {
        // An anchor lies between the bed and the water, so it is far from both where they are far apart.
        let depth_m = f64::from(level_m - bed_m);
        let (height_m, apart_m) = if self == Self::Ground { (bed_m, depth_m) } else { (level_m, depth_m.abs()) };
        let coarsest_m = apart_m / f64::from(1 << 22);
        snap(
            foot.raised(height_m.into()),
            power_of_two_above(if coarsest_m > finest_m { coarsest_m } else { finest_m }),
        )
    }
}

/// What a host uploads once for a patch. `target` values are those at a morph weight of 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// Metres from the patch's anchor, along the body's axes.
    pub position: [f32; 3],
    pub target_position: [f32; 3],
    pub normal: [f32; 3],
    pub target_normal: [f32; 3],
    /// Of the water, and negative on land.
    pub depth_m: f32,
    pub target_depth_m: f32,
    /// Texels of the cover channel.
    pub cover: [u8; 4],
    pub target_cover: [u8; 4],
    /// The vertex's place in the patch, along u and v, for `morph_weight`.
    pub cell: [u16; 2],
}

impl Vertex {
    /// The position that a host draws, given `offset`, the anchor less the frame's origin.
    #[inline]
    pub fn morphed(&self, offset: Vec3, weights: [u16; 4], grid: Grid) -> Vec3 {
        let weight = morph_weight(weights, self.cell.map(usize::from), grid);
        (Vec3::from(self.position) + offset) * weight + (Vec3::from(self.target_position) + offset) * (1.0 - weight)
    }
}

/// One quadrant of a tile, with the tile that it morphs to. A root is its own parent.
#[derive(Clone, Copy)]
pub struct PatchMesh<'a> {
    pub shape: &'a Shape,
    pub tile: &'a Tile,
    pub parent: &'a Tile,
    pub quadrant: usize,
}

/// A vertex of one tile, as a buffer has it.
#[derive(Clone, Copy, Default)]
struct Corner {
    position: DVec3,
    /// The normal, and the water's depth.
    shading: [f32; 4],
    cover: [u8; 4],
}

impl PatchMesh<'_> {
    pub fn vertex_count(grid: Grid) -> usize {
        (grid.patch_cells() + 1).pow(2)
    }

    /// Where in the patch each vertex of its buffer lies. Mirrored faces are transposed, so that
    /// one index buffer winds every patch the same way.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (side, mirrored) = (self.tile.grid.patch_cells() + 1, self.tile.id.is_mirrored());
        (0..side).flat_map(move |row| (0..side).map(move |column| if mirrored { [row, column] } else { [column, row] }))
    }

    /// The tile's vertex at a place in the patch.
    #[inline]
    pub fn tile_vertex(&self, [i, j]: [usize; 2]) -> [usize; 2] {
        let cells = self.tile.grid.patch_cells();
        [i + cells * (self.quadrant & 1), j + cells * (self.quadrant >> 1)]
    }

    /// The vertices of `parent` that a place in the patch morphs to.
    #[inline]
    pub fn sources(&self, cell: [usize; 2]) -> [[usize; 2]; 2] {
        let vertex = self.tile_vertex(cell);
        if self.tile.id.level == 0 { [vertex; 2] } else { morph_sources(self.tile.id, vertex, self.tile.grid) }
    }

    /// A function from a place in the patch to the ground's exact position and its exact morph target.
    pub fn exact(&self) -> impl Fn([usize; 2]) -> [DVec3; 2] {
        let (feet, side) = (self.feet(), self.tile.grid.patch_cells() + 1);
        let (first_source, spread) = self.source_grid();
        move |cell @ [i, j]| {
            let [low, high] = self.sources(cell).map(|source| {
                let [i, j] = [0, 1].map(|axis| (source[axis] - first_source[axis]) * spread);
                feet[j * side + i].raised(self.parent.height_m(source).into())
            });
            [feet[j * side + i].raised(self.tile.height_m(self.tile_vertex(cell)).into()), (low + high) * 0.5]
        }
    }

    /// Fills `out`, which has `vertex_count` entries.
    pub fn write_vertices(&self, sheet: Sheet, anchor: DVec3, out: &mut [Vertex]) {
        out.iter_mut().zip(self.vertices(sheet, anchor)).for_each(|(out, vertex)| *out = vertex);
    }

    /// The buffer of one sheet, in the order of `cells`.
    #[inline]
    pub fn vertices(&self, sheet: Sheet, anchor: DVec3) -> impl ExactSizeIterator<Item = Vertex> {
        let (feet, cells, is_mirrored) = (self.feet(), self.tile.grid.patch_cells(), self.tile.id.is_mirrored());
        let (first_source, spread) = self.source_grid();
        let own = self.corners(sheet, self.tile, self.tile_vertex([0, 0]), 1, &feet);
        let sources = self.corners(sheet, self.parent, first_source, spread, &feet);
        let (source_side, mut column, mut row) = (cells / spread + 1, 0, 0);
        (0..own.len()).map(move |_| {
            let cell @ [i, j] = if is_mirrored { [row, column] } else { [column, row] };
            (column, row) = if column == cells { (0, row + 1) } else { (column + 1, row) };
            let source = |[i, j]: [usize; 2]| &sources[(j - first_source[1]) * source_side + i - first_source[0]];
            let [low, high] = self.sources(cell);
            let (own, low, high) = (&own[j * (cells + 1) + i], source(low), source(high));
            let target = (Vec4::from(low.shading) + Vec4::from(high.shading)) * 0.5;
            let (a, b) = (u32::from_ne_bytes(low.cover), u32::from_ne_bytes(high.cover));
            Vertex {
                position: (own.position - anchor).as_vec3().into(),
                target_position: ((low.position + high.position) * 0.5 - anchor).as_vec3().into(),
                normal: [own.shading[0], own.shading[1], own.shading[2]],
                target_normal: target.truncate().into(),
                depth_m: own.shading[3],
                target_depth_m: target.w,
                cover: own.cover,
                // The mean of each byte, rounded down.
                target_cover: ((a & b) + (((a ^ b) & 0xfefe_fefe) >> 1)).to_ne_bytes(),
                cell: [i as u16, j as u16],
            }
        })
    }

    /// The vertex of `parent` under the patch's first, and how many of the patch's cells one of its own spans.
    fn source_grid(&self) -> ([usize; 2], usize) {
        (self.sources([0, 0])[0], if self.tile.id.level == 0 { 1 } else { 2 })
    }

    /// Under each place in the patch, in rows along u.
    pub(super) fn feet(&self) -> Vec<Foot> {
        super::feet_from(
            self.shape,
            self.tile.id,
            self.tile.grid.tile_cells(),
            self.tile_vertex([0, 0]),
            self.tile.grid.patch_cells(),
        )
    }

    /// The vertices of `tile` from `first` on, which stand on every `spread`th of the patch's feet.
    fn corners(&self, sheet: Sheet, tile: &Tile, first: [usize; 2], spread: usize, feet: &[Foot]) -> Vec<Corner> {
        // An f32 holds 2^24 steps, so a cliff may stand 64 tile sizes from the anchor.
        let finest_m = self.shape.cell_m(tile.id.level, 1 << 18);
        let (grid, side) = (tile.grid, tile.grid.patch_cells() / spread + 1);
        let mut corners = vec![Corner::default(); side * side];
        let (mut texels, mut shadings) = ([[f16::ZERO; 4]; MAX_SIDE], [[0.0; 4]; MAX_SIDE]);
        let rows = corners.chunks_exact_mut(side).zip(feet.chunks_exact(grid.patch_cells() + 1).step_by(spread));
        for (j, (corners, feet)) in (first[1]..).zip(rows) {
            let vertex = j * (grid.tile_cells() + 1) + first[0];
            let (beds_m, levels_m) = (&tile.heights_m[vertex..][..side], &tile.water_m[vertex..][..side]);
            let (texel, span) = (2 * (j * (grid.shading_cells() + 1) + first[0]), 2 * side - 1);
            let (normals, cover) = (&tile.normals[texel..][..span], &tile.cover[texel..][..span]);
            let (texels, shadings) = (&mut texels[..side], &mut shadings[..side]);
            texels.iter_mut().zip(normals.chunks(2)).for_each(|(texel, pair)| *texel = pair[0]);
            texels.as_flattened().convert_to_f32_slice(shadings.as_flattened_mut());
            for (k, corner) in corners.iter_mut().enumerate() {
                let (foot, shading) = (&feet[k * spread], shadings[k]);
                *corner = Corner {
                    position: sheet.position(foot, beds_m[k], levels_m[k], finest_m),
                    shading: if sheet == Sheet::Ground { shading } else { foot.up.as_vec3().extend(shading[3]).into() },
                    cover: cover[2 * k],
                };
            }
        }
        corners
    }
}
