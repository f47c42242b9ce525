//! Heights that are spread over red, green and blue: Mapbox's Terrain-RGB and Mapzen's Terrarium.

use crate::Result;
use crate::raster::colour::is_translucent;
use crate::raster::grid::{Grid, Window};
use crate::raster::source::{Header, Scaling, Source};
use crate::raster::{Encoding, pack_rgb, unpack_rgb};

/// Turns a picture's values into heights, in place. Encoded black, which writers use for fill, is a void.
pub(super) fn decode(encoding: Encoding, nodata: Option<f64>, values: &mut [f32]) {
    let (steps_a_metre, lowest_m) = match encoding {
        Encoding::Grey => (1.0, 0.0),
        Encoding::TerrainRgb => (10.0, -10_000.0),
        Encoding::Terrarium => (256.0, -32_768.0),
    };
    let void = nodata.map_or(f32::NAN, |void| void as f32);
    for value in values {
        if is_translucent(*value) {
            *value = unpack_rgb(*value).map_or(f32::NAN, pack_rgb);
        }
        let height = ((f64::from(*value) + lowest_m * steps_a_metre) / steps_a_metre) as f32;
        *value = if *value == 0.0 && encoding != Encoding::Grey || height == void { f32::NAN } else { height };
    }
}

pub(super) fn rescale(values: &mut [f32], Scaling { scale, offset }: Scaling) {
    values.iter_mut().for_each(|value| *value = (f64::from(*value) * scale + offset) as f32);
}

/// The heights in a picture.
#[derive(Debug)]
pub(super) struct Encoded {
    colours: Box<dyn Source>,
    header: Header,
    encoding: Encoding,
    nodata: Option<f64>,
}

impl Encoded {
    /// With no encoding, the colours stay colours.
    pub fn wrap(colours: Box<dyn Source>, encoding: Option<Encoding>, nodata: Option<f64>) -> Box<dyn Source> {
        let Some(encoding) = encoding else {
            return colours;
        };
        let mut header = Header { integer_range: None, to_metres: Some(Scaling::IDENTITY), ..colours.header().clone() };
        // The file's overviews were averaged channel by channel, which garbles heights.
        header.sizes.truncate(1);
        Box::new(Self { colours, header, encoding, nodata })
    }
}

impl Source for Encoded {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let mut grid = self.colours.read(image, window, Scaling::IDENTITY)?;
        decode(self.encoding, self.nodata, &mut grid.values);
        rescale(&mut grid.values, to_metres);
        Ok(grid)
    }

    fn is_absent(&self, window: Window) -> bool {
        self.colours.is_absent(window)
    }

    fn held_bytes(&self) -> usize {
        self.colours.held_bytes()
    }
}
