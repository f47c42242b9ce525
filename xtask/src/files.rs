//! Listing and copying files.

use crate::shell::root;
use anyhow::{Context, Result};
use ignore::WalkBuilder;
use std::fs;
use std::path::{Path, PathBuf};

/// The extension of a copy that is being written.
const DRAFT: &str = "draft";

/// Every file below a folder, named from there, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    list(folder, WalkBuilder::new(folder).standard_filters(false))
}

/// Those that git would keep, but for hidden ones.
pub fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // A downloaded archive has the ignore files and no repository.
    list(folder, WalkBuilder::new(folder).git_global(false).require_git(false))
}

fn list(folder: &Path, walk: &mut WalkBuilder) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in walk.sort_by_file_name(Ord::cmp).build() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_none_or(|extension| extension != DRAFT) {
            names.push(path.strip_prefix(folder)?.into());
        }
    }
    Ok(names)
}

/// Copies what git would keep of a folder of the repository, as far as its name from there starts with `start`.
pub fn copy_sources(folder: &str, start: &str, to: &Path) -> Result<()> {
    let folder = root().join(folder);
    let names = sources_in(&folder)?;
    let mut names = names.iter().filter(|name| name.to_string_lossy().starts_with(start));
    names.try_for_each(|name| copy(&folder.join(name), &to.join(name)))
}

pub fn copy_licences(to: &Path) -> Result<()> {
    ["LICENSE-MIT", "LICENSE-APACHE"].iter().try_for_each(|name| copy(&root().join(name), &to.join(name)))
}

/// A file or a whole folder.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return files_in(from)?.iter().try_for_each(|name| copy(&from.join(name), &to.join(name)));
    }
    let failed = || format!("cannot copy {} to {}", from.display(), to.display());
    let bytes = fs::read(from).with_context(failed)?;
    if fs::read(to).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    // Writing over a library in place would crash a Godot that has it loaded.
    let draft = to.with_file_name(format!(".{}.{DRAFT}", std::process::id()));
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, to)).with_context(failed)
}
