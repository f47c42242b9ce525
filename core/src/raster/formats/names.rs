//! What a file's name says: its kind, and which files beside it belong to it.

use crate::Result;
use crate::files::Files;
use crate::raster::Content;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// In lower case, without the dot. A `zip` or a `gz` holds one SRTM tile.
pub const ELEVATION_EXTENSIONS: &[&str] = &[
    "tif", "tiff", "hgt", "zip", "gz", "asc", "png", "webp", "exr", "raw", "r16", "r32", "f32", "img", "bin", "bil",
    "bsq", "bip", "flt", "dem", "mbtiles", "pmtiles",
];
pub const COLOUR_EXTENSIONS: &[&str] = &["tif", "tiff", "png", "jpg", "jpeg", "webp", "mbtiles", "pmtiles"];

/// In lower case; empty if there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file in a folder is one to open, as opposed to a sidecar, a hidden file or a stray.
pub fn is_raster_name(path: &Path, content: Content) -> bool {
    let (name, extension) = (lower_name(path), extension(path));
    let known = match content {
        Content::Heights => ELEVATION_EXTENSIONS,
        Content::Colour => COLOUR_EXTENSIONS,
    };
    // Folders often keep the archives that their files came in.
    let is_other_archive = matches!(extension.as_str(), "zip" | "gz") && !name.contains("hgt");
    known.contains(&extension.as_str()) && !name.starts_with('.') && !is_other_archive
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::raster) enum Sidecar {
    World,
    System,
    Notes,
    Layout,
    Overviews,
    Mask,
    MaskOverviews,
}

impl Sidecar {
    const ALL: [Self; 7] =
        [Self::World, Self::System, Self::Notes, Self::Layout, Self::Overviews, Self::Mask, Self::MaskOverviews];

    /// The paths that it may have, best first, with `case` applied to what they add.
    fn paths(self, path: &Path, case: fn(&str) -> String) -> Vec<PathBuf> {
        let instead = |extension: &str| path.with_extension(case(extension));
        let after = |extension: &str| path.with_added_extension(case(extension));
        match self {
            Self::World => {
                let own = extension(path);
                let ends = own.chars().take(1).chain(own.chars().last());
                vec![instead(&format!("{}w", String::from_iter(ends))), instead(&format!("{own}w")), instead("wld")]
            }
            Self::System => vec![instead("prj"), after("prj")],
            Self::Notes => vec![after("aux.xml")],
            Self::Layout => vec![instead("hdr"), after("hdr")],
            Self::Overviews => vec![after("ovr")],
            Self::Mask => vec![after("msk")],
            Self::MaskOverviews => vec![after("msk.ovr")],
        }
    }
}

/// The files of one folder, to find sidecars among in any letter case.
#[derive(Debug)]
pub struct Siblings {
    files: Files,
    /// By lower-case name. `None` if the host cannot list the folder.
    listed: Option<FxHashMap<String, Vec<PathBuf>>>,
}

impl Siblings {
    pub fn of(files: &Files, folder: &Path) -> Self {
        let listed = files.list(folder).ok().filter(|entries| !entries.is_empty()).map(|entries| {
            let mut listed = FxHashMap::<_, Vec<_>>::default();
            for entry in entries.into_iter().filter(|entry| !entry.is_folder) {
                listed.entry(lower_name(&entry.path)).or_default().push(entry.path);
            }
            listed
        });
        Self { files: files.clone(), listed }
    }

    pub(super) fn beside(files: &Files, path: &Path) -> Self {
        Self::of(files, path.parent().unwrap_or(path))
    }

    /// The files beside `path` that have a say in how it is read.
    pub fn sidecars(&self, path: &Path) -> Vec<PathBuf> {
        Sidecar::ALL.iter().filter_map(|&sidecar| self.find(path, sidecar)).collect()
    }

    pub(in crate::raster) fn find(&self, path: &Path, sidecar: Sidecar) -> Option<PathBuf> {
        let exact = [str::to_lowercase, str::to_uppercase].into_iter().flat_map(|case| sidecar.paths(path, case));
        let mut exact = exact.filter(|other| other != path);
        let Some(listed) = &self.listed else {
            return exact.find(|path| self.files.may_have(path));
        };
        exact.find_map(|wanted| {
            let found = listed.get(&lower_name(&wanted))?;
            // Where case counts, `A.tif` and `a.tif` may each have their own.
            found.iter().find(|found| found.file_stem() == wanted.file_stem()).or(found.first()).cloned()
        })
    }
}

/// The files beside `path` that must travel with it: a world file, `.prj`, `.aux.xml`, `.hdr`, `.ovr` and `.msk`.
pub fn sidecars(files: &Files, path: &Path) -> Vec<PathBuf> {
    Siblings::beside(files, path).sidecars(path)
}

/// The number that a tile's folder or file is named for, and what follows it.
pub(super) fn tile_number(path: &Path) -> Option<(u32, &str)> {
    let name = path.file_name()?.to_str()?;
    let (digits, rest) = name.split_at(name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len()));
    Some((digits.parse().ok()?, rest))
}

pub(super) fn folder_number(path: &Path) -> Option<u32> {
    tile_number(path).and_then(|(number, rest)| rest.is_empty().then_some(number))
}

/// A tile's row, and the end of its name, such as `@2x.png`.
pub(super) fn tile_row(path: &Path) -> Option<(u32, &str)> {
    let is_picture = matches!(extension(path).as_str(), "png" | "pngraw" | "webp" | "jpg" | "jpeg");
    tile_number(path).filter(|(_, rest)| is_picture && rest.starts_with(['.', '@']))
}

/// Whether `path` is a folder of pictures named `z/x/y`.
pub fn is_tile_folder(files: &Files, path: &Path) -> bool {
    holds_tiles(files, path) == Ok(true)
}

/// `is_tile_folder`, which fails if a folder cannot be listed.
pub(in crate::raster) fn holds_tiles(files: &Files, path: &Path) -> Result<bool> {
    for (_, zoom) in numbered_folders(files, path)? {
        for (_, column) in numbered_folders(files, &zoom)? {
            if files.list(&column)?.iter().any(|tile| tile_row(&tile.path).is_some()) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

pub(super) fn numbered_folders(files: &Files, folder: &Path) -> Result<Vec<(u32, PathBuf)>> {
    let folders = files.list(folder)?.into_iter().filter(|entry| entry.is_folder);
    Ok(folders.filter_map(|entry| Some((folder_number(&entry.path)?, entry.path))).collect())
}
