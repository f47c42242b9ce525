//! Measures each row of the speed table. Run it through `cargo xtask bench`.

mod archive;
mod c_api;
mod drainage;
mod edits;
mod features;
mod geotiff;
mod godot;
mod gpu;
mod kernel;
mod large;
mod queries;
mod row;
mod scatter;
mod space;
mod streaming;
mod universe;

use anyhow::Result;
use clap::Parser;
use facett::field::SimdLevel;
use facett::{OpenOptions, World, open_world, query};
use row::Row;

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    json: bool,
    /// Draws the sites. The default is a new one, which is printed
    #[arg(long)]
    seed: Option<u64>,
    /// Run only the groups whose name contains this: kernel, streaming, drainage, queries, edits, scatter,
    /// features, universe, space, c_api, godot, godot_scatter, godot_features, geotiff, large, gpu or archive
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// The command that runs the Godot benchmark
    #[arg(last = true)]
    godot: Vec<String>,
}

type Group<'a> = &'a mut dyn FnMut() -> Result<Vec<Row>>;

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let mut dice = fastrand::Rng::with_seed(seed);
    let earth = open_world("earthlike", OpenOptions::default())?;
    let sites = dry_sites(&earth, &mut dice)?;

    let t_s = kernel::reference_s();
    let groups: [(&str, Group); _] = [
        ("kernel", &mut || kernel::rows(t_s, &earth, &mut dice)),
        ("streaming", &mut || streaming::rows(t_s, &sites)),
        ("drainage", &mut || Ok(vec![drainage::row(t_s)?])),
        ("queries", &mut || queries::rows(t_s, &sites)),
        ("edits", &mut || edits::rows(t_s, &sites)),
        ("scatter", &mut || scatter::rows(t_s, &sites)),
        ("features", &mut || features::rows(t_s, &sites)),
        ("universe", &mut || universe::rows(t_s, seed)),
        ("space", &mut || space::rows(t_s, &arguments.godot)),
        ("c_api", &mut || c_api::rows(t_s, &sites)),
        ("godot", &mut || godot::rows(t_s, &arguments.godot, sites[0])),
        ("godot_scatter", &mut || godot::scatter_rows(t_s, &arguments.godot, sites[0])),
        ("godot_features", &mut || godot::feature_rows(t_s, &arguments.godot, sites[0])),
        ("geotiff", &mut geotiff::rows),
        ("large", &mut || large::rows(t_s, &sites)),
        ("gpu", &mut || gpu::rows(&earth, sites[0])),
        ("archive", &mut || Ok(vec![archive::row()?])),
    ];
    let mut rows = Vec::new();
    for (_, run) in groups.into_iter().filter(|(name, _)| name.contains(arguments.only.as_deref().unwrap_or(""))) {
        rows.extend(run()?);
    }

    let simd = SimdLevel::default().name();
    if arguments.json {
        println!("{}", serde_json::json!({ "t_s": t_s, "simd": simd, "seed": seed, "rows": rows }));
    } else {
        println!("T = {:.2} ms   {simd}   seed {seed}\n", t_s * 1e3);
        rows.iter().for_each(|row| println!("{row}"));
    }
    Ok(())
}

fn dry_sites(world: &World, dice: &mut fastrand::Rng) -> Result<Vec<[f64; 2]>> {
    let mut sites = Vec::new();
    while sites.len() < 3 {
        let place = kernel::random_place(dice);
        if query::height(world, place)? > 50.0 {
            sites.push(place);
        }
    }
    Ok(sites)
}
