//! The feet under a tile's grid.

use crate::geo::{BATCH, Feet, Foot, Shape, TileId};
use fearless_simd::{Level, dispatch};

/// The corners of `cells` by `cells` cells over a tile, row by row.
pub(crate) fn feet(shape: &Shape, id: TileId, cells: usize) -> Vec<Foot> {
    feet_from(shape, id, cells, [0, 0], cells)
}

/// Those of `feet` that span `span` cells each way from `first`.
pub(super) fn feet_from(shape: &Shape, id: TileId, cells: usize, first: [usize; 2], span: usize) -> Vec<Foot> {
    let [u, v, normal] = id.axes();
    let along = |axis: usize, k: usize| shape.unwarp(axis, id.lattice_point(first[0] + k, first[1] + k, cells)[axis]);
    let columns: Vec<f64> = (0..=span).map(|k| along(u, k)).collect();
    let (face, level) = (along(normal, 0), Level::new());
    let (mut feet, mut batch) = (Vec::with_capacity(columns.len().pow(2)), Feet::default());
    let mut wrap = |batch: &mut Feet| {
        batch.point[normal].fill(face);
        dispatch!(level, _ => batch.wrap_onto(shape));
        feet.extend((0..batch.len).map(|k| batch.get(k)));
        batch.len = 0;
    };
    for row in (0..=span).map(|k| along(v, k)) {
        for columns in columns.chunks(BATCH) {
            if batch.len + columns.len() > BATCH {
                wrap(&mut batch);
            }
            batch.point[u][batch.len..][..columns.len()].copy_from_slice(columns);
            batch.point[v][batch.len..][..columns.len()].fill(row);
            batch.len += columns.len();
        }
    }
    wrap(&mut batch);
    feet
}
