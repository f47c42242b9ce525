//! One caller's hold on the blocks that it is working in, so that a pixel costs no lock or hash.

use super::bicubic::Stencil;
use super::cache::Block;
use super::grid::{Grid, Window};
use super::level::Level;
use super::pyramid::Pyramid;
use super::weights::void_depths;
use crate::{Cancel, Result};
use glam::Vec4;
use std::sync::Arc;

/// Blocks are held by their index modulo this, so neighbours never displace each other.
const HELD: [usize; 2] = [4, 8];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// With voids filled, and edges carried on at their slope.
    Heights,
    /// As they are stored.
    Pixels,
    /// How many pixels each lies from the nearest that is not void.
    VoidDepths,
}

/// Reads one level.
pub(super) struct Cursor<'a> {
    pyramid: &'a Pyramid,
    level_index: usize,
    pub reading: Reading,
    pub level: &'a Level,
    pub cancel: &'a Cancel,
    held: [[Option<Arc<Block>>; HELD[0]]; HELD[1]],
    /// How many blocks it has had to let go for another.
    pub displaced: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(reading: Reading, pyramid: &'a Pyramid, level_index: usize, cancel: &'a Cancel) -> Self {
        Self {
            pyramid,
            reading,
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
                shuns_voids: block.has_voids && self.reading == Reading::Heights,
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
            let mut block = match self.slot(piece.block).take() {
                Some(block) if block.grid.window.contains(piece.from) => block,
                other => {
                    self.displaced += usize::from(other.is_some());
                    match self.reading {
                        Reading::VoidDepths => void_depths(self.pyramid, self.level_index, piece.block, self.cancel)?,
                        _ => self.pyramid.raw_block(self.level_index, piece.block, self.cancel)?,
                    }
                }
            };
            // Filling a large void may read the whole file, so land beside one does not ask for it.
            let meets_void = || block.grid.rows_of(piece.from).flatten().any(|height| height.is_nan());
            if self.reading == Reading::Heights && block.has_voids && meets_void() {
                block = self.pyramid.block(self.level_index, piece.block, self.cancel)?;
            }
            piece.copy(&block.grid, window, values);
            *self.slot(piece.block) = Some(block);
        }
        if self.reading == Reading::Heights && !self.level.window().contains(window) {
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
    shuns_voids: bool,
}

impl Interior<'_> {
    #[inline(always)]
    pub fn stencil(&self, cell: [i32; 2]) -> Option<Stencil> {
        let col = (cell[0] - self.first_cell[0]) as usize;
        let row = (cell[1] - self.first_cell[1]) as usize;
        if col >= self.cells[0] || row >= self.cells[1] {
            return None;
        }
        let stencil @ [a, b, c, d] = stencil_at(&self.values[row * self.stride + col..], self.stride);
        (!(self.shuns_voids && (a + b + c + d).is_nan())).then_some(stencil)
    }
}

#[inline(always)]
fn stencil_at(values: &[f32], stride: usize) -> Stencil {
    let row = |row: usize| Vec4::from_slice(&values[row * stride..]);
    [row(0), row(1), row(2), row(3)]
}
