//! The materials of the ground and the water, and their uniforms.

use super::atlas::{Atlas, uniform_name};
use super::grain;
use super::prop_material::{Outfit, PropMaterial};
use super::shaders::Features;
use super::textures::{FacettTextureSet, Textures};
use crate::convert::rounded_basis;
use facett::tile::{Channel, LatticeAnchor};
use facett::{Grid, Result, Shape, World};
use glam::{DAffine3, DVec3, IVec3};
use godot::classes::{ImageTexture, Shader, ShaderMaterial};
use godot::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

/// After the sky, and before the user's own transparent things.
const WATER_PRIORITY: i32 = -100;

/// What the user has put in place of the ground's own look.
#[derive(Clone, Default, PartialEq)]
pub struct Finish {
    material: Option<OwnMaterial>,
    textures: Textures,
}

#[derive(Clone, PartialEq)]
pub(super) struct OwnMaterial {
    material: Gd<ShaderMaterial>,
    pub shader: Gd<Shader>,
    /// So that an edit of the shader reaches a copy that was made with our features.
    code: GString,
}

impl OwnMaterial {
    pub fn new(material: Gd<ShaderMaterial>) -> Option<Self> {
        material.get_shader().map(|shader| Self { code: shader.get_code(), shader, material })
    }

    pub fn copy_uniforms_to(&self, copy: &mut Gd<ShaderMaterial>) {
        for uniform in self.shader.clone().get_shader_uniform_list().iter_shared() {
            let name = StringName::from(&uniform.to::<VarDictionary>().get_or_nil("name").stringify());
            copy.set_shader_parameter(&name, &self.material.get_shader_parameter(&name));
        }
    }
}

impl Finish {
    pub fn new(material: Option<Gd<ShaderMaterial>>, sets: &Array<Option<Gd<FacettTextureSet>>>) -> Self {
        Self { material: material.and_then(OwnMaterial::new), textures: Textures::new(sets) }
    }
}

pub struct Material {
    /// Our own, even for a user's shader, so that no generated data is saved with the user's scene.
    ground: Gd<ShaderMaterial>,
    water: Gd<ShaderMaterial>,
    /// Of the things on the ground.
    props: Vec<Rc<Outfit>>,
    /// A material has come or gone, or has another shader.
    has_changed: bool,
    /// Every uniform so far, for a shader that comes later.
    uniforms: HashMap<Cow<'static, str>, (StringName, Variant)>,
    finish: Finish,
    failure: Result<()>,
    /// What the atlas and the texture sets ask of the shaders, and what they were last made for.
    features: Features,
    compiled: Option<Features>,
    body_to_scene: Option<DAffine3>,
}

impl Material {
    /// It has no shaders until `set_finish`.
    pub fn new(grid: Grid, patches: &Gd<ImageTexture>) -> Self {
        let (ground, mut water) = (ShaderMaterial::new_gd(), ShaderMaterial::new_gd());
        water.set_render_priority(WATER_PRIORITY);
        let mut material = Self {
            ground,
            water,
            props: Vec::new(),
            has_changed: false,
            uniforms: HashMap::new(),
            finish: Finish::default(),
            failure: Ok(()),
            features: Features::default(),
            compiled: None,
            body_to_scene: None,
        };
        material.set("facett_patches", patches.clone());
        material.set("facett_tile_cells", grid.tile_cells() as i32);
        material.set("facett_grain", grain::texture());
        material.set("facett_grain_turn", rounded_basis(grain::turn()));
        material
    }

    pub fn set_atlas(&mut self, atlas: &Atlas) {
        Channel::ALL.into_iter().for_each(|channel| self.set(uniform_name(channel), atlas.texture(channel)));
        let [has_colour, has_holes] = [Channel::Colour, Channel::Hole].map(|channel| atlas.texture(channel).is_some());
        self.features = Features { has_colour, has_holes, ..self.features };
    }

    pub fn ground(&self) -> &Gd<ShaderMaterial> {
        &self.ground
    }

    pub fn water(&self) -> &Gd<ShaderMaterial> {
        &self.water
    }

    pub fn resources(&self) -> Vec<Gd<ShaderMaterial>> {
        [&self.ground, &self.water].into_iter().chain(self.props.iter().map(|prop| &prop.material)).cloned().collect()
    }

    pub fn dress(&mut self, PropMaterial(prop): &PropMaterial) {
        let is_new = !self.props.iter().any(|known| Rc::ptr_eq(known, prop));
        if prop.compile(self.features) || is_new {
            let mut material = prop.material.clone();
            self.uniforms.values().for_each(|(name, value)| material.set_shader_parameter(name, value));
            self.props.extend(is_new.then(|| prop.clone()));
            self.has_changed = true;
        }
    }

    pub fn has_props(&self) -> bool {
        !self.props.is_empty()
    }

