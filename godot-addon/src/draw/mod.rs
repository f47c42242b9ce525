//! Draws frames: an instanced grid over a tile atlas, once each for the ground, shadow casters and water.

mod air;
mod atlas;
pub mod grain;
mod instances;
mod material;
mod prop_material;
mod shaders;
mod sky;
mod stage;
mod sun;
mod table;
mod textures;
mod writer;

pub use air::{Onlooker, air_place_uniforms, air_uniforms};
pub use atlas::{atlas_layer_limit, layer as channel_layer, uniform_name};
pub use material::{Finish, surface_uniforms};
pub use prop_material::PropMaterial;
pub use sky::{Layer, SkyPass, built_in_shader};
pub use stage::{Attachment, Prop, Stage, are_props_idle, clear_props, props_under, step_props};
pub use table::Table;
pub use textures::FacettTextureSet;
pub use writer::Writer;

use air::Atmosphere;
use atlas::Atlas;
use facett::props::seat::Seats;
use facett::{Grid, Patch, Streamer, World};
use glam::{DAffine3, DVec3};
use godot::classes::image::Format;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{Camera3D, Image, ShaderMaterial, Viewport, World3D};
use godot::prelude::*;
use instances::Instances;
use material::Material;

/// A transform in a `MultiMesh`'s buffer.
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
const TEXELS_PER_PATCH: usize = 3;
/// `geometry.gdshaderinc` has the same number.
const PATCH_ROW_TEXELS: usize = 256 * TEXELS_PER_PATCH;

/// The settings of a node that only change how it is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Appearance {
    pub is_visible: bool,
    pub casts_shadows: bool,
    pub has_atmosphere: bool,
    /// A `FacettSystem` draws the sun, and hides the stars by day.
    pub is_in_system: bool,
    pub layers: u32,
    /// As the surface shader numbers them.
    pub debug_view: i32,
}

pub struct Renderer {
    // Instances go first, before the resources that they use.
    visible: Instances,
    casters: Instances,
    water: Instances,
    atmosphere: Option<Atmosphere>,
    material: Material,
    atlas: Atlas,
    patches: Table,
    records: Vec<[[f32; 4]; TEXELS_PER_PATCH]>,
    seats: Seats,
    seat_table: Table,
    /// The table is of an older selection, because no prop has needed it since.
    are_seats_stale: bool,
    appearance: Option<Appearance>,
    body_to_scene: Option<DAffine3>,
    scene: Gd<World3D>,
}

impl Renderer {
    pub fn new(scene: Gd<World3D>, grid: Grid, slots: usize) -> Self {
        let scenario = scene.get_scenario();
        let (atlas, patches) = (Atlas::new(grid, slots), Table::with_rows_of(PATCH_ROW_TEXELS));
        let (mut material, seat_table) = (Material::new(grid, &patches.texture()), Table::default());
        material.set("facett_seats", seat_table.texture());
        Self {
            visible: Instances::new(scenario, grid, 0.0, material.ground()),
            casters: Instances::new(scenario, grid, 1.0, material.ground()),
            water: Instances::new(scenario, grid, 2.0, material.water()),
            atmosphere: None,
            material,
            atlas,
            patches,
            records: Vec::new(),
            seats: Seats::default(),
            seat_table,
            are_seats_stale: true,
            appearance: None,
            body_to_scene: None,
            scene,
        }
    }

    pub fn fits(&self, grid: Grid, slots: usize) -> bool {
        self.atlas.grid == grid && self.atlas.slots == slots
    }

    pub fn set_appearance(&mut self, appearance: Appearance) {
        if self.appearance.replace(appearance) == Some(appearance) {
            return;
        }
        let shadows = if appearance.casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        self.visible.show(&appearance, appearance.is_visible, shadows);
        self.casters.show(
            &appearance,
            appearance.is_visible && appearance.casts_shadows,
            ShadowCastingSetting::SHADOWS_ONLY,
        );
        self.water.show(&appearance, appearance.is_visible && appearance.debug_view == 0, ShadowCastingSetting::OFF);
        self.material.set("facett_debug_view", appearance.debug_view);
    }

    /// Draws nothing until the next frame is given, and keeps every texture and shader for it.
    pub fn rest(&mut self) {
        self.set_patches(&[]);
        self.atmosphere.iter_mut().for_each(Atmosphere::rest);
    }

    /// Gets ready for a world, before any of its tiles is uploaded.
    pub fn set_world(&mut self, world: &World, is_edit: bool) {
        if !is_edit {
            self.set_patches(&[]);
            self.material.set_world(world);
        }
        if self.atlas.fit(world, is_edit) {
            self.material.set_atlas(&self.atlas);
        }
    }

