//! What the scene dock says about features that are set up wrongly. Each says how to fix it.

use super::source::{Origin, Source};
use crate::files::{self, Snapshot, in_pack};
use facett::Error;
use facett::props::features::Index;
use facett::props::vectors::Flaw;
use godot::prelude::*;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// It looks at the files on the disk.
const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Warnings {
    texts: Vec<String>,
    refreshed: Option<Instant>,
    files: Option<(Vec<PathBuf>, Snapshot)>,
}

impl Warnings {
    pub fn texts(&self, has_ground: bool) -> PackedStringArray {
        if !has_ground {
            return ["Features need a ground.\nMove this node under a FacettPlanet or a FacettTerrain.".into()].into();
        }
        self.texts.iter().map(GString::from).collect()
    }

    /// Returns whether a file has changed since the last call.
    pub fn refresh(&mut self, mut node: Gd<Node>, source: &Source, error: Option<&Error>) -> bool {
        if self.refreshed.is_some_and(|time| time.elapsed() < INTERVAL) {
            return false;
        }
        self.refreshed = Some(Instant::now());
        let paths = if let Some(Origin::Files { paths, .. }) = source.origin() { paths.clone() } else { Vec::new() };
        let mut texts: Vec<String> = source.index().map(|index| about_content(index)).unwrap_or_default();
        if source.origin().is_none() {
            texts.push("There is nothing to show.\nAdd a GeoJSON or OpenStreetMap file to Files.".into());
        }
        texts.extend(error.map(|error| format!("{error}.\nCorrect that file or property.")));
        texts.extend(paths.iter().find(|path| in_pack(path).is_none() && !path.starts_with("user:")).map(|path| {
            let remedy = "Copy it into the project, and use that copy.";
            format!("{} is outside the project, so an exported game will not have it.\n{remedy}", path.display())
        }));
        if texts != self.texts {
            self.texts = texts;
            // The dock asks the node for them, and the node is busy now.
            node.call_deferred("update_configuration_warnings", &[]);
        }
        let now = Snapshot::of(&files::project(), &paths);
        let has_changed = self.files.as_ref().is_some_and(|(old_paths, old)| *old_paths == paths && *old != now);
        self.files = Some((paths, now));
        has_changed
    }
}

fn about_content(index: &Index) -> Vec<String> {
    let (vectors, mut texts) = (index.vectors(), Vec::new());
    let skipped = vectors.skipped();
    if vectors.is_empty() && skipped.count(Flaw::OutOfRange) > 0 {
        texts.push(
            "The coordinates are not longitude and latitude.\nName their system in Crs, such as EPSG:2154.".into(),
        );
    } else if skipped.total() > skipped.count(Flaw::MissingParts) {
        texts.push(format!("Invalid features were skipped: {skipped}.\nRepair them in a GIS, if you miss them."));
    } else if vectors.is_empty() {
        texts.push("The files hold no buildings, roads or points.\nChoose others.".into());
    }
    if !vectors.is_empty() && index.counts().off_region == vectors.len() as u64 {
        texts.push(
            "All the features lie outside this region.\nUse the elevation file of their place, or correct Crs.".into(),
        );
    }
    texts
}
