//! `facett map`: a shaded-relief picture of a whole world.

mod painter;

use crate::arguments::{Setup, WorldArgument, finite_number, pixel_size};
use crate::survey::Survey;
use crate::{interrupt, output};
use anyhow::{Result, ensure};
use facett::field::Band;
use facett::geo::Mapper;
use facett::{Cancel, export};
use painter::Painter;
use rayon::prelude::*;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

const DEFAULT_LONGER_SIDE: u32 = 2048;
const MAX_SIDE: u32 = 1 << 15;
/// Rows that are painted together and then encoded, so that the picture is never whole in memory.
const STRIP_ROWS: u32 = 128;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// The file to write
    #[arg(short, long, value_name = "FILE.png", value_parser = png_path)]
    output: PathBuf,
    /// The width in pixels; the height follows from the world [default: 2048 on the longer side]
    #[arg(long, value_name = "W", value_parser = clap::value_parser!(u32).range(1..))]
    width: Option<u32>,
    /// The exact size in pixels, which the world is stretched to fill
    #[arg(long, value_name = "WxH", conflicts_with = "width", value_parser = pixel_size)]
    size: Option<[u32; 2]>,
    /// Draw water up to this height in metres, in place of the world's sea, lakes and rivers
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = finite_number)]
    sea_level: Option<f64>,
}

fn png_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
        "expected a name ending in .png"
    );
    Ok(path)
}

pub fn run(setup: &Setup, arguments: &Arguments) -> Result<()> {
    let (world, path) = (&setup.world, &arguments.output);
    let survey = match (arguments.size, arguments.width) {
        (Some(size), _) => Survey { world, size },
        (None, Some(width)) => Survey::of_width(world, width),
        (None, None) => Survey::of_longer_side(world, DEFAULT_LONGER_SIDE),
    };
    let [width, height] = survey.size;
    ensure!(width.max(height) <= MAX_SIDE, "the map would be {width}x{height}; the limit is {MAX_SIDE} pixels a side");

    let sea_level_m = arguments.sea_level.map(|level_m| level_m as f32);
    setup.build_overviews()?;
    interrupt::deferred(|cancel| {
        export::write_output(world, path, |file| {
            // The engine's errors name their own file.
            let drawn = setup.in_pool(|| draw(&survey, sea_level_m, file, cancel));
            drawn.map_err(|error| error.downcast().unwrap_or_else(|error| facett::Error::unreadable(path, error)))
        })
    })?;
    let report =
        json!({ "path": path.to_string_lossy(), "width": width, "height": height, "pixel_m": survey.cell_m() });
    output::report(&report, setup.json)
}

fn draw(survey: &Survey, sea_level_m: Option<f32>, file: impl Write, cancel: &Cancel) -> Result<()> {
    let [width, height] = survey.size;
    let bar = output::progress_bar("Drawing", height.into());
    let band = Band { cell_m: 2.0 * survey.cell_m() };
    let painter = Painter::new(survey.world, sea_level_m, band)?;
    let paint_row = |mapper: &mut Mapper, row: u32| -> facett::Result<Vec<u8>> {
        cancel.check()?;
        let (feet, surfaces) = survey.row(row, band, mapper)?;
        Ok(painter.paint(&feet, &surfaces, &survey.draped(&feet)?))
    };

    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    // Relief is noisy, so a slower setting saves little.
    encoder.set_compression(png::Compression::Fast);
    let mut picture = encoder.write_header()?;
    let mut pixels = picture.stream_writer()?;
    for top in (0..height).step_by(STRIP_ROWS as usize) {
        let rows = (top..height.min(top + STRIP_ROWS)).into_par_iter().map_init(|| survey.mapper(), paint_row);
        for row in rows.collect::<facett::Result<Vec<_>>>()? {
            pixels.write_all(&row)?;
            bar.inc(1);
        }
    }
    pixels.finish()?;
    Ok(picture.finish()?)
}
