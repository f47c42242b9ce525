//! Places worth a visit, found by searching the field.

mod crater;
mod search;
mod summit;

pub use crate::field::water::WaterPlace;
pub use crater::Crater;
pub use summit::Summit;

use crate::field::water::Drainage;
use crate::world::World;
use crate::{Cancel, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Places {
    pub summit: Summit,
    pub largest_river_mouth: Option<WaterPlace>,
    pub largest_lake: Option<WaterPlace>,
    pub deepest_crater: Option<Crater>,
}

/// The same world always gives the same answer. The summit and the crater are the best that a search
/// from coarse to fine meets, so a narrow peak far from high ground can escape it.
pub fn places(world: &World) -> Result<Places> {
    let drainage = world.field().drainage(&Cancel::default())?;
    Ok(Places {
        summit: summit::highest(world)?,
        largest_river_mouth: drainage.and_then(Drainage::largest_river_mouth),
        largest_lake: drainage.and_then(Drainage::largest_lake),
        deepest_crater: crater::deepest(world)?,
    })
}
