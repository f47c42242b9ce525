//! The core's answers about a place, as dictionaries.

use crate::convert::rounded;
use crate::ground::Ground;
use facett::field::Band;
use facett::{Result, query};
use godot::prelude::*;

pub fn surface(ground: &Ground, a: f64, b: f64) -> Result<VarDictionary> {
    let surface = query::surfaces(ground.world()?, Band::FINEST, &[ground.map_place(a, b)?])?[0];
    let (depth_m, cover) = (surface.water_depth_m(), surface.cover);
    Ok(vdict! {
        "height_m" => surface.height_m,
        "normal" => rounded(ground.body_to_scene().transform_vector3(surface.normal.as_dvec3()).normalize()),
        "water_level_m" => if depth_m > 0.0 { surface.water_level_m } else { f32::NAN },
        "water_depth_m" => depth_m,
        "vegetation" => cover.vegetation,
        "ice" => cover.ice,
        "ejecta" => cover.ejecta,
        "basalt" => cover.basalt,
        "wetness" => cover.wetness,
        "minerals" => cover.minerals,
    })
}

/// Each as `place` takes it.
pub fn places(ground: &Ground) -> Result<VarDictionary> {
    let places = query::places(ground.world()?)?;
    let mut named = VarDictionary::new();
    for (name, place) in [
        ("summit", Some(places.summit.place)),
        ("largest_river_mouth", places.largest_river_mouth.map(|mouth| mouth.place)),
        ("largest_lake", places.largest_lake.map(|lake| lake.place)),
        ("deepest_crater", places.deepest_crater.map(|crater| crater.place)),
    ] {
        if let Some([a, b]) = place {
            named.set(name, Vector2::from_array(ground.map_place(a, b)?.map(|value| value as f32)));
        }
    }
    Ok(named)
}
