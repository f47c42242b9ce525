//! `facett descend`: the flight from orbit to the ground, with no display.

mod lockstep;
mod source;

use crate::arguments::{Setup, WorldArgument, finite_number, number_pair, pixel_size};
use crate::output;
use anyhow::{Context as _, Result, ensure};
use facett::glam::DVec3;
use facett::stream::{SeamWatch, Seams};
use facett::{Descent, Lens, SelectOptions, StreamOptions, Streamer, View, query};
use lockstep::Lockstep;
use serde_json::{Value, json};
use source::Source;
use std::sync::Arc;
use std::time::Instant;

const FRAME_S: f64 = 1.0 / 60.0;
const FRAMES_PER_HALVING: f64 = 15.0;
/// A minute on the ground, on top of the frames that it takes to fill the cache.
const SETTLING_FRAMES: u64 = 3600;
/// Far above the rounding of f64 on the largest body, and far below what can be seen.
const CRACK_M: f64 = 1e-4;
const BYTES_PER_MB: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// Where to land, in degrees; on a plane, X,Y in metres from the centre [default: the world's site]
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = number_pair)]
    at: Option<[f64; 2]>,
    /// The viewport in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = viewport_px)]
    size: [f64; 2],
    /// The vertical field of view in degrees
    #[arg(long, value_name = "DEG", default_value = "60", allow_negative_numbers = true, value_parser = lens)]
    fov: Lens,
    /// Measure every shared edge of every frame, and fail if one is cracked
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    source: source::Arguments,
    /// The most patches all round the eye, before culling
    #[arg(long, value_name = "N", default_value_t = SelectOptions::default().patch_budget, value_parser = patch_budget)]
    patch_budget: u32,
    /// The most memory for resident tiles, in MiB
    #[arg(long, value_name = "MB", default_value_t = StreamOptions::default().cache_bytes / BYTES_PER_MB, value_parser = cache_mb)]
    cache_mb: u64,
}

// The engine knows the limits. Asking it while parsing makes a bad value a usage error that names its flag.

fn viewport_px(text: &str) -> Result<[f64; 2]> {
    let viewport_px = pixel_size(text)?.map(f64::from);
    View::check_all(&[View { viewport_px, ..any_view() }])?;
    Ok(viewport_px)
}

fn lens(text: &str) -> Result<Lens> {
    let lens = Lens::Perspective { vertical_fov_deg: finite_number(text)? };
    View::check_all(&[View { lens, ..any_view() }])?;
    Ok(lens)
}

fn any_view() -> View {
    View::new(DVec3::ZERO, DVec3::X, DVec3::Z)
}

fn patch_budget(text: &str) -> Result<u32> {
    let patch_budget = text.parse()?;
    SelectOptions { patch_budget, ..SelectOptions::default() }.check()?;
    Ok(patch_budget)
}

fn cache_mb(text: &str) -> Result<u64> {
    let cache_mb: u64 = text.parse()?;
    StreamOptions { cache_bytes: cache_mb.saturating_mul(BYTES_PER_MB), ..StreamOptions::default() }.check()?;
    Ok(cache_mb)
}

pub fn run(setup: &Setup, arguments: &Arguments) -> Result<()> {
    let world = &setup.world;
    setup.build_overviews()?;
    let at = match arguments.at {
        Some(at) => world.shape().foot_of_map(at).context("--at").map(|_| at)?,
        None => query::site(world)?,
    };
    let source = Source::start(setup, &arguments.source)?;
    let started = Instant::now();
    let flight = Flight::fly(setup, arguments, &source, &Descent::new(world, at)?)?;
    let report = flight.report(at, started.elapsed().as_secs_f64());
    source.finish();
    let printed = output::report(&report, setup.json);
    // The verdict outranks a closed pipe, as a script may want only the exit code.
    flight.verdict().and(printed)
}

struct Flight {
    streamer: Streamer,
    frames: u64,
    seams: Option<SeamWatch>,
}

impl Flight {
    fn fly(setup: &Setup, arguments: &Arguments, source: &Source, descent: &Descent) -> Result<Self> {
        let options = StreamOptions {
            select: SelectOptions { patch_budget: arguments.patch_budget, ..SelectOptions::default() },
            cache_bytes: arguments.cache_mb * BYTES_PER_MB,
            ..StreamOptions::default()
        };
        let producer = Arc::new(Lockstep::new(source.producer.clone()));
        let streamer = Streamer::new(setup.world.clone(), producer.clone(), options)?;
        let mut flight = Self { streamer, frames: 0, seams: arguments.check.then(SeamWatch::default) };

        let landing = (descent.halvings() * FRAMES_PER_HALVING).ceil() as u64;
        let filling = options.slot_count() as u64 / u64::from(options.uploads_per_frame);
        let bar = output::progress_bar("Descending", landing);
        for index in 0..landing + filling + SETTLING_FRAMES {
            let view = descent.view(index as f64 / landing as f64);
            let view = View { viewport_px: arguments.size, lens: arguments.fov, ..view };
            let frame = flight.streamer.update(&[view], FRAME_S)?;
            frame.warning.iter().for_each(|warning| bar.suspend(|| source::warn(warning)));
            if let Some(error) = &frame.error {
                return Err(error.clone().into());
            }
            let is_over = index >= landing && frame.stats.is_settled;
            flight.frames += 1;
            producer.catch_up_during(|| flight.measure_seams())?;
            if is_over {
                break;
            }
            bar.set_position(index.min(landing));
        }
        Ok(flight)
    }

    fn measure_seams(&mut self) -> facett::Result<()> {
        match &mut self.seams {
            Some(seams) if self.streamer.frame().stats.has_selected => {
                seams.follow(&self.streamer, &self.streamer.all_patches())
            }
            _ => Ok(()),
        }
    }

    fn report(&self, at: [f64; 2], elapsed_s: f64) -> Value {
        let frame = self.streamer.frame();
        let (stream, selection) = (frame.stats, frame.selection.stats);
        let mut report = json!({
            "at": at,
            "settled": stream.is_settled,
            "patches": selection.patches,
            "shadow_patches": selection.shadow_patches,
            "triangles": selection.triangles,
            "tiles": stream.tiles,
            "level": selection.level,
            "finest_cell_m": selection.finest_cell_m,
            "coarsened": selection.is_coarsened,
            "cache_bytes": stream.cache_bytes,
            "producer": stream.producer,
            "visited": selection.visited,
            "culled": selection.culled,
            "starved": stream.starved,
            "frames": self.frames,
            "selections": stream.selections,
            "requested": stream.requested,
            "evicted": stream.evicted,
            "archive_hits": stream.archive.hits,
            "archive_misses": stream.archive.misses,
            "elapsed_s": elapsed_s,
        });
        if let Some(SeamWatch { worst: seams, .. }) = &self.seams {
            report["edges"] = seams.edges.into();
            report["max_gap_m"] = seams.max_gap_m.into();
            report["max_level_step"] = seams.max_level_step.into();
        }
        report
    }

    fn verdict(&self) -> Result<()> {
        if let Some(SeamWatch { worst: Seams { max_gap_m, max_level_step, .. }, .. }) = self.seams {
            ensure!(
                max_gap_m <= CRACK_M && max_level_step <= 1,
                "the ground cracked: max_gap_m is {max_gap_m} (limit {CRACK_M}) and max_level_step is {max_level_step} (limit 1)"
            );
        }
        ensure!(self.streamer.frame().stats.is_settled, "the view had not settled after {} frames", self.frames);
        Ok(())
    }
}
