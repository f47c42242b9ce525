//! The two classes, with their properties and signals. The doc comments are Godot's built-in help.

use super::lull::Lull;
use crate::draw::FacettTextureSet;
use crate::editor::Warnings;
use crate::ground::Ground;
use crate::physics::Solid;
use crate::source::{ArchiveUse, DEFAULT_ARCHIVE_PATH, Producer};
use crate::stir::stir;
use crate::world::FacettWorld;
use facett::produce::ArchiveLimits;
use facett::{Grid, SelectOptions, StreamOptions, World};
use godot::classes::{PhysicsMaterial, ShaderMaterial, Viewport};
use godot::prelude::*;

macro_rules! ground_class {
    ($(#[$($doc:tt)*])* $Node:ident { $($own_fields:tt)* }) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $Node {
            /// The world to show. With none, a planet shows `earthlike` and a region 8 km of generated land.
            #[export]
            #[var(set = set_world)]
            pub(crate) world: Option<Gd<FacettWorld>>,
            $($own_fields)*
            /// Paints the mesh's edges, each tile's level, or how far each tile has morphed in.
            // Plain integers, because setting a Rust enum to an unknown value panics.
            #[export(enum = (Off = 0, Wireframe = 1, Level = 2, Morph = 3))]
            pub(crate) debug_view: i32,

            #[export_group(name = "Quality")]
            /// The most display pixels that a mesh cell spans. Smaller is sharper and slower.
            #[export(range = (4.0, 64.0, or_greater, suffix = "px"))]
            #[init(val = SelectOptions::default().cell_px)]
            pub(crate) cell_px: f64,
            /// Cells along a tile. Above about 1080p, or with many views, Large keeps the full quality.
            #[export(enum = (Small = 16, Default = 32, Large = 64))]
            #[init(val = Grid::default().tile_cells() as u32)]
            pub(crate) tile_cells: u32,
            /// The most patches all round the cameras. Past it the ground gets coarser.
            #[export(range = (24.0, 30000.0, or_greater))]
            #[init(val = SelectOptions::default().patch_budget)]
            pub(crate) patch_budget: u32,

            #[export_group(name = "Rendering")]
            /// Draws the sky, haze and sunsets of a world with air, and the sun's disc.
            #[export]
            #[init(val = true)]
            pub(crate) atmosphere_enabled: bool,
            /// Each takes the place of one deposit's own colour.
            #[export]
            pub(crate) texture_sets: Array<Option<Gd<FacettTextureSet>>>,
            /// A shader of your own for the ground, built on `facett.gdshaderinc`.
            #[export]
            pub(crate) material: Option<Gd<ShaderMaterial>>,
            /// Whether the ground casts shadows.
            #[export]
            #[init(val = true)]
            pub(crate) cast_shadows: bool,
            /// Ground out of view casts shadows within this distance of a camera.
            #[export(range = (0.0, 5000.0, or_greater, suffix = "m"))]
            #[init(val = SelectOptions::default().shadow_distance_m)]
            pub(crate) shadow_distance_m: f64,
            /// The render layers of the ground, its water and its sky.
            #[export(flags_3d_render)]
            #[init(val = 1)]
            pub(crate) layers: u32,

            #[export_group(name = "Physics")]
            /// Keeps colliders, the finest drawn triangles, round physics bodies and `FacettAnchor`s.
            #[export]
            #[init(val = true)]
            pub(crate) collision_enabled: bool,
            /// The physics layers that the ground is in.
            #[export(flags_3d_physics)]
            #[init(val = 1)]
            pub(crate) collision_layer: u32,
            /// The physics layers that the ground scans.
            #[export(flags_3d_physics)]
            #[init(val = 1)]
            pub(crate) collision_mask: u32,
            /// The ground's friction and bounce.
            #[export]
            pub(crate) physics_material_override: Option<Gd<PhysicsMaterial>>,
            /// Makes an anchor of every rigid, vehicle and character body whose mask has the ground's layer. Off, only
            /// `FacettAnchor`s count.
            #[export]
            #[init(val = true)]
            pub(crate) auto_anchors: bool,
            /// Auto points the project's gravity at the planet. World also gives it the world's own strength, which
            /// falls with height. Off leaves gravity alone.
            #[export(enum = (Auto = 0, World = 1, Off = 2))]
            pub(crate) gravity_mode: i32,

            #[export_group(name = "Streaming")]
            /// Memory for tiles, which is capped at 2,048 of them. When it is short the ground gets coarser.
            #[export(range = (4.0, 512.0, or_greater, suffix = "MiB"))]
            #[init(val = (StreamOptions::default().cache_bytes >> 20) as u32)]
            pub(crate) cache_mb: u32,
            /// Tiles are also fetched for where each camera will be this much later.
            #[export(range = (0.0, 10.0, suffix = "s"))]
            #[init(val = StreamOptions::default().look_ahead_s)]
            pub(crate) look_ahead_s: f64,
            /// The most tiles that one frame starts.
            #[export(range = (1.0, 256.0))]
            #[init(val = StreamOptions::default().requests_per_frame)]
            pub(crate) requests_per_frame: u32,
            /// The most tiles that one frame uploads.
            #[export(range = (1.0, 256.0))]
            #[init(val = StreamOptions::default().uploads_per_frame)]
            pub(crate) uploads_per_frame: u32,
            /// What makes the tiles. Auto takes a real GPU if there is one.
            #[export]
            pub(crate) producer: Producer,
            /// Whether to stream tiles for cameras when Godot runs headless. Auto does so only once a script waits
            /// for `settled` or calls `is_settled()`, and never in a dedicated server's export. Colliders and
            /// queries need no tiles.
            #[export(enum = (Auto = 0, Always = 1, Never = 2))]
            pub(crate) headless_streaming: i32,

            #[export_group(name = "Archive")]
            /// Keeps tiles on disk between runs. Auto does so for worlds with an elevation file.
            #[export]
            pub(crate) archive: ArchiveUse,
            /// The archive's file. Its folder must exist.
            #[export]
            #[var(set = set_archive_path)]
            #[init(val = DEFAULT_ARCHIVE_PATH.into())]
            pub(crate) archive_path: GString,
            /// The most that the archive takes on disk.
            #[export(range = (1.0, 16384.0, or_greater, suffix = "MiB"))]
            #[init(val = (ArchiveLimits::default().bytes >> 20) as u32)]
            pub(crate) archive_mb: u32,
            /// The most tiles that the archive keeps.
            #[export(range = (1.0, 262144.0, or_greater))]
            #[init(val = ArchiveLimits::default().tiles as u32)]
            pub(crate) archive_tiles: u32,

            /// The terrain version of the ground that is shown with no world. Godot saves it once it is not 0.
            #[export(storage)]
            pub(crate) terrain_version: u32,

            pub(super) lull: Option<Lull>,
            pub(crate) default_world: Option<World>,
            pub(crate) solid: Option<Solid>,
            pub(crate) ground: Ground,
            /// Kept while in the tree, because asking for it is much of a still frame's cost.
            pub(crate) viewport: Option<Gd<Viewport>>,
            /// The picture is of the last world, while the workers prepare the present one.
            pub(crate) is_awaiting_world: bool,
            pub(crate) warnings: Warnings,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl $Node {
            /// Every tile that the cameras want has arrived and faded in. On a server, the world is ready.
            #[signal]
            fn settled();

            /// Every collider that the anchors want, ahead of their motion too, is in place.
            #[signal]
            fn colliders_ready();

            /// Sets `world`.
            #[func]
            fn set_world(&mut self, world: Option<Gd<FacettWorld>>) {
                self.world = world;
                self.ground.publication.withdraw();
                stir();
            }

            /// Sets `archive_path`.
            #[func]
            fn set_archive_path(&mut self, path: GString) {
                self.archive_path = path;
                stir();
            }

            /// Internal. Tweens and deferred calls move cameras after `_process`, and culling must not lag them.
            #[func]
            fn _before_draw(&mut self) {
                let is_stale =
                    if self.is_unstirred() { self.ground.picture.has_camera_changed() } else { self.ground.is_stale() };
                if is_stale && (self.base().can_process() || self.runs_while_paused()) {
                    self.step(0.0);
                }
            }

            /// Internal. Keeps the ground streaming while the game is paused.
            #[func]
            fn _before_process(&mut self) {
                if self.runs_while_paused() {
                    self.advance();
                }
            }
        }
    };
}

ground_class! {
    /// A whole planet or moon, from orbit to the ground.
    ///
    /// It needs no set-up: it shows `earthlike` with dry ground at the node and +Y up, and streams detail for every
    /// camera of its `World3D`. Methods take places as longitude and latitude in degrees.
    FacettPlanet {
        /// Surface puts dry ground at the node with +Y up. Centre puts the body's centre there, with +Y north.
        #[export(enum = (Surface = 0, Centre = 1))]
        pub(crate) placement: i32,
        /// With Centre, moves the centre from the node along X, in double precision.
        #[export]
        pub(crate) centre_x_m: f64,
        /// With Centre, moves the centre from the node along Y, in double precision.
        #[export]
        pub(crate) centre_y_m: f64,
        /// With Centre, moves the centre from the node along Z, in double precision.
        #[export]
        pub(crate) centre_z_m: f64,
    }
}

ground_class! {
    /// A flat region, centred on the node with +Y up and -Z north.
    ///
    /// With no world it shows generated land. It streams detail for every camera of its `World3D`. Methods take the
    /// region's x and z in metres wherever a planet's take longitude and latitude.
    FacettTerrain {}
}
