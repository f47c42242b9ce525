//! What a world file says. Every key is optional but `format`.

use super::Preset;
use super::file_layer::{self, FileLayer};
use crate::field::Layer;
use crate::files::Files;
use crate::{Error, Result};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;
/// How an error in one layer starts.
const LAYER: &str = "layer";
const MAX_FILE_MIB: u64 = 16;
/// What serde calls the types of the keys, and what the author of a world file would.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("f64", "a number"),
    ("i64", "a whole number"),
    ("u32", "a whole number from 0"),
    ("u64", "a whole number from 0"),
    ("a sequence", "a list in square brackets"),
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    /// The terrain version that the world was made with.
    pub terrain_version: Option<u32>,
    /// Gives the shape and the facts that the other keys leave unsaid.
    pub preset: Option<Preset>,
    pub seed: Option<u64>,
    /// Multiplies the heights of generated ground, but for craters and the finest roughness.
    pub relief: Option<f64>,
    pub sea: Option<bool>,
    pub sea_level_m: Option<f64>,
    /// Draws the sea as part of the ground, with no sheet of water, for a body that wears a photograph.
    pub clamp_to_sea: Option<bool>,
    /// Rivers, lakes and dry basins. A world with a sea has them, unless its ground is measured.
    pub rivers: Option<bool>,
    /// A bound on roughness that is drawn and not felt.
    pub cosmetic_roughness_m: Option<f64>,
    #[serde(default)]
    pub facts: FactsDescription,
    #[serde(default, rename = "layer", deserialize_with = "layers")]
    pub layers: Vec<Layer>,
    /// Map coordinates of the place where a scene starts.
    #[serde(default, deserialize_with = "numbers")]
    pub site: Option<[f64; 2]>,
    pub shape: Option<ShapeDescription>,
    /// Among layers of one priority the finer lies on top, and then the later.
    #[serde(default, deserialize_with = "file_layer::one_or_many")]
    pub elevation: Vec<FileLayer>,
    /// Pictures, which stack as the elevation files do.
    #[serde(default, deserialize_with = "file_layer::one_or_many")]
    pub colour: Vec<FileLayer>,
    /// Lays every elevation file on the preset's own shape and generated ground.
    pub over_preset: Option<bool>,
    /// A file of stamps.
    #[serde(default, deserialize_with = "some_file_name")]
    pub stamps: Option<PathBuf>,
    /// Where the files are read from.
    #[serde(skip)]
    pub files: Files,
    /// Picks other colours than the facts alone give, so that a galaxy's bodies do not all look alike.
    #[serde(skip)]
    pub(crate) hue: Option<u64>,
    /// Checked before the other keys are read.
    #[serde(rename = "format", default)]
    pub(super) _format: i64,
}

/// Each takes the place of the preset's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [facts] table")]
pub struct FactsDescription {
    pub gravity_m_s2: Option<f64>,
    pub age_gyr: Option<f64>,
    pub air_bar: Option<f64>,
    pub water: Option<f64>,
    pub temperature_k: Option<f64>,
}

/// Exactly one of the three is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [shape] table")]
pub struct ShapeDescription {
    pub radius_m: Option<f64>,
    #[serde(default, deserialize_with = "numbers")]
    pub radii_m: Option<[f64; 3]>,
    #[serde(default, deserialize_with = "numbers")]
    pub size_m: Option<[f64; 2]>,
}

impl Description {
    pub fn of_preset(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }

