//! `FacettWorld`, the resource that names a world.

mod file_layer;
mod file_settings;
mod opening;
mod request;

pub use file_settings::GROUP as FILE_SETTINGS_GROUP;
pub use opening::{discard, join_all};
pub use request::files_named_by;

use crate::files::{self, Snapshot, path_of};
use crate::geology::{FacettFacts, FacettLayer, comparable};
use facett::context::Opener;
use facett::world::{FileLayer, TERRAIN_VERSION};
use facett::{Result, World};
use file_layer::FacettFileLayer;
use file_settings::with_file_settings;
use godot::init::is_editor_hint;
use godot::prelude::*;
use opening::{Opening, Outcome};
use request::{Amendments, Request};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// How long `open` holds up the editor before it leaves the rest to a thread.
const EDITOR_PATIENCE: Duration = Duration::from_millis(100);
/// Most files open within this, so the preview keeps up with a slider that is being dragged.
const EDITOR_FRAME_PATIENCE: Duration = Duration::from_millis(3);

static OPEN_ERROR: Mutex<String> = Mutex::new(String::new());
static FILE_CHECKS: AtomicU64 = AtomicU64::new(0);

/// Has every world look at its files when it is next used, and reopen if one has changed.
pub fn check_files() {
    FILE_CHECKS.fetch_add(1, Ordering::Relaxed);
}

/// A saved terrain version, which becomes this build's if none was saved.
pub fn stamp(saved: &mut u32) -> u32 {
    if *saved == 0 {
        *saved = TERRAIN_VERSION;
    }
    *saved
}

with_file_settings! {
    /// A planet or a region: a preset, a world file or an elevation file.
    ///
    /// Give it to a `FacettPlanet` or a `FacettTerrain` as its `world`. World files and elevation files in the
    /// project are imported as this resource, so they can be dragged there, or loaded with `load`.
    FacettWorld {
        /// A preset (`earthlike`, `moonlike`, `marslike`, `icy`, `asteroid`), a body's address (`g0:home:3`), or the
        /// path of a `.facett` file, an elevation file or a folder of tiles. The original file is read, and is exported with the game.
        #[export(file)]
        #[var(set = set_source)]
        #[init(val = "earthlike".into())]
        source: GString,
        /// Replaces the world's own seed, unless it is negative.
        #[export]
        #[var(set = set_seed)]
        #[init(val = -1)]
        seed: i64,
        /// Takes the place of the world's own facts, unless it is empty.
        #[export]
        facts: Option<Gd<FacettFacts>>,
        /// Stacked on the ground in order, after any of the world's own.
        #[export]
        layers: Array<Option<Gd<FacettLayer>>>,
        /// Elevation files that lie on the source's ground.
        #[export]
        elevation: Array<Option<Gd<FacettFileLayer>>>,
        /// Pictures that are draped on the ground, in the place of its own colours.
        #[export]
        colour: Array<Option<Gd<FacettFileLayer>>>,
        /// A file of stamps. It takes the place of the one that a world file names, unless it is empty.
        #[export(file)]
        #[var(set = set_stamps_file)]
        stamps_file: GString,
        /// Adds roughness that is drawn and not felt, up to this much.
        #[export(range = (0.0, 1.25, 0.01, suffix = "m"))]
        cosmetic_roughness_m: f64,
        /// The terrain version that the resource was made with. Godot saves it once it is not 0.
        #[export(storage)]
        terrain_version: u32,

        /// Counts the settings of the properties that have a setter.
        edits: u64,
        opened: Option<(State, Outcome)>,
        opening: Option<(State, Opening)>,
        file_checks: u64,
    }
    setters { set_source source: GString, set_seed seed: i64, set_stamps_file stamps_file: GString, }
}

/// Differs whenever the resource asks for another world.
#[derive(Clone, PartialEq)]
struct State {
    edits: u64,
    amendments: Result<Amendments>,
}

#[godot_api(secondary)]
impl FacettWorld {
    /// Returns null, and prints why, if the world does not open.
    ///
    /// In the editor, a file that takes long goes on opening in the background, and `get_error` waits for it.
    #[func]
    fn open(source: GString) -> Option<Gd<Self>> {
        let mut resource = Self::new_gd();
        resource.bind_mut().set_source(source);
        let patience = is_editor_hint().then_some(EDITOR_PATIENCE);
        let error = resource.bind_mut().outcome(patience).and_then(|outcome| outcome.world.clone().err());
        if let Ok(mut last) = OPEN_ERROR.lock() {
            *last = error.as_ref().map(ToString::to_string).unwrap_or_default();
        }
        error.inspect(|error| godot_error!("facett: {error}")).is_none().then_some(resource)
    }

    /// Why the last `open` returned null, or an empty string.
    #[func]
    fn get_open_error() -> GString {
        OPEN_ERROR.lock().map(|error| error.as_str().into()).unwrap_or_default()
    }

    /// Why this world does not open, or an empty string. It waits for the files' headers to be read.
    #[func]
    fn get_error(&mut self) -> GString {
        self.world().err().map(|error| error.to_string().as_str().into()).unwrap_or_default()
    }

