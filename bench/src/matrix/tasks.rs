//! The list of tasks. Each interface does a task under its `name`: in `rust.rs`, `cli.rs`, `bench/matrix.c` and
//! `tests/godot/bench_matrix.gd`.

use super::Interface::{self, C, Cli, GdScript, Rust};
use super::inputs::{self, Ground, Job};
use crate::gdal;
use anyhow::Result;
use fastrand::Rng;

pub struct Task {
    pub name: &'static str,
    pub title: &'static str,
    /// Of the sizes, or of the answer if that is a count.
    pub unit: &'static str,
    pub sizes: [f64; 2],
    pub answer: Answer,
    /// The share by which answers may differ.
    pub tolerance: f64,
    pub ground: Ground,
    /// Writes the files that the job reads.
    pub prepare: fn(&Job, &mut Rng) -> Result<()>,
    pub interfaces: &'static [Interface],
    /// The design's target for each thing, in T. The command is not held to it, as its time includes its start.
    pub each_t: Option<f64>,
    pub peers: &'static [Peer],
}

#[derive(PartialEq)]
pub enum Answer {
    /// How many things the size came to, which for a radius or a magnitude is only about ten times as many.
    Count,
    Other,
}

pub struct Peer {
    pub name: &'static str,
    pub job: &'static str,
    pub against: &'static [Interface],
}

impl Peer {
    const NOISE: Self = Self { name: "FastNoiseLite", job: "noise", against: &[GdScript] };

    const fn gdal(job: &'static str) -> Self {
        Self { name: gdal::NAME, job, against: &Interface::ALL }
    }

    pub fn is_noise(&self) -> bool {
        self.job == Self::NOISE.job
    }
}

const LIBRARIES: &[Interface] = &[Rust, C, GdScript];
/// The pixels of a 16:9 view.
const VIEWS: [f64; 2] = [144_000.0, 1_440_000.0];
/// Godot's positions and lenses are single precision, which moves what lies on a border.
const BORDERS: f64 = 0.03;

const fn task(name: &'static str, title: &'static str, sizes: [f64; 2], unit: &'static str) -> Task {
    Task {
        name,
        title,
        unit,
        sizes,
        answer: Answer::Other,
        tolerance: 1e-4,
        ground: Ground::Preset("moonlike"),
        prepare: |_, _| Ok(()),
        interfaces: &Interface::ALL,
        each_t: None,
        peers: &[],
    }
}

const fn counted(name: &'static str, title: &'static str, sizes: [f64; 2], unit: &'static str) -> Task {
    Task { answer: Answer::Count, ..task(name, title, sizes, unit) }
}

pub const TASKS: &[Task] = &[
    Task { interfaces: LIBRARIES, ..task("worlds", "open a preset, first height", [10.0, 100.0], "seeds") },
    Task {
        ground: Ground::Mosaic,
        prepare: inputs::mosaic,
        peers: &[Peer::gdal("mosaic")],
        ..task("mosaic", "open a folder, first height", [30.0, 300.0], "files")
    },
    Task {
        ground: Ground::Preset("earthlike"),
        prepare: inputs::places_anywhere,
        each_t: Some(1.0 / 1500.0),
        peers: &[Peer::NOISE],
        ..task("heights", "batched heights", [1e4, 1e5], "places")
    },
    Task {
        ground: Ground::Preset("earthlike"),
        prepare: inputs::places_anywhere,
        interfaces: LIBRARIES,
        each_t: Some(1.0 / 500.0),
        peers: &[Peer::NOISE],
        ..task("single_heights", "single heights", [2e3, 2e4], "calls")
    },
    Task {
        ground: Ground::EarthFile,
        prepare: inputs::pixel_centres,
        peers: &[
            Peer { against: LIBRARIES, ..Peer::gdal("file_heights") },
            Peer { name: "gdallocationinfo", job: "location_info", against: &[Cli] },
        ],
        ..task("file_heights", "open a GeoTIFF, heights", [1e4, 1e5], "places")
    },
    Task { prepare: inputs::places_anywhere, ..task("surfaces", "normals, water and cover", [1e4, 1e5], "places") },
    Task {
        prepare: inputs::places_nearby,
        interfaces: LIBRARIES,
        ..task("rays", "slanted rays", [10.0, 100.0], "rays")
    },
    Task {
        tolerance: BORDERS,
        interfaces: LIBRARIES,
        ..counted("triangles", "triangles in a box", [20.0, 63.0], "triangles")
    },
    Task { tolerance: BORDERS, interfaces: LIBRARIES, ..task("select", "20 selections at 2 m", VIEWS, "pixels") },
    Task { tolerance: BORDERS, ..task("descent", "a descent", VIEWS, "pixels") },
    Task {
        tolerance: BORDERS,
        prepare: inputs::archive,
        ..task("archive", "a descent from an archive", VIEWS, "pixels")
    },
    Task {
        interfaces: &[Rust, C],
        each_t: Some(1.0 / 1000.0),
        ..task("vertices", "vertex buffers", [500.0, 5000.0], "patches")
    },
    Task { tolerance: BORDERS, interfaces: LIBRARIES, ..counted("colliders", "colliders", [30.0, 95.0], "colliders") },
    Task {
        prepare: inputs::places_nearby,
        interfaces: LIBRARIES,
        ..task("stamps", "add stamps, heights", [1e3, 1e4], "stamps")
    },
    Task { prepare: inputs::stamp_file, ..task("stamp_file", "load stamps, heights", [1e3, 1e4], "stamps") },
    Task { tolerance: 0.002, ..counted("rocks", "list rocks", [50.0, 158.0], "rocks") },
    Task { interfaces: &[Rust, C], ..counted("rock_stream", "stream rocks", [0.316, 1.0], "rocks") },
    Task { interfaces: LIBRARIES, ..counted("city", "generate and index a city", [1e4, 1e5], "buildings") },
    Task { interfaces: &[Rust, C], ..task("city_stream", "stream a city", [2e3, 2e4], "buildings") },
    Task {
        prepare: inputs::geojson,
        peers: &[Peer::gdal("geojson")],
        ..counted("geojson", "read GeoJSON", [2e3, 2e4], "buildings")
    },
    Task {
        prepare: inputs::osm,
        peers: &[Peer::gdal("osm")],
        ..counted("osm", "read OpenStreetMap XML", [2e3, 2e4], "buildings")
    },
    counted("systems", "list star systems", [20.0, 43.0], "bodies"),
    Task {
        tolerance: BORDERS,
        interfaces: LIBRARIES,
        ..counted("interest", "load star systems", [20.0, 43.0], "systems")
    },
    Task { interfaces: LIBRARIES, ..counted("sky", "list a sky", [4.5, 6.5], "stars") },
    Task {
        // The answer is the range of heights, and two cubic filters overshoot differently.
        tolerance: 0.1,
        ground: Ground::EarthFile,
        interfaces: &[Rust, C, Cli],
        peers: &[Peer::gdal("export")],
        ..task("export", "export a GeoTIFF", [250_000.0, 2_500_000.0], "pixels")
    },
    Task {
        ground: Ground::EarthFile,
        interfaces: &[Cli],
        peers: &[Peer::gdal("map")],
        ..task("map", "draw a map", [200_000.0, 2_000_000.0], "pixels")
    },
];
