//! One caller's hold on the blocks that it is working in, so that a pixel costs no lock or hash.

use super::cache::Block;
use super::grid::{Grid, Window};
use super::level::Level;
use super::pyramid::Pyramid;
use crate::{Cancel, Result};
use glam::Vec4;
use std::sync::Arc;

/// Blocks are held by their index modulo this, so neighbours never displace each other.
const HELD: [usize; 2] = [4, 8];

/// Reads one level with its voids filled and its edges carried on.
pub(super) struct Cursor<'a> {
    pyramid: &'a Pyramid,
    level_index: usize,
    pub level: &'a Level,
    pub cancel: &'a Cancel,
    held: [[Option<Arc<Block>>; HELD[0]]; HELD[1]],
    /// How many blocks it has had to let go for another.
    pub displaced: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(pyramid: &'a Pyramid, level_index: usize, cancel: &'a Cancel) -> Self {
        Self {
            pyramid,
            level_index,
            level: &pyramid.levels[level_index],
            cancel,
            held: Default::default(),
            displaced: 0,
        }
    }

    /// The 4x4 pixels around the cell whose first corner is `cell`, row by row.
    #[inline]
    pub fn stencil(&mut self, cell: [i32; 2]) -> Result<[Vec4; 4]> {
        let window = Window::new([cell[0] - 1, cell[1] - 1], [4, 4]);
        let rows = |values: &[f32], stride: usize| {
            std::array::from_fn(|row| Vec4::from_slice(&values[row * stride..]))
        };
        if let Some(block) = self.slot(self.level.block_of(cell))
            && let Grid {
                window: held,
                values,
            } = &block.grid
            && held.contains(window)
        {
            return Ok(rows(&values[held.offset(window.start)..], held.width()));
        }
        let mut values = [0.0; 16];
        self.read(window, &mut values)?;
        Ok(rows(&values, 4))
    }

    /// A window that reaches past an edge must include the two pixels inside it.
    #[inline(never)]
    pub fn read(&mut self, window: Window, values: &mut [f32]) -> Result<()> {
        for piece in self.level.pieces(window) {
            let block = match self.slot(piece.block).take() {
                Some(block) if block.grid.window.contains(piece.from) => block,
                other => {
                    self.displaced += usize::from(other.is_some());
                    self.pyramid
                        .block(self.level_index, piece.block, self.cancel)?
                }
            };
            piece.copy(&block.grid, window, values);
            *self.slot(piece.block) = Some(block);
        }
        if !self.level.window().contains(window) {
            self.level.extrapolate(window, values);
        }
        Ok(())
    }

    fn slot(&mut self, [col, row]: [i32; 2]) -> &mut Option<Arc<Block>> {
        &mut self.held[row as usize % HELD[1]][col as usize % HELD[0]]
    }
}
