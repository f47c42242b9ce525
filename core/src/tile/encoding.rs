//! A tile as bytes: whether it is final, its bounds, and then each channel in turn.
//!
//! Numbers are in this machine's byte order, which `layout` names.

use super::{Channel, Maker, Summary, Tile};
use crate::geo::{Grid, TileId};
use bytemuck::{Pod, Zeroable};

const BOUNDS_BYTES: usize = size_of::<[[[f32; 2]; 4]; 4]>();

impl Tile {
    /// Equal for two builds only if they encode tiles of this grid alike.
    pub fn layout(grid: Grid) -> String {
        let channels = Channel::ALL.map(|channel| (channel.name(), channel.format(), channel.side(grid)));
        format!("{:?}", (1_u16.to_ne_bytes(), channels))
    }

    pub fn encoded_bytes(grid: Grid) -> usize {
        1 + BOUNDS_BYTES + Self::bytes(grid)
    }

    pub fn encode(&self) -> Vec<u8> {
        let Summary { blocks_m, is_final, wet_blocks: _ } = &self.summary;
        let mut bytes = Vec::with_capacity(Self::encoded_bytes(self.grid));
        bytes.push(u8::from(*is_final));
        bytes.extend_from_slice(bytemuck::bytes_of(blocks_m));
        Channel::ALL.iter().for_each(|&channel| bytes.extend_from_slice(self.channel(channel)));
        bytes
    }

    /// `None` unless the channels have this grid's shapes, and the heights are finite and have the
    /// stated bounds.
    pub fn decode(id: TileId, grid: Grid, maker: Maker, bytes: &[u8]) -> Option<Self> {
        if bytes.len() != Self::encoded_bytes(grid) || bytes[0] > 1 {
            return None;
        }
        let (bounds, channels) = bytes[1..].split_at(BOUNDS_BYTES);
        let heights_m: Vec<f32> = texels(channels, grid, Channel::Height);
        let water_m: Vec<f32> = texels(channels, grid, Channel::Water);
        // Without an early exit, the loop is vectorised.
        let are_finite = heights_m.iter().chain(&water_m).fold(true, |all, height_m| all & height_m.is_finite());
        let summary = Summary::new(grid, &heights_m, &water_m, bytes[0] == 1);
        let is_sound = are_finite && bytemuck::bytes_of(&summary.blocks_m) == bounds;
        is_sound.then(|| Self {
            id,
            grid,
            maker,
            summary,
            heights_m,
            water_m,
            cover: texels(channels, grid, Channel::Cover),
            normals: texels(channels, grid, Channel::Normal),
        })
    }
}

fn texels<T: Pod>(channels: &[u8], grid: Grid, channel: Channel) -> Vec<T> {
    let start = Channel::ALL.iter().take_while(|&&other| other != channel).map(|other| other.bytes(grid)).sum();
    let mut texels = vec![Zeroable::zeroed(); channel.side(grid).pow(2)];
    bytemuck::cast_slice_mut(&mut texels).copy_from_slice(&channels[start..][..channel.bytes(grid)]);
    texels
}
