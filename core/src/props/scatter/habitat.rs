//! How well some ground suits a rule.

use super::Rule;
use crate::field::Cover;

/// The widest that a range of altitude, and one of depth, counts as when it is feathered.
const WIDEST_M: [f64; 2] = [1000.0, 10.0];

/// The ground under one object.
pub struct Conditions {
    /// The cosine of the slope.
    pub level: f32,
    pub height_m: f32,
    pub depth_m: f32,
    pub cover: Cover,
}

/// One end of a range that rules something out.
struct Limit {
    /// In the order of `Habitat::suitability`.
    quantity: usize,
    end: f32,
    /// The suitability that a unit more of the quantity adds.
    gain: f32,
}

pub struct Habitat(Vec<Limit>);

impl Habitat {
    pub fn new(rule: &Rule) -> Self {
        let mut limits = Vec::new();
        let mut add = |quantity: usize, ends: [f64; 2], [lowest, highest]: [f64; 2], widest: f64| {
            let feather = rule.feather * (ends[1] - ends[0]).min(widest);
            // A slope is tested by its cosine, which saves an arc cosine for each object.
            let scale = |value: f64| if quantity == 0 { -libm::cos(value.to_radians()) } else { value };
            for (end, inward, counts) in [(ends[0], 1.0, ends[0] > lowest), (ends[1], -1.0, ends[1] < highest)] {
                if counts {
                    let width = (scale(end + inward * feather) - scale(end)).abs().max(1e-20);
                    limits.push(Limit { quantity, end: scale(end) as f32, gain: (inward / width) as f32 });
                }
            }
        };
        add(0, rule.slope_deg, [0.0, 90.0], 90.0);
        add(1, rule.altitude_m, [-super::ANY_HEIGHT_M, super::ANY_HEIGHT_M], WIDEST_M[0]);
        add(2, rule.depth_m, [0.0, super::ANY_HEIGHT_M], WIDEST_M[1]);
        (3..).zip(rule.covers()).for_each(|(quantity, (_, ends))| add(quantity, ends, [0.0, 1.0], 1.0));
        Self(limits)
    }

    /// The share of objects that stay, from 0 to 1.
    #[inline]
    pub fn suitability(&self, ground: &Conditions) -> f32 {
        let Cover { vegetation, ice, ejecta, basalt, wetness, minerals } = ground.cover;
        let values =
            [-ground.level, ground.height_m, ground.depth_m, vegetation, ice, ejecta, basalt, wetness, minerals];
        self.0.iter().fold(1.0, |least, limit| {
            let share = (values[limit.quantity] - limit.end) * limit.gain;
            // A range with no width, such as a depth of 0, holds its own end.
            if share < least && (share != 0.0 || limit.gain.abs() < 1e19) { share } else { least }
        })
    }
}
