//! T, and the field on one thread.

use crate::row::{Row, timed};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use facett::field::{Band, Blueprint, Recipe, SimdLevel};
use facett::{Cancel, Grid, query};
use fastnoise_lite::{FastNoiseLite, NoiseType};
use std::convert::Infallible;
use std::hint::black_box;

const SIDE: usize = 67;
const OCTAVES: usize = 24;
const RUNGS: usize = 12;

/// T: what `fastnoise-lite` takes for 67 by 67 samples of 24 Perlin octaves and 12 cellular layers.
pub fn reference_s() -> f64 {
    let layer = |kind, index: usize| {
        let mut noise = FastNoiseLite::with_seed(index as i32);
        noise.set_noise_type(Some(kind));
        noise.set_frequency(Some(2e-7 * 2f32.powi(index as i32)));
        noise
    };
    let perlin = (0..OCTAVES).map(|index| layer(NoiseType::Perlin, index));
    let layers: Vec<FastNoiseLite> =
        perlin.chain((OCTAVES - RUNGS..OCTAVES).map(|index| layer(NoiseType::Cellular, index))).collect();
    let sample = |k: usize| {
        let (x, y) = black_box(((k % SIDE) as f32 * 0.3 + 1000.0, (k / SIDE) as f32 * 0.3 + 2000.0));
        layers.iter().map(|noise| noise.get_noise_3d(x, y, 3000.0)).sum::<f32>()
    };
    let Ok(seconds) = timed(41, || Ok::<f32, Infallible>((0..SIDE * SIDE).map(sample).sum()));
    seconds
}

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, earth) = (trial.t_s, trial.world("earthlike")?);
    let shape = *earth.shape();
    let lattice = shape.lattice_of_foot(&shape.foot_of_map(trial.place())?);
    let tile = shape.tile_at(lattice.round().as_ivec3(), earth.deepest_level(Grid::default()));
    let recipe = Recipe { crater_density: 0.9, crater_diameters_m: [0.6, 3000.0], ..*earth.recipe() };
    // T's work has no gullies, dunes or volcanoes. The cold-start rows do.
    let recipe = Recipe { erosion: 0.0, dunes_m: 0.0, volcano_m: 0.0, ..recipe };

    let mut rows = Vec::new();
    for simd in SimdLevel::available().into_iter().take(2) {
        let field = Blueprint { simd, ..Blueprint::generated(shape, recipe, trial.seed) }.build()?;
        let [octaves, layers] = field.work(Band::FINEST);
        ensure!(
            octaves >= OCTAVES && layers >= RUNGS,
            "{octaves} octaves and {layers} crater layers are less than T's work"
        );
        let seconds = timed(201, || {
            field.sample_grid(Band::FINEST, tile, SIDE - 1, &Cancel::default(), &mut |samples| _ = black_box(samples))
        })?;
        let name = if rows.is_empty() { "kernel".into() } else { format!("kernel, held to {}", simd.name()) };
        let row = Row::time(&name, Some(seconds), t_s, 1.0 / 22.0).beside("fastnoise-lite", Some(t_s));
        rows.push(row.noting(format!("{octaves} octaves, {layers} crater layers")));
    }

    let places: Vec<[f64; 2]> = (0..20_000).map(|_| trial.place()).collect();
    let seconds = timed(11, || query::heights(&earth, &places))? / places.len() as f64;
    rows.push(Row::time("height query, scattered batch", Some(seconds), t_s, 1.0 / 1500.0));
    Ok(rows)
}
