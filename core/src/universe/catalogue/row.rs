//! One row of a catalogue, as a star.

use super::columns::{Column, Columns, HOUR_DEG, Place};
use super::listing::{ABSOLUTE_MAGNITUDES, FARTHEST_LY, Listing, TEMPERATURES_K};
use crate::files::table::{Doubt, Fault, Marks, Readings, Row, Table, quoted, tidied};
use crate::universe::sky::OWN_SUN_LY;
use crate::universe::star::{PARSEC_LY, SUN_MAGNITUDE, distance_modulus, dwarf_temperature_k};
use crate::universe::structure::{HOME_LY, Structure};
use glam::{DMat3, DVec3};
use libm::sincos;
use std::ops::RangeInclusive;

/// Its columns are the galactic axes in J2000's equatorial ones (The Hipparcos and Tycho Catalogues, 1.5.3).
const GALACTIC_AXES: DMat3 = DMat3::from_cols(
    DVec3::new(-0.054_875_560_4, -0.873_437_090_2, -0.483_835_015_5),
    DVec3::new(0.494_109_427_9, -0.444_829_630_0, 0.746_982_244_5),
    DVec3::new(-0.867_666_149_0, -0.198_076_373_4, 0.455_983_776_2),
);
/// What versions of HYG write for a distance that is not known.
const UNKNOWN_PC: [f64; 2] = [1e5, 1e7];
/// How much fainter a star is at so many parsecs than at so many light years.
const PARSEC_MAGNITUDES: f64 = 2.567;
/// The absolute magnitude of the brightest that are known.
const BRIGHTEST_STAR: f64 = -12.0;
/// The temperature at which each spectral class starts, and at which the last ends.
const CLASSES: &str = "OBAFGKML";
const CLASS_K: [f64; 9] = [50_000.0, 30_000.0, 9700.0, 7200.0, 5950.0, 5250.0, 3850.0, 2300.0, 1300.0];

pub enum Entry {
    Star(Listing),
    Sun,
    /// Its distance is not known.
    Unplaced,
}

pub struct RowReader<'a> {
    pub table: &'a Table<'a>,
    pub columns: &'a Columns,
    pub marks: &'a Marks,
    pub structure: &'a Structure,
    pub row: &'a Row,
}

pub fn readings(cell: &[u8], may_be_grouped: bool) -> Readings {
    let cell = String::from_utf8_lossy(cell);
    if may_be_grouped { Readings::of(&cell) } else { Readings::of_small(cell.trim_end_matches('°')) }
}

