//! Which columns hold the positions, and where those lie on a world.

use anyhow::{Result, anyhow, bail, ensure};
use csv::ByteRecord;
use facett::World;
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
            let name = String::from_utf8_lossy(name).to_lowercase();
            let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.next().is_some_and(|word| self.spellings()[axis].contains(&word))
                && words.all(|word| self.units().contains(&word))
        };
        (0..header.len()).filter(|&column| is_named(&header[column])).collect()
    }

    pub fn all_in(header: &ByteRecord) -> Vec<Self> {
        let is_present = |pair: &Self| (0..2).all(|axis| !pair.columns(axis, header).is_empty());
        [Self::LonLat, Self::Metres, Self::Pixel].into_iter().filter(is_present).collect()
    }

    /// Passes if this pair can name a place on the world.
    fn check(self, world: &World) -> Result<()> {
        match (self, world.raster()) {
            (Self::LonLat, Some(raster)) => drop(raster.map_of_lon_lat(0.0, 0.0)?),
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
            (Self::LonLat, Some(raster)) if shape.is_plane() => raster.map_of_lon_lat(first, second)?,
            (Self::Pixel, Some(raster)) => {
                let [last_col, last_row] = raster.size().map(|side| f64::from(side - 1));
                ensure!(
                    (-0.5..=last_col + 0.5).contains(&first) && (-0.5..=last_row + 0.5).contains(&second),
                    "col,row {first},{second} is outside the file, whose pixels run from 0,0 to {last_col},{last_row}"
                );
                raster.map_of_pixel(first, second)
            }
            _ => [first, second],
        };
        match (shape.foot_of_map(place), self) {
            (Ok(_), _) => Ok(place),
            // The outer half of an edge pixel may overhang a region, and has the edge's height.
            (Err(_), Self::Pixel) => Ok(shape.map_of_foot(&shape.project([place[0], place[1], 0.0].into()).0)),
            (Err(_), Self::LonLat) if shape.is_plane() => bail!("lon,lat {first},{second} is outside the region"),
            (Err(cause), Self::Metres) => bail!("{cause} (metres from the centre)"),
            (Err(cause), Self::LonLat) => Err(cause.into()),
        }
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
