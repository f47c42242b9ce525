//! Features as scripts see them.

use crate::answers::Answers;
use facett::props::features::Index;
use facett::props::vectors::{Kind, Space};
use glam::DVec2;
use godot::prelude::*;

/// Between a script's places and the core's, either way: Godot's z runs south.
pub fn flipped(answers: &Answers, [a, b]: [f64; 2]) -> [f64; 2] {
    if answers.world.shape().is_plane() { [a, -b] } else { [a, b] }
}

/// As the ground's methods take it. `None` off a region's map.
fn script_place(answers: &Answers, space: Space, point: DVec2) -> Option<[f64; 2]> {
    let is_projected = space == Space::LonLat && answers.world.shape().is_plane();
    let place = if is_projected { answers.world.map_of_lon_lat(point.x, point.y).ok()? } else { point.into() };
    Some(flipped(answers, place))
}

pub fn describe(answers: &Answers, index: &Index, feature: u32) -> VarDictionary {
    let (space, feature) = (index.vectors().space(), index.vectors().feature(feature as usize));
    let form = feature.form();
    let outline = feature.rings().next().map(|ring| ring.points).unwrap_or_default();
    let middle = match feature.kind() {
        Kind::Building => outline.iter().sum::<DVec2>() / outline.len() as f64,
        Kind::Road | Kind::Point => outline[outline.len() / 2],
    };
    let mut tags = VarDictionary::new();
    feature.tags().for_each(|(key, value)| tags.set(key, value));
    vdict! {
        "id" => feature.id(),
        "kind" => feature.kind().name(),
        "tags" => &tags,
        "place" => &PackedFloat64Array::from(script_place(answers, space, middle).unwrap_or([f64::NAN; 2])),
        "height_m" => form.height_m,
        "width_m" => form.width_m,
    }
}
