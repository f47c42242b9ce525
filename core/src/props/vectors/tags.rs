//! What tags mean: OpenStreetMap's keys, and those that other footprint data sets use.

use super::{Form, Kind, RoadClass};

/// Keys and values.
pub type Tags<'a> = [(&'a str, &'a str)];

const STOREY_M: f32 = 3.0;
/// A building of which nothing else is known has one storey, and another for each of these that it covers.
const STOREY_FOOTPRINTS_M2: [f64; 4] = [30.0, 100.0, 250.0, 500.0];
/// The thickness of a roof that has no walls.
const CANOPY_M: f32 = 0.5;
const LANE_M: f32 = 3.25;
const FOOT_M: f32 = 0.3048;
/// Larger values are mistakes, such as a year or a height in millimetres.
const MAX_HEIGHT_M: f32 = 2000.0;
const MAX_WIDTH_M: f32 = 200.0;
const MAX_LANES: f32 = 30.0;

const HEIGHT_KEYS: [&str; 6] =
    ["height", "building:height", "height_m", "building_height", "render_height", "est_height"];
const LEVEL_KEYS: [&str; 7] =
    ["building:levels", "building_levels", "levels", "num_floors", "floors", "storeys", "stories"];

/// Values of `highway` for what is indoors, not built, gone, or the fence round a place to stop.
const UNSEEN_HIGHWAYS: [&str; 9] =
    ["corridor", "elevator", "proposed", "planned", "abandoned", "razed", "dismantled", "services", "rest_area"];

/// Keys in capitals are common in files that began as shapefiles.
pub(super) fn value<'a>(tags: &Tags<'a>, key: &str) -> Option<&'a str> {
    tags.iter().find(|(found, _)| found.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
}

pub(super) fn is_set(tags: &Tags, key: &str) -> bool {
    value(tags, key).is_some_and(|value| !matches!(value, "no" | "false" | "0" | ""))
}

/// A piece of a building that is not the outline of one as well.
pub(super) fn is_part(tags: &Tags) -> bool {
    is_set(tags, "building:part") && !is_set(tags, "building")
}

pub(super) fn has_height(tags: &Tags) -> bool {
    measure(tags, &HEIGHT_KEYS, MAX_HEIGHT_M).or_else(|| measure(tags, &LEVEL_KEYS, MAX_HEIGHT_M / STOREY_M)).is_some()
}

/// The first of these keys that holds a length, or a count, in `0 < x <= most`.
fn measure(tags: &Tags, keys: &[&str], most: f32) -> Option<f32> {
    keys.iter().filter_map(|key| length_m(value(tags, key)?)).find(|found| *found > 0.0 && *found <= most)
}

/// Reads `12`, `12,5`, `12 m`, `40 ft`, `40'`, `7'4"` and the first of a list such as `3;4`.
fn length_m(text: &str) -> Option<f32> {
    let text = text.split(';').next()?.trim();
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if let Some((feet, inches)) = text.split_once(['\'', '′']) {
        let inches = inches.trim().trim_end_matches(['"', '″']);
        let inches = if inches.is_empty() { 0.0 } else { inches.parse::<f32>().ok()? };
        return Some((feet.trim().parse::<f32>().ok()? + inches / 12.0) * FOOT_M);
    }
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_m = match unit.to_ascii_lowercase().trim_end_matches('.') {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "ft" | "foot" | "feet" => FOOT_M,
        "cm" => 0.01,
        "km" => 1000.0,
        _ => return None,
    };
    Some(number.trim().replace(',', ".").parse::<f32>().ok()? * unit_m)
}

impl Form {
    pub(super) fn of(kind: Kind, tags: &Tags, footprint_m2: f64) -> Self {
        let is_buried = value(tags, "location") == Some("underground");
        match kind {
            Kind::Building => Self { is_hidden: is_buried, ..building(tags, footprint_m2) },
            Kind::Road => Self { is_hidden: is_buried || is_unseen(tags), ..road(tags) },
            Kind::Point => {
                let height_m = measure(tags, &HEIGHT_KEYS, MAX_HEIGHT_M).unwrap_or(0.0);
                Self { height_m, is_hidden: is_buried, ..Self::default() }
            }
        }
    }
}

