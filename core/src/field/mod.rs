//! Height, slope, water and cover at any position and band, from an elevation file, a seed or both.
//!
//! A sample depends only on its position and the band, bit for bit, whatever the batch, thread or
//! processor. That is what lets neighbouring tiles, made apart, share their edges.

mod batch;
mod between;
mod build;
mod cells;
mod chart;
mod columns;
mod drape;
mod dual;
mod elevation;
mod fit;
mod group;
mod ladder;
mod landform;
mod landing;
mod lanes;
mod layer;
mod nodes;
mod noise;
mod overlay;
mod points;
mod recipe;
mod schedule;
#[cfg(feature = "gpu")]
mod staging;
pub mod stamps;
mod steps;
mod stratum;
mod sums;
mod warp;
pub mod water;
mod weather;
#[cfg(feature = "gpu")]
mod wgsl;

pub use build::Blueprint;
pub use cells::Dice;
pub use columns::Columns;
pub use drape::Drape;
pub use elevation::Elevation;
pub use ladder::FINEST_CELL_M;
pub use lanes::SimdLevel;
pub use layer::Layer;
pub use recipe::Recipe;
pub use weather::{Cover, NO_WATER_M, POLAR_CHILL, Weather};
pub(crate) use {chart::Chart, chart::spread_over, ladder::SWELLS, landform::NODE_CELLS, points::Points, warp::Warp};
#[cfg(feature = "gpu")]
pub(crate) use {staging::Staged, sums::CARRIED, wgsl::Program};

use crate::geo::{Ball, Foot, Shape, TileId};
use crate::{Cancel, Result};
use nodes::Crossings;
use overlay::{Order, Overlay, sample_stack};
use schedule::Schedule;
use stamps::Stamps;
use std::sync::Arc;
use stratum::Stratum;
use water::Drainage;

/// Scattered feet that go through the layers and stamps together.
const AMENDED_AT_ONCE: usize = 4096;

/// How much detail to include: all that a mesh with cells of this size, shaded at twice that
/// resolution, can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub cell_m: f64,
}

impl Band {
    pub const FINEST: Self = Self { cell_m: 0.0 };

    fn spacing_m(self) -> f64 {
        self.cell_m / 2.0
    }

    /// Dry ground's depth is held to this.
    fn least_depth_m(self) -> f32 {
        -1.0 - 0.06 * self.cell_m as f32
    }
}

