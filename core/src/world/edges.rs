//! Decides how each side of a layer ends. Only one that has coarser ground beyond it fades.

use crate::field::{Chart, Warp};
use crate::raster::Raster;
use crate::raster::weights::Edge;
use glam::DVec2;

/// Places along a side, of which most decide.
const PROBES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// In pixels from the outermost: past the gap between tiles that meet.
const PROBE_OUTSET: f64 = 2.0;
/// Inside that gap, which is a pixel wide between tiles of points that share no row.
const GAP_OUTSET: f64 = 0.25;

/// The first and last column, and the first and last row, of `layers[index]`. Layers are listed bottom first.
///
/// `is_bare` says that there is no ground but theirs.
pub(super) fn edges(chart: &Chart, layers: &[Warp], index: usize, is_bare: bool) -> [[Edge; 2]; 2] {
    let own = &layers[index];
    let (raster, last) = (&*own.raster, DVec2::from(own.raster.size().map(f64::from)) - 1.0);
    let near: Vec<usize> = (0..layers.len()).filter(|&k| k != index && layers[k].ball.meets(own.ball)).collect();
    let holds = |other: usize, pixel: DVec2| {
        let (place, other) = (chart.of_raster(raster, raster.map_of_pixel(pixel.x, pixel.y)), &*layers[other].raster);
        place.and_then(|place| chart.to_raster(other, place)).is_ok_and(|place| other.holds(place))
    };
    // A patch inside a file of its own resolution is no neighbour of it.
    let is_neighbour = |other: &usize| {
        let ratio = layers[*other].pixel_m().y / own.pixel_m().y;
        (0.6..1.7).contains(&ratio) && !holds(*other, last / 2.0)
    };
    let neighbours: Vec<usize> = near.iter().copied().filter(is_neighbour).collect();
    let edge = |axis: usize, end: usize| {
        if own.goes_round && (axis == 0 || ends_at_a_pole(raster, end)) {
            return Edge::None;
        }
        let probes = |outset: f64| {
            PROBES.map(|share| {
                let mut pixel = last * share;
                pixel[axis] = [-outset, last[axis] + outset][end];
                pixel
            })
        };
        let lies_beyond = |others: &[usize], is_lower: bool| {
            let is_held = |&&pixel: &&DVec2| others.iter().any(|&k| (k < index) == is_lower && holds(k, pixel));
            2 * probes(PROBE_OUTSET).iter().filter(is_held).count() > PROBES.len()
        };
        let is_in_gap = |pixel: DVec2| !holds(index, pixel) && !neighbours.iter().any(|&k| holds(k, pixel));
        if lies_beyond(&neighbours, false) {
            Edge::GoesUnder
        } else if lies_beyond(&neighbours, true) && probes(GAP_OUTSET).into_iter().all(is_in_gap) {
            Edge::Bridges
        } else if lies_beyond(&neighbours, true) || is_bare && !lies_beyond(&near, true) {
            Edge::Stops
        } else {
            Edge::Fades
        }
    };
    [0, 1].map(|axis| [0, 1].map(|end| edge(axis, end)))
}

fn ends_at_a_pole(raster: &Raster, end: usize) -> bool {
    let last = f64::from(raster.size()[1] - 1);
    let lat = |row: f64| raster.lon_lat_of_map(raster.map_of_pixel(0.0, row)).map_or(0.0, |[_, lat]| lat);
    let [outer, inner] = [[0.0, 1.0], [last, last - 1.0]][end].map(lat);
    outer.abs() + 1.01 * (outer - inner).abs() >= 90.0
}
