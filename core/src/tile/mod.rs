//! A tile's channels, made from the field, and the meshes that hosts build from them.
//!
//! A tile holds its own level only. It morphs towards its parent's samples, which are resident
//! whenever it is drawn, so the two agree by construction.

mod anchored;
mod encoding;
mod mesh;
mod summary;

pub use anchored::LatticeAnchor;
pub use mesh::{FULL_WEIGHT, PatchMesh, Vertex, morph_sources, morph_weight, patch_indices, snap_origin, tile_anchor};
pub use summary::{DETAIL_FLOOR_M, Summary};

use crate::field::Band;
use crate::geo::{BATCH, Grid, TileId};
use crate::world::World;
use crate::{Cancel, Result};
use glam::Vec3;
use half::f16;
use half::slice::HalfFloatSliceExt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelFormat {
    R32Float,
    Rgba16Float,
}

/// One square image of a tile. Its rows run along u, and its outer samples lie on the tile's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The ground at each mesh vertex, in metres.
    Height,
    /// The field's body-fixed unit normal, and in alpha its height, which is the bed under a sea.
    Normal,
}

impl Channel {
    pub const ALL: [Self; 2] = [Self::Height, Self::Normal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Height => "height",
            Self::Normal => "normal",
        }
    }

    pub fn format(self) -> ChannelFormat {
        match self {
            Self::Height => ChannelFormat::R32Float,
            Self::Normal => ChannelFormat::Rgba16Float,
        }
    }

    /// Samples along a side.
    pub fn side(self, grid: Grid) -> usize {
        1 + match self {
            Self::Height => grid.tile_cells(),
            Self::Normal => grid.shading_cells(),
        }
    }

    pub fn bytes(self, grid: Grid) -> usize {
        self.side(grid).pow(2)
            * match self.format() {
                ChannelFormat::R32Float => 4,
                ChannelFormat::Rgba16Float => 8,
            }
    }
}

/// What computed a tile. Makers agree to within centimetres, and exactly on a tile's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Maker {
    Cpu,
    /// With a hash of the adapter and its driver.
    Gpu(u64),
}

impl Maker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu(_) => "gpu",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub id: TileId,
    pub grid: Grid,
    pub maker: Maker,
    pub summary: Summary,
    heights_m: Vec<f32>,
    normals: Vec<[f16; 4]>,
}

/// The field at each shading sample of a tile, by row.
pub(crate) struct Sampled {
    pub field_m: Vec<f32>,
    pub unresolved_m: Vec<f32>,
    /// Texels of `Channel::Normal`.
    pub normals: Vec<[f16; 4]>,
}

impl Tile {
    /// The memory that every channel of one tile takes.
    pub fn bytes(grid: Grid) -> usize {
        Channel::ALL.iter().map(|channel| channel.bytes(grid)).sum()
    }

    pub fn generate(world: &World, grid: Grid, id: TileId, cancel: &Cancel) -> Result<Self> {
        let count = Channel::Normal.side(grid).pow(2);
        let (mut field_m, mut unresolved_m) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut normals = vec![[f16::ZERO; 4]; count];
        let mut texels = [[0.0; 4]; BATCH];
        world.field().sample_grid(
            Self::band(world, grid, id.level),
            id,
            grid.shading_cells(),
            cancel,
            &mut |samples| {
                let ([x, y, z], count) = (samples.normal, samples.height_m.len());
                for ((((texel, x), y), z), height_m) in texels.iter_mut().zip(x).zip(y).zip(z).zip(samples.height_m) {
                    *texel = [*x, *y, *z, height_m.clamp(f16::MIN.to_f32_const(), f16::MAX.to_f32_const())];
                }
                normals[field_m.len()..][..count]
                    .as_flattened_mut()
                    .convert_from_f32_slice(texels[..count].as_flattened());
                field_m.extend_from_slice(samples.height_m);
                unresolved_m.extend_from_slice(samples.unresolved_m);
            },
        )?;
        Self::assemble(world, grid, id, Maker::Cpu, Sampled { field_m, unresolved_m, normals }, cancel)
    }

    pub(crate) fn assemble(
        world: &World,
        grid: Grid,
        id: TileId,
        maker: Maker,
        sampled: Sampled,
        cancel: &Cancel,
    ) -> Result<Self> {
        let Sampled { field_m, unresolved_m, normals } = sampled;
        let (band, side) = (Self::band(world, grid, id.level), Channel::Normal.side(grid));
        let mut heights_m = Vec::with_capacity(Channel::Height.side(grid).pow(2));
        for row in field_m.chunks(side).step_by(2) {
            heights_m.extend(row.iter().step_by(2).map(|&height_m| world.afloat(height_m)));
        }
        let data_m = || world.field().unresolved_data_m(band, id, cancel);
        let is_final = id.level >= world.deepest_level(grid)
            || summary::is_final(world, band, side, &field_m, &unresolved_m, data_m)?;
        Ok(Self { id, grid, maker, summary: Summary::new(grid, &heights_m, is_final), heights_m, normals })
    }

    /// The deepest level holds the whole field, so that its vertices are what `height` reports.
    pub fn band(world: &World, grid: Grid, level: u8) -> Band {
        if level >= world.deepest_level(grid) {
            return Band::FINEST;
        }
        Band { cell_m: world.shape().cell_m(level, grid.tile_cells()) }
    }

    pub fn channel(&self, channel: Channel) -> &[u8] {
        match channel {
            Channel::Height => bytemuck::cast_slice(&self.heights_m),
            Channel::Normal => bytemuck::cast_slice(&self.normals),
        }
    }

    /// The ground at a mesh vertex.
    #[inline]
    pub fn height_m(&self, [i, j]: [usize; 2]) -> f32 {
        self.heights_m[j * Channel::Height.side(self.grid) + i]
    }

    /// The field's normal and height at a mesh vertex.
    #[inline]
    fn shading(&self, [i, j]: [usize; 2]) -> (Vec3, f32) {
        let [x, y, z, height_m] = self.normals[2 * (j * Channel::Normal.side(self.grid) + i)].map(f16::to_f32_const);
        (Vec3::new(x, y, z), height_m)
    }
}
