//! A patch's vertices, morphed and coloured for a host that has only a stock material.

use super::colour::Colour;
use super::{PatchMesh, Sheet, Tile, morph_weight};
use crate::field::Cover;
use crate::world::Palette;
use glam::{DVec3, Vec3, Vec4};

/// Water has about two thirds of its deep colour at this depth.
const DEEP_M: f32 = 45.0;

/// One vertex as a frame shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MorphedVertex {
    /// Metres from the frame's origin, with the bits of `Vertex::morphed`.
    pub position: Vec3,
    pub normal: Vec3,
    /// An albedo in linear RGB: the palette by cover and slope, then any water, then the world's pictures.
    pub colour: Vec3,
    /// Of the water, and negative on land.
    pub depth_m: f32,
    /// The ground is missing where this is above 0.
    pub hole_m: f32,
    /// A texel of the cover channel.
    pub cover: [u8; 4],
}

impl PatchMesh<'_> {
    /// The vertices at a patch's `weights`, measured from a frame's `origin`.
    pub fn morphed(
        &self,
        sheet: Sheet,
        anchor: DVec3,
        origin: DVec3,
        weights: [u16; 4],
        palette: &Palette,
    ) -> impl ExactSizeIterator<Item = MorphedVertex> {
        let (grid, offset, feet) = (self.tile.grid, (anchor - origin).as_vec3(), self.feet());
        let has_picture = self.tile.colour.is_some() || self.parent.colour.is_some();
        self.vertices(sheet, anchor).map(move |vertex| {
            let cell = vertex.cell.map(usize::from);
            let (weight, own) = (morph_weight(weights, cell, grid), self.tile_vertex(cell));
            let [low, high] = self.sources(cell);
            let blend = |own: Vec4, target: Vec4| own * weight + target * (1.0 - weight);
            let of_tiles = |value: fn(&Tile, [usize; 2]) -> Vec4| {
                blend(value(self.tile, own), (value(self.parent, low) + value(self.parent, high)) * 0.5)
            };

            let shading = blend(
                Vec3::from(vertex.normal).extend(vertex.depth_m),
                Vec3::from(vertex.target_normal).extend(vertex.target_depth_m),
            );
            let up = feet[cell[1] * (grid.patch_cells() + 1) + cell[0]].up.as_vec3();
            let (normal, depth_m) = (shading.truncate().normalize_or(up), shading.w);
            let texel = blend(vertex.cover.map(f32::from).into(), vertex.target_cover.map(f32::from).into());
            let cover = Cover::from_texel((texel / 255.0).into());
            let invented = match sheet {
                Sheet::Ground if depth_m <= 0.0 => palette.ground(&cover, normal.cross(up).length()).into(),
                _ => water_colour(palette, &cover, depth_m),
            };
            MorphedVertex {
                position: vertex.morphed(offset, weights, grid),
                normal,
                colour: if has_picture { under_picture(invented, of_tiles(Tile::picture)) } else { invented },
                depth_m,
                hole_m: of_tiles(|tile, vertex| Vec4::splat(tile.hole_m(vertex))).x,
                cover: texel.to_array().map(|value| (value + 0.5) as u8),
            }
        })
    }
}

impl Tile {
    fn hole_m(&self, [i, j]: [usize; 2]) -> f32 {
        self.holes_m.get(j * (self.grid.tile_cells() + 1) + i).copied().unwrap_or(0.0)
    }

    /// sRGB times its share, and that share.
    fn picture(&self, [i, j]: [usize; 2]) -> Vec4 {
        self.colour.as_ref().map_or(Vec4::ZERO, |colour| {
            let cells = Colour::cells(self.grid, colour.halvings);
            let texel = colour.texels[(j * (cells + 1) + i) * (cells / self.grid.tile_cells())];
            let texel = Vec4::from(texel.to_ne_bytes().map(f32::from)) / 255.0;
            texel.with_w(1.0) * texel.w
        })
    }
}

fn water_colour(palette: &Palette, cover: &Cover, depth_m: f32) -> Vec3 {
    let shallowness = libm::expf(-(depth_m.max(0.0) / DEEP_M).sqrt());
    let open = Vec3::from(palette.deep_water).lerp(palette.shallow_water.into(), shallowness);
    open.lerp(palette.ice.into(), cover.ice)
}

fn under_picture(invented: Vec3, picture: Vec4) -> Vec3 {
    if picture.w <= 0.0 {
        return invented;
    }
    let linear = |srgb: f32| if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) };
    invented.lerp((picture.truncate() / picture.w).map(linear), picture.w)
}
