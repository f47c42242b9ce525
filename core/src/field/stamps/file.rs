//! The stamp file: TOML, with a format number.

use super::brush::has_scheme;
use super::{Area, Brush, Road, Stamp, Stamps, check_count};
use crate::files::Files;
use crate::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;
const LIMIT_MIB: u64 = 64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: i64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removed: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stamp: Vec<Record>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    brush: Vec<Picture>,
}

#[derive(Deserialize)]
struct Version {
    format: i64,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// One more than the last, if it is left out.
    id: Option<u64>,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Kind {
    Flatten { height_m: f64, area: Area },
    Raise { height_m: f64, area: Area },
    Brush { brush: usize, height_m: f64, base_m: Option<f64>, area: Area },
    Road(Road),
    Hole { area: Area },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Picture {
    file: Option<PathBuf>,
    size_px: Option<[u32; 2]>,
    values: Option<Vec<f32>>,
}

impl Picture {
    /// A file inside `folder` is named from there, so that the two can move together, to any platform.
    fn new(brush: &Brush, folder: &Path) -> Self {
        let name = brush.lasting_file().and_then(|file| {
            let file = if has_scheme(file) { file.into() } else { std::path::absolute(file).ok()? };
            Some(file.strip_prefix(folder).unwrap_or(&file).to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        });
        match name {
            Some(name) => Self { file: Some(name.into()), ..Self::default() },
            None => Self { file: None, size_px: Some(brush.size()), values: Some(brush.values().into()) },
        }
    }

    fn into_brush(self, files: &Files, path: &Path) -> Result<Brush> {
        match (self.file, self.size_px, self.values) {
            (Some(file), None, None) if has_scheme(&file) => Brush::open(files, &file),
            (Some(file), None, None) => Brush::open(files, &path.parent().unwrap_or(path).join(file)),
            (None, Some(size), Some(values)) => Brush::new(size, values).map_err(|cause| Error::malformed(path, cause)),
            _ => Err(Error::malformed(path, "a [[brush]] must have either a file, or size_px and values")),
        }
    }
}

fn parse(path: &Path, text: &str) -> Result<Document> {
    // Parsing takes many times the memory of the text, so too many stamps are refused first.
    let headers = text.lines().filter(|line| line.trim_start().starts_with("[[stamp]]"));
    check_count(headers.count()).map_err(|cause| Error::malformed(path, cause))?;
    let document = toml::from_str::<Document>(text);
    // A later format may not parse, and its number is the better thing to report.
    let format = match &document {
        Ok(document) => Some(document.format),
        Err(_) => toml::from_str::<Version>(text).ok().map(|version| version.format),
    };
    if let Some(format) = format.filter(|&format| format != FORMAT) {
        return Err(Error::malformed(path, format!("it has format {format}, and this facett reads format {FORMAT}")));
    }
    document.map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Error::malformed(path, format!("line {line}: {}", error.message().trim()))
    })
}

/// All that a stamp file holds. It is checked once it is laid on a world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// With their ids.
    pub stamps: Vec<(u64, Stamp)>,
    /// The ids of scattered objects.
    pub removed: Vec<u64>,
}

/// The stamps of `read_edits`.
pub fn read_stamps(files: &Files, path: &Path) -> Result<Vec<(u64, Stamp)>> {
    Ok(read_edits(files, path)?.stamps)
}

pub fn read_edits(files: &Files, path: &Path) -> Result<Edits> {
    let bytes = files.read(path, "a stamp file", LIMIT_MIB)?;
    let document = parse(path, &encoding_rs::UTF_8.decode(&bytes).0)?;
    let brushes = document.brush.into_iter().map(|picture| picture.into_brush(files, path));
    let brushes: Vec<Brush> = brushes.collect::<Result<_>>()?;
    let (mut ids, mut next_id) = (FxHashSet::default(), 0_u64);
    let stamp = |Record { id, kind }| {
        let id = id.unwrap_or(next_id);
        next_id = id.saturating_add(1);
        if !ids.insert(id) {
            return Err(Error::malformed(path, format!("two stamps have the id {id}")));
        }
        let stamp = match kind {
            Kind::Flatten { area, height_m } => Stamp::Flatten { area, height_m },
            Kind::Raise { area, height_m } => Stamp::Raise { area, height_m },
            Kind::Brush { area, brush, height_m, base_m } => {
                let cause = || format!("stamp {id} names brush {brush}, and there are {}, from 0", brushes.len());
                let brush = brushes.get(brush).ok_or_else(|| Error::malformed(path, cause()))?.clone();
                Stamp::Brush { area, brush, height_m, base_m }
            }
            Kind::Road(road) => Stamp::Road(road),
            Kind::Hole { area } => Stamp::Hole { area },
        };
        Ok((id, stamp))
    };
    Ok(Edits { stamps: document.stamp.into_iter().map(stamp).collect::<Result<_>>()?, removed: document.removed })
}

impl Stamps {
    /// Whatever happens, the file is either as it was or whole.
    pub fn save(&self, path: &Path) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| Error::unreadable(path, format!("it cannot be written: {cause}"));
        // Writing through a link keeps the link.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(|cause| failed(&cause))?;
        let named = std::path::absolute(path).map_err(|cause| failed(&cause))?;
        let text = toml::to_string(&self.document(named.parent().unwrap_or(&named))).map_err(|cause| failed(&cause))?;
        if text.len() as u64 > LIMIT_MIB << 20 {
            return Err(failed(&format!("it would pass the limit of {LIMIT_MIB} MiB; keep large brushes in files")));
        }
        replace(&target, text.as_bytes()).map_err(|cause| failed(&cause))
    }

    fn document(&self, folder: &Path) -> Document {
        let (mut pictures, mut numbers) = (Vec::new(), FxHashMap::default());
        let records = self.iter().map(|(id, stamp)| {
            let kind = match *stamp {
                Stamp::Flatten { area, height_m } => Kind::Flatten { area, height_m },
                Stamp::Raise { area, height_m } => Kind::Raise { area, height_m },
                Stamp::Brush { area, ref brush, height_m, base_m } => {
                    let brush = *numbers.entry((brush.digest(), brush.file())).or_insert_with(|| {
                        pictures.push(Picture::new(brush, folder));
                        pictures.len() - 1
                    });
                    Kind::Brush { area, brush, height_m, base_m }
                }
                Stamp::Road(ref road) => Kind::Road(road.clone()),
                Stamp::Hole { area } => Kind::Hole { area },
            };
            Record { id: Some(id), kind }
        });
        Document { format: FORMAT, removed: self.removed.iter().collect(), stamp: records.collect(), brush: pictures }
    }
}

/// Leaves the file either as it was or whole.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // Unlike tempfile's own, a file made this way has the user's usual permissions.
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
