//! The addon's shaders, built into the library so that it works wherever its folder is put.

use godot::classes::{RenderingServer, Shader, Time, WorkerThreadPool};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../addons/facett/shaders/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "air.gdshaderinc",
    "body.gdshader",
    "dome.gdshaderinc",
    "drape.gdshaderinc",
    "facett.gdshaderinc",
    "features.gdshaderinc",
    "frame.gdshaderinc",
    "galaxy.gdshader",
    "geometry.gdshaderinc",
    "grain.gdshaderinc",
    "ground.gdshader",
    "heavens.gdshaderinc",
    "lighting.gdshaderinc",
    "prop.gdshaderinc",
    "scatter.gdshaderinc",
    "sky.gdshader",
    "stars.gdshader",
    "sun.gdshader",
    "surface.gdshaderinc",
    "textures.gdshaderinc",
    "town.gdshaderinc",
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
    pub has_textures: bool,
}

impl Features {
    pub fn built_in(self, name: &str) -> Gd<Shader> {
        let mut shader = Shader::new_gd();
        shader.set_code(&self.prefixed(&expanded(file(name))));
        compiling(shader)
    }

    /// `code` may include the built-in files.
    pub fn with_code(self, code: &str) -> Gd<Shader> {
        thread_local! {
            /// So that materials with the same code share one shader, for as long as any has it.
            static MADE: RefCell<HashMap<String, InstanceId>> = RefCell::default();
        }
        let key = self.prefixed(code);
        let known = MADE.with_borrow(|made| made.get(&key).and_then(|&id| Gd::try_from_instance_id(id).ok()));
        known.unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(&expanded(&key));
            MADE.with_borrow_mut(|made| made.insert(key, shader.instance_id()));
            compiling(shader)
        })
    }

    /// A user's shader, or a copy of it if it needs any of them.
    pub fn given_to(self, shader: &Gd<Shader>) -> Gd<Shader> {
        if self == Self::default() {
            return compiling(shader.clone());
        }
        let mut copy = Shader::new_gd();
        // Its includes may be relative to its path.
        copy.set_path_cache(&shader.get_path());
        copy.set_code(&self.prefixed(&shader.get_code().to_string()));
        compiling(copy)
    }

    fn prefixed(self, code: &str) -> String {
        let define = |is_on: bool, name: &str| if is_on { format!("#define {name}\n") } else { String::new() };
        define(self.has_colour, "FACETT_HAS_COLOUR")
            + &define(self.has_holes, "FACETT_HAS_HOLES")
            + &define(self.has_textures, "FACETT_HAS_TEXTURES")
            + code
    }
}

/// On Mobile, returns only once Godot's pool has begun to compile the shader. Its first use waits for that while it
/// holds a lock which pipelines need, so Godot would hang if pipelines queued earlier took every thread.
fn compiling(shader: Gd<Shader>) -> Gd<Shader> {
    if RenderingServer::singleton().get_current_rendering_method() == "mobile" {
        // Asking for its id queues the work, and the pool starts tasks in order.
        shader.get_rid();
        let (mut pool, nothing) = (WorkerThreadPool::singleton(), Time::singleton().callable("get_ticks_usec"));
        let task = pool.add_task_ex(&nothing).high_priority(true).done();
        pool.wait_for_task_completion(task);
    }
    shader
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
