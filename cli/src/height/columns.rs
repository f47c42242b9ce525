//! Which columns hold the positions, and where those lie on a world.

use anyhow::{Result, anyhow, bail, ensure};
use csv::ByteRecord;
use facett::World;
use facett::files::table::{Readings, words};
use facett::glam::DVec2;
use facett::raster::Raster;
use std::fmt;

/// In order of preference.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Pair {
    #[value(name = "lon,lat")]
    LonLat,
    #[value(name = "x,y")]
    Metres,
    #[value(name = "col,row")]
    Pixel,
}

impl fmt::Display for Pair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.names().join(","))
    }
}

impl Pair {
    pub fn names(self) -> [&'static str; 2] {
        self.spellings().map(|spellings| spellings[0])
    }

    fn spellings(self) -> [&'static [&'static str]; 2] {
        match self {
            Self::LonLat => [&["lon", "long", "lng", "longitude"], &["lat", "latitude"]],
            Self::Metres => [&["x"], &["y"]],
            Self::Pixel => [&["col", "column"], &["row"]],
        }
    }

    /// What may follow a column's name. Any other unit must not pass for these.
    fn units(self) -> &'static [&'static str] {
        match self {
            Self::LonLat => &["deg", "degrees", "dd"],
            Self::Metres => &["m", "metres", "meters"],
            Self::Pixel => &["px", "pixels"],
        }
    }

    /// The columns that are named for one axis.
    fn columns(self, axis: usize, header: &ByteRecord) -> Vec<usize> {
        let is_named = |name: &[u8]| {
            let words = words(name);
            let mut words = words.iter().map(String::as_str);
            words.next().is_some_and(|word| self.spellings()[axis].contains(&word))
                && words.all(|word| self.units().contains(&word))
        };
        (0..header.len()).filter(|&column| is_named(&header[column])).collect()
    }

    pub fn all_in(header: &ByteRecord) -> Vec<Self> {
        let is_present = |pair: &Self| (0..2).all(|axis| !pair.columns(axis, header).is_empty());
        [Self::LonLat, Self::Metres, Self::Pixel].into_iter().filter(is_present).collect()
    }

    pub fn read(self, axis: usize, cell: &str) -> Readings {
        if self == Self::LonLat { Readings::of_angle(cell, [['E', 'W'], ['N', 'S']][axis]) } else { Readings::of(cell) }
    }

    /// Passes if this pair can name a place on the world.
    fn check(self, world: &World) -> Result<()> {
        match (self, world.raster()) {
            (Self::LonLat, Some(_)) => drop(world.lon_lat_of_map([0.0; 2])?),
            (Self::LonLat, None) => ensure!(!world.shape().is_plane(), "a plane has no lon,lat; give x,y in metres"),
            (Self::Metres, _) => ensure!(world.shape().is_plane(), "a body has no x,y; give lon,lat in degrees"),
            (Self::Pixel, raster) => ensure!(raster.is_some(), "col,row needs a world with an elevation file"),
        }
        Ok(())
    }

    /// The map coordinates of a position, which must be on the world.
    pub fn place(self, world: &World, [first, second]: [f64; 2]) -> Result<[f64; 2]> {
        let shape = world.shape();
        let place = match (self, world.raster()) {
            (Self::LonLat, _) if shape.is_plane() => world.map_of_lon_lat(first, second)?,
            (Self::Pixel, Some(raster)) => {
                let [last_col, last_row] = raster.size().map(|side| f64::from(side - 1));
                ensure!(
                    (-0.5..=last_col + 0.5).contains(&first) && (-0.5..=last_row + 0.5).contains(&second),
                    "col,row {first},{second} is outside the file, whose pixels run from 0,0 to {last_col},{last_row}"
                );
                world.map_of_raster(raster, raster.map_of_pixel(first, second))?
            }
            _ => [first, second],
        };
        match (shape.foot_of_map(place), self) {
            (Ok(_), _) => Ok(place),
            (Err(_), Self::Pixel | Self::LonLat) if shape.is_plane() => {
                // The outer half of an edge pixel may overhang a region, and has the edge's height.
                let edge = shape.map_of_foot(&shape.project([place[0], place[1], 0.0].into()).0);
                let reach_m = world.raster().map_or(0.0, |raster| DVec2::from(raster.pixel_m()).length() / 2.0);
                let is_near = self == Self::Pixel || DVec2::from(edge).distance(place.into()) <= reach_m;
                ensure!(is_near, "lon,lat {first},{second} is outside the region{}", extent_of(world));
                Ok(edge)
            }
            (Err(cause), Self::Metres) => bail!("{cause} (metres from the centre)"),
            (Err(cause), _) => Err(cause.into()),
        }
    }
}

/// Finishes the complaint about a place outside a region, whose usual cause is swapped columns.
fn extent_of(world: &World) -> String {
    let bounds = world.raster().filter(|_| world.field().elevations().count() == 1).map(Raster::lon_lat_bounds);
    match bounds {
        Some(Ok([west, south, east, north])) => {
            format!(", which spans lon {west:.4} to {east:.4} and lat {south:.4} to {north:.4}")
        }
        _ => String::new(),
    }
}

#[derive(Clone, Copy)]
pub struct Columns {
    pub pair: Pair,
    pub indices: [usize; 2],
}

impl Columns {
    /// The pair that was asked for, or else the first in the header that suits the world.
    pub fn choose(header: &ByteRecord, asked: Option<Pair>, world: &World) -> Result<Self> {
        let present = Pair::all_in(header);
        let suitable = || present.iter().copied().find(|pair| pair.check(world).is_ok());
        let pair = asked.or_else(suitable).unwrap_or(present[0]);
        pair.check(world)?;
        let index = |axis: usize| match pair.columns(axis, header)[..] {
            [index] => Ok(index),
            [] => Err(anyhow!("no column is named {}", pair.names()[axis])),
            [first, second, ..] => {
                Err(anyhow!("columns {} and {} both mean {}; rename one", first + 1, second + 1, pair.names()[axis]))
            }
        };
        Ok(Self { pair, indices: [index(0)?, index(1)?] })
    }

    pub fn axis_of(&self, column: usize) -> Option<usize> {
        self.indices.iter().position(|&index| index == column)
    }
}
