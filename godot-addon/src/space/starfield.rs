//! Draws the stars and the galaxy's glow for an eye, and keeps both up to date as it moves.

use crate::convert::{rounded, rounded_basis};
use crate::draw::{Layer, SkyPass, Table, built_in_shader, image};
use facett::produce::Pool;
use facett::universe::paint::{Errand, GlowMap};
use facett::universe::{Galaxy, LIGHT_YEAR_M, Position};
use facett::{Cancel, Error, Result};
use glam::{DMat3, DVec3};
use godot::classes::Texture2DArray;
use godot::classes::image::Format;
use godot::prelude::*;

/// The list is made again once the eye is this far from where it was made. Parallax covers the gap.
const RELIST_LY: f64 = 0.02;
/// A list from further off than this has few of the stars that are to be seen, so its query is not waited for.
const STRANGE_LY: f64 = 500.0;

/// Where the sky is seen from.
#[derive(Clone)]
pub struct Outlook {
    pub galaxy: Galaxy,
    pub eye: Position,
    /// The star that is left to be drawn as a sun.
    pub sun: Position,
    pub galaxy_to_scene: DMat3,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub limiting_magnitude: f64,
    pub star_brightness: f64,
    pub galaxy_brightness: f64,
    pub layers: u32,
    pub is_visible: bool,
}

/// A sky query's answer, as `stars.gdshader` reads it.
struct Listing {
    texels: Vec<[f32; 4]>,
    eye: Position,
    complete_to_magnitude: f64,
}

impl Listing {
    fn of(galaxy: &Galaxy, eye: Position, limit: f64, max_stars: usize, cancel: &Cancel) -> Result<Self> {
        let sky = galaxy.sky(eye, limit, max_stars, cancel)?;
        let texels = sky.stars.iter().flat_map(|star| {
            let ([red, green, blue], place) = (star.colour, star.direction * star.distance_ly);
            [place.extend(star.magnitude).as_vec4().into(), [red, green, blue, 0.0]]
        });
        Ok(Self { texels: texels.collect(), eye, complete_to_magnitude: sky.complete_to_magnitude })
    }
}

pub struct Starfield {
    stars: SkyPass,
    band: SkyPass,
    table: Table,
    faces: Gd<Texture2DArray>,
    pub max_stars: usize,
    pub glow: GlowMap,
    /// The seed, the eye and the limit of the newest query.
    asked: Option<(u64, Position, f64)>,
    query: Option<Errand<Listing>>,
    /// Of the newest query.
    failure: Option<Error>,
    /// The seed and the eye of the list that is drawn.
    listed_from: Option<(u64, Position)>,
    style: Option<Style>,
    pub count: usize,
    pub complete_to_magnitude: f64,
}

fn face(texels: &[u32]) -> Gd<godot::classes::Image> {
    image(GlowMap::SIDE, GlowMap::SIDE, Format::RGBE9995, bytemuck::cast_slice(texels))
}

impl Starfield {
    /// Makes every texture at its full size, so that no later frame has to.
    pub fn new(scenario: Rid, max_stars: usize) -> Self {
        let mut stars = SkyPass::repeated(&built_in_shader("stars.gdshader"), Layer::Stars, scenario, max_stars);
        let mut band = SkyPass::new(&built_in_shader("galaxy.gdshader"), Layer::Galaxy, scenario);
        let (mut table, mut faces) = (Table::default(), Texture2DArray::new_gd());
        table.upload(&vec![[0.0; 4]; 2 * max_stars]);
        faces.create_from_images(&std::iter::repeat_n(face(&vec![0; GlowMap::SIDE.pow(2)]), 6).collect());
        stars.set("stars", table.texture());
        band.set("glow", faces.clone());
        Self {
            stars,
            band,
            table,
            faces,
            max_stars,
            glow: GlowMap::default(),
            asked: None,
            query: None,
            failure: None,
            listed_from: None,
            style: None,
            count: 0,
            complete_to_magnitude: f64::NEG_INFINITY,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.style.is_some_and(|style| {
            let has_band = style.galaxy_brightness == 0.0 || self.glow.progress() == 1.0;
            !style.is_visible || self.query.is_none() && self.asked.is_some() && has_band
        })
    }

    /// Forgets all that has been worked out. The picture stays until its replacement comes.
    pub fn forget(&mut self) {
        self.forget_stars();
        self.glow.clear();
    }

    pub fn forget_stars(&mut self) {
        (self.asked, self.query) = (None, None);
    }

    pub fn update(&mut self, pool: &Pool, outlook: &Outlook, style: Style) -> Result<()> {
        if self.style.replace(style) != Some(style) {
            self.stars.set("brightness", style.star_brightness);
            self.band.set("brightness", style.galaxy_brightness);
            [&self.stars, &self.band].iter().for_each(|pass| pass.show(style.is_visible, style.layers));
        }
        if !style.is_visible {
            return Ok(());
        }
        let (seed, limit) = (outlook.galaxy.seed(), style.limiting_magnitude);
        let is_asked_within = |asked: Option<(u64, Position, f64)>, distance_ly: f64| {
            asked.is_some_and(|(old_seed, eye, old_limit)| {
                (old_seed, old_limit.to_bits()) == (seed, limit.to_bits()) && eye.distance_ly(outlook.eye) < distance_ly
            })
        };
        if !is_asked_within(self.asked, STRANGE_LY) {
            self.forget_stars();
        }
        if self.listed_from.take_if(|(old_seed, _)| *old_seed != seed).is_some() {
            (self.count, self.complete_to_magnitude) = (0, f64::NEG_INFINITY);
            self.stars.set_count(0);
        }
        let listing = self.query.as_ref().and_then(Errand::outcome).inspect(|_| self.query = None);
        if let Some(listing) = listing.and_then(|listing| listing.map_err(|error| self.failure = Some(error)).ok()) {
            self.table.upload(&listing.texels);
            (self.count, self.complete_to_magnitude) = (listing.texels.len() / 2, listing.complete_to_magnitude);
            self.stars.set_count(self.count);
            self.stars.set("limiting_magnitude", self.complete_to_magnitude);
            self.listed_from = Some((seed, listing.eye));
        } else if style.galaxy_brightness > 0.0
            && let Some((index, texels)) = self.glow.update(pool, &outlook.galaxy, outlook.eye)
        {
            self.faces.update_layer(&face(texels), index.into());
        }
        if !is_asked_within(self.asked, RELIST_LY) && self.query.is_none() {
            let (galaxy, eye, max_stars) = (outlook.galaxy.clone(), outlook.eye, self.max_stars);
            self.query = Some(Errand::start(pool, move |cancel| Listing::of(&galaxy, eye, limit, max_stars, cancel)));
            (self.asked, self.failure) = (Some((seed, eye, limit)), None);
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub fn aim(&mut self, outlook: &Outlook) {
        let from_list = |position: Position| {
            rounded(self.listed_from.map_or(DVec3::ZERO, |(_, origin)| position.metres_from(origin) / LIGHT_YEAR_M))
        };
        let (eye_ly, sun_ly) = (from_list(outlook.eye), from_list(outlook.sun));
        self.stars.set("eye_ly", eye_ly);
        self.stars.set("sun_ly", sun_ly);
        for pass in [&mut self.stars, &mut self.band] {
            pass.set("galaxy_to_scene", rounded_basis(outlook.galaxy_to_scene));
        }
    }
}
