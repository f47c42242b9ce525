//! `FacettPlanet` and `FacettTerrain`. Extension classes cannot inherit from one another, so macros
//! give both their properties and methods, and `Ground` does the work.

mod class;
mod frames;
mod lull;
mod methods;

use crate::ground::Seat;
pub use class::{FacettPlanet, FacettTerrain};
use facett::world::{Description, Preset, ShapeDescription};
use facett::{Error, Result, World};
use glam::DVec3;

impl FacettPlanet {
    fn default_description() -> Description {
        Description::of_preset(Preset::Earthlike)
    }

    /// For a `FacettSystem`: makes this the ground of another body, or of none.
    pub(crate) fn lodge(&mut self, world: Option<World>, is_home: bool) {
        self.ground.lodge(world, is_home);
        if self.viewport.is_some() {
            self.sync_without_waiting();
        }
    }

    /// The lodged world, with all that the game has done to it.
    pub(crate) fn edited_world(&mut self) -> Result<World> {
        if self.viewport.is_some() {
            self.sync_without_waiting();
        }
        self.ground.edits.made().unwrap_or_else(|| self.open_world())
    }

    pub(crate) fn seat(&self) -> Result<Seat> {
        match self.placement {
            _ if self.ground.lodging.is_some() => Ok(Seat::Space),
            0 => Ok(Seat::Surface),
            1 => Ok(Seat::Centre(DVec3::new(self.centre_x_m, self.centre_y_m, self.centre_z_m))),
            other => Err(Error::invalid("placement", other, "0 (Surface) or 1 (Centre)")),
        }
    }
}

impl FacettTerrain {
    fn default_description() -> Description {
        let mut description = Description::of_preset(Preset::Earthlike);
        description.shape = Some(ShapeDescription { size_m: Some([8192.0; 2]), ..ShapeDescription::default() });
        description
    }

    pub(crate) fn seat(&self) -> Result<Seat> {
        Ok(Seat::Surface)
    }
}
