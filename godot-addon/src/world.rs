//! `FacettWorld`, the resource that names a world.

use crate::geology::{FacettFacts, FacettLayer, comparable};
use facett::world::{Description, TERRAIN_VERSION};
use facett::{Error, OpenOptions, World};
use godot::classes::{IResource, ProjectSettings, Resource};
use godot::prelude::*;
use std::sync::Mutex;

static OPEN_ERROR: Mutex<String> = Mutex::new(String::new());

/// A saved terrain version, which becomes this build's if none was saved.
pub fn stamp(saved: &mut u32) -> u32 {
    if *saved == 0 {
        *saved = TERRAIN_VERSION;
    }
    *saved
}

/// What the resource's parts say now. Comparing these notices an edit to any of them.
#[derive(Clone, PartialEq)]
struct Amendments {
    facts: Option<facett::world::FactsDescription>,
    layers: Vec<facett::field::Layer>,
    cosmetic_roughness_m: f64,
}

impl Amendments {
    fn apply(&self, description: &mut Description) {
        description.facts = self.facts.unwrap_or(description.facts);
        description.layers.extend(&self.layers);
        if self.cosmetic_roughness_m != 0.0 {
            description.cosmetic_roughness_m = Some(self.cosmetic_roughness_m);
        }
    }
}

/// A planet or a region: a preset's name, a world file or an elevation file.
#[derive(GodotClass)]
#[class(tool, base = Resource)]
pub struct FacettWorld {
    /// A preset (`earthlike`, `moonlike`, `marslike`, `icy`, `asteroid`), or the path of a `.facett` or elevation file.
    #[export]
    #[var(set = set_source)]
    source: GString,
    /// Replaces the world's own seed, unless it is negative.
    #[export]
    #[var(set = set_seed)]
    seed: i64,
    /// The heights of a plain heightmap's black and white, unless both are 0.
    #[export]
    #[var(set = set_height_range_m)]
    height_range_m: Vector2,
    /// The distance between a plain heightmap's pixels, unless it is 0.
    #[export]
    #[var(set = set_spacing_m)]
    spacing_m: f64,
    /// Takes the place of the world's own facts, unless it is empty.
    #[export]
    facts: Option<Gd<FacettFacts>>,
    /// Stacked on the ground in order, after any of the world's own.
    #[export]
    layers: Array<Option<Gd<FacettLayer>>>,
    /// Adds roughness that is drawn and not felt, up to this much.
    #[export(range = (0.0, 1.25, 0.01, suffix = "m"))]
    cosmetic_roughness_m: f64,
    /// The terrain version that the resource was made with. Godot saves it once it is not 0.
    #[export(storage)]
    terrain_version: u32,
    opened: Option<(Amendments, Result<World, Error>)>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for FacettWorld {
    fn init(base: Base<Resource>) -> Self {
        Self {
            source: "earthlike".into(),
            seed: -1,
            height_range_m: Vector2::ZERO,
            spacing_m: 0.0,
            facts: None,
            layers: Array::new(),
            cosmetic_roughness_m: 0.0,
            terrain_version: 0,
            opened: None,
            base,
        }
    }
}

#[godot_api]
impl FacettWorld {
    /// Returns null, and prints why, if the world does not open.
    #[func]
    fn open(source: GString) -> Option<Gd<Self>> {
        let mut resource = Self::new_gd();
        resource.bind_mut().set_source(source);
        let error = resource.bind_mut().get_error();
        if let Ok(mut last) = OPEN_ERROR.lock() {
            *last = error.to_string();
        }
        if !error.is_empty() {
            godot_error!("facett: {error}");
            return None;
        }
        Some(resource)
    }

    /// Why the last `open` returned null, or an empty string.
    #[func]
    fn get_open_error() -> GString {
        OPEN_ERROR.lock().map(|error| error.as_str().into()).unwrap_or_default()
    }

    /// Why this world does not open, or an empty string.
    #[func]
    fn get_error(&mut self) -> GString {
        self.world().err().map(|error| error.to_string().as_str().into()).unwrap_or_default()
    }

    #[func]
    fn set_source(&mut self, source: GString) {
        self.source = source;
        self.reopen();
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
        self.reopen();
    }

    #[func]
    fn set_height_range_m(&mut self, height_range_m: Vector2) {
        self.height_range_m = height_range_m;
        self.reopen();
    }

    #[func]
    fn set_spacing_m(&mut self, spacing_m: f64) {
        self.spacing_m = spacing_m;
        self.reopen();
    }
}

impl FacettWorld {
    /// Opens on first use, so that loading a scene's properties one by one opens it once.
    pub fn world(&mut self) -> Result<World, Error> {
        stamp(&mut self.terrain_version);
        let amendments = Amendments {
            facts: self.facts.as_ref().map(|facts| facts.bind().description()),
            layers: self.layers.iter_shared().flatten().map(|layer| layer.bind().layer()).collect(),
            cosmetic_roughness_m: comparable(self.cosmetic_roughness_m),
        };
        let kept = self.opened.take().filter(|(old, _)| *old == amendments).map(|(_, world)| world);
        let world = kept.unwrap_or_else(|| self.load(&amendments));
        self.opened.insert((amendments, world)).1.clone()
    }

    fn reopen(&mut self) {
        self.opened = None;
        // A saved version is loaded after the other properties, and so replaces this one.
        self.terrain_version = TERRAIN_VERSION;
        self.base_mut().emit_changed();
    }

    fn load(&self, amendments: &Amendments) -> Result<World, Error> {
        let range = self.height_range_m;
        let options = OpenOptions {
            seed: self.seed.try_into().ok(),
            height_range_m: (range != Vector2::ZERO).then_some([range.x.into(), range.y.into()]),
            spacing_m: (self.spacing_m != 0.0).then_some(self.spacing_m),
        };
        let world = facett::context::open_amended(
            ProjectSettings::singleton().globalize_path(&self.source).to_string(),
            options,
            |description| amendments.apply(description),
        )?;
        if let Some(notice) = world.notice().or(world.notice_for(self.terrain_version)) {
            godot_warn!("facett: {}: {notice}", self.source);
        }
        Ok(world)
    }
}
