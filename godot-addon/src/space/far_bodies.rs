//! Draws the bodies that are not terrain, each as a traced ellipsoid over one atlas of baked tiles.

use crate::convert::{rounded, rounded_basis};
use crate::draw::{
    Layer, SkyPass, air_place_uniforms, air_uniforms, built_in_shader, channel_layer, grain, image, surface_uniforms,
    uniform_name,
};
use facett::produce::Pool;
use facett::universe::paint::{BAKED_CHANNELS, Bands, Portraits, Sitter, Survey};
use facett::universe::{Address, Body};
use facett::world::Air;
use facett::{Grid, Shape, View};
use glam::{DAffine3, DVec3, Vec3};
use godot::classes::image::Format;
use godot::classes::{ImageTexture, Texture2DArray};
use godot::prelude::*;

/// Giving a pass to another body sets some thirty uniforms, so a frame does only a few.
const DRESSED_PER_FRAME: usize = 3;
/// Of a body whose world has not been opened.
const PLAIN_ALBEDO: [f32; 3] = [0.2, 0.19, 0.17];

/// A body as it is to be drawn in this frame.
pub struct Figure<'a> {
    pub body: &'a Body,
    pub shape: Shape,
    pub survey: Option<(u64, &'a Survey)>,
    pub body_to_scene: DAffine3,
    /// Body-fixed.
    pub view: View,
    pub reach: f64,
    pub magnitude: f64,
    /// In the scene's axes, and what a white surface that faces it reflects.
    pub to_sun: DVec3,
    pub sunlight: Vec3,
    /// Its terrain is drawn instead. Its tiles are kept for when that ends.
    pub is_hidden: bool,
}

impl Figure<'_> {
    pub fn albedo(body: &Body, survey: Option<&Survey>) -> [f32; 3] {
        survey.map_or(PLAIN_ALBEDO, |survey| survey.albedo).map(|level| if body.is_solid() { level } else { 0.45 })
    }
}

pub fn bands_of(body: &Body) -> Option<Bands> {
    (!body.is_solid()).then(|| Bands::new(body.seed, body.facts.temperature_k, body.radii_m.x))
}

struct Easel {
    pass: SkyPass,
    /// The body that it is set up for, and the key of that body's world.
    subject: Option<(Address, Option<u64>)>,
    air: Option<Air>,
    roots: Option<Option<[u32; 6]>>,
    /// Its place from the back, and its layers, while it shows.
    shown: Option<(usize, u32)>,
}

pub struct FarBodies {
    easels: Vec<Easel>,
    pub portraits: Portraits,
    sheets: [Gd<Texture2DArray>; BAKED_CHANNELS.len()],
    links: Gd<ImageTexture>,
    is_dressed: bool,
}

impl FarBodies {
    /// Makes every texture and material, so that no later frame has to.
    pub fn new(scenario: Rid, slots: usize) -> Self {
        let (portraits, grid) = (Portraits::new(slots), Grid::default());
        let sheets = BAKED_CHANNELS.map(|channel| {
            let (blank, mut sheet) =
                (channel_layer(channel, grid, &vec![0; channel.bytes(grid)]), Texture2DArray::new_gd());
            sheet.create_from_images(&std::iter::repeat_n(blank, slots).collect());
            sheet
        });
        let mut links = ImageTexture::new_gd();
        links.set_image(&links_image(&portraits));
        let (shader, noise) = (built_in_shader("body.gdshader"), grain::texture());
        let easel = |_| {
            let mut pass = SkyPass::new(&shader, Layer::Bodies, scenario);
            pass.show(false, 0);
            BAKED_CHANNELS
                .into_iter()
                .zip(&sheets)
                .for_each(|(channel, sheet)| pass.set(&uniform_name(channel), sheet.clone()));
            pass.set("links", links.clone());
            pass.set("facett_tile_cells", grid.tile_cells() as i32);
            pass.set("facett_grain", noise.clone());
            pass.set("facett_grain_turn", rounded_basis(grain::turn()));
            pass.set("facett_grain_octaves", grain::placements(DVec3::ZERO));
            Easel { pass, subject: None, air: None, roots: None, shown: None }
        };
        Self { easels: (0..Layer::MOST_BODIES).map(easel).collect(), portraits, sheets, links, is_dressed: true }
    }

    pub fn is_settled(&self) -> bool {
        self.is_dressed && self.portraits.is_settled()
    }

    pub fn shown(&self) -> usize {
        self.easels.iter().filter(|easel| easel.shown.is_some()).count()
    }

