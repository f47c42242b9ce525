//! What one kind of object looks like.

use facett::{Error, Result};
use godot::classes::{Material, Mesh};
use godot::prelude::*;

const MAX_LODS: usize = 8;
/// In sizes: where the finest mesh gives way, and how much further each next one does.
const FIRST_LOD_DISTANCE: f32 = 4.0;
const LOD_RATIO: f32 = 3.0;

/// A user's meshes.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub lods: Vec<Gd<Mesh>>,
    /// In sizes, and one fewer.
    pub lod_distances: Vec<f32>,
    pub material: Option<Gd<Material>>,
    pub colour_variation: f32,
    /// The longest side of the finest mesh's box.
    pub size: f32,
    /// How far from its origin any of the meshes reaches, in sizes.
    pub reach: f32,
}

pub struct Look {
    /// `None` for generated rocks.
    pub model: Option<Model>,
    pub casts_shadows: bool,
}

impl Model {
    /// `None` with no meshes. `distances_m` may be empty.
    pub fn new(
        lods: Vec<Gd<Mesh>>,
        distances_m: &[f32],
        material: Option<Gd<Material>>,
        colour_variation: f64,
    ) -> Result<Option<Self>> {
        let Some(size) = lods.first().map(|mesh| mesh.get_aabb().longest_axis_size()) else { return Ok(None) };
        if lods.len() > MAX_LODS {
            return Err(Error::invalid("the number of mesh_lods", lods.len(), format!("at most {MAX_LODS}")));
        }
        if !(size > 0.0 && size.is_finite()) {
            return Err(Error::invalid("the first of mesh_lods", "empty", "a mesh that has triangles"));
        }
        let lod_distances: Vec<f32> = match distances_m.is_empty() {
            true => (1..lods.len() as i32).map(|lod| FIRST_LOD_DISTANCE * LOD_RATIO.powi(lod - 1)).collect(),
            false => distances_m.iter().map(|distance_m| distance_m / size).collect(),
        };
        let is_rising = std::iter::once(&0.0).chain(distances_m).is_sorted_by(|near, far| near < far);
        if lod_distances.len() + 1 != lods.len() || !is_rising {
            let expected = format!("empty, or {} rising distances: one fewer than mesh_lods", lods.len() - 1);
            return Err(Error::invalid("lod_distances_m", format!("{distances_m:?}"), expected));
        }
        if !(0.0..=1.0).contains(&colour_variation) {
            return Err(Error::invalid("color_variation", colour_variation, "from 0 to 1"));
        }
        let reach = |bounds: Aabb| bounds.position.abs().coord_max(bounds.end().abs()).length() / size;
        Ok(Some(Self {
            reach: lods.iter().map(|mesh| reach(mesh.get_aabb())).fold(0.0, f32::max),
            lods,
            lod_distances,
            material,
            colour_variation: colour_variation as f32,
            size,
        }))
    }
}
