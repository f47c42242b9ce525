//! Turns the materials of a user's mesh into ones that seat, fade and haze it.

use super::Model;
use crate::draw::PropMaterial;
use facett::{Error, Result};
use godot::classes::base_material_3d::{
    CullMode, Feature, ShadingMode, TextureChannel, TextureFilter, TextureParam, Transparency,
};
use godot::classes::{BaseMaterial3D, Material, Mesh, OrmMaterial3D, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;

const STANDARD_SHADER: &str = include_str!("../../../addons/facett/shaders/scatter_standard.gdshader");

/// Properties that the standard shader has uniforms of the same name for.
const COPIED: [&str; 20] = [
    "albedo_color",
    "albedo_texture",
    "alpha_scissor_threshold",
    "ao_texture",
    "backlight",
    "emission",
    "emission_energy_multiplier",
    "emission_operator",
    "emission_texture",
    "metallic",
    "metallic_specular",
    "metallic_texture",
    "normal_scale",
    "normal_texture",
    "roughness",
    "roughness_texture",
    "uv1_offset",
    "uv1_scale",
    "vertex_color_is_srgb",
    "vertex_color_use_as_albedo",
];

fn sources(mesh: &Gd<Mesh>, model: &Model) -> impl Iterator<Item = Option<Gd<Material>>> {
    (0..mesh.get_surface_count()).map(|surface| model.material.clone().or_else(|| mesh.surface_get_material(surface)))
}

/// One for each surface. A shader that cannot be used gives a plain material, and `failure` says why.
pub fn of(mesh: &Gd<Mesh>, model: &Model, failure: &mut Result<()>) -> Vec<PropMaterial> {
    let plain = || StandardMaterial3D::new_gd().upcast();
    let convert = |source: Option<Gd<Material>>| match source.map(Gd::try_cast::<ShaderMaterial>) {
        Some(Ok(own)) => {
            custom(own).map_err(|error| *failure = Err(error)).unwrap_or_else(|()| standard(&plain(), model))
        }
        Some(Err(other)) => standard(&other.try_cast().unwrap_or_else(|_| plain()), model),
        None => standard(&plain(), model),
    };
    sources(mesh, model).map(convert).collect()
}

fn uniform_names(material: &Gd<ShaderMaterial>) -> Vec<StringName> {
    let uniforms = material.get_shader().map(|shader| shader.get_shader_uniform_list()).unwrap_or_default();
    uniforms
        .iter_shared()
        .map(|uniform| StringName::from(&uniform.to::<VarDictionary>().get_or_nil("name").stringify()))
        .collect()
}

fn custom(material: Gd<ShaderMaterial>) -> Result<PropMaterial> {
    let is_ours = uniform_names(&material).iter().any(|name| *name == "facett_objects");
    let field = format!(
        "the shader of a scattered mesh {}",
        material.get_shader().map(|shader| shader.get_path()).unwrap_or_default()
    );
    let refusal = || {
        Error::invalid(
            field.trim_end(),
            "unable to place it",
            "built on scatter.gdshaderinc, as scatter_standard.gdshader is",
        )
    };
    PropMaterial::copy_of(material).filter(|_| is_ours).ok_or_else(refusal)
}

fn channel_weights(channel: TextureChannel) -> Vector4 {
    let channels = [TextureChannel::RED, TextureChannel::GREEN, TextureChannel::BLUE, TextureChannel::ALPHA];
    match channel {
        TextureChannel::GRAYSCALE => Vector4::new(1.0, 1.0, 1.0, 0.0) / 3.0,
        _ => Vector4::from_array(channels.map(|own| f32::from(own == channel))),
    }
}

fn standard(source: &Gd<BaseMaterial3D>, model: &Model) -> PropMaterial {
    let orm = source.get_texture(TextureParam::ORM).filter(|_| source.clone().try_cast::<OrmMaterial3D>().is_ok());
    let maps = [TextureParam::AMBIENT_OCCLUSION, TextureParam::ROUGHNESS, TextureParam::METALLIC];
    let pixelated =
        [TextureFilter::NEAREST, TextureFilter::NEAREST_WITH_MIPMAPS, TextureFilter::NEAREST_WITH_MIPMAPS_ANISOTROPIC];
    let defines = [
        ("CULLS_NOTHING", source.get_cull_mode() == CullMode::DISABLED),
        ("CULLS_FRONT", source.get_cull_mode() == CullMode::FRONT),
        ("IS_CUT_OUT", source.get_transparency() != Transparency::DISABLED),
        ("IS_PIXELATED", pixelated.contains(&source.get_texture_filter())),
        ("IS_UNSHADED", source.get_shading_mode() == ShadingMode::UNSHADED),
        ("HAS_NORMAL_MAP", source.get_feature(Feature::NORMAL_MAPPING)),
        ("HAS_EMISSION", source.get_feature(Feature::EMISSION)),
        ("HAS_MAPS", orm.is_some() || maps.into_iter().any(|map| source.get_texture(map).is_some())),
    ];
    let prefix: String =
        defines.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| format!("#define FACETT_{name}\n")).collect();
    let material = PropMaterial::built_in(&(prefix + STANDARD_SHADER));
    COPIED.into_iter().for_each(|name| material.set(name, source.get(name)));
    material.set("colour_variation", model.colour_variation);
    let mut channels = [
        source.get_ao_texture_channel(),
        source.get_roughness_texture_channel(),
        source.get_metallic_texture_channel(),
    ];
    if orm.is_some() {
        ["ao_texture", "roughness_texture", "metallic_texture"]
            .into_iter()
            .for_each(|name| material.set(name, orm.clone()));
        ["roughness", "metallic"].into_iter().for_each(|name| material.set(name, 1.0));
        channels = [TextureChannel::RED, TextureChannel::GREEN, TextureChannel::BLUE];
    }
    material.set("channels", PackedVector4Array::from(channels.map(channel_weights)));
    for (feature, name) in [(Feature::AMBIENT_OCCLUSION, "ao_texture"), (Feature::BACKLIGHT, "backlight")] {
        if !source.get_feature(feature) {
            material.set(name, Variant::nil());
        }
    }
    material
}

/// What the inspector can change in a model without telling anyone.
#[derive(PartialEq)]
pub struct Fingerprint(Vec<u32>);

impl Fingerprint {
    pub fn of(model: &Model) -> Self {
        const SETTINGS: [&str; 12] = [
            "ao_enabled",
            "ao_texture_channel",
            "backlight_enabled",
            "cull_mode",
            "emission_enabled",
            "metallic_texture_channel",
            "normal_enabled",
            "orm_texture",
            "roughness_texture_channel",
            "shading_mode",
            "texture_filter",
            "transparency",
        ];
        let mut values = Vec::new();
        for mesh in &model.lods {
            values.push(mesh.get_aabb().to_variant());
            for material in sources(mesh, model).flatten() {
                match material.try_cast::<ShaderMaterial>() {
                    Ok(own) => {
                        values.push(own.get_shader().map(|shader| shader.get_code()).unwrap_or_default().to_variant());
                        values.extend(uniform_names(&own).iter().map(|name| own.get_shader_parameter(name)));
                    }
                    Err(other) => values.extend(COPIED.iter().chain(&SETTINGS).map(|&name| other.get(name))),
                }
            }
        }
        Self(values.iter().map(Variant::hash_u32).collect())
    }
}
