//! The GeoTIFF tags and keys: where the pixels lie, in what units, and on what body.

use super::Cause;
use crate::raster::crs::keys::*;
use crate::raster::crs::{Crs, units};
use crate::raster::source::Scaling;
use glam::{DAffine2, DVec2};
use tiff_reader::Ifd;

/// Keys outside these say nothing of the system. They bound what a damaged directory can copy.
const KEY_RANGES: [std::ops::RangeInclusive<u16>; 4] = [1024..=1026, 2048..=2062, 3072..=3096, 4096..=4099];

pub(super) struct GeoKeys<'a> {
    ifd: &'a Ifd,
    keys: Keys,
}

impl<'a> GeoKeys<'a> {
    pub fn new(ifd: &'a Ifd) -> Result<Self, Cause> {
        let mut keys = Keys::default();
        let Some(tag) = ifd.tag(TAG_KEYS) else {
            return Ok(Self { ifd, keys });
        };
        let shorts = tag.value.as_u16_slice().unwrap_or_default();
        let entries = shorts.as_chunks::<4>().0.split_first().and_then(|(head, rest)| rest.get(..head[3].into()));
        let numbers = doubles(ifd, TAG_DOUBLES);
        let text = ifd.tag(TAG_TEXT).and_then(|tag| tag.value.as_str()).unwrap_or_default();
        // Offsets count stored bytes, and the library makes three of each that is not UTF-8.
        let text = text.replace(char::REPLACEMENT_CHARACTER, "?");
        for &[key, tag, count, value] in entries.ok_or("its GeoKey directory is damaged")? {
            if keys.0.contains_key(&key) || !KEY_RANGES.iter().any(|range| range.contains(&key)) {
                continue;
            }
            let span = usize::from(value)..usize::from(value) + usize::from(count.max(1));
            let value = match tag {
                0 => Some(Value::Short(value)),
                TAG_KEYS => shorts.get(span.start).copied().map(Value::Short),
                TAG_DOUBLES => numbers.get(span).map(|numbers| Value::Doubles(numbers.into())),
                TAG_TEXT => text.get(span.start..span.end.min(text.len())).map(|text| Value::Text(text.into())),
                _ => None,
            };
            keys.0.extend(value.map(|value| (key, value)));
        }
        Ok(Self { ifd, keys })
    }

    /// `None` if the keys name no system.
    pub fn crs(&self) -> Option<Crs> {
        self.keys.crs()
    }

    /// From pixel centres to the system's units, and whether a pixel stands for an area.
    pub fn transform(&self) -> Result<Option<(DAffine2, bool)>, Cause> {
        let [matrix, scale, ties] =
            [TAG_TRANSFORMATION, TAG_PIXEL_SCALE, TAG_TIE_POINTS].map(|tag| doubles(self.ifd, tag));
        let columns = match (&matrix[..], &scale[..], &ties[..]) {
            (_, &[dx, dy, ..], &[col, row, _, x, y, ..]) if matrix.is_empty() || dx * dy != 0.0 => {
                [dx, 0.0, 0.0, -dy, x - col * dx, y + row * dy]
            }
            (&[a, b, _, x, c, d, _, y, ..], ..) => [a, c, b, d, x, y],
            ([], [], []) => return Ok(None),
            _ => {
                return Err("it has control points or a pixel scale, but not a whole transform".into());
            }
        };
        let mut of_pixel = DAffine2::from_cols_array(&columns);
        let pixel_is_area = self.keys.code(RASTER_TYPE) != Some(PIXEL_IS_POINT);
        if pixel_is_area {
            of_pixel *= DAffine2::from_translation(DVec2::splat(0.5));
        }
        Ok(Some((of_pixel, pixel_is_area)))
    }

    /// The standard reads such a file as south-up, and GDAL as a mistake.
    pub fn has_negative_scale(&self) -> bool {
        doubles(self.ifd, TAG_PIXEL_SCALE).get(1).is_some_and(|&dy| dy < 0.0)
    }

    /// The metres in a unit of height, negative for depths, if the keys say.
    pub fn vertical_unit_m(&self) -> Result<Option<f64>, Cause> {
        let system = self.keys.code(VERTICAL_SYSTEM);
        let stated = self.keys.code(VERTICAL_UNIT).map(units::metres_in).transpose()?;
        if self.keys.short(VERTICAL_UNIT) == Some(USER_DEFINED) {
            return Err("its unit of height is user-defined, and so unknown".into());
        }
        let sign = if system.is_some_and(units::measures_depth) { -1.0 } else { 1.0 };
        let unit_m = stated.or(system.map(units::metres_in_vertical_system));
        Ok(unit_m.map(|unit_m| sign * unit_m))
    }

    /// The third axis of the pixel scale, which counts only beside a vertical system.
    pub fn vertical_scaling(&self) -> Option<Scaling> {
        self.keys.short(VERTICAL_SYSTEM)?;
        let scale = *doubles(self.ifd, TAG_PIXEL_SCALE).get(2).filter(|&&scale| scale != 0.0)?;
        let tie = doubles(self.ifd, TAG_TIE_POINTS);
        Some(Scaling { scale, offset: tie.get(5)? - tie.get(2)? * scale })
    }
}

fn doubles(ifd: &Ifd, tag: u16) -> Vec<f64> {
    ifd.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}