/// The field at some feet, one array a quantity.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    pub height_m: &'a [f32],
    /// Unit normals along the body's axes.
    pub normal: [&'a [f32]; 3],
    /// A bound on how far finer generated detail moves each height.
    pub unresolved_m: &'a [f32],
    /// At or below the height where the ground is dry.
    pub water_level_m: &'a [f32],
    /// The level less the height, held to a little below zero so that it blends well between bands.
    pub depth_m: &'a [f32],
    /// As `Cover::from_texel` takes it.
    pub cover: [&'a [f32]; 4],
    runoff: &'a [f32],
}

/// Clones are cheap, and share the files and the drainage graph.
#[derive(Clone)]
pub struct Field {
    base: Arc<Stratum>,
    /// Bottom first.
    overlays: Arc<[Overlay]>,
    stamps: Stamps,
}

/// Fixed-point units a metre: the body just fits in 32 bits, which is 3 mm on the Earth.
fn units_per_m(shape: &Shape) -> f64 {
    2e9 / shape.radius_m()
}

impl Field {
    /// The same ground, under other stamps.
    pub fn with_stamps(&self, stamps: Stamps) -> Self {
        Self { stamps, ..self.clone() }
    }

    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    pub fn shape(&self) -> &Shape {
        &self.base.shape
    }

    /// The file under all the others, unless generated ground is.
    pub fn elevation(&self) -> Option<&Elevation> {
        self.base.elevation.as_ref()
    }

    /// Every elevation file, bottom first.
    pub fn elevations(&self) -> impl Iterator<Item = &Elevation> {
        let strata = std::iter::once(&*self.base).chain(self.overlays.iter().map(|overlay| &overlay.stratum));
        strata.filter_map(|stratum| stratum.elevation.as_ref())
    }

    /// The elevation files that may have a part in a tile.
    pub(crate) fn elevations_in(&self, tile: TileId) -> impl Iterator<Item = &Elevation> {
        let ball = Ball::of_tile(self.shape(), tile);
        let overlays = self.overlays.iter().filter(move |overlay| overlay.meets(ball));
        self.elevation().into_iter().chain(overlays.filter_map(|overlay| overlay.stratum.elevation.as_ref()))
    }

    /// Whether a sample of the finest band would not have to wait for the drainage graph.
    pub fn is_prepared(&self) -> bool {
        self.base.is_prepared()
    }

    /// The first call builds the graph, and others wait for it. `None` on a body with no rivers.
    pub fn drainage(&self, cancel: &Cancel) -> Result<Option<&Drainage>> {
        self.base.drainage(cancel)
    }

    /// The octaves of noise and the layers of craters in a band.
    pub fn work(&self, band: Band) -> [usize; 2] {
        self.base.work(band)
    }

    /// Whether an upper layer or a stamp may reach a tile. Only the CPU can make such a tile.
    pub fn is_amended(&self, tile: TileId) -> bool {
        let ball = Ball::of_tile(self.shape(), tile);
        self.stamps.touch(ball) || self.overlays.iter().any(|overlay| overlay.meets(ball))
    }

    /// Samples scattered feet. `take` gets them in order, a batch at a time.
    pub fn sample(&self, band: Band, feet: &[Foot], cancel: &Cancel, take: &mut dyn FnMut(Samples)) -> Result<()> {
        let order = Order { band, crossings: None, is_drawn: false, cancel };
        if self.overlays.is_empty() && !feet.iter().any(|foot| self.stamps.touch(Ball::of_point(foot.point))) {
            return order.run(&self.base, feet, take);
        }
        feet.chunks(AMENDED_AT_ONCE).try_for_each(|feet| {
            let is_met = |overlay: &Overlay| feet.iter().any(|foot| overlay.meets(Ball::of_point(foot.point)));
            self.sample_amended(order, feet.into(), &is_met, take)
        })
    }

    /// Samples for bounds: the lowest ground's land, before any water's work. Nothing is interpolated,
    /// and `unresolved_m` leaves out that the finest band is, between nodes `NODE_CELLS` of its cells apart.
    pub(crate) fn sample_land(
        &self,
        band: Band,
        feet: &[Foot],
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        Schedule::new(&self.base, band, None, false, cancel).land(feet, take)
    }

    /// Samples the corners of `cells` by `cells` cells over a tile, row by row. This is the ground as
    /// it is drawn, with any cosmetic roughness.
    pub fn sample_grid(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let all: Vec<usize> = (0..=cells).collect();
        self.sample_lines(band, tile, cells, [&all, &all], cancel, take)
    }

    /// `sample_grid` where some columns and rows cross. Each list is in rising order.
    pub fn sample_lines(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        lines: [&[usize]; 2],
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        self.sample_crossings(band, Crossings { tile, cells, lines }, true, cancel, take)
    }

    /// `sample_lines` of the ground as it is felt: with no cosmetic roughness.
    pub fn sample_felt_lines(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        lines: [&[usize]; 2],
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        self.sample_crossings(band, Crossings { tile, cells, lines }, false, cancel, take)
    }

    fn sample_crossings(
        &self,
        band: Band,
        crossings: Crossings,
        is_drawn: bool,
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let order = Order { band, crossings: Some(crossings), is_drawn, cancel };
        if self.overlays.is_empty() && self.stamps.is_empty() {
            return order.run(&self.base, &[], take);
        }
        let ball = Ball::of_tile(self.shape(), crossings.tile);
        if !self.stamps.touch(ball) {
            match self.overlays.iter().rfind(|overlay| overlay.shows_in(band) && overlay.meets(ball)) {
                None => return order.run(&self.base, &[], take),
                Some(top) if top.covers(crossings.tile, order)? => return order.run(&top.stratum, &[], take),
                Some(_) => {}
            }
        }
        self.sample_amended(order, crossings.feet(self.shape(), self.base.simd)?, &|overlay| overlay.meets(ball), take)
    }

    fn sample_amended(
        &self,
        order: Order,
        feet: Vec<Foot>,
        is_met: &dyn Fn(&Overlay) -> bool,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let overlays: Vec<_> = self.overlays.iter().filter(|one| one.shows_in(order.band) && is_met(one)).collect();
        let mut columns = Columns::new(self.shape(), order.band, feet);
        sample_stack(&self.base, &overlays, order, &mut columns)?;
        self.stamps.apply(order.band, &mut columns, order.cancel)?;
        columns.hand_over(take);
        Ok(())
    }

    /// How far the elevation files' full data can lie from a tile's samples of a band.
    pub fn unresolved_data_m(&self, band: Band, tile: TileId, cancel: &Cancel) -> Result<f32> {
        if !self.overlays.is_empty() {
            let ball = Ball::of_tile(self.shape(), tile);
            if self.overlays.iter().any(|overlay| overlay.meets(ball) && !overlay.is_resolved(tile, band)) {
                return Ok(f32::INFINITY);
            }
        }
        self.elevation().map_or(Ok(0.0), |elevation| elevation.unresolved_m(tile, band, cancel))
    }
}
