//! Samples a whole world on a grid of map coordinates, north at the top.

use facett::field::Band;
use facett::geo::{Foot, Mapper};
use facett::glam::DVec2;
use facett::query::{self, Surface};
use facett::{Cancel, Result, Shape, World};
use rayon::prelude::*;

pub struct Survey<'a> {
    pub world: &'a World,
    /// Columns and rows.
    pub size: [u32; 2],
}

/// The width and height of a world's map: degrees on a body, metres on a plane.
fn extent(shape: &Shape) -> DVec2 {
    match shape {
        Shape::Ellipsoid { .. } => DVec2::new(360.0, 180.0),
        Shape::Plane { size_m, .. } => *size_m,
    }
}

impl<'a> Survey<'a> {
    /// With square cells.
    pub fn of_width(world: &'a World, width: u32) -> Self {
        let extent = extent(world.shape());
        Self { world, size: [width, (f64::from(width) * extent.y / extent.x).round().max(1.0) as u32] }
    }

    /// With square cells.
    pub fn of_longer_side(world: &'a World, side: u32) -> Self {
        let extent = extent(world.shape());
        let size = (extent / extent.max_element() * f64::from(side)).round().max(DVec2::ONE);
        Self { world, size: size.as_uvec2().into() }
    }

    /// The longer side of a cell; on a body, at the equator.
    pub fn cell_m(&self) -> f64 {
        let shape = self.world.shape();
        let unit_m = if shape.is_plane() { 1.0 } else { shape.radius_m().to_radians() };
        self.step().max_element() * unit_m
    }

    /// For `row`, which costs less with one that has served other rows.
    pub fn mapper(&self) -> Mapper<'a> {
        Mapper::new(self.world.shape(), 8 * self.size[0] as usize)
    }

    /// The centre of each cell of a row, and the field there.
    pub fn row(&self, row: u32, band: Band, mapper: &mut Mapper) -> Result<(Vec<Foot>, Vec<Surface>)> {
        let (half, step) = (extent(self.world.shape()) / 2.0, self.step());
        let north = half.y - (f64::from(row) + 0.5) * step.y;
        let places: Vec<[f64; 2]> =
            (0..self.size[0]).map(|column| [(f64::from(column) + 0.5) * step.x - half.x, north]).collect();
        let feet = mapper.feet(&places)?;
        query::surfaces_at(self.world, band, &feet).map(|surfaces| (feet, surfaces))
    }

    /// The colour of the world's pictures at each place, in sRGB with alpha.
    pub fn draped(&self, feet: &[Foot]) -> Result<Vec<[u8; 4]>> {
        let Some(drape) = self.world.drape() else { return Ok(vec![[0; 4]; feet.len()]) };
        drape.sample(self.cell_m(), feet, &Cancel::default())
    }

    pub fn cells(&self, band: Band) -> Result<Vec<(Foot, Surface)>> {
        let rows =
            (0..self.size[1]).into_par_iter().map_init(|| self.mapper(), |mapper, row| self.row(row, band, mapper));
        let rows: Vec<_> = rows.collect::<Result<_>>()?;
        Ok(rows.into_iter().flat_map(|(feet, surfaces)| feet.into_iter().zip(surfaces)).collect())
    }

    fn step(&self) -> DVec2 {
        extent(self.world.shape()) / DVec2::from(self.size.map(f64::from))
    }
}
