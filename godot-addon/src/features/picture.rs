//! Draws buildings and roads: an instance in the rendering server for each of the core's meshes.

use super::materials::Materials;
use super::packed::Triangles;
use super::server_mesh::ServerMesh;
use crate::convert::rounded;
use facett::View;
use facett::select::Frustum;
use glam::{DAffine3, DVec3};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// The range that a mesh shows is hidden in its transform at this scale, since Compatibility has instance uniforms
/// for only a few hundred meshes. `features.gdshaderinc` has the same number.
const SHOWN_SCALE: f32 = 1e-6;
const WHOLE: [f32; 2] = [0.0, 1.0];
/// The most that the drawn ground is taken to stray from the true one, as a share of a mesh's size.
const STRAYING: f64 = 0.1;
/// No camera's far plane is taken to be nearer.
const NEAR_M: f64 = 200.0;
/// A teleport retires hundreds of meshes at once. A step frees this many, and one more for each that it adds.
const FREED_IN_A_STEP: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Appearance {
    /// None while the node is hidden.
    pub layers: u32,
    pub casts_shadows: bool,
}

struct Piece {
    id: u64,
    instance: Rid,
    _mesh: ServerMesh,
    is_road: bool,
    anchor: DVec3,
    /// Of its box, from the anchor along the body's axes.
    centre: DVec3,
    half_size: DVec3,
    shown: [f32; 2],
    is_forced: bool,
}

impl Piece {
    fn is_drawn(&self) -> bool {
        self.shown[1] > self.shown[0]
    }

    /// The shader turns the mesh by the ground's own matrix, so only the box needs turning here.
    fn bound(&self, body_to_scene: &DAffine3) {
        let half_size = body_to_scene.matrix3.abs() * self.half_size;
        let bounds = Aabb::new(rounded(body_to_scene.matrix3 * self.centre - half_size), rounded(2.0 * half_size));
        RenderingServer::singleton().instance_set_custom_aabb(self.instance, bounds);
    }

    fn place(&self, body_to_scene: &DAffine3) {
        let [from, to] = self.shown.map(|end| end * SHOWN_SCALE);
        let basis = Basis::from_cols(Vector3::new(1.0, from, to), Vector3::UP, Vector3::BACK);
        let pose = Transform3D::new(basis, rounded(body_to_scene.transform_point3(self.anchor)));
        RenderingServer::singleton().instance_set_transform(self.instance, pose);
    }

