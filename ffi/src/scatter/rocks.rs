//! The meshes of generated rocks.

use crate::growable::Growable;
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::strided::{Strided, Structs};
use facett::props::rocks::{LODS, Mesh, Rock, VARIANTS};

/// How many rocks facett_scatter_new_rocks uses. Any other variant is a rock too.
pub const FACETT_ROCK_VARIANTS: u32 = 8;
/// A rock has from 5,120 triangles at level 0 to 20 at the last. They suit distances up to 4, 12, 34 and 90 times
/// its size, and beyond.
pub const FACETT_ROCK_LODS: u32 = 5;
const _: () = assert!(FACETT_ROCK_VARIANTS == VARIANTS && FACETT_ROCK_LODS as usize == LODS);

/// A rock is 1 m at its widest, with +Z up, and its origin is where the ground meets it.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettRockVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

unsafe impl Growable for FacettRockVertex {}

fn mesh(variant: u32, lod: u32) -> Outcome<Mesh> {
    if lod >= FACETT_ROCK_LODS {
        return Err(Failure::invalid("lod", lod, "under FACETT_ROCK_LODS"));
    }
    Ok(Rock::new(variant).mesh(lod as usize))
}

/// `stride` is sizeof(FacettRockVertex). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_rock_vertices(
    variant: u32,
    lod: u32,
    vertices: *mut FacettRockVertex,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (out, Mesh { positions, normals, .. }) =
            (Structs::new("vertices", vertices, stride, capacity)?, mesh(variant, lod)?);
        let pairs = positions.into_iter().zip(normals);
        out.fill(pairs.map(|(at, normal)| FacettRockVertex { position: at.into(), normal: normal.into() }), count)
    })
}

/// Three a triangle, anticlockwise from outside. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_rock_indices(
    variant: u32,
    lod: u32,
    indices: *mut u16,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (out, mesh) = (Strided::new("indices", indices, stride, capacity)?, mesh(variant, lod)?);
        out.reserve(mesh.indices.len(), count)?;
        out.write(mesh.indices);
        Ok(())
    })
}

/// At most 42 points of three floats, whose convex hull is the rock's collider. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_rock_hull(
    variant: u32,
    points: *mut f32,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (out, hull) =
            (Strided::<[f32; 3]>::new("points", points.cast(), stride, capacity)?, Rock::new(variant).hull());
        out.reserve(hull.len(), count)?;
        out.write(hull.into_iter().map(Into::into));
        Ok(())
    })
}
