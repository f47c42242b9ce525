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
    (by_vector: $($Single:ident),*; by_group: $($Whole:ident),*) => {
        steps!($($Single,)* $($Whole),*);

        impl Step {
            /// Takes at most `GROUP` vectors.
            #[cfg_attr(not(unoptimised), inline(always))]
            pub fn apply<L: Lanes>(&self, lanes: L, places: &[Place<L>], sums: &mut [Sums<L>]) {
                match self {
                    $(Self::$Single(step) => {
                        for (place, sums) in places.iter().zip(sums) {
                            step.apply(lanes, place, sums);
                        }
                    })*
                    $(Self::$Whole(step) => step.apply(lanes, places, sums),)*
                }
            }
        }
    };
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

steps!(
    by_vector: Swell, Continents, Detail, Cracks, Dunes, Volcanoes, Bumps, Terraces, Stencil;
    by_group: Octave, Craters, Gullies
);
