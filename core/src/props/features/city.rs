//! A made-up city of any size, for benchmarks and tests.

use crate::error::check_range;
use crate::field::Dice;
use crate::props::vectors::{Builder, Space, Vectors};
use crate::world::World;
use crate::{Error, Result};
use glam::{DVec2, dvec2};

/// A block has two rows of four lots, and a street along each side.
const LOTS: [u32; 2] = [4, 2];
const LOT_M: f64 = 23.0;
const BLOCK_M: DVec2 = dvec2(108.0, 62.0);
/// Every so many streets is a main road, and each is cut into ways of so many blocks.
const MAIN_EVERY: u32 = 10;

/// A square city of exactly `buildings` buildings round a place, with its streets and a point to every block. Ids
/// count from 1, buildings first. A million take 29 km a side.
pub fn generate_city(world: &World, centre: [f64; 2], buildings: u32, seed: u64) -> Result<Vectors> {
    check_range("buildings", buildings, 1..=8_000_000)?;
    let (shape, blocks) = (world.shape(), buildings.div_ceil(LOTS[0] * LOTS[1]));
    let columns = (f64::from(blocks) * BLOCK_M.y / BLOCK_M.x).sqrt().ceil() as u32;
    let (counts, foot) = ([columns, blocks.div_ceil(columns)], shape.foot_of_map(centre)?);
    let (half_m, axes) = (BLOCK_M * dvec2(counts[0].into(), counts[1].into()) / 2.0, foot.east_north_up(shape));
    let place = |on_grid: DVec2| -> Result<DVec2> {
        // Streets wander a little, so that they are neither straight nor along the lattice.
        let from_centre = on_grid - half_m;
        let bent = from_centre + dvec2(from_centre.y, from_centre.x).map(|along_m| 60.0 * libm::sin(along_m / 700.0));
        let under = shape.foot_under(foot.point + axes * dvec2(0.96, 0.28).rotate(bent).extend(0.0), foot.up);
        let under = under.ok_or_else(|| Error::invalid("buildings", buildings, "few enough to fit on this body"))?;
        Ok(shape.map_of_foot(&under).into())
    };
    let places = |points: &[DVec2]| points.iter().copied().map(place).collect::<Result<Vec<_>>>();
    let block_corner = |block: u32| BLOCK_M * dvec2((block % columns).into(), (block / columns).into());
    let mut city = Builder::new(if shape.is_plane() { Space::Map } else { Space::LonLat });
    let (mut dice, mut ids) = (Dice(seed), 1..);
    let mut id = || ids.next().unwrap_or_default();

    for building in 0..buildings {
        let (block, lot) = (building / (LOTS[0] * LOTS[1]), building % (LOTS[0] * LOTS[1]));
        let within = dvec2((lot % LOTS[0]).into(), (lot / LOTS[0]).into()) - dvec2(1.5, 0.5);
        let middle = block_corner(block) + BLOCK_M / 2.0 + within * LOT_M;
        let half = dvec2(8.5 + 2.5 * dice.signed(), 8.5 + 2.5 * dice.signed());
        let ring = |corners: &[[f64; 2]]| {
            places(&corners.iter().map(|&at| middle + half * DVec2::from(at)).collect::<Vec<_>>())
        };
        let square = |size: f64| ring(&[[-size, -size], [size, -size], [size, size], [-size, size]]);
        let rings = match dice.bits() % 16 {
            0 => vec![square(1.0)?, square(0.4)?],
            1 | 2 => vec![ring(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0]])?],
            _ => vec![square(1.0)?],
        };
        let downtown = 1.0 / (1.0 + 30.0 * (middle - half_m).length_squared() / half_m.length_squared());
        let luck = dice.signed().abs();
        let storeys = (2.0 + 2.5 * luck + downtown * (4.0 * luck + 36.0 * luck * luck * luck * luck * luck)) as u32;
        let rings: Vec<&[DVec2]> = rings.iter().map(Vec::as_slice).collect();
        city.building(id(), &rings, &[("building", "yes"), ("building:levels", &storeys.to_string())])?;
    }
    for (along, across) in [(0, 1), (1, 0)] {
        for street in 0..=counts[across] {
            let highway = if street % MAIN_EVERY == 0 { "primary" } else { "residential" };
            for first in (0..counts[along]).step_by(MAIN_EVERY as usize) {
                let corner =
                    |k: u32| BLOCK_M * (DVec2::AXES[along] * f64::from(k) + DVec2::AXES[across] * f64::from(street));
                let corners: Vec<DVec2> = (first..=counts[along].min(first + MAIN_EVERY)).map(corner).collect();
                city.road(id(), &places(&corners)?, &[("highway", highway)])?;
            }
        }
    }
    for block in 0..blocks {
        city.point(id(), place(block_corner(block) + 6.5)?, &[("natural", "tree")])?;
    }
    Ok(city.finish())
}