fn building(tags: &Tags, footprint_m2: f64) -> Form {
    let storeys_m = |keys: &[&str]| Some(measure(tags, keys, MAX_HEIGHT_M / STOREY_M)? * STOREY_M);
    let min_height_m = measure(tags, &["min_height", "render_min_height"], MAX_HEIGHT_M);
    let min_height_m = min_height_m.or_else(|| storeys_m(&["building:min_level"])).unwrap_or(0.0);
    let stated_m = measure(tags, &HEIGHT_KEYS, MAX_HEIGHT_M);
    let height_m = stated_m.or_else(|| storeys_m(&LEVEL_KEYS));
    let height_m = height_m.unwrap_or_else(|| min_height_m + usual_storeys(tags, footprint_m2) * STOREY_M);
    let min_height_m = match min_height_m {
        0.0 if value(tags, "building") == Some("roof") => (height_m - CANOPY_M).max(0.0),
        _ if min_height_m < height_m => min_height_m,
        _ => 0.0,
    };
    Form { height_m, min_height_m, is_height_stated: stated_m.is_some(), ..Form::default() }
}

fn usual_storeys(tags: &Tags, footprint_m2: f64) -> f32 {
    match value(tags, "building").unwrap_or_default() {
        "garage" | "garages" | "carport" | "shed" | "hut" | "cabin" | "kiosk" | "roof" | "greenhouse" | "service"
        | "bungalow" | "toilets" | "ruins" => 1.0,
        "house" | "detached" | "semidetached_house" | "terrace" | "farm" | "barn" | "chapel" | "retail"
        | "supermarket" => 2.0,
        "apartments" | "hotel" | "office" | "hospital" | "dormitory" | "church" | "mosque" => 5.0,
        "cathedral" | "tower" | "stadium" => 8.0,
        _ => 1.0 + STOREY_FOOTPRINTS_M2.iter().filter(|least_m2| footprint_m2 >= **least_m2).count() as f32,
    }
}

/// A passage through a building is at the level of the street, and so is seen.
fn is_unseen(tags: &Tags) -> bool {
    is_set(tags, "tunnel") && value(tags, "tunnel") != Some("building_passage")
        || is_set(tags, "indoor")
        || value(tags, "highway").is_some_and(|kind| UNSEEN_HIGHWAYS.contains(&kind))
}

fn road(tags: &Tags) -> Form {
    let name = ["highway", "fclass", "class"].iter().find_map(|key| value(tags, key)).unwrap_or_default();
    let (class, usual_width_m) = match name.trim_end_matches("_link") {
        "motorway" | "trunk" => (RoadClass::Motorway, 9.0),
        "primary" | "raceway" => (RoadClass::Main, 8.0),
        "secondary" => (RoadClass::Main, 7.0),
        "tertiary" => (RoadClass::Main, 6.5),
        "service" | "busway" => (RoadClass::Service, 3.5),
        "track" => (RoadClass::Track, 3.0),
        "pedestrian" => (RoadClass::Path, 4.0),
        "footway" | "cycleway" | "bridleway" | "steps" | "platform" | "corridor" => (RoadClass::Path, 2.0),
        "path" | "via_ferrata" => (RoadClass::Path, 1.2),
        _ => (RoadClass::Street, 5.5),
    };
    let is_single = name.ends_with("_link") || is_set(tags, "oneway") && class > RoadClass::Motorway;
    let usual_width_m = if is_single && class <= RoadClass::Street { 4.5 } else { usual_width_m };
    let lanes = measure(tags, &["lanes"], MAX_LANES).map(f32::ceil);
    let width_m = measure(tags, &["width", "width_m", "est_width"], MAX_WIDTH_M);
    let width_m = width_m.or(lanes.map(|lanes| lanes * LANE_M)).unwrap_or(usual_width_m);
    let usual_lanes = if class <= RoadClass::Street { (width_m / LANE_M).round().max(1.0) } else { 0.0 };
    let lanes = lanes.unwrap_or(usual_lanes) as u8;
    Form { width_m, class, lanes, is_bridge: is_set(tags, "bridge"), ..Form::default() }
}
