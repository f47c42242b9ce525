//! A material that a ground keeps supplied with its own uniforms.

use super::material::OwnMaterial;
use super::shaders::Features;
use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

enum Source {
    Code(String),
    Users(Gd<Shader>),
}

pub(super) struct Outfit {
    pub material: Gd<ShaderMaterial>,
    source: Source,
    compiled: Cell<Option<Features>>,
}

impl Outfit {
    /// Returns whether the shader has changed.
    pub fn compile(&self, features: Features) -> bool {
        let features = Features { has_holes: false, ..features };
        if self.compiled.replace(Some(features)) == Some(features) {
            return false;
        }
        let mut material = self.material.clone();
        match &self.source {
            Source::Code(code) => material.set_shader(&features.with_code(code)),
            Source::Users(shader) => material.set_shader(&features.given_to(shader)),
        }
        true
    }
}

/// For a shader built on `prop.gdshaderinc`. It draws once `Stage::dress` has been given it.
#[derive(Clone)]
pub struct PropMaterial(pub(super) Rc<Outfit>);

impl PropMaterial {
    /// `code` may include the addon's built-in shaders by name.
    pub fn built_in(code: &str) -> Self {
        Self::new(Source::Code(code.into()))
    }

    /// A copy of a user's material, so that no generated data is saved with the scene. `None` if it has no shader.
    pub fn copy_of(material: Gd<ShaderMaterial>) -> Option<Self> {
        let own = OwnMaterial::new(material)?;
        let copy = Self::new(Source::Users(own.shader.clone()));
        own.copy_uniforms_to(&mut copy.resource().clone());
        Some(copy)
    }

    fn new(source: Source) -> Self {
        Self(Rc::new(Outfit { material: ShaderMaterial::new_gd(), source, compiled: Cell::new(None) }))
    }

    pub fn resource(&self) -> &Gd<ShaderMaterial> {
        &self.0.material
    }

    pub fn set(&self, name: &str, value: impl ToGodot) {
        self.0.material.clone().set_shader_parameter(name, &value.to_variant());
    }
}
