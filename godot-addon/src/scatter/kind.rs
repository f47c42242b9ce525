//! What the objects of one rule look like, and what they collide as.

use super::picture::{Look, Model};
use super::rule::Recipe;
use crate::convert::{BODY_TO_GODOT, exact};
use crate::physics::ObstacleShape;
use facett::props::rocks::{Rock, hull_of};
use facett::{Error, Result};
use glam::Vec3;
use godot::classes::mesh::ArrayType;
use godot::classes::{ConcavePolygonShape3D, ConvexPolygonShape3D, Mesh, Shape3D};
use godot::obj::EngineEnum;
use godot::prelude::*;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

pub struct Kind {
    pub look: Look,
    collision_shape: Option<Gd<Shape3D>>,
    /// Points of an object one metre in size, with +Z up.
    outline: OnceCell<Vec<Vec3>>,
    rock_hulls: RefCell<BTreeMap<u16, Vec<Vec3>>>,
}

fn vertices(mesh: &Gd<Mesh>) -> Vec<Vector3> {
    let of_surface = |surface| mesh.surface_get_arrays(surface).get(ArrayType::VERTEX.ord() as usize);
    let surfaces = (0..mesh.get_surface_count()).filter_map(of_surface);
    surfaces.flat_map(|points| points.try_to::<PackedVector3Array>().unwrap_or_default().to_vec()).collect()
}

impl Kind {
    pub fn rocks() -> Self {
        let (outline, rock_hulls) = Default::default();
        Self { look: Look { model: None, casts_shadows: true }, collision_shape: None, outline, rock_hulls }
    }

    pub fn new(recipe: &Recipe) -> Result<Self> {
        let Recipe { mesh_lods, lod_distances_m, material, colour_variation, casts_shadows, .. } = recipe.clone();
        let model = Model::new(mesh_lods, &lod_distances_m, material, colour_variation)?;
        let kind = Self {
            look: Look { model, casts_shadows },
            collision_shape: recipe.collision_shape.clone(),
            ..Self::rocks()
        };
        let most = usize::from(u16::MAX);
        match kind.triangles().map(|shape| shape.get_faces().len()).filter(|&corners| corners > most) {
            Some(corners) => {
                Err(Error::invalid("collision_shape's triangles", corners / 3, format!("at most {}", most / 3)))
            }
            None => Ok(kind),
        }
    }

    /// Of an object of scale 1.
    pub fn size(&self) -> f64 {
        self.look.model.as_ref().map_or(1.0, |model| model.size.into())
    }

    fn triangles(&self) -> Option<Gd<ConcavePolygonShape3D>> {
        self.collision_shape.clone()?.try_cast().ok()
    }

    /// For an object one metre in size, with +Z up. `None` if the mesh or the shape has no points.
    pub fn obstacle(&self, variant: u16) -> Option<ObstacleShape> {
        if self.look.model.is_none() && self.collision_shape.is_none() {
            let mut hulls = self.rock_hulls.borrow_mut();
            return Some(ObstacleShape::Convex(
                hulls.entry(variant).or_insert_with(|| Rock::new(variant.into()).hull()).clone(),
            ));
        }
        let points =
            Some(self.outline.get_or_init(|| self.read_outline()).clone()).filter(|points| points.len() > 2)?;
        // Godot's faces run clockwise.
        let indices = (0..points.len() as u16 / 3 * 3).rev();
        Some(match self.triangles() {
            Some(_) => ObstacleShape::Triangles(points, indices.collect()),
            None => ObstacleShape::Convex(points),
        })
    }

    fn read_outline(&self) -> Vec<Vec3> {
        let own = |points: &[Vector3]| -> Vec<Vec3> {
            points.iter().map(|&point| (BODY_TO_GODOT.transpose() * exact(point) / self.size()).as_vec3()).collect()
        };
        if let Some(shape) = self.triangles() {
            return own(shape.get_faces().as_slice());
        }
        let mesh = match self.collision_shape.clone().map(Gd::try_cast::<ConvexPolygonShape3D>) {
            Some(Ok(convex)) => return own(convex.get_points().as_slice()),
            Some(Err(shape)) => shape.get_debug_mesh().map(Gd::upcast),
            None => self.look.model.as_ref().map(|model| model.lods[0].clone()),
        };
        hull_of(&own(&mesh.as_ref().map(vertices).unwrap_or_default()))
    }
}
