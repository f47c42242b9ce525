//! A camera's near and far planes, where a renderer needs them managed.

use super::node_of;
use facett::{Lens, View};
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Past this ratio of far to near, Godot's culler loses its far plane and then every mesh.
const MAX_DEPTH_RATIO: f64 = 1e6;
/// On the ground, near goes no further out than this. It sorts hills out to 200 km.
const GROUND_NEAR_M: f64 = 0.25;
/// Higher up, near may take this share of the height, which leaves room for cliffs and wide lenses.
const NEAR_PER_CLEARANCE: f64 = 0.125;

/// How near and how far from the eye a ground lies.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub clearance_m: f64,
    pub reach_m: f64,
}

impl Span {
    fn union(self, other: Self) -> Self {
        Self { clearance_m: self.clearance_m.min(other.clearance_m), reach_m: self.reach_m.max(other.reach_m) }
    }
}

/// Only Forward+ has float depth, which sorts the ground past a perspective camera's far plane.
pub fn needs_depth_range(view: &View) -> bool {
    static HAS_FLOAT_DEPTH: OnceLock<bool> = OnceLock::new();
    let has_float_depth =
        HAS_FLOAT_DEPTH.get_or_init(|| RenderingServer::singleton().get_current_rendering_method() == "forward_plus");
    !has_float_depth || matches!(view.lens, Lens::Orthographic { .. })
}

#[derive(Default)]
pub struct DepthRange {
    /// For each ground, the camera that it draws for and its span.
    needs: HashMap<InstanceId, (InstanceId, Span)>,
    managed: HashMap<InstanceId, Managed>,
}

/// Near and far as the user set them, and as we last did.
struct Managed {
    own: [f32; 2],
    written: [f32; 2],
}

impl DepthRange {
    pub fn fit(&mut self, ground: InstanceId, need: Option<(&Gd<Camera3D>, Span)>) {
        let new = need.map(|(camera, span)| (camera.instance_id(), span));
        let old = match new {
            Some(new) => self.needs.insert(ground, new),
            None => self.needs.remove(&ground),
        };
        for (camera, _) in old.filter(|old| new.is_none_or(|new| new.0 != old.0)).into_iter().chain(new) {
            self.apply(camera);
        }
    }

    fn apply(&mut self, id: InstanceId) {
        let managed = self.managed.remove(&id);
        let Some(mut camera) = node_of::<Camera3D>(id) else { return };
        let now = [camera.get_near(), camera.get_far()];
        let own = [0, 1].map(|end| {
            managed
                .as_ref()
                .filter(|managed| managed.written[end] == now[end])
                .map_or(now[end], |managed| managed.own[end])
        });
        let span = self.needs.values().filter(|(camera, _)| *camera == id).map(|&(_, span)| span).reduce(Span::union);
        let written = span.map_or(own, |span| stretched(own, span, camera.get_projection()));
        if written != now {
            camera.set_far(written[1]);
            camera.set_near(written[0]);
        }
        if span.is_some() {
            self.managed.insert(id, Managed { own, written });
        }
    }
}

/// Far goes out to the ground, and near follows no more than it must, so that a cockpit stays in view.
/// Where near cannot follow, far stops short, and the shader draws the rest of the ground just inside it.
fn stretched(own: [f32; 2], span: Span, projection: ProjectionType) -> [f32; 2] {
    let [near, far] = own.map(f64::from);
    // Whole octaves change seldom, and the margin keeps 24-bit depth clear of the sky's.
    let far = (1.5 * span.reach_m).log2().ceil().exp2().max(far);
    let near = match projection {
        ProjectionType::ORTHOGONAL => return [own[0], far as f32],
        // Moving a frustum's near plane would change its lens.
        ProjectionType::FRUSTUM => near,
        _ => {
            let room_m = (NEAR_PER_CLEARANCE * span.clearance_m).log2().floor().exp2().max(GROUND_NEAR_M);
            near.max(room_m.min(far / MAX_DEPTH_RATIO))
        }
    };
    [near as f32, far.min(near * MAX_DEPTH_RATIO) as f32]
}
