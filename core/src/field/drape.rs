//! Pictures laid over the ground, which take the place of its invented colours.

use super::SimdLevel;
use super::landing::Landing;
use super::nodes::Crossings;
use super::warp::Warp;
use crate::geo::{BATCH, Ball, Feet, Foot, Shape, TileId};
use crate::raster::Raster;
use crate::raster::weights::Feather;
use crate::{Cancel, Result};
use glam::Vec4;

/// A colour is sRGB, with alpha for the share of the ground's own colour that it replaces.
pub struct Drape {
    shape: Shape,
    /// Bottom first.
    pictures: Vec<(Warp, Feather)>,
    simd: SimdLevel,
}

impl Drape {
    pub(crate) fn new(shape: Shape, pictures: Vec<(Warp, Feather)>, simd: SimdLevel) -> Self {
        Self { shape, pictures, simd }
    }

    pub fn rasters(&self) -> impl Iterator<Item = &Raster> {
        self.pictures.iter().map(|(warp, _)| &*warp.raster)
    }

    /// The pixel of the finest picture that may reach a tile, or infinity if none does.
    pub fn pixel_m(&self, tile: TileId) -> f64 {
        let ball = Ball::of_tile(&self.shape, tile);
        self.finest_of(|warp| warp.ball.meets(ball))
    }

    /// The pixel of the finest picture anywhere.
    pub fn finest_pixel_m(&self) -> f64 {
        self.finest_of(|_| true)
    }

    fn finest_of(&self, counts: impl Fn(&Warp) -> bool) -> f64 {
        let warps = self.pictures.iter().map(|(warp, _)| warp).filter(|warp| counts(warp));
        warps.map(|warp| warp.pixel_m().min_element()).fold(f64::INFINITY, f64::min)
    }

    /// The colours at the corners of `cells` by `cells` cells over a tile, row by row.
    pub fn sample_grid(&self, tile: TileId, cells: usize, cancel: &Cancel) -> Result<Vec<[u8; 4]>> {
        let (all, ball) = (Vec::from_iter(0..=cells), Ball::of_tile(&self.shape, tile));
        let mut painter = Painter::new(self, Some(ball), self.shape.cell_m(tile.level, cells), all.len().pow(2));
        Crossings { tile, cells, lines: [&all, &all] }
            .each_batch(&self.shape, self.simd, |feet| painter.paint(feet, cancel))?;
        Ok(painter.texels)
    }

    /// The colours at some feet, as samples `spacing_m` apart show them (0 for the finest).
    pub fn sample(&self, spacing_m: f64, feet: &[Foot], cancel: &Cancel) -> Result<Vec<[u8; 4]>> {
        let (mut painter, mut batch) = (Painter::new(self, None, spacing_m, feet.len()), Feet::default());
        for feet in feet.chunks(BATCH) {
            batch.fill(feet);
            painter.paint(&batch, cancel)?;
        }
        Ok(painter.texels)
    }
}

struct Painter<'a> {
    /// Top first, so that what is covered is never read.
    pictures: Vec<&'a (Warp, Feather)>,
    spacing_m: f64,
    landing: Landing,
    texels: Vec<[u8; 4]>,
}

impl<'a> Painter<'a> {
    fn new(drape: &'a Drape, ball: Option<Ball>, spacing_m: f64, count: usize) -> Self {
        let shows = |warp: &Warp| ball.is_none_or(|ball| ball.meets(warp.ball)) && spacing_m < warp.ball.radius_m;
        let pictures = drape.pictures.iter().rev().filter(|(warp, _)| shows(warp)).collect();
        Self { pictures, spacing_m, landing: Landing::new(drape.simd), texels: Vec::with_capacity(count) }
    }

    fn paint(&mut self, feet: &Feet, cancel: &Cancel) -> Result<()> {
        let mut sums = [Vec4::ZERO; BATCH];
        for (warp, feather) in &self.pictures {
            let landed = self.landing.land(warp, *feather, feet, |i| sums[i].w < 1.0);
            let colours = &mut [Vec4::ZERO; BATCH][..landed.indices.len()];
            warp.raster.sample_colour(self.spacing_m / warp.scale, landed.places, colours, cancel)?;
            for ((&i, weight), colour) in landed.indices.iter().zip(&*landed.weights).zip(&*colours) {
                sums[i] += *colour * (weight.share * (1.0 - sums[i].w));
            }
        }
        self.texels.extend(sums[..feet.len].iter().map(|&sum| texel(sum)));
        Ok(())
    }
}

fn texel(premultiplied: Vec4) -> [u8; 4] {
    let straight = (premultiplied / premultiplied.w.max(1e-9)).with_w(255.0 * premultiplied.w);
    (straight + 0.5).to_array().map(|level| level as u8)
}
