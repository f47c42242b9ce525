//! A tile's channels, made from the field, and the meshes that hosts build from them.
//!
//! A tile holds its own level only. It morphs towards its parent's samples, which are resident
//! whenever it is drawn, so the two agree by construction.

mod anchored;
mod channel;
mod colour;
mod encoding;
mod feet;
mod mesh;
mod morphed;
mod summary;

pub use anchored::LatticeAnchor;
pub use channel::{Channel, ChannelFormat};
pub use mesh::{
    FULL_WEIGHT, PatchMesh, Sheet, Vertex, morph_sources, morph_weight, patch_indices, snap_origin, tile_anchor,
};
pub use morphed::MorphedVertex;
pub use summary::{DETAIL_FLOOR_M, Summary};

use crate::field::{Band, NO_WATER_M, Samples};
use crate::geo::{BATCH, Grid, TileId};
use crate::world::World;
use crate::{Cancel, Result};
use colour::Colour;
pub(crate) use feet::feet;
use feet::feet_from;
use half::f16;
use half::slice::HalfFloatSliceExt;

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
    /// Whether the summary's bounds hold more than the vertices.
    is_widened: bool,
    heights_m: Vec<f32>,
    water_m: Vec<f32>,
    cover: Vec<[u8; 4]>,
    normals: Vec<[f16; 4]>,
    colour: Option<Colour>,
    /// Empty unless a vertex is in a hole.
    holes_m: Vec<f32>,
}

/// The field at each shading sample of a tile, by row.
pub(crate) struct Sampled {
    pub field_m: Vec<f32>,
    pub unresolved_m: Vec<f32>,
    pub water_m: Vec<f32>,
    /// Texels of the two shading channels.
    pub cover: Vec<[u8; 4]>,
    pub normals: Vec<[f16; 4]>,
}

impl Sampled {
    fn with_capacity(count: usize) -> Self {
        let [field_m, unresolved_m, water_m] = [(); 3].map(|()| Vec::with_capacity(count));
        Self { field_m, unresolved_m, water_m, cover: Vec::with_capacity(count), normals: Vec::with_capacity(count) }
    }

    fn extend(&mut self, samples: &Samples) {
        let (start, count) = (self.field_m.len(), samples.height_m.len());
        self.field_m.extend_from_slice(samples.height_m);
        self.unresolved_m.extend_from_slice(samples.unresolved_m);
        self.water_m.extend_from_slice(samples.water_level_m);

        let [x, y, z, depth_m] =
            [samples.normal[0], samples.normal[1], samples.normal[2], samples.depth_m].map(|values| &values[..count]);
        let mut texels = [[0.0; 4]; BATCH];
        (0..count).zip(&mut texels).for_each(|(i, texel)| *texel = [x[i], y[i], z[i], depth_m[i]]);
        self.normals.resize(start + count, [f16::ZERO; 4]);
        self.normals[start..].as_flattened_mut().convert_from_f32_slice(texels[..count].as_flattened());

        // Adding 2^23 leaves the rounded number in a float's low bits, with no slow saturating cast.
        let byte = |share: f32| (share * 255.0 + 8_388_608.0).to_bits() & 255;
        let [a, b, c, d] = samples.cover.map(|values| &values[..count]);
        self.cover.extend(
            (0..count).map(|i| (byte(a[i]) | byte(b[i]) << 8 | byte(c[i]) << 16 | byte(d[i]) << 24).to_le_bytes()),
        );
    }
}

/// Every second sample of every second row.
fn at_vertices(samples: &[f32], side: usize) -> Vec<f32> {
    let mut vertices = Vec::with_capacity(side.div_ceil(2).pow(2));
    for (pairs, last) in samples.chunks(side).step_by(2).map(<[f32]>::as_chunks::<2>) {
        vertices.extend(pairs.iter().map(|pair| pair[0]));
        vertices.extend_from_slice(last);
    }
    vertices
}

fn holes_m(world: &World, grid: Grid, id: TileId) -> Vec<f32> {
    if !world.stamps().has_holes_in(id) {
        return Vec::new();
    }
    let holes_m: Vec<f32> =
        feet(world.shape(), id, grid.tile_cells()).iter().map(|foot| world.stamps().hole_m(foot)).collect();
    if holes_m.iter().any(|&inside_m| inside_m > 0.0) { holes_m } else { Vec::new() }
}

impl Tile {
    /// The memory that the basic channels of one tile take.
    pub fn bytes(grid: Grid) -> usize {
        Channel::BASIC.iter().map(|channel| channel.bytes(grid)).sum()
    }

