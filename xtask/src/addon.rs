//! Builds the addon folder, and puts it in a project.

use crate::files::{copy, copy_licences, copy_sources};
use crate::shell::{cargo, root, run, target_dir};
use anyhow::Result;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "addons/facett";

/// The folder of this machine's release libraries: `$FACETT_LIBRARY_DIR`, or else built now.
pub fn libraries() -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("FACETT_LIBRARY_DIR") {
        return Ok(std::path::absolute(folder)?);
    }
    let mut build = cargo(&["build", "--release", "--package", "facett-godot", "--package", "facett-ffi"]);
    // Cargo's own configuration may name another folder.
    run(build.arg("--target-dir").arg(target_dir()))?;
    Ok(target_dir().join("release"))
}

pub fn build() -> Result<PathBuf> {
    let (addon, library) = (root().join("godot-addon").join(FOLDER), format!("{DLL_PREFIX}facett_godot{DLL_SUFFIX}"));
    copy(&libraries()?.join(&library), &addon.join(format!("bin/{OS}-{ARCH}/{library}")))?;
    copy_all_but_libraries(&addon).map(|()| addon)
}

pub fn copy_all_but_libraries(addon: &Path) -> Result<()> {
    copy_sources(&format!("godot-addon/{FOLDER}"), "", addon)?;
    for name in ["vertex", "seat"] {
        copy(&root().join(format!("shaders/facett_{name}.glsl")), &addon.join(format!("shaders/{name}.gdshaderinc")))?;
    }
    copy_licences(addon)
}

pub fn install_in(project: &Path) -> Result<()> {
    copy(&build()?, &project.join(FOLDER))?;
    enable_in(project)
}

/// Only the editor writes this list, and without it a project does not load the extension.
pub fn enable_in(project: &Path) -> Result<()> {
    fs::create_dir_all(project.join(".godot"))?;
    Ok(fs::write(project.join(".godot/extension_list.cfg"), format!("res://{FOLDER}/facett.gdextension\n"))?)
}
