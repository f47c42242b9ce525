//! Generated rocks: blocks with fractured faces, ledges, chipped corners and worn edges.
//!
//! A rock is one metre at its widest, with +Z up. Its origin is where the ground meets it, so about a quarter of it
//! is buried. Every surface point can be seen from [`CENTRE`], so a rock is a distance for each direction: a host may
//! draw [`Rock::mesh`], or draw all variants at once by displacing [`sphere`] with each one's [`Rock::map`].

mod form;
mod sphere;

pub use sphere::{LODS, hull_of, sphere};

use crate::produce::Pool;
use form::Form;
use glam::{Vec2, Vec3};
use std::sync::{Arc, OnceLock};

/// How many different rocks the presets use. Any other number gives a rock too.
pub const VARIANTS: u32 = 8;
pub const CENTRE: Vec3 = Vec3::new(0.0, 0.0, 0.12);
/// The distance, in the rock's own sizes, at which each level of detail gives way to the next.
pub const LOD_DISTANCES: [f32; LODS - 1] = [4.0, 12.0, 34.0, 90.0];
/// Texels along each side of [`Rock::map`].
pub const MAP_SIDE: usize = 161;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Triangles, anticlockwise from outside.
    pub indices: Vec<u16>,
}

#[derive(Clone, Debug)]
pub struct Rock(Form);

impl Rock {
    /// The same on every machine.
    pub fn new(variant: u32) -> Self {
        Self(Form::new(variant))
    }

    /// From 5,120 triangles at 0 to 20 at the last of the [`LODS`], which any larger number also gives.
    pub fn mesh(&self, lod: usize) -> Mesh {
        let mut mesh = sphere(lod);
        // A coarse mesh gets the mean slope of what each vertex stands for.
        let step = 0.5 / (mesh.positions.len() as f32).sqrt();
        for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
            *position = CENTRE + *position * self.0.sample(*normal).distance;
            *normal = self.0.normal(*normal, step).0;
        }
        mesh
    }

    /// At most 42 points, whose convex hull is the rock's collider.
    pub fn hull(&self) -> Vec<Vec3> {
        let points = sphere(1).normals.into_iter().map(|way| CENTRE + way * self.0.sample(way).distance);
        hull_of(&points.collect::<Vec<_>>())
    }

    /// An octahedral map of the surface, row by row, with its outer texels' centres on the map's edges.
    ///
    /// A texel is the normal times the tone, and then the distance from [`CENTRE`]. The tone is 1 on an average face,
    /// more on a worn edge and less in a crease.
    pub fn map(&self) -> Vec<[f32; 4]> {
        let along = |index: usize| (2 * index) as f32 / (MAP_SIDE - 1) as f32 - 1.0;
        let texel = |index: usize| {
            let flat = Vec2::new(along(index % MAP_SIDE), along(index / MAP_SIDE));
            let z = 1.0 - flat.abs().element_sum();
            let way = (flat - flat.signum() * (-z).max(0.0)).extend(z).normalize();
            let (normal, sample) = self.0.normal(way, 0.006);
            (normal * sample.tone).extend(sample.distance).to_array()
        };
        (0..MAP_SIDE * MAP_SIDE).map(texel).collect()
    }

    /// Has a worker make a variant's [`Rock::map`], for a frame that must not wait.
    pub fn map_later(variant: u32, pool: &Pool) -> Arc<OnceLock<Vec<[f32; 4]>>> {
        let map = Arc::new(OnceLock::new());
        let made = map.clone();
        pool.spawn(move || drop(made.set(Self::new(variant).map())));
        map
    }
}
