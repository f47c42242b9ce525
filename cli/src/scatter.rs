//! `facett scatter`: the rocks round a place.

use crate::arguments::{Setup, WorldArgument, finite_number, number_pair};
use crate::output;
use anyhow::{Context as _, Result, ensure};
use facett::props::scatter::{Object, Rule, Scatter, Subset};
use facett::{Error, World, query};
use rayon::prelude::*;
use serde_json::{Value, json};

/// Objects that one worker prints to memory at a time, and such pieces that go out together.
const PIECE: usize = 512;
const PIECES: usize = 64;
const CSV_COLUMNS: &str = "height_m,position_x,position_y,position_z,rotation_x,rotation_y,rotation_z,rotation_w";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// The centre, in degrees; on a plane with no lon/lat, X,Y in metres from its middle [default: the world's site]
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = number_pair)]
    at: Option<[f64; 2]>,
    /// List what stands within this many metres
    #[arg(long, value_name = "M", default_value = "50", allow_negative_numbers = true, value_parser = length_m)]
    radius: f64,
    /// Leave out anything smaller, which allows a larger radius [default: 0, or as little as --radius allows]
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = length_m)]
    min_size: Option<f64>,
    /// List the one object that has this id, wherever it is
    #[arg(long, value_name = "ID", conflicts_with_all = ["at", "radius", "min_size"])]
    id: Option<u64>,
}

fn length_m(text: &str) -> Result<f64> {
    let length_m = finite_number(text)?;
    ensure!(length_m >= 0.0, "expected 0 metres or more");
    Ok(length_m)
}

pub fn run(setup: &Setup, arguments: &Arguments) -> Result<()> {
    let world = &setup.world;
    let scatter = Scatter::new(world, Rule::rocks(world))?;
    let (at, radius_m, (min_size_m, objects)) = match arguments.id {
        Some(id) => {
            let object = setup.in_pool(|| scatter.object(id))?;
            let cause = if world.removed().contains(id) { "it was removed" } else { "this world has no such object" };
            let object = object.with_context(|| format!("--id {id}: {cause}"))?;
            (place_of(&scatter, &object), 0.0, (0.0, vec![object]))
        }
        None => {
            let at = match arguments.at {
                Some(at) => place_on_map(world, at).context("--at")?,
                None => setup.in_pool(|| query::site(world))?,
            };
            (at, arguments.radius, list(setup, &scatter, at, arguments)?)
        }
    };
    if setup.json {
        let (at, count) = (json!(at), objects.len());
        let start =
            format!(r#"{{"at":{at},"radius_m":{radius_m:?},"min_size_m":{min_size_m:?},"count":{count},"objects":["#);
        output::print(start.as_bytes())?;
        print_each(setup, &objects, ",", |object| json_object(&scatter, object))?;
        return output::print(b"]}\n");
    }
    let place = if world.shape().is_plane() { "x,y" } else { "lon,lat" };
    output::print(format!("id,rule,variant,size_m,sink_m,{place},{CSV_COLUMNS}\n").as_bytes())?;
    print_each(setup, &objects, "", |object| csv_row(&scatter, object))
}

fn place_on_map(world: &World, at: [f64; 2]) -> Result<[f64; 2]> {
    let shape = world.shape();
    if !shape.is_plane() || world.lon_lat_of_map([0.0; 2]).is_err() {
        return Ok(shape.foot_of_map(at).map(|_| at)?);
    }
    let ([lon, lat], place) = (at, world.map_of_lon_lat(at[0], at[1])?);
    ensure!(shape.foot_of_map(place).is_ok(), "lon {lon}, lat {lat} is outside this region; see `facett info`");
    Ok(place)
}

/// The least size listed, and the objects. With no `--min-size`, the smallest kinds go until the rest fit.
fn list(setup: &Setup, scatter: &Scatter, at: [f64; 2], arguments: &Arguments) -> Result<(f64, Vec<Object>)> {
    let mut larger_m: Vec<f64> =
        scatter.rules().map(|rule| rule.size_m[0]).filter(|_| arguments.min_size.is_none()).collect();
    larger_m.sort_by(|a, b| b.total_cmp(a));
    let mut least_size_m = arguments.min_size.unwrap_or(0.0);
    let objects = loop {
        let subset = Subset { least_size_m, ..Subset::ALL };
        match scatter.objects_near(at, arguments.radius, subset, setup.context.pool()) {
            Err(error @ Error::Invalid { .. }) => {
                let cause = || format!("--radius is too large for objects of {least_size_m} m or more (--min-size)");
                least_size_m = larger_m.pop().ok_or(error).with_context(cause)?;
            }
            outcome => break outcome?,
        }
    };
    if arguments.min_size.is_none() && least_size_m > 0.0 {
        output::tell(format_args!(
            "note: --radius holds too many objects, so those under {least_size_m} m are left out"
        ));
    }
    Ok((least_size_m, objects))
}

/// A long list never stands whole in memory as text.
fn print_each(setup: &Setup, objects: &[Object], between: &str, text: impl Fn(&Object) -> String + Sync) -> Result<()> {
    for (index, batch) in objects.chunks(PIECE * PIECES).enumerate() {
        let piece = |objects: &[Object]| objects.iter().map(&text).collect::<Vec<_>>().join(between);
        let pieces: Vec<String> = setup.in_pool(|| batch.par_chunks(PIECE).map(piece).collect());
        output::print([if index == 0 { "" } else { between }, &pieces.join(between)].concat().as_bytes())?;
    }
    Ok(())
}

fn place_of(scatter: &Scatter, object: &Object) -> [f64; 2] {
    let shape = scatter.world().shape();
    shape.map_of_foot(&shape.foot_of_lattice(object.lattice))
}

fn rule_name<'a>(scatter: &'a Scatter, object: &Object) -> &'a str {
    scatter.rule(object.rule.into()).map_or("", |rule| &rule.name)
}

/// The id is a string, because many readers of JSON keep only 53 bits of a number.
fn json_object(scatter: &Scatter, object: &Object) -> String {
    let Object { id, position, height_m, rotation, size_m, sink_m, variant, .. } = object;
    let (rule, at) = (Value::from(rule_name(scatter, object)), place_of(scatter, object));
    let pose = format_args!(r#""position":{:?},"rotation":{:?}"#, position.to_array(), rotation.to_array());
    let sizes = format_args!(r#""size_m":{size_m:?},"sink_m":{sink_m:?},"at":{at:?},"height_m":{height_m:?}"#);
    format!(r#"{{"id":"{id}","rule":{rule},"variant":{variant},{pose},{sizes}}}"#)
}

fn csv_row(scatter: &Scatter, object: &Object) -> String {
    let Object { id, position, height_m, rotation, size_m, sink_m, variant, .. } = object;
    let (rule, [a, b]) = (rule_name(scatter, object), place_of(scatter, object));
    let ([x, y, z], [i, j, k, w]) = (position.to_array(), rotation.to_array());
    format!("{id},{rule},{variant},{size_m},{sink_m},{a},{b},{height_m},{x},{y},{z},{i},{j},{k},{w}\n")
}
