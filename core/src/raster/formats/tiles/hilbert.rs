//! PMTiles' tile numbers: zoom after zoom, each along a Hilbert curve.

use super::Address;

const MAX_ZOOM: u8 = 30;

fn first_id(zoom: u8) -> u64 {
    ((1 << (2 * zoom)) - 1) / 3
}

pub(super) fn id_of(Address { zoom, tile }: Address) -> u64 {
    let [col, row] = tile.map(i32::cast_unsigned);
    first_id(zoom) + fast_hilbert::xy2h(col, row, zoom)
}

pub(super) fn address_of(id: u64) -> Option<Address> {
    let zoom = (0..=MAX_ZOOM).find(|&zoom| id < first_id(zoom + 1))?;
    let (col, row) = fast_hilbert::h2xy::<u32>(id - first_id(zoom), zoom);
    Some(Address { zoom, tile: [col, row].map(u32::cast_signed) })
}

/// Splits a run of numbers into squares: the top left tile of each, and its side.
pub(super) fn squares(mut id: u64, mut count: u64) -> impl Iterator<Item = (Address, i32)> {
    std::iter::from_fn(move || {
        let Address { zoom, tile } = address_of(id).filter(|_| count > 0)?;
        let level = ((id - first_id(zoom)).trailing_zeros().min(count.ilog2()) / 2).min(zoom.into());
        (id, count) = (id + (1 << (2 * level)), count - (1 << (2 * level)));
        Some((Address { zoom, tile: tile.map(|index| index >> level << level) }, 1 << level))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_specification() {
        let listed = [(0, 0, 0, 0), (1, 0, 0, 1), (1, 0, 1, 2), (1, 1, 1, 3), (1, 1, 0, 4), (2, 0, 0, 5)];
        for (zoom, col, row, id) in
            listed.into_iter().chain([(12, 3423, 1763, 19_078_479), (30, (1 << 30) - 1, 0, first_id(31) - 1)])
        {
            let address = Address { zoom, tile: [col, row] };
            assert_eq!((id_of(address), address_of(id)), (id, Some(address)));
        }
    }

    #[test]
    fn the_squares_of_a_run_are_its_tiles() {
        for (first, count) in [(0, 400), (7, 1), (23, 70), (100, 1000)] {
            let tiles = squares(first, count).flat_map(|(Address { zoom, tile: [col, row] }, side)| {
                (0..side * side)
                    .map(move |index| id_of(Address { zoom, tile: [col + index % side, row + index / side] }))
            });
            let mut ids = Vec::from_iter(tiles);
            ids.sort();
            assert_eq!(ids, Vec::from_iter(first..first + count));
        }
    }
}