    pub fn set_finish(&mut self, finish: &Finish) -> facett::Result<()> {
        self.material.set_finish(finish);
        self.material.failure()
    }

    pub fn ground_material(&self) -> Gd<ShaderMaterial> {
        self.material.ground().clone()
    }

    /// Takes over the streamer's newest frame.
    pub fn upload(&mut self, streamer: &Streamer) {
        let frame = streamer.frame();
        for &(slot, _) in &frame.arrived {
            streamer.tile(slot).into_iter().for_each(|tile| self.atlas.upload(slot, tile));
        }
        if frame.stats.has_selected {
            let wet = frame.selection.patches.iter().filter(|patch| patch.is_visible && patch.has_water);
            for slot in wet.flat_map(|patch| [patch.slot, patch.parent_slot]) {
                streamer.tile(slot).into_iter().for_each(|tile| self.atlas.upload_water(slot, tile));
            }
            self.set_patches(&frame.selection.patches);
            self.body_to_scene = None;
        }
    }

    /// Aims the vertex function at the ground under an eye, if the selection or the scene's frame has changed.
    pub fn place(&mut self, world: &World, eye: DVec3, height_m: impl FnOnce() -> f32, body_to_scene: DAffine3) {
        if self.body_to_scene.replace(body_to_scene) != Some(body_to_scene) {
            self.material.set_anchor(world.shape(), eye, height_m(), body_to_scene);
        }
    }

    /// Tells the props' materials, if there are any, which patches are drawn.
    pub fn seat_props(&mut self, streamer: &Streamer) {
        if self.material.has_props() && std::mem::take(&mut self.are_seats_stale) {
            let frame = streamer.frame();
            self.seats.fill(frame.world.shape(), self.atlas.grid, &frame.selection.patches);
            self.seat_table.upload(self.seats.texels());
        }
    }

    /// Follows the cameras and the scene's sun.
    pub fn update_air(&mut self, world: &World, onlookers: &[Onlooker], body_to_scene: DAffine3) {
        let Some((appearance, first)) = self.appearance.zip(onlookers.first()) else { return };
        if self.material.take_change() {
            self.atmosphere.iter_mut().for_each(|air| air.set_materials(self.material.resources()));
        }
        if self.atmosphere.is_none() && appearance.has_atmosphere {
            let air = self.atmosphere.insert(Atmosphere::new(self.scene.clone(), first.camera.get_tree()));
            air.set_materials(self.material.resources());
        }
        self.atmosphere.iter_mut().for_each(|air| air.update(world, onlookers, body_to_scene, appearance));
    }

    /// Whether `update_air` would find the sun, and what lies behind each camera's sky, as it last did.
    #[inline]
    pub fn has_same_air<'a>(&mut self, onlookers: impl Iterator<Item = (&'a Gd<Camera3D>, &'a Gd<Viewport>)>) -> bool {
        self.atmosphere.as_mut().is_none_or(|air| air.has_same_setting(onlookers))
    }

    fn set_patches(&mut self, patches: &[Patch]) {
        let (visible, casters) =
            (patches.iter().filter(|patch| patch.is_visible), patches.iter().filter(|patch| !patch.is_visible));
        self.are_seats_stale = true;
        self.records.clear();
        self.records.extend(visible.map(record));
        let first_caster = self.records.len();
        self.records.extend(casters.map(record));
        self.visible.set_count(first_caster);
        self.casters.set_count(patches.len() - first_caster);
        self.records.extend(patches.iter().filter(|patch| patch.is_visible && patch.has_water).map(record));
        self.water.set_count(self.records.len() - patches.len());
        self.material.set("facett_list_starts", Vector3i::new(0, first_caster as i32, patches.len() as i32));

        // Instance data would do, but Compatibility rounds it to half floats.
        self.patches.upload(self.records.as_flattened());
    }
}

/// Every value is a whole number below 2^24, which a float holds exactly.
fn record(patch: &Patch) -> [[f32; 4]; TEXELS_PER_PATCH] {
    let packed = u32::from(patch.tile.level) | u32::from(patch.tile.face) << 5 | u32::from(patch.quadrant) << 8;
    [[patch.tile.x, patch.tile.y, packed, patch.slot], [patch.parent_slot, 0, 0, 0], patch.weights.map(u32::from)]
        .map(|texel| texel.map(|value| value as f32))
}

pub fn image(width: usize, height: usize, format: Format, bytes: &[u8]) -> Gd<Image> {
    image_of(width, height, format, &PackedByteArray::from(bytes))
}

/// Shares the bytes, where `image` copies them.
pub fn image_of(width: usize, height: usize, format: Format, bytes: &PackedByteArray) -> Gd<Image> {
    Image::create_from_data(width as i32, height as i32, false, format, bytes)
        .expect("the bytes fit the size and format")
}
