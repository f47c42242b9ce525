//! A camera's near and far planes, where a renderer needs them managed.

use facett::{Lens, Streamer, View};
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;
use std::sync::{Mutex, OnceLock, PoisonError};

/// Past this ratio of far to near, Godot's culler loses its far plane and then every mesh.
const MAX_DEPTH_RATIO: f64 = 1e6;
/// On the ground, near goes no further out than this. It sorts hills out to 200 km.
const GROUND_NEAR_M: f64 = 0.25;
/// Higher up, near may take this share of the height, which leaves room for cliffs and wide lenses.
const NEAR_PER_CLEARANCE: f64 = 0.125;

/// How near and how far from the eye a ground lies.
#[derive(Clone, Copy)]
pub struct Span {
    clearance_m: f64,
    reach_m: f64,
}

impl Span {
    /// Of a streamer's last frame, on a body drawn at this scale.
    pub fn of(streamer: &Streamer, view: &View, scale: f64) -> Self {
        let frame = streamer.frame();
        let reaches_m = frame.selection.patches.iter().map(|patch| patch.centre.distance(view.eye) + patch.radius_m);
        let height_m = frame.world.shape().project(view.eye).1 - f64::from(streamer.ground_height_m(view.eye));
        Self { clearance_m: height_m.abs() * scale, reach_m: reaches_m.fold(0.0, f64::max) * scale }
    }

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

/// A camera whose range grounds have stretched.
struct Managed {
    camera: InstanceId,
    /// Near and far as the user set them, and as we last did.
    own: [f32; 2],
    written: [f32; 2],
    /// What each ground needs of it.
    spans: Vec<(InstanceId, Span)>,
}

impl Managed {
    fn apply(&mut self) {
        let Ok(mut camera) = Gd::<Camera3D>::try_from_instance_id(self.camera) else { return };
        let now = [camera.get_near(), camera.get_far()];
        self.own = [0, 1].map(|end| if self.written[end] == now[end] { self.own[end] } else { now[end] });
        let span = self.spans.iter().map(|&(_, span)| span).reduce(Span::union);
        self.written = span.map_or(self.own, |span| stretched(self.own, span, camera.get_projection()));
        if self.written != now {
            camera.set_far(self.written[1]);
            camera.set_near(self.written[0]);
        }
    }
}

/// Makes these cameras cover their spans of a ground. One that no ground needs any more gets its own range back.
pub fn fit(ground: InstanceId, needs: &[(InstanceId, Span)]) {
    static MANAGED: Mutex<Vec<Managed>> = Mutex::new(Vec::new());
    let mut all = MANAGED.lock().unwrap_or_else(PoisonError::into_inner);
    for &(camera, _) in needs {
        if all.iter().all(|managed| managed.camera != camera) {
            all.push(Managed { camera, own: [f32::NAN; 2], written: [f32::NAN; 2], spans: Vec::new() });
        }
    }
    all.retain_mut(|managed| {
        let old = managed.spans.iter().position(|&(id, _)| id == ground).map(|index| managed.spans.swap_remove(index));
        let new = needs.iter().find(|&&(camera, _)| camera == managed.camera);
        managed.spans.extend(new.map(|&(_, span)| (ground, span)));
        if old.is_some() || new.is_some() {
            managed.apply();
        }
        !managed.spans.is_empty()
    });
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
