//! Cameras: as views for the core, and their depth range where a renderer needs it managed.

use super::node_of;
use crate::convert::exact_transform;
use facett::{Lens, View};
use glam::DAffine3;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Past this ratio of far to near, Godot's culler loses its far plane and then every mesh.
const MAX_DEPTH_RATIO: f64 = 1e6;

/// What a camera sees, in the scene's frame.
#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    transform: Transform3D,
    projection: Projection,
    height_px: f32,
}

impl Sight {
    pub fn of(camera: &Gd<Camera3D>) -> Option<Self> {
        let viewport = camera.get_viewport()?;
        // The visible rectangle is in canvas units, which a stretched window scales.
        let height_px = viewport.get_visible_rect().size.y * viewport.get_stretch_transform().b.y;
        Some(Self { transform: camera.get_camera_transform(), projection: camera.get_camera_projection(), height_px })
    }

    /// The projection matrix already accounts for the aspect mode and for a frustum's offset.
    pub fn view(&self, body_to_scene: &DAffine3) -> View {
        let pose = body_to_scene.inverse() * exact_transform(self.transform);
        let [x, y, z, _] = self.projection.cols;
        let half_height = 1.0 / f64::from(y.y);
        let lens = if z.w == 0.0 {
            Lens::Orthographic { height_m: 2.0 * half_height * pose.y_axis.length() }
        } else {
            Lens::Perspective { vertical_fov_deg: 2.0 * half_height.atan().to_degrees() }
        };
        View {
            lens,
            viewport_px: [self.height_px * y.y / x.x, self.height_px].map(f64::from),
            lens_shift: [z.x, z.y].map(f64::from),
            ..View::new(pose.translation, -pose.z_axis, pose.y_axis)
        }
    }
}

/// Forward+ has float depth, and the shader draws past a perspective camera's far plane there.
pub fn needs_depth_range(view: &View) -> bool {
    static HAS_FLOAT_DEPTH: OnceLock<bool> = OnceLock::new();
    let has_float_depth =
        HAS_FLOAT_DEPTH.get_or_init(|| RenderingServer::singleton().get_current_rendering_method() == "forward_plus");
    !has_float_depth || matches!(view.lens, Lens::Orthographic { .. })
}

#[derive(Default)]
pub struct DepthRange {
    /// For each ground, the camera that it draws for and how far it reaches.
    needs: HashMap<InstanceId, (InstanceId, f64)>,
    managed: HashMap<InstanceId, Managed>,
}

/// Near and far as the user set them, and as we last did.
struct Managed {
    own: [f32; 2],
    written: [f32; 2],
}

impl DepthRange {
    pub fn fit(&mut self, ground: InstanceId, need: Option<(&Gd<Camera3D>, f64)>) {
        let new = need.map(|(camera, reach_m)| (camera.instance_id(), reach_m));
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
        let reach_m =
            self.needs.values().filter(|(camera, _)| *camera == id).map(|&(_, reach_m)| reach_m).reduce(f64::max);
        let written = reach_m.map_or(own, |reach_m| stretched(own, reach_m, camera.get_projection()));
        if written != now {
            camera.set_far(written[1]);
            camera.set_near(written[0]);
        }
        if reach_m.is_some() {
            self.managed.insert(id, Managed { own, written });
        }
    }
}

/// Far goes out to the ground, and near follows no more than it must, so that a cockpit stays in view.
fn stretched([near, far]: [f32; 2], reach_m: f64, projection: ProjectionType) -> [f32; 2] {
    // Whole octaves change seldom, and the margin keeps 24-bit depth clear of the sky's.
    let far = (1.5 * reach_m).log2().ceil().exp2().max(far.into());
    match projection {
        ProjectionType::PERSPECTIVE => [near.max((far / MAX_DEPTH_RATIO) as f32), far as f32],
        // Moving a frustum's near plane would change its lens.
        ProjectionType::FRUSTUM => [near, far.min(f64::from(near) * MAX_DEPTH_RATIO) as f32],
        _ => [near, far as f32],
    }
}
