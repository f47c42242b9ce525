//! Cameras as views for the core.

use crate::convert::exact_transform;
use facett::{Lens, View};
use glam::DAffine3;
use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;

/// What a camera sees, in the scene's frame. Near and far do not count.
#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    transform: Transform3D,
    /// The projection matrix's scales and shifts, which account for the aspect mode and a frustum's offset.
    scale: Vector2,
    shift: Vector2,
    is_orthographic: bool,
    height_px: f32,
}

impl Sight {
    #[inline]
    pub fn of(camera: &Gd<Camera3D>, viewport: &Gd<Viewport>) -> Self {
        // The visible rectangle is in canvas units, which a stretched window scales.
        let height_px = viewport.get_visible_rect().size.y * viewport.get_stretch_transform().b.y;
        let [x, y, z, _] = camera.get_camera_projection().cols;
        Self {
            transform: camera.get_camera_transform(),
            scale: Vector2::new(x.x, y.y),
            shift: Vector2::new(z.x, z.y),
            is_orthographic: z.w == 0.0,
            height_px,
        }
    }

    pub fn position(&self) -> Vector3 {
        self.transform.origin
    }

    pub fn view(&self, body_to_scene: &DAffine3) -> View {
        let pose = body_to_scene.inverse() * exact_transform(self.transform);
        let half_height = 1.0 / f64::from(self.scale.y);
        let lens = if self.is_orthographic {
            Lens::Orthographic { height_m: 2.0 * half_height * pose.y_axis.length() }
        } else {
            Lens::Perspective { vertical_fov_deg: 2.0 * half_height.atan().to_degrees() }
        };
        View {
            lens,
            viewport_px: [self.height_px * self.scale.y / self.scale.x, self.height_px].map(f64::from),
            lens_shift: self.shift.to_array().map(f64::from),
            ..View::new(pose.translation, -pose.z_axis, pose.y_axis)
        }
    }
}
