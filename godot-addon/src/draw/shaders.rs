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
    "drape.gdshaderinc",
    "facett.gdshaderinc",
    "frame.gdshaderinc",
    "geometry.gdshaderinc",
    "grain.gdshaderinc",
    "ground.gdshader",
    "lighting.gdshaderinc",
    "prop.gdshaderinc",
    "sky.gdshader",
    "surface.gdshaderinc",
    "textures.gdshaderinc",
    "water.gdshader",
    "water.gdshaderinc"
];

/// `cargo xtask addon` copies these beside the others.
const SHARED_FILES: &[(&str, &str)] = &[
    ("seat.gdshaderinc", include_str!("../../../shaders/facett_seat.glsl")),
    ("vertex.gdshaderinc", include_str!("../../../shaders/facett_vertex.glsl")),
];

/// The parts of the shaders that only some worlds need. A `discard`, for one, costs the early depth test.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Features {
    pub has_colour: bool,
    pub has_holes: bool,
}

impl Features {
    pub fn built_in(self, name: &str) -> Gd<Shader> {
        self.with_code(file(name))
    }

    /// `code` may include the built-in files.
    pub fn with_code(self, code: &str) -> Gd<Shader> {
        let mut shader = Shader::new_gd();
        shader.set_code(&self.prefixed(&expanded(code)));
        shader
    }

    /// A user's shader, or a copy of it if it needs any of them.
    pub fn given_to(self, shader: &Gd<Shader>) -> Gd<Shader> {
        if self == Self::default() {
            return shader.clone();
        }
        let mut copy = Shader::new_gd();
        // Its includes may be relative to its path.
        copy.set_path_cache(&shader.get_path());
        copy.set_code(&self.prefixed(&shader.get_code().to_string()));
        copy
    }

    fn prefixed(self, code: &str) -> String {
        let define = |is_on: bool, name: &str| if is_on { format!("#define {name}\n") } else { String::new() };
        define(self.has_colour, "FACETT_HAS_COLOUR") + &define(self.has_holes, "FACETT_HAS_HOLES") + code
    }
}

fn file(name: &str) -> &'static str {
    let known = FILES.iter().chain(SHARED_FILES).find(|(known, _)| *known == name);
    known.expect("the addon's shaders include only one another").1
}

fn expanded(code: &str) -> String {
    let line = |line: &str| match line.strip_prefix("#include ") {
        Some(path) => expanded(file(path.trim_matches('"').rsplit('/').next().unwrap_or_default())),
        None => format!("{line}\n"),
    };
    code.lines().map(line).collect()
}
