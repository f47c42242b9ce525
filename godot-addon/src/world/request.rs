//! All that a `FacettWorld` says, in a form that any thread can open.

use crate::files::{STAMP_FILE, Snapshot, has_extension, tidy};
use facett::context::Opener;
use facett::field::Layer;
use facett::field::stamps::{Stamp, read_stamps};
use facett::files::Files;
use facett::universe::Address;
use facett::world::{Description, FactsDescription, FileLayer, Preset};
use facett::{Result, World};
use std::path::{Path, PathBuf};

/// What the resource's parts say now. Comparing these notices an edit to any of them.
#[derive(Clone, PartialEq)]
pub struct Amendments {
    pub facts: Option<FactsDescription>,
    pub layers: Vec<Layer>,
    pub cosmetic_roughness_m: f64,
    pub elevation: Vec<FileLayer>,
    pub colour: Vec<FileLayer>,
}

pub struct Request {
    pub source: PathBuf,
    pub opener: Opener,
    pub stamps: Option<PathBuf>,
    pub amendments: Amendments,
}

impl Request {
    pub fn open(&self) -> Result<World> {
        self.opener.open(&self.source, |description| self.amend(description))
    }

    /// Whether opening it reads no file, and so is quick.
    pub fn is_generated(&self) -> bool {
        let Amendments { elevation, colour, .. } = &self.amendments;
        self.is_named() && elevation.is_empty() && colour.is_empty() && self.stamps.is_none()
    }

    pub fn snapshot(&self) -> Snapshot {
        let Amendments { elevation, colour, .. } = &self.amendments;
        let mut named = if self.is_named() { Vec::new() } else { files_named_by(&self.opener.files, &self.source) };
        named.extend(elevation.iter().chain(colour).map(|layer| layer.file.clone()));
        named.extend(self.stamps.iter().flat_map(|stamps| with_brushes(&self.opener.files, stamps)));
        Snapshot::of(&self.opener.files, &named)
    }

    /// Whether the source is a preset or an address, and no file.
    fn is_named(&self) -> bool {
        self.source.to_str().is_some_and(|text| Preset::named(text).is_some() || Address::is_meant_by(text))
    }

    fn amend(&self, description: &mut Description) {
        let Amendments { facts, layers, cosmetic_roughness_m, elevation, colour } = &self.amendments;
        description.facts = facts.unwrap_or(description.facts);
        description.layers.extend(layers);
        if *cosmetic_roughness_m != 0.0 {
            description.cosmetic_roughness_m = Some(*cosmetic_roughness_m);
        }
        // The resource's files lie on the source's ground, also where that is generated.
        if description.elevation.is_empty() && !elevation.is_empty() {
            description.over_preset = Some(true);
        }
        description.elevation.extend_from_slice(elevation);
        description.colour.extend_from_slice(colour);
        description.stamps = self.stamps.as_ref().or(description.stamps.as_ref()).map(|path| tidy(path));
        for layer in description.elevation.iter_mut().chain(&mut description.colour) {
            layer.file = tidy(&layer.file);
        }
    }
}

/// A source or a stamp file, and the files and folders that it names.
pub fn files_named_by(files: &Files, source: &Path) -> Vec<PathBuf> {
    if has_extension(source, STAMP_FILE) {
        return with_brushes(files, source);
    }
    let description = Opener { files: files.clone(), ..Opener::default() }.describe(source).unwrap_or_default();
    let layers = description.elevation.into_iter().chain(description.colour).map(|layer| layer.file);
    let mut named: Vec<_> = [source.into()].into_iter().chain(layers).collect();
    named.extend(description.stamps.iter().flat_map(|stamps| with_brushes(files, stamps)));
    named.dedup();
    named
}

fn with_brushes(files: &Files, stamp_file: &Path) -> Vec<PathBuf> {
    let brush_file = |(_, stamp): (u64, Stamp)| match stamp {
        Stamp::Brush { brush, .. } => brush.file().map(PathBuf::from),
        _ => None,
    };
    read_stamps(files, stamp_file).into_iter().flatten().filter_map(brush_file).chain([stamp_file.into()]).collect()
}
