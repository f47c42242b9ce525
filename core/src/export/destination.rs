//! Writes a file whole or not at all, and never over what a world reads.

use crate::world::World;
use crate::{Error, Result};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

/// Lets `write` fill a draft beside `path`, which then takes its place. A failure leaves `path` as it was.
pub fn write_output<T>(
    world: &World,
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let failed = |error| Error::unreadable(path, error);
    if path.is_dir() {
        return Err(Error::unreadable(path, "it is a folder"));
    }
    // A link is written through, as any other program would.
    let target = match path.canonicalize() {
        Ok(target) => target,
        Err(_) => folder_of(path).canonicalize().map_err(failed)?.join(path.file_name().unwrap_or_default()),
    };
    if let Some(input) = inputs(world).find(|input| target.starts_with(input)) {
        let relation =
            if input == target { "it is".into() } else { format!("it lies in {}, which is", input.display()) };
        return Err(Error::unreadable(
            path,
            format!("{relation} one of the world's own inputs; write to another place"),
        ));
    }
    // A rename would replace what the user may not write to, and would lose who may read it.
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(Error::unreadable(path, "it is read-only, or not an ordinary file"));
    }
    if old.is_some() {
        File::options().write(true).open(&target).map_err(failed)?;
    }
    // A plain new file has the user's usual permissions, where a temporary one would be private.
    let draft = tempfile::Builder::new().prefix(".facett").make_in(folder_of(&target), |draft| File::create_new(draft));
    let draft = draft.map_err(failed)?;
    // Some file systems have no permissions to set.
    let _ = old.map(|old| draft.as_file().set_permissions(old.permissions()));
    let mut file = BufWriter::new(draft.as_file());
    let written = write(&mut file)?;
    file.into_inner().map_err(|failure| failure.into_error()).and_then(File::sync_all).map_err(failed)?;
    // Overviews leave out a block that cannot be read, so coarse samples of it do not fail by themselves.
    if let Some(damage) = world.rasters().find_map(|raster| raster.damage()) {
        return Err(damage);
    }
    draft.persist(&target).map_err(|failure| failed(failure.error))?;
    // These describe the file that was there, and readers would take them for the new one's.
    let suffixes =
        ["ovr", "aux.xml", "msk", "msk.ovr"].into_iter().flat_map(|suffix| [suffix.into(), suffix.to_uppercase()]);
    for stale in suffixes.flat_map(|suffix| [path, &target].map(|name| name.with_added_extension(&suffix))) {
        match std::fs::remove_file(stale) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(failed(error)),
            _ => {}
        }
    }
    Ok(written)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files and folders on the disk that a world reads.
fn inputs(world: &World) -> impl Iterator<Item = PathBuf> {
    let description = world.description();
    let layers = description.elevation.iter().chain(&description.colour).map(|layer| layer.file.as_path());
    let paths: BTreeSet<&Path> = layers.chain(description.stamps.as_deref()).chain(world.stamps().files()).collect();
    paths.into_iter().filter_map(|path| description.files.system.on_disk(path)?.canonicalize().ok())
}
