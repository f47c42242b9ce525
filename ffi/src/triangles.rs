//! The ground's triangles in a box.

use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, free, hand_over};
use crate::status::{FacettStatus, guard};
use crate::world::FacettWorld;
use facett::glam::DMat3;
use facett::query::{self, OrientedBox, Triangles};

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettBox {
    pub struct_size: u32,
    /// Leave it 0.
    pub reserved: u32,
    pub centre: [f64; 3],
    /// Three vectors of unit length that are square to one another, such as east, north and up.
    pub axes: [[f64; 3]; 3],
    /// Along each of the axes.
    pub half_size_m: [f64; 3],
}

unsafe impl Growable for FacettBox {}

impl Default for FacettBox {
    fn default() -> Self {
        let axes = DMat3::IDENTITY.to_cols_array_2d();
        Self { struct_size: size_of::<Self>() as u32, reserved: 0, centre: [0.0; 3], axes, half_size_m: [0.0; 3] }
    }
}

/// Owns what a FacettMesh points to.
pub struct FacettTriangles {
    _mesh: Triangles,
}

/// Triangles that share their vertices. The pointers are lent until facett_triangles_free.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettMesh {
    pub struct_size: u32,
    /// Always 0.
    pub reserved: u32,
    /// Three doubles each, packed.
    pub positions: *const f64,
    pub vertex_count: usize,
    /// Three a triangle, anticlockwise from above.
    pub indices: *const u32,
    pub index_count: usize,
}

unsafe impl Growable for FacettMesh {}

/// A box of no size at the origin, along the body's axes. Pass `sizeof *box`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_box_init(r#box: *mut FacettBox, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("box", r#box, struct_size) })
}

/// Every triangle of the ground that touches a box, whole, as for baking a navigation mesh. More than
/// `max_triangles`, which is from 1 to 16,777,216, is FACETT_INVALID_ARGUMENT. Set `mesh->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_triangles_new(
    world: *const FacettWorld,
    r#box: *const FacettBox,
    max_triangles: usize,
    triangles: *mut *mut FacettTriangles,
    mesh: *mut FacettMesh,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, mesh) = (&borrow("world", world)?.core, Foreign::new("mesh", mesh)?);
        let FacettBox { centre, axes, half_size_m, .. } = growable::read("box", r#box)?;
        let axes = DMat3::from_cols_array_2d(&axes);
        let volume = OrientedBox { centre: centre.into(), axes, half_size_m: half_size_m.into() };
        hand_over("triangles", triangles, || {
            let found = query::triangles_in(world, &volume, max_triangles)?;
            mesh.write(&FacettMesh {
                struct_size: size_of::<FacettMesh>() as u32,
                reserved: 0,
                positions: found.vertices.as_ptr().cast(),
                vertex_count: found.vertices.len(),
                indices: found.indices.as_ptr(),
                index_count: found.indices.len(),
            });
            Ok(FacettTriangles { _mesh: found })
        })
    })
}

/// Ends the loan of its mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_triangles_free(triangles: *mut FacettTriangles) {
    unsafe { free(triangles) }
}
