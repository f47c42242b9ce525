//! Map projections, which `proj4rs` computes. No other module knows that library.
//!
//! It passes over parameters that it does not know, so only those that it honours are let through.

use super::datum::direction;
use super::{Cause, Ellipsoid};
use glam::{DAffine2, DMat2, DVec2, DVec3};
use proj4rs::Proj;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Those that the tests compare with PROJ.
const METHODS: [&str; 29] = [
    "aea",
    "aeqd",
    "cass",
    "cea",
    "col_urban",
    "eqc",
    "eqdc",
    "eqearth",
    "etmerc",
    "gnom",
    "krovak",
    "labrd",
    "laea",
    "lcc",
    "merc",
    "mill",
    "moll",
    "nzmg",
    "omerc",
    "ortho",
    "poly",
    "robin",
    "sinu",
    "somerc",
    "stere",
    "sterea",
    "tmerc",
    "utm",
    "webmerc",
];
const NUMBERS: [&str; 16] = [
    "alpha", "azi", "gamma", "h_0", "k_0", "lat_0", "lat_1", "lat_2", "lat_ts", "lon_0", "lon_1", "lon_2", "lonc",
    "x_0", "y_0", "zone",
];
const FLAGS: [&str; 8] = ["R_A", "axis=swu", "axis=wsu", "czech", "guam", "hyperbolic", "no_uoff", "south"];

/// A projection as it is written, with lengths in metres and angles in degrees.
#[derive(Clone, Debug, Default)]
pub(in crate::raster) struct Parameters {
    pub method: String,
    numbers: BTreeMap<&'static str, f64>,
    flags: BTreeSet<&'static str>,
}

impl Parameters {
    pub fn new(method: &str) -> Self {
        Self { method: method.into(), ..Self::default() }
    }

    pub fn utm(zone: u16, is_south: bool) -> Self {
        let utm = Self::new("utm").with("zone", zone.into());
        if is_south { utm.with_flag("south") } else { utm }
    }

    pub fn with(mut self, name: &'static str, value: f64) -> Self {
        self.numbers.insert(name, value);
        self
    }

    pub fn with_flag(mut self, flag: &'static str) -> Self {
        self.flags.insert(flag);
        self
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers.get(name).copied()
    }

    /// With PROJ's default where it is left out.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).unwrap_or(if name == "k_0" { 1.0 } else { 0.0 })
    }

    pub fn take(&mut self, name: &str) -> Option<f64> {
        self.numbers.remove(name)
    }

    pub fn has_no_numbers(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        self.flags.iter().copied()
    }

    /// Takes one word of a PROJ string, without its plus sign.
    pub(super) fn add(&mut self, word: &str) -> Result<(), Cause> {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        let name = if name == "k" { "k_0" } else { name };
        if let Some(flag) = FLAGS.iter().find(|&&flag| flag == word) {
            self.flags.insert(flag);
        } else if let Some(name) = NUMBERS.iter().find(|&&known| known == name) {
            self.numbers.insert(name, value.parse().map_err(|_| format!("+{word} is not a decimal number"))?);
        } else {
            return Err(format!("the parameter +{word} is not supported"));
        }
        Ok(())
    }

    /// One spelling for each projection, so that equal ones compare equal.
    fn normalised(mut self, ellipsoid: Ellipsoid) -> Result<Self, Cause> {
        if self.method == "utm" {
            let zone = self.get("zone").filter(|zone| (1.0..=60.0).contains(zone) && zone.fract() == 0.0);
            let lon = 6.0 * zone.ok_or("its UTM zone is not from 1 to 60")? - 183.0;
            let north = if self.flags.contains("south") { 1e7 } else { 0.0 };
            self = Self::new("tmerc").with("lon_0", lon).with("k_0", 0.9996).with("x_0", 5e5).with("y_0", north);
        }
        if self.method == "omerc"
            && self.get("alpha") == Some(90.0)
            && self.get("gamma").is_none_or(|gamma| gamma == 90.0)
        {
            // As PROJ reads the Swiss and Hungarian grids.
            let lon = self.take("lonc").unwrap_or(0.0);
            self.numbers.retain(|name, _| !matches!(*name, "alpha" | "gamma"));
            self.flags.remove("no_uoff");
            self = Self { method: "somerc".into(), ..self }.with("lon_0", lon);
        }
        // Programs disagree by kilometres on what these mean on an ellipsoid.
        let needs_sphere = self.flags.remove("R_A") || matches!(self.method.as_str(), "gnom" | "mill");
        if needs_sphere && ellipsoid.equatorial_m != ellipsoid.polar_m {
            return Err(format!("this form of the projection {:?} is supported only on a sphere", self.method));
        }
        if self.method == "etmerc" {
            self.method = "tmerc".into();
        }
        let is_on_wgs_84_sphere = ellipsoid == Ellipsoid::sphere(Ellipsoid::WGS_84.equatorial_m);
        if self.method == "merc" && is_on_wgs_84_sphere && self.number("lat_ts") == 0.0 && self.number("k_0") == 1.0 {
            self.method = "webmerc".into();
            self.numbers.remove("lat_ts");
        }
        // A cone's origin and a polar scale do not default to zero.
        let needs_origin = matches!(self.method.as_str(), "lcc" | "krovak");
        self.numbers.retain(|&name, &mut value| match name {
            "k_0" => value != 1.0 || needs_origin,
            "lat_0" | "lon_0" => value != 0.0 || needs_origin,
            "x_0" | "y_0" => value != 0.0,
            _ => true,
        });
        if self.method == "lcc" && self.get("k_0") == Some(1.0) {
            self.numbers.remove("k_0");
        }
        Ok(self)
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "+proj={}", self.method)?;
        for (name, value) in &self.numbers {
            // Writers differ past a tenth of a millimetre.
            let scale = if matches!(*name, "x_0" | "y_0") { 1e5 } else { 1e12 };
            write!(f, " +{name}={}", (value * scale).round() / scale + 0.0)?;
        }
        self.flags.iter().try_for_each(|flag| write!(f, " +{flag}"))
    }
}

