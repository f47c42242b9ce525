//! libfacett: checks what C passes, converts it, and forwards it to the core.
//!
//! Doc comments on public items become `include/facett.h`, so they speak C. Its preamble, in
//! `cbindgen.toml`, is the safety contract of every export. Structs have no implicit padding, because
//! a field added there could not be told from an older caller's garbage.

mod growable;
mod pointer;
mod strided;

// The header follows this order, which the blank lines keep from rustfmt.
mod status;

mod context;
mod file_system;
mod open_options;
mod world;
mod world_files;
mod world_info;

mod place;
mod query;
mod surface;
mod world_places;

mod ground;
mod ray;
mod triangles;

mod anchor;
mod collider_changes;
mod colliders;

mod brush;
mod stamp;

mod edit;
mod export;

mod patch;
mod select;
mod view;

mod frame;
mod streamer;
mod streamer_options;

mod archive;

mod mesh;

mod channel;
mod lattice_anchor;

mod scatter;

mod features;

mod universe;

/// Goes up when calls or fields are added. None is ever removed or changed.
pub const FACETT_ABI_VERSION: u32 = 3;

/// The FACETT_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn facett_abi_version() -> u32 {
    FACETT_ABI_VERSION
}
