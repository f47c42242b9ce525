//! The addon's shaders, built into the library so that it works wherever its folder is put.

use godot::classes::Shader;
use godot::prelude::*;

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../addons/facett/shaders/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "air.gdshaderinc",
    "facett.gdshaderinc",
    "geometry.gdshaderinc",
    "grain.gdshaderinc",
    "ground.gdshader",
    "lighting.gdshaderinc",
    "sky.gdshader",
    "surface.gdshaderinc",
    "textures.gdshaderinc",
    "water.gdshader",
    "water.gdshaderinc"
];

/// `cargo xtask addon` copies this beside the others, as `vertex.gdshaderinc`.
const VERTEX_FUNCTION: &str = include_str!("../../../shaders/facett_vertex.glsl");

pub fn built_in(name: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(&expanded(name));
    shader
}

fn expanded(name: &str) -> String {
    let known = FILES.iter().chain(&[("vertex.gdshaderinc", VERTEX_FUNCTION)]).find(|(known, _)| *known == name);
    let line = |line: &str| match line.strip_prefix("#include ") {
        Some(path) => expanded(path.trim_matches('"').rsplit('/').next().unwrap_or_default()),
        None => format!("{line}\n"),
    };
    known.expect("the addon's shaders include only one another").1.lines().map(line).collect()
}
