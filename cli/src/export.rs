//! `facett export`: a region of a world as a GeoTIFF or a 16-bit heightmap.

use crate::arguments::{Setup, WorldArgument, finite_number, four_edges, number_pair, pixel_size};
use crate::file_settings::{FileSettings, system};
use crate::{interrupt, output};
use anyhow::{Result, ensure};
use facett::export::{Area, Exported, Format, Request, Resolution, export};
use facett::raster::RasterOptions;
use facett::raster::crs::Crs;
use facett::{World, query};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// The file to write: .tif for a GeoTIFF; .png, .r16 or .raw for a 16-bit heightmap
    #[arg(short, long, value_name = "FILE", value_parser = output_path)]
    output: PathBuf,
    /// The part to write, in degrees; on a plane that has no lon,lat, in metres from the centre [default: all]
    #[arg(long, group = "area", value_name = "W,S,E,N", allow_hyphen_values = true, value_parser = four_edges)]
    region: Option<[f64; 4]>,
    /// The part of a plane to write, in metres from the centre
    #[arg(long, group = "area", value_name = "W,S,E,N", allow_hyphen_values = true, value_parser = four_edges)]
    region_m: Option<[f64; 4]>,
    /// The part to write, as its side or WxH in metres round --at
    #[arg(long, group = "area", value_name = "M", value_parser = extent_m)]
    extent: Option<[f64; 2]>,
    /// The middle of --extent, in the same terms as --region [default: the world's site]
    #[arg(long, requires = "extent", value_name = "LON,LAT", allow_hyphen_values = true, value_parser = number_pair)]
    at: Option<[f64; 2]>,
    /// The side of a pixel in metres [default: that of a world's one file, or 2048 on the longer side]
    #[arg(long, group = "resolution", value_name = "M", value_parser = finite_number)]
    pixel: Option<f64>,
    /// The width in pixels; the height follows from the region
    #[arg(long, group = "resolution", value_name = "W")]
    width: Option<u32>,
    /// The exact size in pixels, which the region is stretched to fill
    #[arg(long, group = "resolution", value_name = "WxH", value_parser = pixel_size)]
    size: Option<[u32; 2]>,
    /// The coordinate system to write in [default: the world's own]
    #[arg(long, value_name = "SYSTEM", value_parser = system)]
    to_crs: Option<Crs>,
    /// The heights of a heightmap's 0 and 65535 [default: the lowest and highest]
    #[arg(long, value_name = "MIN,MAX", allow_hyphen_values = true, value_parser = number_pair)]
    to_range: Option<[f64; 2]>,
    /// Leave out detail finer than a pixel, rather than take the height at its centre
    #[arg(long)]
    smooth: bool,
}

fn output_path(text: &str) -> Result<PathBuf> {
    Format::of(text.as_ref())?;
    Ok(text.into())
}

fn extent_m(text: &str) -> Result<[f64; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok([finite_number(width)?, finite_number(height)?])
}

/// Other tools crop with `--bounds`. Here it would move the input, and write all of it in the wrong place.
pub fn check_is_not_mistaken(file: &FileSettings) -> Result<()> {
    let way_out = "--region chooses the part to write; to place the input, give --crs as well";
    ensure!(file.bounds.is_none() || file.crs.is_some(), "--bounds says where the input lies, and {way_out}");
    Ok(())
}

pub fn run(setup: &Setup, arguments: &Arguments) -> Result<()> {
    let (world, path) = (&setup.world, &arguments.output);
    if arguments.smooth {
        setup.build_overviews()?;
    }
    let resolution = arguments.pixel.map(Resolution::PixelM).or(arguments.width.map(Resolution::Width));
    let request = Request {
        area: setup.in_pool(|| area(world, arguments))?,
        resolution: resolution.or(arguments.size.map(Resolution::Size)).unwrap_or_default(),
        crs: arguments.to_crs.clone(),
        height_range_m: arguments.to_range,
        is_smoothed: arguments.smooth,
    };
    let bar = output::progress_bar("Exporting", 1);
    let exported =
        interrupt::deferred(|cancel| setup.in_pool(|| export(world, &request, path, cancel, &output::follow(&bar))))?;
    drop(bar);
    let Exported { layout, height_range_m, outside, clipped, .. } = &exported;
    if *clipped > 0 {
        output::tell(format_args!("note: {clipped} pixels lie beyond --to-range, and are held to it"));
    }
    let report = json!({
        "path": path.to_string_lossy(),
        "width": layout.size[0],
        "height": layout.size[1],
        "pixel_m": layout.pixel_m.to_array(),
        "crs": layout.crs.text(),
        "bounds": layout.bounds(),
        "height_range_m": height_range_m,
        "outside": outside,
        "read_with": exported.options_to_read().map(|options| flags(&options)),
    });
    output::report(&report, setup.json)
}

fn area(world: &World, arguments: &Arguments) -> Result<Area> {
    let has_lon_lat = world.lon_lat_of_map([0.0; 2]).is_ok();
    Ok(match (arguments.region, arguments.region_m, arguments.extent) {
        (Some(degrees), ..) if has_lon_lat => Area::Degrees(degrees),
        (Some(metres), ..) | (_, Some(metres), _) => Area::Metres(metres),
        (.., Some(size_m)) => {
            let place = match arguments.at {
                Some([lon, lat]) if has_lon_lat => world.map_of_lon_lat(lon, lat)?,
                Some(place) => place,
                None => query::site(world)?,
            };
            Area::Around { place, size_m }
        }
        _ => Area::Whole,
    })
}

/// As they are typed to a shell.
fn flags(options: &RasterOptions) -> String {
    let list = |numbers: &[f64]| numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
    let flags = [
        options.height_range_m.map(|range| format!("--height-range {}", list(&range))),
        options.spacing_m.map(|spacing_m| format!("--spacing {spacing_m}")),
        options.size_px.map(|[width, height]| format!("--size-px {width}x{height}")),
        options.sample_type.map(|sample_type| format!("--sample-type {}", sample_type.name())),
        options
            .crs
            .as_ref()
            .map(|crs| if crs.contains(' ') { format!("--crs \"{crs}\"") } else { format!("--crs {crs}") }),
        options.bounds.map(|bounds| format!("--bounds {}", list(&bounds))),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
