//! Zip and tar.gz files, chosen by their extension.

use crate::files::files_in;
use anyhow::{Context, Result};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::fs::{self, File};
use std::path::Path;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zip")
}

/// The same files give the same bytes: they are sorted, and have no owner or time.
pub fn pack(folder: &Path, archive: &Path) -> Result<()> {
    fs::create_dir_all(archive.parent().unwrap_or(archive))?;
    let draft = archive.with_added_extension("draft");
    let (file, files) = (File::create(&draft)?, files_in(folder)?);
    if is_zip(archive) {
        let mut zip = ZipWriter::new(file);
        for name in files {
            zip.start_file_from_path(&name, SimpleFileOptions::DEFAULT)?;
            std::io::copy(&mut File::open(folder.join(name))?, &mut zip)?;
        }
        zip.finish()?;
    } else {
        let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::default()));
        tar.mode(tar::HeaderMode::Deterministic);
        files.iter().try_for_each(|name| tar.append_path_with_name(folder.join(name), name))?;
        tar.into_inner()?.finish()?;
    }
    fs::rename(draft, archive)?;
    println!("{} ({:.1} MB)", archive.display(), fs::metadata(archive)?.len() as f64 / 1e6);
    Ok(())
}

pub fn unpack(archive: &Path, folder: &Path) -> Result<()> {
    let file = File::open(archive).with_context(|| format!("`cargo xtask package` makes {}", archive.display()))?;
    if is_zip(archive) {
        Ok(ZipArchive::new(file)?.extract(folder)?)
    } else {
        Ok(tar::Archive::new(GzDecoder::new(file)).unpack(folder)?)
    }
}
