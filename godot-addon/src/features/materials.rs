//! The materials of buildings and roads.

use crate::draw::{PropMaterial, Stage};
use facett::{Error, Result};
use godot::classes::base_material_3d::TextureParam;
use godot::classes::{BaseMaterial3D, ShaderMaterial, Texture2D};
use godot::prelude::*;

const SHADER: &str = include_str!("../../addons/facett/shaders/features.gdshader");
const TEXTURE_UNIFORMS: [&str; 3] = ["facett_wall_texture", "facett_roof_texture", "facett_road_texture"];

/// What is taken from a user's material for walls, roofs or roads.
#[derive(Clone, PartialEq)]
pub struct Coat {
    /// Linear, with the roughness last.
    colour: Vector4,
    scale: Vector2,
    texture: Option<Gd<Texture2D>>,
}

impl Coat {
    pub fn of(material: &Option<Gd<BaseMaterial3D>>) -> Self {
        let Some(material) = material else {
            return Self { colour: Vector4::splat(-1.0), scale: Vector2::ONE, texture: None };
        };
        let (Color { r, g, b, .. }, scale) = (material.get_albedo().srgb_to_linear(), material.get_uv1_scale());
        Self {
            colour: Vector4::new(r, g, b, material.get_roughness()),
            scale: Vector2::new(scale.x, scale.y),
            texture: material.get_texture(TextureParam::ALBEDO),
        }
    }
}

/// Clones are the same materials.
#[derive(Clone)]
pub struct Materials {
    /// It has no `discard`, which would cost the early depth test.
    steady: PropMaterial,
    fading: PropMaterial,
    own: Option<Gd<ShaderMaterial>>,
    coats: Option<[Coat; 3]>,
    /// Why the user's shader is not used, if it is not.
    pub failure: Result<()>,
}

fn is_built_on_ours(material: &Gd<ShaderMaterial>) -> bool {
    let uniforms = material.get_shader().map(|shader| shader.get_shader_uniform_list()).unwrap_or_default();
    uniforms
        .iter_shared()
        .any(|uniform| uniform.to::<VarDictionary>().get_or_nil("name") == "facett_coats".to_variant())
}

impl Materials {
    pub fn new(own: Option<Gd<ShaderMaterial>>) -> Self {
        let copy = own.clone().filter(is_built_on_ours).and_then(PropMaterial::copy_of);
        let expected = "built on features.gdshaderinc, as features.gdshader is";
        let refusal = || Err(Error::invalid("the shader of material", "unable to place features", expected));
        Self {
            failure: if own.is_some() && copy.is_none() { refusal() } else { Ok(()) },
            steady: copy
                .clone()
                .unwrap_or_else(|| PropMaterial::built_in(&format!("#define FACETT_IS_STEADY\n{SHADER}"))),
            fading: copy.unwrap_or_else(|| PropMaterial::built_in(SHADER)),
            own,
            coats: None,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.steady.resource() == other.steady.resource()
    }

    pub fn is_made_from(&self, own: &Option<Gd<ShaderMaterial>>) -> bool {
        self.own == *own
    }

    pub fn wears(&self, coats: &[Coat; 3]) -> bool {
        self.coats.as_ref() == Some(coats)
    }

    pub fn dress(&mut self, stage: &mut Stage, coats: [Coat; 3]) {
        let is_new = !self.wears(&coats);
        for material in [&self.steady, &self.fading] {
            stage.dress(material);
            if is_new {
                material.set("facett_coats", PackedVector4Array::from(coats.each_ref().map(|coat| coat.colour)));
                material.set("facett_coat_scales", PackedVector2Array::from(coats.each_ref().map(|coat| coat.scale)));
                TEXTURE_UNIFORMS.iter().zip(&coats).for_each(|(name, coat)| material.set(name, coat.texture.clone()));
            }
        }
        self.coats = Some(coats);
    }

    pub fn rid(&self, is_fading: bool) -> Rid {
        if is_fading { &self.fading } else { &self.steady }.resource().get_rid()
    }

    /// The copy of the user's material that is drawn, or else the built-in one.
    pub fn resource(&self) -> Gd<ShaderMaterial> {
        self.steady.resource().clone()
    }
}