    /// What a tile of this world may take. It leaves out the few tiles' holes, which come and go with edits.
    pub fn most_bytes(world: &World, grid: Grid) -> usize {
        Self::bytes(grid) + if Channel::Colour.is_in(world) { Channel::Colour.bytes(grid) } else { 0 }
    }

    /// What this tile takes.
    pub fn resident_bytes(&self) -> usize {
        let colour = self.colour.as_ref().map_or(0, |colour| size_of_val(&colour.texels[..]));
        Self::bytes(self.grid) + colour + size_of_val(&self.holes_m[..])
    }

    pub fn generate(world: &World, grid: Grid, id: TileId, cancel: &Cancel) -> Result<Self> {
        let mut sampled = Sampled::with_capacity(Channel::Normal.side(grid).pow(2));
        let band = Self::band(world, grid, id.level);
        world.field().sample_grid(band, id, grid.shading_cells(), cancel, &mut |samples| sampled.extend(&samples))?;
        Self::assemble(world, grid, id, Maker::Cpu, sampled, cancel)
    }

    pub(crate) fn assemble(
        world: &World,
        grid: Grid,
        id: TileId,
        maker: Maker,
        sampled: Sampled,
        cancel: &Cancel,
    ) -> Result<Self> {
        let Sampled { field_m, unresolved_m, water_m, cover, normals } = sampled;
        let (band, side) = (Self::band(world, grid, id.level), Channel::Normal.side(grid));
        let mut heights_m = at_vertices(&field_m, side);
        heights_m.iter_mut().for_each(|height_m| *height_m = world.afloat(*height_m));
        let mut water_m = at_vertices(&water_m, side);
        if world.clamped_sea_m().is_some() {
            water_m.fill(NO_WATER_M);
        }
        let data_m = || world.field().unresolved_data_m(band, id, cancel);
        let is_stamped = world.stamps().touches(id);
        let is_final = id.level >= world.deepest_level_at(grid, id)
            || !is_stamped
                && Colour::halvings_for(world, grid, id).is_some()
                && summary::is_final(world, band, side, &field_m, &unresolved_m, data_m)?;
        let mut summary = Summary::new(grid, &heights_m, &water_m, is_final);
        let hidden_m = is_stamped.then(|| world.stamps().hidden_m(id, band, summary.heights_m())).flatten();
        hidden_m.into_iter().for_each(|hidden_m| summary.widen(|_| hidden_m));
        Ok(Self {
            id,
            grid,
            maker,
            summary,
            is_widened: hidden_m.is_some(),
            heights_m,
            water_m,
            cover,
            normals,
            colour: Colour::generate(world, grid, id, cancel)?,
            holes_m: holes_m(world, grid, id),
        })
    }

    /// The deepest level holds the whole field, so that its vertices are what `height` reports.
    pub fn band(world: &World, grid: Grid, level: u8) -> Band {
        if level >= world.deepest_level(grid) {
            return Band::FINEST;
        }
        Band { cell_m: world.shape().cell_m(level, grid.tile_cells()) }
    }

    /// If not, the channel is all zeros.
    pub fn has(&self, channel: Channel) -> bool {
        match channel {
            Channel::Colour => self.colour.is_some(),
            Channel::Hole => !self.holes_m.is_empty(),
            Channel::Height | Channel::Normal | Channel::Cover | Channel::Water => true,
        }
    }

    /// Always `channel.bytes(grid)` long.
    pub fn channel(&self, channel: Channel) -> &[u8] {
        match channel {
            Channel::Colour => match &self.colour {
                Some(colour) => bytemuck::cast_slice(colour.channel(self.grid)),
                None => channel.zeros(self.grid),
            },
            Channel::Hole if self.holes_m.is_empty() => channel.zeros(self.grid),
            Channel::Hole => bytemuck::cast_slice(&self.holes_m),
            Channel::Height => bytemuck::cast_slice(&self.heights_m),
            Channel::Normal => bytemuck::cast_slice(&self.normals),
            Channel::Cover => self.cover.as_flattened(),
            Channel::Water => bytemuck::cast_slice(&self.water_m),
        }
    }

    /// Frees what `channel` had to make for a host.
    pub(crate) fn shed(&mut self) {
        self.colour.iter_mut().for_each(Colour::shed);
    }

    /// The ground at a mesh vertex.
    #[inline]
    pub fn height_m(&self, [i, j]: [usize; 2]) -> f32 {
        self.heights_m[j * Channel::Height.side(self.grid) + i]
    }

    /// The water's level at a mesh vertex.
    #[inline]
    pub fn water_level_m(&self, [i, j]: [usize; 2]) -> f32 {
        self.water_m[j * Channel::Water.side(self.grid) + i]
    }
}
