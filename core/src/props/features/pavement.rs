//! Pavements: a wider, paved ribbon under the streets of a town.

use super::Index;
use super::boxes::Bounds;
use super::network::{Line, Piece};
use crate::geo::Ball;
use crate::props::vectors::RoadClass;
use std::ops::ControlFlow;

const WIDTH_M: f64 = 3.0;
/// Larger nodes have none.
pub const LARGEST_NODE_M: f64 = 400.0;
/// They have the layers under this, and their ends have the lowest.
pub const LAYERS: u8 = 16;
/// A piece of road is in town if a building is this near to a third of some places along it.
const IN_TOWN_M: f64 = 20.0;
const PLACES: usize = 9;

/// On each side of a road, if it should have one.
pub fn width_m(line: &Line) -> f64 {
    if matches!(line.form.class, RoadClass::Main | RoadClass::Street) && !line.form.is_bridge { WIDTH_M } else { 0.0 }
}

/// This and the next differ from those of the few roads that it meets.
pub fn layer(line: &Line) -> u8 {
    1 + 2 * if line.form.class == RoadClass::Main { 4 + line.colour() % 3 } else { line.colour() % 4 }
}

pub fn is_beside(index: &Index, piece: &Piece) -> bool {
    let (Index { shape, buildings, roads, .. }, line) = (index, index.roads.line_of(piece));
    let is_in_town = |place: &usize| {
        let at = (*place as f64 + 0.5) / PLACES as f64 * (piece.last - piece.first) as f64;
        let [from, to] = [0, 1].map(|end| roads.stations[piece.first + at as usize + end].point);
        let ball = Ball { centre: from.lerp(to, at.fract()), radius_m: IN_TOWN_M };
        let is_near = |site| buildings.distance_m(shape, &buildings.all[site], ball.centre, ball.radius_m);
        let visit = |site| is_near(site).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()));
        buildings.boxes.search(|bounds| bounds.meets(&Bounds::of_ball(ball)), visit)
    };
    width_m(line) > 0.0
        && match index.vectors().feature(line.feature as usize).tag("sidewalk") {
            Some(side) => !matches!(side, "no" | "none" | "separate"),
            None => (0..PLACES).filter(is_in_town).nth(PLACES / 3 - 1).is_some(),
        }
}