    fn dress(&self, appearance: Appearance) {
        let casts = appearance.casts_shadows && !self.is_road;
        let shadows = if casts { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        let mut server = RenderingServer::singleton();
        server.instance_set_layer_mask(self.instance, appearance.layers);
        server.instance_geometry_set_cast_shadows_setting(self.instance, shadows);
        server.instance_set_visible(self.instance, self.is_drawn() && appearance.layers != 0);
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

/// Meshes that are hidden, and waiting to be freed. Clones are the same list, which outlasts pictures.
#[derive(Clone, Default)]
pub struct Retired(Rc<RefCell<Vec<Piece>>>);

impl Retired {
    fn add(&self, piece: Piece) {
        if piece.is_drawn() {
            RenderingServer::singleton().instance_set_visible(piece.instance, false);
        }
        self.0.borrow_mut().push(piece);
    }

    /// Returns whether any are left.
    pub fn free_some(&self) -> bool {
        self.free(FREED_IN_A_STEP)
    }

    fn free(&self, count: usize) -> bool {
        let mut pieces = self.0.borrow_mut();
        let kept = pieces.len().saturating_sub(count);
        pieces.truncate(kept);
        kept > 0
    }
}

pub struct Picture {
    /// In the order of their ids.
    pieces: Vec<Piece>,
    retired: Retired,
    pub materials: Materials,
    scenario: Rid,
    body_to_scene: DAffine3,
    appearance: Appearance,
    /// What `reach_past_far_planes` last saw.
    views: Vec<View>,
}

impl Picture {
    pub fn new(scenario: Rid, materials: Materials, appearance: Appearance, retired: Retired) -> Self {
        let (pieces, body_to_scene, views) = Default::default();
        Self { pieces, retired, materials, scenario, body_to_scene, appearance, views }
    }

    pub fn follow(&mut self, body_to_scene: DAffine3, appearance: Appearance) {
        let old = std::mem::replace(&mut self.body_to_scene, body_to_scene);
        if old != body_to_scene {
            for piece in self.pieces.iter().filter(|piece| piece.is_drawn()) {
                piece.place(&body_to_scene);
                if old.matrix3 != body_to_scene.matrix3 {
                    piece.bound(&body_to_scene);
                }
            }
        }
        if std::mem::replace(&mut self.appearance, appearance) != appearance {
            self.pieces.iter().for_each(|piece| piece.dress(appearance));
        }
    }

    pub fn remove(&mut self, ids: &mut [u64]) {
        if ids.is_empty() {
            return;
        }
        ids.sort_unstable();
        let gone = self.pieces.extract_if(.., |piece| ids.binary_search(&piece.id).is_ok());
        gone.for_each(|piece| self.retired.add(piece));
    }

    /// It is hidden until it is shown.
    pub fn add(&mut self, id: u64, triangles: Triangles) {
        self.retired.free(1);
        let Triangles { is_road, anchor, bounds_m, .. } = triangles;
        let (mesh, [min, max]) = (triangles.into_mesh(), bounds_m.map(|corner| corner.as_dvec3()));
        let piece = Piece {
            id,
            instance: RenderingServer::singleton().instance_create2(mesh.rid(), self.scenario),
            _mesh: mesh,
            is_road,
            anchor,
            centre: min.midpoint(max),
            half_size: (max - min) / 2.0 + STRAYING * min.distance(max),
            shown: [0.0; 2],
            is_forced: false,
        };
        piece.dress(self.appearance);
        self.pieces.insert(self.pieces.partition_point(|other| other.id < id), piece);
    }

    pub fn show(&mut self, id: u64, shown: [f32; 2]) {
        let Ok(at) = self.pieces.binary_search_by_key(&id, |piece| piece.id) else { return };
        let piece = &mut self.pieces[at];
        let (mut server, was_drawn) = (RenderingServer::singleton(), piece.is_drawn());
        let was_whole = std::mem::replace(&mut piece.shown, shown) == WHOLE;
        if piece.is_drawn() {
            piece.place(&self.body_to_scene);
            if !was_drawn || was_whole != (shown == WHOLE) {
                server.instance_geometry_set_material_override(piece.instance, self.materials.rid(shown != WHOLE));
            }
            if !was_drawn {
                piece.bound(&self.body_to_scene);
                self.views.clear();
            }
        }
        if was_drawn != piece.is_drawn() {
            server.instance_set_visible(piece.instance, piece.is_drawn() && self.appearance.layers != 0);
        }
    }

    /// The ground is drawn past a camera's far plane, where Godot would cull what stands on it.
    pub fn reach_past_far_planes(&mut self, views: &[View]) {
        if self.views == views {
            return;
        }
        views.clone_into(&mut self.views);
        let frustums: Vec<(DVec3, Frustum)> = views.iter().map(|view| (view.eye, Frustum::new(view))).collect();
        for piece in self.pieces.iter_mut().filter(|piece| piece.is_drawn()) {
            let (centre, radius_m) = (piece.anchor + piece.centre, piece.half_size.length());
            let is_forced = frustums
                .iter()
                .any(|(eye, frustum)| frustum.may_show(centre, radius_m) && eye.distance(centre) > NEAR_M);
            if std::mem::replace(&mut piece.is_forced, is_forced) != is_forced {
                RenderingServer::singleton().instance_set_ignore_culling(piece.instance, is_forced);
            }
        }
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.pieces.drain(..).for_each(|piece| self.retired.add(piece));
    }
}