impl RowReader<'_> {
    pub fn name(&self) -> String {
        let named = self.columns.names.iter().find(|(index, _)| !self.row.cells[*index].is_empty());
        named.map_or(String::new(), |&(index, prefix)| {
            let name = String::from_utf8_lossy(&self.row.cells[index]);
            prefix.split_whitespace().chain(name.split_whitespace()).collect::<Vec<_>>().join(" ")
        })
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        let (line, name): (_, String) = (self.row.line, self.name().chars().take(60).collect());
        Fault(if name.is_empty() { format!("line {line}: {cause}") } else { format!("line {line} ({name}): {cause}") })
    }

    pub fn entry(&self) -> Result<Entry, Fault> {
        let Columns { apparent, absolute, .. } = *self.columns;
        let equatorial_ly = self.equatorial_ly()?;
        let (seen, own) =
            (self.optional(apparent, false, -30.0..=35.0)?, self.optional(absolute, false, -30.0..=35.0)?);
        let Some(offset_ly) = equatorial_ly.map(|ly| GALACTIC_AXES.transpose() * ly) else {
            return Ok(Entry::Unplaced);
        };
        if offset_ly.length() < OWN_SUN_LY {
            let is_sun = seen.map(|seen| seen < -25.0).or(own.map(|own| (own - SUN_MAGNITUDE).abs() < 0.1));
            return match is_sun {
                Some(false) => {
                    Err(self.fault("its distance is 0, and it is not as bright as the Sun; give its distance"))
                }
                _ => Ok(Entry::Sun),
            };
        }
        let modulus = distance_modulus(offset_ly.length_squared());
        let fits_light_years = |(seen, own): (f64, f64)| (modulus - (seen - own) - PARSEC_MAGNITUDES).abs() < 0.5;
        if self.columns.is_like_hyg && seen.zip(own).is_some_and(fits_light_years) {
            return Err(
                self.fault("its magnitudes show a distance in light years, not parsecs; call the column dist_ly")
            );
        }
        let magnitude = seen.map(|seen| seen - modulus).or(own).ok_or_else(|| self.fault("it has no magnitude"))?;
        if !ABSOLUTE_MAGNITUDES.contains(&magnitude) {
            return Err(self.fault(format!("no star has an absolute magnitude of {magnitude:.1}; check its distance")));
        }
        // The sky at home then has the catalogue's own magnitudes, unless this galaxy's dust would hide any star there.
        let dust = seen.map_or(0.0, |_| self.structure.extinction(HOME_LY, HOME_LY + offset_ly));
        let magnitude = (magnitude - dust).max(magnitude.min(BRIGHTEST_STAR));
        let temperature_k = self.temperature_k()?.unwrap_or_else(|| dwarf_temperature_k(magnitude));
        let too_far = || self.fault(format!("it lies beyond the limit of {FARTHEST_LY} light years"));
        Listing::new(offset_ly, magnitude, temperature_k).map(Entry::Star).ok_or_else(too_far)
    }

    fn equatorial_ly(&self) -> Result<Option<DVec3>, Fault> {
        let scaled = |column: Column| Ok(self.number(column, true)? * column.unit.unwrap_or(1.0));
        let (ra, dec, distance_ly) = match self.columns.place {
            Place::Axes([x, y, z]) => {
                let place_ly = DVec3::new(scaled(x)?, scaled(y)?, scaled(z)?);
                return Ok((!is_unknown(place_ly.length())).then_some(place_ly));
            }
            Place::Distant { ra, dec, distance } => {
                let distance_ly = scaled(distance)?;
                if !(0.0..=FARTHEST_LY).contains(&distance_ly) && !is_unknown(distance_ly) {
                    return Err(self.complain(distance, format!("and must be from 0 to {FARTHEST_LY} light years")));
                }
                (ra, dec, (!is_unknown(distance_ly)).then_some(distance_ly))
            }
            // Gaia has no parallax for many of its stars.
            Place::Shifting { ra, dec, parallax } if self.text(parallax).is_empty() => (ra, dec, None),
            // Noise leaves a far star's parallax near nothing, or under it.
            Place::Shifting { ra, dec, parallax } => {
                (ra, dec, Some(PARSEC_LY / scaled(parallax)?).filter(|ly| (0.0..=FARTHEST_LY).contains(ly)))
            }
        };
        // Lists of the nearest stars give the Sun no direction.
        if distance_ly.is_some_and(|ly| ly < OWN_SUN_LY) {
            return Ok(Some(DVec3::ZERO));
        }
        let (ra_sine, ra_cosine) = sincos(self.angle_deg(ra, 0.0..=360.0, HOUR_DEG)?.to_radians());
        let (dec_sine, dec_cosine) = sincos(self.angle_deg(dec, -90.0..=90.0, 1.0)?.to_radians());
        Ok(distance_ly.map(|ly| ly * DVec3::new(dec_cosine * ra_cosine, dec_cosine * ra_sine, dec_sine)))
    }

    /// An angle in three parts with no `h`, `d` or `°` is by custom in `usual_unit`.
    fn angle_deg(&self, column: Column, range_deg: RangeInclusive<f64>, usual_unit: f64) -> Result<f64, Fault> {
        let text = self.text(column);
        let (value, unit) = match sexagesimal(&text) {
            Some(value) => {
                let marked = text.contains('h').then_some(HOUR_DEG).or(text.contains(['d', '°']).then_some(1.0));
                let unit = marked.unwrap_or(usual_unit);
                if column.unit.is_some_and(|named| named != unit) {
                    let written = if unit == HOUR_DEG { "hours" } else { "degrees" };
                    let cause =
                        format!("which reads as {written}, unlike the header; rename the column, or use decimals");
                    return Err(self.complain(column, cause));
                }
                (value, Some(unit))
            }
            None => (self.number(column, false)?, column.unit),
        };
        let no_unit = "and the header gives it no unit; call the column ra_deg or ra_hours";
        let unit = unit.ok_or_else(|| self.complain(column, no_unit))?;
        if range_deg.contains(&(value * unit)) {
            return Ok(value * unit);
        }
        let [low, high] = [range_deg.start(), range_deg.end()].map(|degrees| (degrees / unit * 1e3).round() / 1e3);
        let hint = if unit == HOUR_DEG { " hours; call the column ra_deg if it is in degrees" } else { "" };
        Err(self.complain(column, format!("and must be from {low} to {high}{hint}")))
    }

    fn temperature_k(&self) -> Result<Option<f64>, Fault> {
        let Columns { temperature, colour_index, spectrum, .. } = *self.columns;
        // Ballesteros, "New insights into black bodies". No star is bluer than the clamp.
        let of_index =
            |index: f64| 4600.0 * [1.7, 0.62].map(|shift| 1.0 / (0.92 * index.max(-0.4) + shift)).iter().sum::<f64>();
        let by_index = self.optional(colour_index, false, -2.0..=7.0)?.map(of_index);
        let by_class = || class_temperature_k(&self.text(spectrum?));
        Ok(self.optional(temperature, true, TEMPERATURES_K)?.or(by_index).or_else(by_class))
    }

    fn optional(
        &self,
        column: Option<Column>,
        is_large: bool,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>, Fault> {
        let Some(column) = column.filter(|column| !self.row.cells[column.index].is_empty()) else { return Ok(None) };
        let value = self.number(column, is_large)?;
        let outside = || self.complain(column, format!("and must be from {} to {}", range.start(), range.end()));
        if range.contains(&value) { Ok(Some(value)) } else { Err(outside()) }
    }

    fn number(&self, column: Column, may_be_grouped: bool) -> Result<f64, Fault> {
        let cell = &self.row.cells[column.index];
        match readings(cell, may_be_grouped).resolve(self.marks.for_cell(cell, self.table.separator)) {
            Ok(number) => Ok(number.value),
            Err(Doubt::NoNumber) => Err(self.complain(column, "which is not a number; correct it, or remove the row")),
            Err(Doubt::Ambiguous { with_point, with_comma }) => Err(self.complain(
                column,
                format!(
                    "which may be {} or {}; write the file with one decimal mark, and no thousands separators",
                    with_point.text, with_comma.text
                ),
            )),
        }
    }

    fn text(&self, column: Column) -> String {
        tidied(&String::from_utf8_lossy(&self.row.cells[column.index])).into_owned()
    }

    fn complain(&self, column: Column, cause: impl std::fmt::Display) -> Fault {
        let name = String::from_utf8_lossy(&self.table.header.cells[column.index]);
        self.fault(format!("{name} is {}, {cause}", quoted(&self.row.cells[column.index])))
    }
}

