//! `facett scatter`: the rocks round a place.

use crate::arguments::{Setup, WorldArgument, finite_number, number_pair};
use crate::output;
use anyhow::{Context as _, Result, ensure};
use facett::props::scatter::{Object, Rule, Scatter, Subset};
use facett::query;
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
    /// The centre, in degrees; on a plane, X,Y in metres from its middle [default: the world's site]
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = number_pair)]
    at: Option<[f64; 2]>,
    /// List what stands within this many metres
    #[arg(long, value_name = "M", default_value = "50", allow_negative_numbers = true, value_parser = length_m)]
    radius: f64,
    /// Leave out anything smaller, which allows a larger radius
    #[arg(long, value_name = "M", default_value = "0", allow_negative_numbers = true, value_parser = length_m)]
    min_size: f64,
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
    let (at, radius_m, objects) = match arguments.id {
        Some(id) => {
            let object = setup.in_pool(|| scatter.object(id))?;
            let cause = if world.removed().contains(id) { "it was removed" } else { "this world has no such object" };
            let object = object.with_context(|| format!("--id {id}: {cause}"))?;
            (place_of(&scatter, &object), 0.0, vec![object])
        }
        None => {
            let at = match arguments.at {
                Some(at) => world.shape().foot_of_map(at).context("--at").map(|_| at)?,
                None => setup.in_pool(|| query::site(world))?,
            };
            let subset = Subset { least_size_m: arguments.min_size, ..Subset::ALL };
            let objects = match scatter.objects_near(at, arguments.radius, subset, setup.context.pool()) {
                Err(error @ facett::Error::Invalid { .. }) => {
                    Err(error).context("--radius is too large for this --min-size")
                }
                other => other.map_err(Into::into),
            };
            (at, arguments.radius, objects?)
        }
    };
    if setup.json {
        let start =
            format!(r#"{{"at":{},"radius_m":{},"count":{},"objects":["#, json!(at), json!(radius_m), objects.len());
        output::print(start.as_bytes())?;
        print_each(setup, &objects, ",", |object| json_object(&scatter, object))?;
        return output::print(b"]}\n");
    }
    let place = if world.shape().is_plane() { "x,y" } else { "lon,lat" };
    output::print(format!("id,rule,variant,size_m,sink_m,{place},{CSV_COLUMNS}\n").as_bytes())?;
    print_each(setup, &objects, "", |object| csv_row(&scatter, object))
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