/// Between metres on a map and degrees from the system's own prime meridian.
#[derive(Clone, Debug)]
pub(in crate::raster) struct Projection {
    pub parameters: Parameters,
    map: Proj,
    globe: Proj,
}

impl Projection {
    pub fn new(parameters: Parameters, ellipsoid: Ellipsoid) -> Result<Self, Cause> {
        if !METHODS.contains(&parameters.method.as_str()) {
            return Err(format!("the projection {:?} is not supported", parameters.method));
        }
        if let Some((name, value)) = parameters.numbers.iter().find(|(_, value)| !(-1e12..1e12).contains(*value)) {
            return Err(format!("the projection's {name} is {value}"));
        }
        let parameters = parameters.normalised(ellipsoid)?;
        let figure = figure_words(ellipsoid);
        // With `+over`, a map goes on smoothly past the antimeridian.
        let build = |text: &str| Proj::from_proj_string(&format!("{text} {figure} +over"));
        let refused = |error| format!("the projection {parameters} cannot be computed: {error}");
        let map = build(&parameters.to_string()).map_err(refused)?;
        let globe = build("+proj=longlat").map_err(refused)?;
        Ok(Self { parameters, map, globe })
    }

    pub fn forward(&self, place: DVec2) -> Option<DVec2> {
        convert(&self.globe, &self.map, place.map(f64::to_radians))
    }

    /// As the library gives it, which for some projections is a series that is millimetres off.
    pub fn rough_inverse(&self, metres: DVec2) -> Option<DVec2> {
        let place = convert(&self.map, &self.globe, metres).map(|radians| radians.map(f64::to_degrees));
        // The library's stereographic inverse gives up on a body as flat as an asteroid.
        place.or_else(|| (self.parameters.method == "stere").then(|| self.searched_inverse(metres))?)
    }

    /// Newton's method from the map's centre. It steps in directions, which have no poles.
    fn searched_inverse(&self, metres: DVec2) -> Option<DVec2> {
        const NUDGE: f64 = 1e-6;
        let place = |up: DVec3| {
            DVec2::new(libm::atan2(up.y, up.x), libm::atan2(up.z, up.truncate().length())).map(f64::to_degrees)
        };
        let mut up = direction(DVec2::from(["lon_0", "lat_0"].map(|name| self.parameters.number(name))));
        for _ in 0..40 {
            let (reached, (u, v)) = (self.forward(place(up))?, up.any_orthonormal_pair());
            let slope = |along: DVec3| Some((self.forward(place(up + along * NUDGE))? - reached) / NUDGE);
            let step = DMat2::from_cols(slope(u)?, slope(v)?).try_inverse()? * (metres - reached);
            let stride = step.clamp_length_max(0.2);
            up = (up + u * stride.x + v * stride.y).try_normalize()?;
            if step.length() < 1e-10 {
                return Some(place(up));
            }
        }
        None
    }

    /// The inverse of `forward` to a micrometre or so, found by taking out the rough inverse's error.
    pub fn inverse(&self, metres: DVec2) -> Option<DVec2> {
        let (mut asked, mut best) = (metres, None);
        let mut least_miss_m = 0.01;
        for _ in 0..8 {
            let Some(place) = self.rough_inverse(asked) else { break };
            let Some(reached) = self.forward(place) else { break };
            let miss_m = reached.distance(metres);
            if miss_m < least_miss_m {
                (least_miss_m, best) = (miss_m, Some(place));
            }
            if miss_m < 1e-7 {
                break;
            }
            asked += metres - reached;
        }
        best
    }

    /// From metres to degrees, if that is an affine function.
    pub fn as_affine(&self) -> Option<DAffine2> {
        let parameters = &self.parameters;
        (parameters.method == "eqc" && parameters.flags.is_empty()).then(|| {
            let pair = |x, y| DVec2::new(parameters.number(x), parameters.number(y));
            let narrowing = DVec2::new(libm::cos(parameters.number("lat_ts").to_radians()), 1.0);
            let degree_m = narrowing * self.map.ellipse_parameters().0.to_radians();
            DAffine2::from_translation(pair("lon_0", "lat_0"))
                * DAffine2::from_scale(degree_m.recip())
                * DAffine2::from_translation(-pair("x_0", "y_0"))
        })
    }
}

fn convert(from: &Proj, to: &Proj, point: DVec2) -> Option<DVec2> {
    let mut point = point.is_finite().then_some((point.x, point.y, 0.0))?;
    proj4rs::transform::transform(from, to, &mut point).ok()?;
    Some(DVec2::new(point.0, point.1)).filter(|point| point.is_finite())
}

pub(super) fn figure_words(Ellipsoid { equatorial_m, polar_m }: Ellipsoid) -> String {
    if equatorial_m == polar_m { format!("+R={equatorial_m}") } else { format!("+a={equatorial_m} +b={polar_m}") }
}

/// The ellipsoid, the prime meridian in degrees and the unit in metres that some PROJ words name.
pub(super) fn resolve_names(words: &str) -> Result<(Ellipsoid, f64, f64), Cause> {
    let resolved = Proj::from_proj_string(&format!("+proj=longlat {words}"));
    let resolved = resolved.map_err(|error| format!("{words}: {error}"))?;
    let (major, minor) = resolved.ellipse_parameters();
    Ok((Ellipsoid::checked(major, minor)?, resolved.from_greenwich().to_degrees(), resolved.to_meter()))
}