    pub fn bake(&mut self, pool: &Pool, figures: &[Figure]) {
        let sitters = figures.iter().filter_map(|figure| {
            let (key, survey) = figure.survey?;
            Some(Sitter { key, world: &survey.world, view: figure.view, reach: figure.reach })
        });
        let arrived = self.portraits.update(pool, &sitters.collect::<Vec<_>>());
        for (slot, tile) in &arrived {
            for (channel, sheet) in BAKED_CHANNELS.into_iter().zip(&mut self.sheets) {
                sheet.update_layer(&channel_layer(channel, tile.grid, tile.channel(channel)), *slot as i32);
            }
        }
        if !arrived.is_empty() {
            self.links.update(&links_image(&self.portraits));
        }
    }

    /// `figures` are nearest first, and no more than `Layer::MOST_BODIES`.
    pub fn draw(&mut self, figures: &[Figure], scene_sun: DVec3, casts_shadows: bool, layers: u32) {
        let is_of =
            |easel: &Easel, figure: &Figure| easel.subject.is_some_and(|(address, _)| address == figure.body.address);
        for easel in &mut self.easels {
            if !figures.iter().any(|figure| is_of(easel, figure)) {
                easel.subject = None;
                easel.show(None);
            }
        }
        let mut dressed = 0;
        self.is_dressed = true;
        for (rank, figure) in figures.iter().enumerate() {
            let own = self.easels.iter().position(|easel| is_of(easel, figure));
            let Some(index) = own.or_else(|| self.easels.iter().position(|easel| easel.subject.is_none())) else {
                break;
            };
            let (easel, key) = (&mut self.easels[index], figure.survey.map(|(key, _)| key));
            if easel.subject != Some((figure.body.address, key)) {
                if dressed == DRESSED_PER_FRAME && own.is_none() {
                    self.is_dressed = false;
                    continue;
                }
                dressed += usize::from(own.is_none());
                easel.dress(figure);
            }
            easel.show((!figure.is_hidden).then_some((Layer::MOST_BODIES - 1 - rank, layers)));
            if !figure.is_hidden {
                easel.place(figure, key.and_then(|key| self.portraits.roots(key)));
                easel.pass.set("scene_sun", rounded(scene_sun));
                easel.pass.set("facett_air_has_sun_shadows", casts_shadows);
            }
        }
    }
}

fn links_image(portraits: &Portraits) -> Gd<godot::classes::Image> {
    image(portraits.slots(), 1, Format::RGBAF, bytemuck::cast_slice(&portraits.links()))
}

impl Easel {
    fn show(&mut self, shown: Option<(usize, u32)>) {
        if std::mem::replace(&mut self.shown, shown) != shown {
            let (place, layers) = shown.unwrap_or_default();
            self.pass.show(shown.is_some(), layers);
            self.pass.material.set_render_priority(Layer::Bodies as i32 + place as i32);
        }
    }

    fn dress(&mut self, Figure { body, shape, survey, .. }: &Figure) {
        (self.subject, self.roots) = (Some((body.address, survey.map(|(key, _)| key))), None);
        let (survey, bands, pass) = (survey.map(|(_, survey)| survey), bands_of(body), &mut self.pass);
        self.air = survey.and_then(|survey| survey.world.air()).or(bands.as_ref().map(|bands| bands.air));
        self.air.iter().flat_map(|air| air_uniforms(shape, air)).for_each(|(name, value)| pass.set(name, value));
        survey
            .iter()
            .flat_map(|survey| surface_uniforms(&survey.world))
            .for_each(|(name, value)| pass.set(name, value));
        if let Some(bands) = &bands {
            pass.set("bands", PackedVector3Array::from(bands.colours.map(Vector3::from_array)));
        }
        let albedo = bands.as_ref().map_or_else(|| Figure::albedo(body, survey), Bands::albedo);
        pass.set("mean_albedo", Vector3::from_array(albedo));
        pass.set("is_banded", bands.is_some());
        pass.set("facett_air_is_on", self.air.is_some());
        pass.set("radii_m", rounded(body.radii_m));
    }

    fn place(&mut self, figure: &Figure, roots: Option<[u32; 6]>) {
        let (shape, pass) = (figure.shape, &mut self.pass);
        if self.roots.replace(roots) != Some(roots) {
            pass.set("roots", PackedInt32Array::from(roots.map_or([-1; 6], |roots| roots.map(|slot| slot as i32))));
        }
        let air = self.air.iter().flat_map(|air| air_place_uniforms(&shape, air, figure.body_to_scene));
        air.for_each(|(name, value)| pass.set(name, value));
        pass.set("facett_body_to_scene", rounded_basis(figure.body_to_scene.matrix3));
        pass.set("origin_m", rounded(figure.body_to_scene.inverse().translation));
        pass.set("reach_m", figure.reach * shape.root_size_m(0.0));
        pass.set("body_magnitude", figure.magnitude);
        pass.set("facett_air_sun", rounded(figure.to_sun));
        pass.set("facett_air_sun_colour", rounded(figure.sunlight.as_dvec3()));
    }
}