    /// What looks wrong about a world that does open, each with the setting that mends it. They are printed too.
    #[func]
    fn get_notices(&mut self) -> PackedStringArray {
        self.outcome(None);
        self.notices().iter().map(GString::from).collect()
    }

    /// Whether its files are being opened in the background. This starts that, if need be, and does not wait.
    #[func]
    fn is_opening(&mut self) -> bool {
        self.poll().is_none()
    }

    /// Opens the world afresh, after its files have changed. The editor does this by itself.
    #[func]
    fn reload(&mut self) {
        self.edits += 1;
        self.base_mut().emit_changed();
    }
}

impl FacettWorld {
    /// Opens on first use, so that loading a scene's properties one by one opens it once.
    pub fn world(&mut self) -> Result<World> {
        self.outcome(None).expect("with no limit, it waits").world.clone()
    }

    /// For frames: `None` while a thread is opening the files.
    pub fn poll(&mut self) -> Option<Result<World>> {
        let patience = if is_editor_hint() && self.opening.is_none() { EDITOR_FRAME_PATIENCE } else { Duration::ZERO };
        self.outcome(Some(patience)).map(|outcome| outcome.world.clone())
    }

    /// Those of the world that was opened last.
    pub fn notices(&self) -> &[String] {
        self.opened.as_ref().map_or(&[], |(_, outcome)| &outcome.notices)
    }

    /// The files of the world that was opened last, in the editor.
    pub fn watched_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.opened.iter().flat_map(|(_, outcome)| &outcome.snapshot).flat_map(Snapshot::paths)
    }

    fn edited(&mut self) {
        // A saved version is loaded after the other properties, and so replaces this one.
        self.terrain_version = TERRAIN_VERSION;
        self.reload();
    }

    fn outcome(&mut self, patience: Option<Duration>) -> Option<&Outcome> {
        stamp(&mut self.terrain_version);
        self.follow_files();
        let state = State { edits: self.edits, amendments: self.amendments() };
        if self.opened.as_ref().is_none_or(|(old, _)| *old != state) {
            let mut outcome = self.open_within(&state, patience)?;
            if let Ok(world) = &outcome.world {
                outcome.notices.extend(world.notice_for(self.terrain_version).filter(|_| world.notice().is_none()));
            }
            // A slider that is being dragged would print the same ones on every frame.
            for notice in outcome.notices.iter().filter(|notice| !self.notices().contains(notice)) {
                let source = format!("{}: ", path_of(&self.source).display());
                godot_warn!("facett: {source}{}", notice.trim_start_matches(&source));
            }
            self.opened = Some((state, outcome));
        }
        self.opened.as_ref().map(|(_, outcome)| outcome)
    }

    fn open_within(&mut self, state: &State, patience: Option<Duration>) -> Option<Outcome> {
        // One thread at a time: an opening that is out of date ends before the next starts.
        if let Some((asked, opening)) = &self.opening {
            let is_current = asked == state;
            if is_current || patience.is_some() {
                let outcome = opening.wait(patience.unwrap_or(Duration::MAX))?;
                self.opening = None;
                if is_current {
                    return Some(outcome);
                }
            }
        }
        self.opening = None;
        match self.request(state) {
            Err(error) => Some(Outcome::failed(error)),
            Ok(request) if patience.is_none() || request.is_generated() => Some(Outcome::of(&request)),
            Ok(request) => {
                self.opening = Some((state.clone(), Opening::start(request)));
                self.open_within(state, patience)
            }
        }
    }

    fn follow_files(&mut self) {
        let checks = FILE_CHECKS.load(Ordering::Relaxed);
        if self.opening.is_some() || std::mem::replace(&mut self.file_checks, checks) == checks {
            return;
        }
        if let Some((state, Outcome { snapshot: Some(snapshot), .. })) = &self.opened
            && self.request(state).is_ok_and(|request| request.snapshot() != *snapshot)
        {
            self.edits += 1;
        }
    }

    fn amendments(&self) -> Result<Amendments> {
        let file_layers = |layers: &Array<Option<Gd<FacettFileLayer>>>| -> Result<Vec<FileLayer>> {
            layers.iter_shared().flatten().filter_map(|layer| layer.bind().layer()).collect()
        };
        Ok(Amendments {
            facts: self.facts.as_ref().map(|facts| facts.bind().description()),
            layers: self.layers.iter_shared().flatten().map(|layer| layer.bind().layer()).collect(),
            cosmetic_roughness_m: comparable(self.cosmetic_roughness_m),
            elevation: file_layers(&self.elevation)?,
            colour: file_layers(&self.colour)?,
        })
    }

    fn request(&self, state: &State) -> Result<Request> {
        Ok(Request {
            source: path_of(&self.source),
            opener: Opener { files: files::project(), seed: self.seed.try_into().ok(), raster: self.raster_options()? },
            stamps: (!self.stamps_file.is_empty()).then(|| path_of(&self.stamps_file)),
            amendments: state.amendments.clone()?,
        })
    }
}
