//! Gets bodies out of the ground: after a step that was too long, a teleport, or an edit.

use super::body::{Body, Motion, has_jumped, has_strayed};
use super::floor::Floor;
use facett::field::FINEST_CELL_M;
use facett::geo::Ball;
use facett::{World, query};
use glam::{DAffine3, DVec3};

/// Engines let a resting body sink about this far.
const SLOP_M: f64 = 0.025;
/// A caught body is left this deep, so that the next step finds the contact.
const TOUCH_M: f64 = 0.01;
/// A step shorter than this cannot take a body's middle through the ground.
const LEAST_STEP_M: f64 = 0.005;
/// Slower than this, a body over a lifted one is taken to rest on it.
const RESTING_M_S: f64 = 1.0;
/// A body that clears the ground by more than this is not resting on it.
const CLEAR_M: f64 = 1.0;

/// Puts a body back where the last step took it through the ground. It keeps its velocity, so that the
/// engine bounces it and reports the contact. If that fails too, it loses its speed into the ground.
pub fn catch(body: &mut Body, before: &Motion, floor: &Floor, dt_s: f64) -> bool {
    let step = body.motion.core - before.core;
    if step.length() < LEAST_STEP_M || has_jumped(before, &body.motion, dt_s) {
        return false;
    }
    let anchor_id = (!has_strayed(before, &body.motion, dt_s)).then(|| body.anchor_id());
    let Some((point, normal)) = floor.cast(anchor_id, before.core, body.motion.core) else { return false };
    let back = point - body.motion.core;
    let depths_m =
        body.hull.balls_at(body.motion.pose).map(|ball| (point - ball.centre - back).dot(normal) + ball.radius_m);
    let depth_m = depths_m.fold(0.0, f64::max);
    let space_to_scene = floor.frame.space_to_scene();
    body.nudge(back + normal * (depth_m - TOUCH_M.min(depth_m / 4.0)), &space_to_scene);
    if body.was_caught || body.is_character() {
        let velocity = body.motion.velocity;
        body.set_velocity(velocity - normal * velocity.dot(normal).min(0.0), &space_to_scene);
    }
    true
}

/// How a body lies on a ground, in space.
struct Stance {
    up: DVec3,
    /// Of its core.
    altitude_m: f64,
    /// How far it must rise to be clear. Negative above the ground.
    depth_m: f64,
}

/// `None` over a hole, past the edge of a region, or where the ground cannot be read.
fn stance(body: &Body, world: &World, body_to_space: &DAffine3) -> Option<Stance> {
    let (pose, scale) = (body_to_space.inverse() * body.motion.pose, body_to_space.x_axis.length());
    let core = pose.transform_point3(body.hull.core);
    let balls: Vec<_> = body.hull.balls_at(pose).collect();
    let centres = std::iter::once(core).chain(balls.iter().map(|ball| ball.centre));
    let (feet, heights_m): (Vec<_>, Vec<_>) = centres.map(|centre| world.shape().project(centre)).unzip();
    let grounds = query::grounds(world, &feet).ok()?;
    let is_over_ground = !grounds[0].is_hole && feet[0].raised(heights_m[0]).distance(core) < SLOP_M;
    let depths_m = balls.iter().enumerate().filter(|(k, _)| !grounds[k + 1].is_hole).map(|(k, ball)| {
        let ground = &grounds[k + 1];
        ground.height_m - heights_m[k + 1] + ball.radius_m / ground.normal.dot(feet[k + 1].up).max(0.2)
    });
    Some(Stance {
        up: body_to_space.transform_vector3(feet[0].up) / scale,
        altitude_m: (heights_m[0] - grounds[0].height_m) * scale,
        depth_m: depths_m.reduce(f64::max).filter(|_| is_over_ground)? * scale,
    })
}

/// Lifts a body that has arrived partly in the ground, or that a character's script has moved into ground
/// that was not there yet. One that is deeper is meant to be underground.
pub fn unbury(body: &mut Body, floor: &Floor, dt_s: f64) {
    let footing = floor.footing.as_ref().filter(|_| !body.is_carried());
    let Some(stance) = footing.and_then(|footing| stance(body, &footing.world, &floor.body_to_space)) else { return };
    let fall_m = if body.is_character() { (-body.motion.velocity.dot(stance.up)).max(0.0) * dt_s } else { 0.0 };
    if stance.depth_m > SLOP_M && stance.altitude_m > -(body.hull.reach_m + fall_m) {
        body.nudge(stance.up * stance.depth_m, &floor.frame.space_to_scene());
    }
}

/// Raises the bodies that were above the former ground with it, and what rests on them.
pub fn ride_change<'a>(bodies: impl Iterator<Item = &'a mut Body>, floor: &Floor) {
    let Some(((old, old_place), new)) = floor.former.as_ref().zip(floor.footing.as_ref()) else { return };
    let changes = new.world.changes_since(&old.world).filter(|_| old_place.abs_diff_eq(floor.body_to_space, 1e-3));
    let (shape, space_to_body) = (new.world.shape(), floor.body_to_space.inverse());
    let is_touched = |body: &Body| {
        let foot = shape.project(space_to_body.transform_point3(body.motion.core)).0;
        // The corners of the triangles under its edge lie a little further out.
        let radius_m = body.hull.reach_m * space_to_body.x_axis.length() + 2.0 * FINEST_CELL_M;
        changes.as_ref().is_none_or(|changes| changes.touches_ball(Ball { centre: foot.point, radius_m }))
    };
    let mut riders: Vec<(&mut Body, Stance, f64)> = Vec::new();
    for body in bodies.filter(|body| !body.is_carried() && is_touched(body)) {
        let (before, now) = (stance(body, &old.world, old_place), stance(body, &new.world, &floor.body_to_space));
        if before.iter().chain(&now).any(|stance| stance.depth_m > -CLEAR_M) {
            body.wake();
        }
        if let Some((before, now)) = before.filter(|before| before.altitude_m >= 0.0).zip(now) {
            let lift_m = now.depth_m - before.depth_m.max(0.0);
            riders.push((body, now, lift_m));
        }
    }
    riders.sort_by(|a, b| a.1.altitude_m.total_cmp(&b.1.altitude_m));
    let mut lifted: Vec<(DVec3, f64, f64)> = Vec::new();
    for (body, stance, own_m) in riders {
        let (core, reach_m) = (body.motion.core, body.hull.reach_m);
        let is_resting = body.motion.velocity.length() < RESTING_M_S;
        let below = lifted.iter().filter(|(other, other_m, _)| {
            is_resting && core.distance(*other) < reach_m + other_m && (core - *other).dot(stance.up) > other_m / 2.0
        });
        let lift_m = below.map(|(.., lift_m)| *lift_m).fold(own_m, f64::max);
        if lift_m > 0.0 {
            body.nudge(stance.up * lift_m, &floor.frame.space_to_scene());
            body.wake();
            lifted.push((core, reach_m, lift_m));
        }
    }
}

/// Engines leave a body asleep when the ground under it goes.
pub fn wake_near<'a>(bodies: impl Iterator<Item = &'a Body>, gone: &[Ball], body_to_space: &DAffine3) {
    let scale = body_to_space.x_axis.length();
    let ball = |ball: &Ball| (body_to_space.transform_point3(ball.centre), ball.radius_m * scale);
    let balls: Vec<(DVec3, f64)> = gone.iter().map(ball).collect();
    let is_near = |body: &&Body| {
        balls.iter().any(|(centre, radius_m)| centre.distance(body.motion.core) < radius_m + body.hull.reach_m)
    };
    bodies.filter(is_near).for_each(Body::wake);
}
