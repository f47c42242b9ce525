//! The images that a tile is made of.

use crate::geo::Grid;
use crate::world::World;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelFormat {
    R32Float,
    Rgba16Float,
    Rgba8Unorm,
}

/// One square image of a tile. Its rows run along u, and its outer samples lie on the tile's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The ground at each mesh vertex, in metres.
    Height,
    /// The field's body-fixed unit normal, and in alpha the water's depth, which is negative on land.
    Normal,
    /// As `Cover::from_texel` takes it.
    Cover,
    /// The water's level at each mesh vertex, in metres. On dry land it is at or under the ground.
    Water,
    /// The world's pictures in sRGB, and in alpha the share of the invented colours that they replace.
    Colour,
    /// `Stamps::hole_m` at each mesh vertex. Across a triangle, ground is missing where it is above 0.
    Hole,
}

impl Channel {
    pub const ALL: [Self; 6] = [Self::Height, Self::Normal, Self::Cover, Self::Water, Self::Colour, Self::Hole];
    /// Those that every tile has.
    pub const BASIC: [Self; 4] = [Self::Height, Self::Normal, Self::Cover, Self::Water];

    pub fn name(self) -> &'static str {
        match self {
            Self::Height => "height",
            Self::Normal => "normal",
            Self::Cover => "cover",
            Self::Water => "water",
            Self::Colour => "colour",
            Self::Hole => "hole",
        }
    }

    pub fn format(self) -> ChannelFormat {
        match self {
            Self::Height | Self::Water | Self::Hole => ChannelFormat::R32Float,
            Self::Cover | Self::Colour => ChannelFormat::Rgba8Unorm,
            Self::Normal => ChannelFormat::Rgba16Float,
        }
    }

    /// Samples along a side.
    pub fn side(self, grid: Grid) -> usize {
        1 + match self {
            Self::Height | Self::Water | Self::Hole => grid.tile_cells(),
            Self::Normal | Self::Cover => grid.shading_cells(),
            Self::Colour => 2 * grid.shading_cells(),
        }
    }

    pub fn bytes(self, grid: Grid) -> usize {
        self.side(grid).pow(2)
            * match self.format() {
                ChannelFormat::R32Float | ChannelFormat::Rgba8Unorm => 4,
                ChannelFormat::Rgba16Float => 8,
            }
    }

    /// Whether any tile of a world may have it.
    pub fn is_in(self, world: &World) -> bool {
        match self {
            Self::Colour => world.drape().is_some(),
            Self::Hole => world.stamps().has_holes(),
            Self::Height | Self::Normal | Self::Cover | Self::Water => true,
        }
    }

    /// What a tile that lacks the channel gives for it.
    pub(super) fn zeros(self, grid: Grid) -> &'static [u8] {
        // The size is that of the largest grid's colour.
        static ZEROS: LazyLock<Vec<u32>> = LazyLock::new(|| vec![0; 257 * 257]);
        &bytemuck::cast_slice(&ZEROS[..])[..self.bytes(grid)]
    }
}