fn is_unknown(distance_ly: f64) -> bool {
    UNKNOWN_PC.iter().any(|parsecs| (distance_ly / (parsecs * PARSEC_LY) - 1.0).abs() < 1e-6)
}

/// Reads `-16 42 58.0`, `6:45:08.9` or `6h45m08.9s`. Two parts may be a time whose hours a spreadsheet has hidden.
fn sexagesimal(text: &str) -> Option<f64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |rest| (-1.0, rest));
    let mut parts =
        digits.split(|c: char| c.is_whitespace() || ":hdms°'′’\"″”".contains(c)).filter(|part| !part.is_empty());
    let [whole, minutes] = [parts.next()?, parts.next()?].map(|part| part.parse::<u16>().ok().map(f64::from));
    let (minutes, seconds) = (minutes?, Readings::of_small(parts.next()?).resolve(None).ok()?.value);
    let is_sound = parts.next().is_none() && minutes < 60.0 && (0.0..=60.0).contains(&seconds);
    is_sound.then_some(sign * (whole? + minutes / 60.0 + seconds / 3600.0))
}

/// Of a type such as `K1V`, `dM4.5e` or `DA2`.
fn class_temperature_k(spectrum: &str) -> Option<f64> {
    // A white dwarf's number is 50,400 K over its temperature.
    if let Some(kind) = spectrum.strip_prefix('D') {
        let number: f64 = kind.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(5.0);
        return Some(50_400.0 / number.clamp(0.5, 15.0));
    }
    let mut letters = spectrum.trim_start_matches(['s', 'd', 'g']).chars();
    let class = CLASSES.find(letters.next()?)?;
    let tenths = letters.next().and_then(|digit| digit.to_digit(10)).unwrap_or(5);
    Some(CLASS_K[class] + (CLASS_K[class + 1] - CLASS_K[class]) * f64::from(tenths) / 10.0)
}
