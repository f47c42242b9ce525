//! The per-sample maths. Generated ground is a list of steps, each of which updates a few sums.
//!
//! A new landform is a new kind of step. Schedules run steps without knowing what they do.

mod craters;
mod layers;
mod provinces;
mod relief;
mod stripes;

pub use craters::{Balls, CraterForm, Craters, RIM_DIAMETER, Volcanoes};
pub use layers::{Bumps, Stencil, Terraces};
pub use provinces::{Continents, Detail, Swell};
pub use relief::{Cracks, Octave};
pub use stripes::{Dunes, Gullies, Stripes};

use super::lanes::Lanes;
use super::sums::{GAINS, Place, Sums};

/// How far a step can move the ground, for each gain and then for relief that has none.
pub type Reach = [f32; GAINS + 1];
pub const UNGAINED: usize = GAINS;

macro_rules! steps {
    ($($Kind:ident),*) => {
        #[derive(Clone, Debug)]
        pub enum Step {
            $($Kind(Box<$Kind>)),*
        }

        $(impl From<$Kind> for Step {
            fn from(step: $Kind) -> Self {
                Self::$Kind(Box::new(step))
            }
        })*

        impl Step {
            #[cfg_attr(not(unoptimised), inline(always))]
            pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
                match self {
                    $(Self::$Kind(step) => step.apply(lanes, place, sums)),*
                }
            }

            pub fn reach(&self) -> Reach {
                let mut reach = Reach::default();
                match self {
                    $(Self::$Kind(step) => step.reach(&mut reach)),*
                }
                reach
            }
        }
    };
}

steps!(Swell, Continents, Detail, Octave, Cracks, Gullies, Dunes, Craters, Volcanoes, Bumps, Terraces, Stencil);
