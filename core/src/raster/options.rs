//! What a user can say about a file, where the file itself does not.

use crate::error::check_range;
use crate::{Error, Result};
use serde::Deserialize;
use std::str::FromStr;

/// Each has the same name in a world file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RasterOptions {
    /// The heights of the lowest and highest value of an integer type, or of floats 0 and 1.
    pub height_range_m: Option<[f64; 2]>,
    /// Between the pixels of a heightmap that has no coordinates.
    pub spacing_m: Option<f64>,
    /// The metres in one stored unit.
    pub height_scale: Option<f64>,
    /// The stored value that marks a void.
    pub nodata: Option<f64>,
    /// Columns and rows of a raw file.
    pub size_px: Option<[u32; 2]>,
    pub sample_type: Option<SampleType>,
    pub byte_order: Option<ByteOrder>,
    pub encoding: Option<Encoding>,
    /// The coordinate system: `EPSG:n`, a PROJ string, WKT, or `earth`, `moon` or `mars` for degrees.
    pub crs: Option<String>,
    /// The outer edges, in the system's units: west, south, east and north.
    pub bounds: Option<[f64; 4]>,
}

/// What a file's pixels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Heights,
    /// As `unpack_rgb` reads it.
    Colour,
}

/// An enum that users name, in any letter case.
macro_rules! named {
    ($(#[$doc:meta])* $Name:ident, $field:literal, $($Variant:ident = $name:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        #[serde(try_from = "String")]
        pub enum $Name {
            $($Variant),+
        }

        impl $Name {
            pub const ALL: &[Self] = &[$(Self::$Variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name),+
                }
            }
        }

        impl FromStr for $Name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let typed = text.trim().replace(['_', ' '], "-");
                let found = Self::ALL.iter().find(|one| one.name().eq_ignore_ascii_case(&typed));
                found.copied().ok_or_else(|| Error::invalid($field, text, format!("one of {}", [$($name),+].join(", "))))
            }
        }

        impl TryFrom<String> for $Name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self> {
                text.parse()
            }
        }
    };
}

named!(
    /// Of a raw file.
    SampleType, "sample_type", U8 = "u8", U16 = "u16", I16 = "i16", U32 = "u32", I32 = "i32", F32 = "f32"
);
named!(
    /// Of a raw file.
    ByteOrder, "byte_order", Little = "little", Big = "big"
);
named!(
    /// How a picture's red, green and blue hold a height.
    Encoding, "encoding", Grey = "grey", TerrainRgb = "terrain-rgb", Terrarium = "terrarium"
);

impl RasterOptions {
    /// These settings, and those of `other` where these say nothing.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            height_range_m: self.height_range_m.or(other.height_range_m),
            spacing_m: self.spacing_m.or(other.spacing_m),
            height_scale: self.height_scale.or(other.height_scale),
            nodata: self.nodata.or(other.nodata),
            size_px: self.size_px.or(other.size_px),
            sample_type: self.sample_type.or(other.sample_type),
            byte_order: self.byte_order.or(other.byte_order),
            encoding: self.encoding.or(other.encoding),
            crs: self.crs.clone().or_else(|| other.crs.clone()),
            bounds: self.bounds.or(other.bounds),
        }
    }

    /// Checks what needs no file.
    pub(super) fn check(&self) -> Result<()> {
        if let Some(spacing_m) = self.spacing_m {
            check_range("spacing_m", spacing_m, 0.001..=1e6)?;
        }
        if let Some(scale) = self.height_scale.filter(|scale| !(1e-12..=1e9).contains(&scale.abs())) {
            return Err(Error::invalid("height_scale", scale, "from 1e-12 to 1e9, or negative for depths"));
        }
        self.size_px.iter().flatten().try_for_each(|&side| check_range("each of size_px", side, 1..=1 << 22))?;
        if let Some(bounds) = self.bounds.filter(|b| !b.iter().all(|x| x.is_finite()) || b[0] == b[2] || b[1] >= b[3]) {
            return Err(Error::invalid("bounds", format!("{bounds:?}"), "west, south, east and north, in that order"));
        }
        match self.height_range_m {
            Some([low, high]) if !(-1e10 <= low && low < high && high <= 1e10) => Err(Error::invalid(
                "height_range_m",
                format!("{low},{high}"),
                "a lower height and then a higher one, both within 1e10 m of zero",
            )),
            Some(_) if self.height_scale.is_some() => {
                Err(Error::invalid("height_scale", "given", "left out beside height_range_m"))
            }
            _ => Ok(()),
        }
    }
}
