//! A stored tile: its whole key, its encoding, and a checksum of both.

use crate::geo::{Grid, TileId};
use crate::tile::{Maker, Tile};
use crate::world::World;
use twox_hash::XxHash3_128;

/// Names one tile of one world by one maker.
pub struct Key {
    id: TileId,
    grid: Grid,
    maker: Maker,
    text: String,
}

impl Key {
    /// `None` if the world's tiles cannot be told from another's.
    pub fn new(world: &World, grid: Grid, id: TileId, maker: Maker) -> Option<Self> {
        let text = format!("{} {} {maker:?}\n", world.identity(id)?, Tile::layout(grid));
        Some(Self { id, grid, maker, text })
    }

    /// Finds the row. It proves nothing, as the record has the whole key.
    pub fn hash(&self) -> i64 {
        XxHash3_128::oneshot(self.text.as_bytes()) as i64
    }

    pub fn seal(&self, encoded: &[u8]) -> Vec<u8> {
        let mut record = [self.text.as_bytes(), encoded, &[0; size_of::<u128>()]].concat();
        let (content, sum) = record.split_at_mut(self.text.len() + encoded.len());
        sum.copy_from_slice(&checksum(content));
        record
    }

    /// `None` unless the record is whole, and is this very tile.
    pub fn unseal(&self, record: &[u8]) -> Option<Tile> {
        let (content, _) = record.split_last_chunk().filter(|(content, sum)| checksum(content) == **sum)?;
        Tile::decode(self.id, self.grid, self.maker, content.strip_prefix(self.text.as_bytes())?)
    }
}

fn checksum(content: &[u8]) -> [u8; 16] {
    XxHash3_128::oneshot(content).to_le_bytes()
}
