//! Keeps a stamp's place on the body, which is exact, in step with its node's transform, which is not.

use super::node::FacettStamp;
use crate::convert::exact;
use crate::ground::standing;
use crate::scene::SceneFrame;
use facett::{Error, Result, World, query};
use glam::{DAffine3, DVec3};
use godot::prelude::*;

/// A ground, as its stamps need it.
pub struct Setting<'a> {
    pub ground: InstanceId,
    pub unedited: &'a World,
    pub frame: &'a SceneFrame,
    pub body_to_space: DAffine3,
}

/// What is known of how the place and the transform last agreed.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    /// Which numbers of the place have been set since the node last moved.
    pub stated: [bool; 4],
    /// The node's own transform then.
    pub local: Transform3D,
    /// That and its parents' transforms, up to the ground.
    pub in_ground: Transform3D,
    /// Its pose in the body's axes then, if that was in this ground's present seat.
    pub on_body: Option<DAffine3>,
    /// That seat.
    space_to_body: DAffine3,
}

impl Agreement {
    fn as_it_stands(node: &Gd<Node3D>, ground: InstanceId, frame: &SceneFrame, space_to_body: DAffine3) -> Self {
        let chain = std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d());
        let chain = chain.take_while(|node| node.instance_id() != ground);
        let in_ground = chain.fold(Transform3D::IDENTITY, |below, node| node.get_transform() * below);
        let on_body = Some(space_to_body * frame.pose_in_space(node));
        Self { stated: [false; 4], local: node.get_transform(), in_ground, on_body, space_to_body }
    }

    /// `in_ground`, as shifts of the origin have carried it since. It differs from the node's only if the user has
    /// moved that.
    pub fn carried(&self, node: &Gd<Node3D>, ground: InstanceId) -> Transform3D {
        let Some(world) = self.on_body.and_then(|_| node.get_viewport()?.find_world_3d()) else {
            return self.in_ground;
        };
        let now = Self::as_it_stands(node, ground, &SceneFrame::of(world.get_scenario()), self.space_to_body);
        if has_moved(self, &now) { self.in_ground } else { now.in_ground }
    }
}

impl Setting<'_> {
    pub fn on_body(&self, node: &Gd<Node3D>) -> DAffine3 {
        self.body_to_space.inverse() * self.frame.pose_in_space(node)
    }

    fn as_it_stands(&self, node: &Gd<Node3D>) -> Agreement {
        Agreement::as_it_stands(node, self.ground, self.frame, self.body_to_space.inverse())
    }

    /// Between map coordinates and Godot's, whose z runs south.
    pub fn flipped(&self, [a, b]: [f64; 2]) -> [f64; 2] {
        if self.unedited.shape().is_plane() { [a, -b] } else { [a, b] }
    }

    /// The map coordinates and the height of a point.
    pub fn locate(&self, position: DVec3) -> Result<[f64; 3]> {
        let shape = self.unedited.shape();
        if !position.is_finite() {
            return Err(Error::invalid("the position", position, "finite"));
        }
        if shape.is_plane() {
            return Ok(position.into());
        }
        let (foot, height_m) = shape.project(position);
        let [lon, lat] = shape.map_of_foot(&foot);
        Ok([lon, lat, height_m])
    }

    fn place_of(&self, on_body: DAffine3) -> Result<[f64; 4]> {
        let (shape, [a, b, height_m]) = (self.unedited.shape(), self.locate(on_body.translation)?);
        let compass = shape.project(on_body.translation).0.east_north_up(shape);
        let [east, north] = [compass.x_axis, compass.y_axis].map(|axis| -on_body.z_axis.dot(axis));
        let [a, b] = self.flipped([a, b]);
        Ok([a, b, height_m, east.atan2(north).to_degrees() + 0.0])
    }

    pub fn pose_of(&self, [a, b, height_m, heading_deg]: [f64; 4]) -> Result<DAffine3> {
        let shape = self.unedited.shape();
        query::check_distance("altitude_m", height_m)?;
        query::check_distance("heading_deg", heading_deg)?;
        let upright = standing(shape, &shape.foot_of_map(self.flipped([a, b]))?, height_m);
        Ok(upright * DAffine3::from_rotation_y(-heading_deg.to_radians()))
    }

    /// Brings a stamp's place and transform in line, whichever has changed. Returns whether the place did.
    pub fn reconcile(&self, stamp: &mut Gd<FacettStamp>) -> Result<bool> {
        let mut node = stamp.clone().upcast::<Node3D>();
        let (old, is_placed, agreement) = {
            let stamp = stamp.bind();
            (stamp.place(), stamp.is_placed, stamp.agreement)
        };
        let has_moved = !is_placed || has_moved(&agreement, &self.as_it_stands(&node));
        let found = if has_moved { self.place_of(self.on_body(&node))? } else { old };
        let mut place: [f64; 4] = std::array::from_fn(|k| if agreement.stated[k] { old[k] } else { found[k] });
        if !is_placed && matches!(agreement.stated, [true, _, false, _] | [_, true, false, _]) {
            place[2] = query::height(self.unedited, self.flipped([place[0], place[1]]))?;
        }
        place[..2].iter_mut().for_each(|coordinate| *coordinate = safe_to_save(*coordinate));
        if agreement.stated.contains(&true) || !has_moved && agreement.on_body.is_none() {
            let scale = DAffine3::from_scale(exact(node.get_global_basis().get_scale()));
            self.frame.set_pose(&mut node, self.body_to_space * self.pose_of(place)? * scale);
        }
        let agreement = self.as_it_stands(&node);
        stamp.bind_mut().settle_at(place, agreement);
        Ok(place != old)
    }
}

/// Godot saves a double that equals a float with only the float's digits, which is a metre on the Earth.
fn safe_to_save(value: f64) -> f64 {
    let single = value as f32;
    if f64::from(single) == value && single.to_string().parse() != Ok(value) { value.next_up() } else { value }
}

/// A shift of the origin changes a node's transform or its parent's, and its pose on the body only by rounding.
fn has_moved(then: &Agreement, now: &Agreement) -> bool {
    let Some((before, on_body)) = then.on_body.zip(now.on_body) else { return now.in_ground != then.in_ground };
    let is_rewritten = now.local != then.local;
    let rounding = 4.0 * f64::from(f32::EPSILON);
    let slack_m = 1e-6 + if is_rewritten { 0.0 } else { rounding * exact(now.local.origin).length() };
    let slack = rounding * before.x_axis.length().max(before.y_axis.length()).max(before.z_axis.length());
    !(on_body.translation.abs_diff_eq(before.translation, slack_m)
        && on_body.matrix3.abs_diff_eq(before.matrix3, slack))
}
