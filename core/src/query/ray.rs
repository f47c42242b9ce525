//! Rays and swept balls against the ground's triangles.

use super::check_position;
use super::contact::{across, crossing_m, is_near, nearest, touch_m};
use super::search::{Capsule, Nearest, Piece, Search, Track};
use crate::error::check_range;
use crate::geo::TileId;
use crate::world::World;
use crate::{Cancel, Error, Result};
use glam::{DMat3, DVec3};

/// The largest ball that is swept, or kept over colliders.
pub const MAX_RADIUS_M: f64 = 10_000.0;

const PIECE_CELLS: usize = 8;
/// No ground lies farther than this from the origin.
const GROUND_REACH_M: f64 = 2e8;
/// A path is this much longer at both ends, so that rounding opens no gap between two that join.
const OVERRUN_M: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    /// How far the ray, or the ball's centre, has gone.
    pub distance_m: f64,
    /// The point of the ground that was touched.
    pub position: DVec3,
    /// Out of the ground: the triangle's normal, or for a ball the line through its centre.
    pub normal: DVec3,
    /// The ground was met from underneath.
    pub is_from_below: bool,
}

/// The first ground along a ray, from either side. `direction` need not be of unit length, and
/// `max_distance_m` may be infinite. Water does not stop a ray, and a hole lets it through.
pub fn raycast(world: &World, origin: DVec3, direction: DVec3, max_distance_m: f64) -> Result<Option<Hit>> {
    check_range("max_distance_m", max_distance_m, 0.0..=f64::INFINITY)?;
    let unit = (direction / direction.abs().max_element()).try_normalize();
    let direction =
        unit.ok_or_else(|| Error::invalid("direction", direction, "a finite direction that is not zero"))?;
    let start = check_position("origin", origin)?;
    first_hit(world, Capsule { start, direction, length_m: max_distance_m, radius_m: 0.0 })
}

/// The first ground that a ball touches as its centre goes from one position to another. The radius may
/// be 0. A ball that touches the ground from the start hits the nearest at a distance of 0.
pub fn sweep(world: &World, from: DVec3, to: DVec3, radius_m: f64) -> Result<Option<Hit>> {
    check_range("radius_m", radius_m, 0.0..=MAX_RADIUS_M)?;
    first_hit(world, Capsule::along(check_position("from", from)?, check_position("to", to)? - from, radius_m))
}

fn first_hit(world: &World, whole: Capsule) -> Result<Option<Hit>> {
    // Starting near the body keeps a far origin from costing the triangles their precision.
    let skipped_m = (-whole.start.dot(whole.direction) - GROUND_REACH_M).max(0.0) - OVERRUN_M;
    let length_m = (whole.length_m - skipped_m + OVERRUN_M).min(2.0 * GROUND_REACH_M);
    let (path, cancel) = (Capsule { start: whole.at(skipped_m), length_m, ..whole }, Cancel::default());
    let mut first: Option<Hit> = None;
    let mut visit = |tile: TileId| {
        let piece = Piece::new(world, tile, PIECE_CELLS, &cancel)?;
        let hit = first_touch(piece.vertices.into_iter(), &piece.triangles, &path);
        first = first.into_iter().chain(hit).min_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        Ok(first.map_or(length_m, |hit| hit.distance_m.next_down()))
    };
    match Track::new(world, &path, PIECE_CELLS, &cancel) {
        Some(track) => track.run(&mut visit)?,
        None => Search::run(world, &path, PIECE_CELLS, &cancel, &mut |found| visit(found.tile))?,
    }
    if path.radius_m > 0.0 && first.is_some_and(|hit| hit.distance_m == 0.0) {
        first = nearest_touch(world, &path, &cancel)?.or(first);
    }
    Ok(first.map(|hit| Hit { distance_m: (hit.distance_m + skipped_m).clamp(0.0, whole.length_m), ..hit }))
}

/// The ground that is nearest to the centre of a ball which starts in it.
fn nearest_touch(world: &World, path: &Capsule, cancel: &Cancel) -> Result<Option<Hit>> {
    let (mut ball, mut nearest) = (Capsule { length_m: 0.0, ..*path }, None);
    Search::run(world, &Nearest { centre: path.start, within_m: path.radius_m }, PIECE_CELLS, cancel, &mut |found| {
        let piece = Piece::new(world, found.tile, PIECE_CELLS, cancel)?;
        if let Some(hit) = first_touch(piece.vertices.into_iter(), &piece.triangles, &ball) {
            (ball.radius_m, nearest) = (hit.position.distance(ball.start), Some(hit));
        }
        Ok(ball.radius_m)
    })?;
    Ok(nearest)
}

/// The first of a mesh's triangles that a path meets.
pub(crate) fn first_touch(
    vertices: impl Iterator<Item = DVec3>,
    triangles: &[[u16; 3]],
    path: &Capsule,
) -> Option<Hit> {
    let (x, y) = path.direction.any_orthonormal_pair();
    let to_body = DMat3::from_cols(x, y, path.direction);
    let to_path = to_body.transpose();
    let vertices: Vec<DVec3> = vertices.map(|vertex| to_path * (vertex - path.start)).collect();
    let triangles = triangles.iter().map(|corners| corners.map(|index| vertices[usize::from(index)]));
    let touches = triangles.filter(|&triangle| is_near(triangle, path.radius_m)).filter_map(|triangle| {
        // The centre's own crossing is watertight, however small the ball.
        let ball_m = if path.radius_m > 0.0 { touch_m(triangle, path.radius_m) } else { None };
        let distances_m = ball_m.into_iter().chain(crossing_m(triangle));
        Some((distances_m.filter(|distance_m| (0.0..=path.length_m).contains(distance_m)).reduce(f64::min)?, triangle))
    });
    // Of the triangles that a ball touches from the start, the nearest is the one to report.
    let depth = |triangle| nearest(triangle, DVec3::ZERO).length_squared();
    let (distance_m, triangle) =
        touches.min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| depth(a.1).total_cmp(&depth(b.1))))?;

    let (centre, face) = (DVec3::Z * distance_m, across(triangle).normalize());
    let touched = if path.radius_m > 0.0 { nearest(triangle, centre) } else { centre };
    let to_centre = Some(centre - touched).filter(|offset| offset.length() > OVERRUN_M);
    let is_from_below = to_centre.unwrap_or(DVec3::NEG_Z).dot(face) < 0.0;
    let normal = to_centre.map_or(face, |offset| offset.normalize() * if is_from_below { -1.0 } else { 1.0 });
    Some(Hit { distance_m, position: path.start + to_body * touched, normal: to_body * normal, is_from_below })
}
