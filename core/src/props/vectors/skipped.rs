//! Why features were left out.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// Its geometry is null or empty.
    NoGeometry,
    /// Its geometry is not one of GeoJSON's, or its coordinates are not nested numbers.
    Malformed,
    /// A coordinate is not finite, or is off the globe or its map.
    OutOfRange,
    /// It has too few distinct points, or no area.
    Degenerate,
    /// A building's rings cross themselves or each other.
    SelfCrossing,
    /// A courtyard is not inside its outline.
    StrayHole,
    /// It has over 2²⁰ points, or is so tangled that checking it would take far longer than reading it.
    TooIntricate,
    /// The file lacks nodes or ways that it is made of, as at the edge of an extract.
    MissingParts,
    /// The ways of a multipolygon do not join into rings.
    Unclosed,
}

const NAMES: [&str; 9] = [
    "no_geometry",
    "malformed",
    "out_of_range",
    "degenerate",
    "self_crossing",
    "stray_hole",
    "too_intricate",
    "missing_parts",
    "unclosed",
];

/// How many features were left out for each flaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped([u64; NAMES.len()]);

impl Skipped {
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn count(&self, flaw: Flaw) -> u64 {
        self.0[flaw as usize]
    }

    /// The flaws that were found, by name.
    pub fn causes(&self) -> impl Iterator<Item = (&'static str, u64)> {
        NAMES.into_iter().zip(self.0).filter(|(_, count)| *count > 0)
    }

    pub(super) fn add(&mut self, flaw: Flaw) {
        self.0[flaw as usize] += 1;
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let causes = self.causes().map(|(name, count)| format!("{count} {}", name.replace('_', " ")));
        f.write_str(&causes.collect::<Vec<_>>().join(", "))
    }
}
