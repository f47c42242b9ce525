//! One caller's hold on the blocks that it is working in, so that a pixel costs no lock or hash.

use super::bicubic::Stencil;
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

    /// The cells of the held block around `cell` whose stencils lie wholly inside that block.
    #[inline]
    pub fn interior(&self, cell: [i32; 2]) -> Interior<'_> {
        let [col, row] = slot_of(self.level.block_of(cell));
        self.held[row][col].as_ref().map_or(Interior::default(), |block| {
            let Grid { window, values } = &block.grid;
            Interior {
                first_cell: window.start.map(|start| start + 1),
                cells: [window.width(), window.height()].map(|side| side.saturating_sub(3)),
                stride: window.width(),
                values,
            }
        })
    }

    /// The stencil of any cell.
    pub fn stencil(&mut self, cell @ [col, row]: [i32; 2]) -> Result<Stencil> {
        if let Some(stencil) = self.interior(cell).stencil(cell) {
            return Ok(stencil);
        }
        let mut values = [0.0; 16];
        self.read(Window::new([col - 1, row - 1], [4, 4]), &mut values)?;
        Ok(stencil_at(&values, 4))
    }

    /// A window that reaches past an edge must include the two pixels inside it.
    pub fn read(&mut self, window: Window, values: &mut [f32]) -> Result<()> {
        for piece in self.level.pieces(window) {
            let block = match self.slot(piece.block).take() {
                Some(block) if block.grid.window.contains(piece.from) => block,
                other => {
                    self.displaced += usize::from(other.is_some());
                    self.pyramid.block(self.level_index, piece.block, self.cancel)?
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

    fn slot(&mut self, block: [i32; 2]) -> &mut Option<Arc<Block>> {
        let [col, row] = slot_of(block);
        &mut self.held[row][col]
    }
}

fn slot_of(block: [i32; 2]) -> [usize; 2] {
    [block[0] as usize % HELD[0], block[1] as usize % HELD[1]]
}

/// The quick way to the stencils that need one block only, which is nearly all of them.
#[derive(Default)]
pub(super) struct Interior<'a> {
    first_cell: [i32; 2],
    cells: [usize; 2],
    stride: usize,
    values: &'a [f32],
}

impl Interior<'_> {
    #[inline(always)]
    pub fn stencil(&self, cell: [i32; 2]) -> Option<Stencil> {
        let col = (cell[0] - self.first_cell[0]) as usize;
        let row = (cell[1] - self.first_cell[1]) as usize;
        if col >= self.cells[0] || row >= self.cells[1] {
            return None;
        }
        Some(stencil_at(&self.values[row * self.stride + col..], self.stride))
    }
}

#[inline(always)]
fn stencil_at(values: &[f32], stride: usize) -> Stencil {
    let row = |row: usize| Vec4::from_slice(&values[row * stride..]);
    [row(0), row(1), row(2), row(3)]
}
