//! What a world file says. Every key is optional but `format`.

use super::Preset;
use crate::{Error, Result};
use serde::Deserialize;
use std::io::Read;
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;
const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    /// The terrain version that the world was made with.
    pub terrain_version: Option<u32>,
    /// Gives the shape, ground, sea and colours that the other keys leave unsaid.
    pub preset: Option<Preset>,
    pub seed: Option<u64>,
    /// Multiplies the heights of the preset's generated ground.
    pub relief: Option<f64>,
    pub sea: Option<bool>,
    pub sea_level_m: Option<f64>,
    /// Map coordinates of the place where a scene starts.
    pub site: Option<[f64; 2]>,
    pub shape: Option<ShapeDescription>,
    pub elevation: Option<ElevationDescription>,
    /// Checked before the other keys are read.
    #[serde(rename = "format", default)]
    pub(super) _format: i64,
}

/// Exactly one of the three is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShapeDescription {
    pub radius_m: Option<f64>,
    pub radii_m: Option<[f64; 3]>,
    pub size_m: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ElevationDescription {
    pub file: PathBuf,
    /// Adds the preset's features below the file's resolution.
    #[serde(default)]
    pub detail: bool,
    pub vertical_scale: Option<f64>,
    pub height_range_m: Option<[f64; 2]>,
    pub spacing_m: Option<f64>,
}

impl Description {
    pub fn of_preset(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }

    pub fn of_elevation_file(file: &Path) -> Self {
        let elevation = ElevationDescription { file: file.into(), ..ElevationDescription::default() };
        Self { elevation: Some(elevation), ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| Error::unreadable(path, cause))? as u64 > MAX_FILE_BYTES {
            return Err(Error::malformed(path, "larger than the limit of 16 MiB for a world file"));
        }
        let text =
            String::from_utf8(bytes).map_err(|cause| Error::malformed(path, format!("not UTF-8 text ({cause})")))?;
        Self::parse(&text, path)
    }

    /// `path` names the text in errors, and files are found relative to it.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<i64>,
        }
        let located = |error: toml::de::Error| {
            let start = error.span().map_or(0, |span| span.start);
            let number = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let line: String = text.lines().nth(number).unwrap_or_default().trim().chars().take(80).collect();
            Error::malformed(
                path,
                format!("line {} ({line}): {}", number + 1, error.message().trim().replace('\n', "; ")),
            )
        };
        // A later format has keys that this one lacks, and its number is the better message.
        match toml::from_str::<Header>(text).map_err(located)?.format {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(Error::malformed(
                    path,
                    format!("format is {other}; this version of facett reads format {FORMAT}"),
                ));
            }
            None => {
                return Err(Error::malformed(
                    path,
                    format!("format is missing; start the file with `format = {FORMAT}`"),
                ));
            }
        }
        let mut description: Self = toml::from_str(text).map_err(located)?;
        if let (Some(elevation), Some(folder)) = (&mut description.elevation, path.parent()) {
            // A world saved on Windows opens everywhere.
            elevation.file = folder.join(elevation.file.to_string_lossy().replace('\\', "/"));
        }
        Ok(description)
    }
}
