//! Closes a globe at a pole, where all the columns meet and need not agree.
//!
//! Inside a cap that ends at the outermost row, the surface eases to one height with no slope.

use super::Sample;
use super::cursor::Cursor;
use super::grid::Window;
use super::level::Level;
use super::locate::Locator;
use super::source::Ellipsoid;
use crate::Result;
use std::sync::OnceLock;

/// A row nearer to the pole than this many rows lies on it, and gets a cap of half a row.
const ON_THE_POLE: f64 = 0.1;
/// The pole's height is the mean of at most this many pixels, so that it reads few blocks.
const MAX_RING_PIXELS: i32 = 64;

#[derive(Debug)]
pub(super) struct Cap {
    /// 1 in the north and -1 in the south.
    side: f64,
    radius_degrees: f64,
    radius_m: f64,
    row: i32,
    height_m: OnceLock<f32>,
}

impl Cap {
    pub fn both(ellipsoid: Ellipsoid, level: &Level, locator: &Locator) -> [Self; 2] {
        let rows_per_degree = locator.pixel_of_map.matrix2.y_axis.y;
        [1.0, -1.0].map(|side: f64| {
            let row = if side * rows_per_degree > 0.0 { level.size[1] - 1 } else { 0 };
            let lat = (f64::from(row) - locator.pixel_of_map.translation.y) / rows_per_degree;
            let (gap, row_degrees) = (90.0 - side * lat, rows_per_degree.abs().recip());
            let radius = if gap < ON_THE_POLE * row_degrees { row_degrees / 2.0 } else { gap };
            let radius_degrees = radius.min(90.0);
            Self {
                side,
                radius_degrees,
                radius_m: radius_degrees * ellipsoid.metres_per_degree(90.0).y,
                row,
                height_m: OnceLock::new(),
            }
        })
    }

    pub fn contains(&self, lat: f64) -> bool {
        self.side * lat > 90.0 - self.radius_degrees
    }

    pub fn height_m(&self, cursor: &mut Cursor) -> Result<f32> {
        if let Some(&height_m) = self.height_m.get() {
            return Ok(height_m);
        }
        let columns = cursor.level.size[0];
        let count = columns.min(MAX_RING_PIXELS);
        let mut sum = 0.0;
        for index in 0..count {
            let mut height = [0.0];
            cursor.read(Window::new([index * columns / count, self.row], [1, 1]), &mut height)?;
            sum += f64::from(height[0]);
        }
        Ok(*self.height_m.get_or_init(|| (sum / f64::from(count)) as f32))
    }

    /// Eases a sample at a latitude that the cap contains.
    pub fn ease(&self, lat: f64, sample: &mut Sample, cursor: &mut Cursor) -> Result<()> {
        let pole_m = self.height_m(cursor)?;
        let t = (90.0 - self.side * lat).max(0.0) / self.radius_degrees;
        let weight = (t * t * (3.0 - 2.0 * t)) as f32;
        let weight_north = (-self.side * 6.0 * t * (1.0 - t) / self.radius_m) as f32;
        let above_m = sample.height_m - pole_m;
        *sample = Sample {
            height_m: pole_m + weight * above_m,
            slope_east: weight * sample.slope_east,
            slope_north: weight * sample.slope_north + weight_north * above_m,
        };
        Ok(())
    }
}