    pub fn of_elevation_file(file: &Path) -> Self {
        Self { elevation: vec![FileLayer { file: file.into(), ..FileLayer::default() }], ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::read_from(&Files::default(), path)
    }

    pub fn read_from(files: &Files, path: &Path) -> Result<Self> {
        let bytes = files.read(path, "a world file", MAX_FILE_MIB)?;
        let text = str::from_utf8(&bytes).map_err(|cause| {
            let line = line_number(&bytes, cause.valid_up_to());
            Error::malformed(path, format!("line {line} is not UTF-8 text; save the file as UTF-8"))
        })?;
        Ok(Self { files: files.clone(), ..Self::parse(text, path)? })
    }

    /// `path` names the text in errors, and files are found relative to it.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<i64>,
        }
        if text.len() as u64 > MAX_FILE_MIB << 20 {
            return Err(Error::malformed(
                path,
                format!("larger than the limit of {MAX_FILE_MIB} MiB for a world file"),
            ));
        }
        // TOML forbids the lone CR that some editors end lines with.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let located = |error| Error::malformed(path, explain(&text, &error));
        // A later format has keys that this one lacks, and its number is the better message.
        match toml::from_str::<Header>(&text).map_err(located)?.format {
            Some(FORMAT) => {}
            Some(other) => {
                let cause = format!("format is {other}; this version of facett reads format {FORMAT}");
                return Err(Error::malformed(path, cause));
            }
            None => {
                let cause = format!("format is missing; start the file with `format = {FORMAT}`");
                return Err(Error::malformed(path, cause));
            }
        }
        let mut description: Self = toml::from_str(&text).map_err(located)?;
        let folder = path.parent().unwrap_or(path);
        let layers = description.elevation.iter_mut().chain(&mut description.colour).map(|layer| &mut layer.file);
        for file in layers.chain(&mut description.stamps) {
            // A host's own scheme, such as Godot's `res://`, is as absolute as a drive letter.
            if !file.to_string_lossy().contains("://") {
                *file = folder.join(&*file);
            }
        }
        Ok(description)
    }
}

/// Reads a list of exactly `N` numbers. Left to itself, TOML would drop any after the `N`th.
pub(super) fn numbers<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    deserializer: D,
) -> Result<Option<[T; N]>, D::Error> {
    let wrong_count = |list: Vec<T>| D::Error::custom(format!("expected {N} numbers, found {}", list.len()));
    Vec::deserialize(deserializer)?.try_into().map(Some).map_err(wrong_count)
}

/// Serde reads a tagged table whole, so its errors would name neither the layer nor a mistyped key.
fn layers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Layer>, D::Error> {
    let toml::Value::Array(tables) = toml::Value::deserialize(deserializer)? else {
        return Err(D::Error::custom("expected a list; start each layer with [[layer]], in double brackets"));
    };
    let read = |(number, table): (usize, toml::Value)| {
        let fault = |table: toml::Value| Layer::deserialize(table).err().map(|error| error.message().to_owned());
        Layer::deserialize(table.clone()).map_err(|error| {
            // The key at fault gives the same error with only the kind beside it.
            let is_at_fault = |key: &&String| {
                let pair = ["kind", key].into_iter().filter_map(|key| Some((key.into(), table.get(key)?.clone())));
                fault(toml::Value::Table(pair.collect())).is_some_and(|cause| cause == error.message())
            };
            let keys = table.as_table().filter(|_| error.message().starts_with("invalid")).into_iter().flatten();
            let key = keys.map(|(key, _)| key).find(is_at_fault).map_or(String::new(), |key| format!("{key}: "));
            D::Error::custom(format!("{LAYER} {number}: {key}{}", error.message()))
        })
    };
    (1..).zip(tables).map(read).collect()
}

fn some_file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PathBuf>, D::Error> {
    file_name(deserializer).map(Some)
}

pub(super) fn file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    let name = String::deserialize(deserializer)?;
    // In double quotes, the `\t` of `maps\tokyo.tif` is a tab.
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(D::Error::custom("expected the name of a file"));
    }
    // A world saved on Windows opens everywhere.
    Ok(name.replace('\\', "/").into())
}

fn line_number(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The line, the cause and, where the line shows it, the way out.
fn explain(text: &str, error: &toml::de::Error) -> String {
    let number = line_number(text.as_bytes(), error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let setting = line.split('#').next().unwrap_or_default();
    let hint = if setting.contains('\\') && setting.contains('"') {
        "; write paths with / or in single quotes"
    } else if setting.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "; the line holds a special space, so retype its spaces"
    } else if setting.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else {
        ""
    };
    let cause = TYPE_NAMES.iter().fold(error.message().trim().replace('\n', "; "), |cause, (rust, plain)| {
        cause.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    });
    // Such an error points at the first layer's line, whichever is at fault.
    if cause.starts_with(LAYER) {
        return cause;
    }
    let shown: String = line.trim().chars().take(80).collect();
    format!("line {number} ({shown}): {cause}{hint}")
}
