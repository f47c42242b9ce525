//! Fills `dist/` with the Godot addon's zip, and an SDK archive for each platform.

mod archive;
mod build;
mod licences;
mod platform;
mod sdk;
mod toolchain;

pub use archive::unpack;
pub use platform::Platform;
pub use toolchain::{Toolchain, zig};

use crate::addon;
use crate::files::copy;
use crate::shell::root;
use anyhow::Result;
use build::Built;
use std::path::PathBuf;
use tempfile::TempDir;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn addon_zip() -> PathBuf {
    root().join(format!("dist/facett-godot-{VERSION}.zip"))
}

/// The one folder in an SDK's archive.
pub fn sdk_name(platform: Platform) -> String {
    format!("facett-sdk-{VERSION}-{}", platform.name())
}

pub fn sdk_archive(platform: Platform) -> PathBuf {
    let extension = if platform == Platform::Windows { "zip" } else { "tar.gz" };
    root().join(format!("dist/{}.{extension}", sdk_name(platform)))
}

pub fn run(platforms: &[Platform]) -> Result<()> {
    // A missing tool is named before the first long build.
    platforms.iter().try_for_each(|&platform| Toolchain::find(platform).map(drop))?;
    let project = TempDir::new()?;
    let folder = project.path().join(addon::FOLDER);
    addon::copy_all_but_libraries(&folder)?;
    for &platform in platforms {
        let built = Built::new(platform)?;
        let libraries = folder.join("bin").join(platform.name());
        copy(&built.shared_library("facett_godot"), &libraries.join(platform.shared_library("facett_godot")))?;
        licences::write("facett-godot", platform, &libraries)?;

        let stage = TempDir::new()?;
        sdk::assemble(&built, &stage.path().join(sdk_name(platform)))?;
        archive::pack(stage.path(), &sdk_archive(platform))?;
    }
    archive::pack(project.path(), &addon_zip())
}
