//! The scripted flight from orbit to the ground that the command, tests and benchmarks share.

use crate::Result;
use crate::geo::{Foot, Shape};
use crate::query;
use crate::select::View;
use crate::world::World;

/// Straight down onto one place, looking down at first and north at the horizon in the end.
#[derive(Clone, Copy, Debug)]
pub struct Descent {
    shape: Shape,
    foot: Foot,
    ground_m: f64,
}

impl Descent {
    pub const END_ALTITUDE_M: f64 = 2.0;

    pub fn new(world: &World, place: [f64; 2]) -> Result<Self> {
        let foot = world.shape().foot_of_map(place)?;
        Ok(Self { shape: *world.shape(), foot, ground_m: query::top_height(world, &foot)? })
    }

    /// From here the whole body fits a 60 degree lens.
    pub fn start_altitude_m(&self) -> f64 {
        (2.0 * self.shape.radius_m()).max(2.0 * Self::END_ALTITUDE_M)
    }

    /// How many times the altitude halves on the way.
    pub fn halvings(&self) -> f64 {
        libm::log2(self.start_altitude_m() / Self::END_ALTITUDE_M)
    }

    /// The view when `progress`, from 0 to 1, of the halvings are done.
    pub fn view(&self, progress: f64) -> View {
        self.view_from(Self::END_ALTITUDE_M * libm::exp2(self.halvings() * (1.0 - progress.clamp(0.0, 1.0))))
    }

    pub fn view_from(&self, altitude_m: f64) -> View {
        let axes = self.foot.east_north_up(&self.shape);
        let steepness = (altitude_m / self.shape.radius_m()).min(1.0).sqrt();
        let (sin, cos) = libm::sincos((10.0 + 80.0 * steepness).to_radians());
        View::new(
            self.foot.raised(self.ground_m + altitude_m),
            axes.y_axis * cos - axes.z_axis * sin,
            axes.z_axis * cos + axes.y_axis * sin,
        )
    }
}
