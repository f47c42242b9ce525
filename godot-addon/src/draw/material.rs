//! The terrain's shader and its uniforms.

use super::atlas::Atlas;
use super::{PATCH_ROW_TEXELS, grain};
use crate::convert::rounded_basis;
use facett::tile::LatticeAnchor;
use facett::{Frame, Grid, World};
use glam::{DAffine3, DVec3, IVec3};
use godot::classes::{ImageTexture, Shader, ShaderMaterial};
use godot::prelude::*;

/// Stands for a sea or a snow line that a world does not have.
const OUT_OF_REACH_M: f32 = 1e9;

pub struct Material {
    material: Gd<ShaderMaterial>,
    world: Option<World>,
    body_to_scene: Option<DAffine3>,
}

fn shader_code() -> String {
    let constants = format!(
        "const int PATCH_ROW_TEXELS = {PATCH_ROW_TEXELS};\n#define GRAIN_OCTAVES {}\nconst float FINEST_GRAIN_M = {:?};\nconst float GRAIN_RATIO = {:?};",
        grain::OCTAVES,
        grain::FINEST_M,
        grain::RATIO
    );
    [
        "shader_type spatial;\nrender_mode world_vertex_coords, diffuse_lambert;",
        &constants,
        include_str!("../../../shaders/facett_vertex.glsl"),
        include_str!("geometry.gdshaderinc"),
        include_str!("colour.gdshaderinc"),
        include_str!("surface.gdshaderinc"),
    ]
    .join("\n")
}

impl Material {
    pub fn new(grid: Grid, atlas: &Atlas, patches: &Gd<ImageTexture>) -> Self {
        let mut shader = Shader::new_gd();
        shader.set_code(&shader_code());
        let mut material = Self { material: ShaderMaterial::new_gd(), world: None, body_to_scene: None };
        material.material.set_shader(&shader);
        material.set("patches", patches.clone());
        material.set("tile_cells", grid.tile_cells() as i32);
        material.set("grain", grain::texture());
        material.set("grain_turn", rounded_basis(grain::turn()));
        for (channel, texture) in &atlas.textures {
            material.set(&format!("{}_atlas", channel.name()), texture.clone());
        }
        material
    }

    pub fn resource(&self) -> &Gd<ShaderMaterial> {
        &self.material
    }

    fn set(&mut self, name: &str, value: impl ToGodot) {
        self.material.set_shader_parameter(name, &value.to_variant());
    }

    pub fn set_debug_view(&mut self, view: i32) {
        self.set("debug_view", view);
    }

    pub fn set_first_caster(&mut self, index: usize) {
        self.set("first_caster", index as i32);
    }

    pub fn set_world(&mut self, world: &World) {
        if self.world.replace(world.clone()).is_some_and(|old| old.is(world)) {
            return;
        }
        let palette = world.palette();
        self.set("ground_colours", PackedVector3Array::from(palette.ground.map(Vector3::from_array)));
        self.set("ground_heights_m", Vector4::from_array(palette.heights_m));
        for (name, colour) in [
            ("dry_colour", palette.dry),
            ("cliff_colour", palette.cliff),
            ("snow_colour", palette.snow),
            ("shore_colour", palette.shore),
            ("shallow_water_colour", palette.shallow_water),
            ("deep_water_colour", palette.deep_water),
        ] {
            self.set(name, Vector3::from_array(colour));
        }
        self.set("snow_line_m", palette.snow_line_m.unwrap_or(OUT_OF_REACH_M));
        self.set("sea_level_m", world.sea_level_m().unwrap_or(-OUT_OF_REACH_M));
        self.set("broadest_grain", grain::broadest_octave(world.shape().radius_m()));
    }

    pub fn set_anchor(&mut self, frame: &Frame, eye: DVec3, body_to_scene: DAffine3) {
        // Measuring from the scene's origin, not the eye, keeps motion vectors right.
        let origin = body_to_scene.inverse().translation;
        let anchor = LatticeAnchor::new(frame.world.shape(), eye, frame.ground_height_m, origin);
        let integers = |point: IVec3| Vector3i::from_array(point.into());
        self.set("anchor_point", integers(anchor.point));
        self.set("anchor_limit", integers(anchor.limit));
        let values = [
            anchor.radii_m.extend(anchor.plane_unit_m),
            anchor.direction.extend(0.0),
            anchor.tangent_scale.extend(0.0),
            anchor.up.extend(0.0),
            anchor.up_scale.extend(0.0),
            anchor.offset_m.extend(anchor.height_m),
        ];
        self.set("anchor_values", PackedVector4Array::from(values.map(|value| Vector4::from_array(value.into()))));
        if self.body_to_scene.replace(body_to_scene) != Some(body_to_scene) {
            self.set("body_to_scene", rounded_basis(body_to_scene.matrix3));
            self.set("grain_octaves", grain::placements(origin));
        }
    }
}
