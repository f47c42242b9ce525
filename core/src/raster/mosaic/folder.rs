//! Finds the files in a folder and reads their headers.

use super::strays;
use crate::files::Files;
use crate::raster::formats::{self, Siblings};
use crate::raster::pyramid::Request;
use crate::raster::source::Header;
use crate::raster::{Content, FileStamp, workers};
use crate::{Error, Result};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

const MAX_FILES: usize = 1_000_000;
const MAX_DEPTH: usize = 32;

/// A file of a mosaic, as it was when the mosaic was opened.
#[derive(Debug)]
pub(super) struct Member {
    pub path: PathBuf,
    pub siblings: Arc<Siblings>,
    pub stamp: Option<FileStamp>,
    pub header: Header,
    pub held_bytes: usize,
}

/// The tiles, sorted by path, and the files that hold something else. One that cannot be opened is an error.
pub(super) fn members(
    Request { files, path: folder, options, content }: Request,
) -> Result<(Vec<Member>, Vec<PathBuf>)> {
    let mut found = Vec::new();
    for (folder, paths) in walk(files, folder)? {
        let siblings = Arc::new(Siblings::of(files, &folder));
        let rasters = paths.into_iter().filter(|path| strays::is_raster(files, &siblings, path, content));
        found.extend(rasters.map(|path| (path, siblings.clone(), OnceLock::new())));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let mut left_out = Vec::new();
    let is_by_product = |path: &Path| content == Content::Heights && strays::is_named_as_by_product(path);
    if !found.iter().all(|(path, ..)| is_by_product(path)) {
        left_out.extend(found.extract_if(.., |(path, ..)| is_by_product(path)).map(|(path, ..)| path));
    }
    workers::for_each(usize::MAX, found.iter(), |(path, siblings, outcome)| {
        let stamp = FileStamp::of_file(files, path, &siblings.sidecars(path));
        let member = formats::open_among(files, siblings, path, options, content).map(|source| {
            let (header, held_bytes) = (source.header().clone(), source.held_bytes());
            Member { path: path.clone(), siblings: siblings.clone(), stamp, header, held_bytes }
        });
        match outcome.get_or_init(|| member) {
            Err(refusal) if !strays::is_in_colour(refusal) => Err(refusal.clone()),
            _ => Ok(()),
        }
    })?;
    let mut opened: Vec<_> =
        found.into_iter().filter_map(|(path, _, outcome)| Some((path, outcome.into_inner()?))).collect();
    let holds_ground = |(_, outcome): &(_, Result<Member>)| {
        outcome.as_ref().is_ok_and(|member| content == Content::Colour || !strays::is_shallow(&member.header, options))
    };
    if opened.iter().any(holds_ground) {
        left_out.extend(opened.extract_if(.., |one| !holds_ground(one)).map(|(path, _)| path));
    }
    Ok((opened.into_iter().map(|(_, outcome)| outcome).collect::<Result<_>>()?, left_out))
}

/// Of every file in a folder that a reader takes as a whole.
pub(in crate::raster) fn stamp_of_folder(files: &Files, folder: &Path) -> Option<FileStamp> {
    let paths = walk(files, folder).ok()?.into_iter().flat_map(|(_, paths)| paths);
    FileStamp::of_members(files, paths)
}

/// Each folder with its files, leaving out hidden folders and those that links lead back to.
fn walk(files: &Files, top: &Path) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let (mut folders, mut count, mut seen) = (Vec::new(), 0, FxHashSet::default());
    let mut stack = vec![(top.to_path_buf(), 0)];
    while let Some((folder, depth)) = stack.pop() {
        let real = files.system.on_disk(&folder).and_then(|path| path.canonicalize().ok());
        if real.is_some_and(|real| !seen.insert(real)) {
            continue;
        }
        let entries = files.list(&folder)?;
        count += entries.len();
        if count > MAX_FILES || depth > MAX_DEPTH {
            let limit = format!("{MAX_FILES} files in folders {MAX_DEPTH} deep");
            return Err(Error::malformed(top, format!("it holds too much for a mosaic; the limit is {limit}")));
        }
        let (inner, paths): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.is_folder);
        let shown = inner.into_iter().filter(|entry| !is_hidden(&entry.path));
        stack.extend(shown.rev().map(|entry| (entry.path, depth + 1)));
        folders.push((folder, paths.into_iter().map(|entry| entry.path).collect()));
    }
    Ok(folders)
}

fn is_hidden(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}