    /// Forgets the materials that no prop holds. Returns whether `resources` need the air's uniforms again.
    pub fn take_change(&mut self) -> bool {
        let count = self.props.len();
        self.props.retain(|prop| Rc::strong_count(prop) > 1);
        std::mem::take(&mut self.has_changed) || self.props.len() != count
    }

    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: impl ToGodot) {
        let (name, kept) =
            self.uniforms.entry(name.into()).or_insert_with_key(|name| (name.as_ref().into(), Variant::nil()));
        *kept = value.to_variant();
        self.ground.set_shader_parameter(&*name, kept);
        self.water.set_shader_parameter(&*name, kept);
        self.props.iter().for_each(|prop| prop.material.clone().set_shader_parameter(&*name, kept));
    }

    pub fn set_finish(&mut self, finish: &Finish) {
        self.features.has_textures = !finish.textures.is_empty();
        if finish.material != self.finish.material || self.compiled != Some(self.features) {
            self.has_changed = true;
            self.set_shaders(finish.material.as_ref());
            (self.finish.material, self.compiled) = (finish.material.clone(), Some(self.features));
        }
        if finish.textures != self.finish.textures {
            if !finish.textures.has_images_of(&self.finish.textures) {
                self.failure = finish.textures.array().map(|(array, layers)| {
                    self.set("facett_textures", (array.get_layers() > 0).then_some(array));
                    self.set("facett_texture_layers", layers);
                });
            }
            self.finish.textures = finish.textures.clone();
            self.place_textures();
        }
    }

    /// Why the textures cannot be used, if they cannot.
    pub fn failure(&self) -> Result<()> {
        self.failure.clone()
    }

    fn set_shaders(&mut self, own: Option<&OwnMaterial>) {
        let features = self.features;
        self.ground.set_shader(
            &own.map_or_else(|| features.built_in("ground.gdshader"), |own| features.given_to(&own.shader)),
        );
        if self.compiled.is_none_or(|old| old.has_colour != features.has_colour) {
            let water = Features { has_colour: features.has_colour, ..Features::default() };
            self.water.set_shader(&water.built_in("water.gdshader"));
        }
        self.water.set_shader_parameter("facett_is_bed_flooded", &own.is_none().to_variant());
        // What a script has set on our copy stays, for as long as the material does.
        let is_new = |own: &&OwnMaterial| self.finish.material.as_ref() != Some(own);
        if let Some(own) = own.filter(is_new) {
            own.copy_uniforms_to(&mut self.ground);
        }
        for (name, value) in self.uniforms.values() {
            self.ground.set_shader_parameter(name, value);
            self.water.set_shader_parameter(name, value);
        }
    }

    fn place_textures(&mut self) {
        let origin = self.body_to_scene.unwrap_or_default().inverse().translation;
        let usable = if self.failure.is_ok() { &self.finish.textures } else { &Textures::default() };
        self.set("facett_texture_places", usable.placements(origin));
    }

    pub fn set_world(&mut self, world: &World) {
        self.set("facett_anchor_limit", Vector3i::from_array(world.shape().lattice_limit().into()));
        surface_uniforms(world).for_each(|(name, value)| self.set(name, value));
    }

    pub fn set_anchor(&mut self, shape: &Shape, eye: DVec3, ground_height_m: f32, body_to_scene: DAffine3) {
        // Measuring from the scene's origin, not the eye, keeps motion vectors right.
        let origin = body_to_scene.inverse().translation;
        let anchor = LatticeAnchor::new(shape, eye, ground_height_m, origin);
        let integers = |point: IVec3| Vector3i::from_array(point.into());
        self.set("facett_anchor_point", integers(anchor.point));
        self.set("facett_anchor_values", PackedVector4Array::from(anchor.packed().map(Vector4::from_array)));
        if self.body_to_scene.replace(body_to_scene) != Some(body_to_scene) {
            self.set("facett_body_to_scene", rounded_basis(body_to_scene.matrix3));
            self.set("facett_grain_octaves", grain::placements(origin));
            self.place_textures();
        }
    }
}

/// What `surface.gdshaderinc` and `water.gdshaderinc` need to know of a world.
pub fn surface_uniforms(world: &World) -> impl Iterator<Item = (&'static str, Variant)> {
    let palette = world.palette();
    let colours = [
        ("facett_soil", palette.soil),
        ("facett_rock", palette.rock),
        ("facett_steppe", palette.steppe),
        ("facett_grass", palette.grass),
        ("facett_forest", palette.forest),
        ("facett_ice", palette.ice),
        ("facett_ejecta", palette.ejecta),
        ("facett_basalt", palette.basalt),
        ("facett_minerals", palette.minerals),
        ("facett_shore", palette.shore),
        ("facett_shallow_water", palette.shallow_water),
        ("facett_deep_water", palette.deep_water),
    ];
    colours.map(|(name, colour)| (name, Vector3::from_array(colour).to_variant())).into_iter().chain([
        ("facett_colour_pixel_m", world.drape().map_or(0.0, |drape| drape.finest_pixel_m()).to_variant()),
        ("facett_sea_level_m", world.sea_level_m().unwrap_or(-1e9).to_variant()),
        ("facett_ice_staining", palette.ice_staining.to_variant()),
        ("facett_weathering", f32::from(world.facts().has_air()).to_variant()),
        ("facett_is_sea_clamped", world.clamped_sea_m().is_some().to_variant()),
    ])
}
