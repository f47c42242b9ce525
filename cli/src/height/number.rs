//! Reads a coordinate as people type it: with a decimal point or comma, grouped digits or a hemisphere.

use super::columns::Pair;
use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A number, and its digits as they were typed but with a decimal point and no grouping.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub text: String,
}

/// What one cell means under each decimal mark.
pub struct Readings {
    with_point: Option<Number>,
    with_comma: Option<Number>,
}

impl Readings {
    pub fn of(cell: &str, pair: Pair, axis: usize) -> Self {
        let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '"').replace(['−', '–'], "-");
        if pair != Pair::LonLat {
            return Self { with_point: read(&cell, '.', Some(',')), with_comma: read(&cell, ',', Some('.')) };
        }
        // No angle reaches a thousand, so either mark is a decimal one.
        let angle = signed_angle(&cell, [['E', 'W'], ['N', 'S']][axis]);
        Self { with_point: read(&angle, '.', None), with_comma: read(&angle, ',', None) }
    }

    /// The mark that this cell proves its file to use.
    pub fn evidence(&self) -> Option<DecimalMark> {
        match (&self.with_point, &self.with_comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// `mark` settles a cell such as 1,234. The error finishes a sentence about the cell.
    pub fn resolve(self, mark: Option<DecimalMark>) -> Result<Number> {
        match (self.with_point, self.with_comma, mark) {
            (Some(number), None, _) | (None, Some(number), _) => Ok(number),
            (Some(number), _, Some(DecimalMark::Point)) | (_, Some(number), Some(DecimalMark::Comma)) => Ok(number),
            (Some(point), Some(comma), None) if point.value == comma.value => Ok(point),
            (Some(point), Some(comma), None) => {
                bail!("which is {} with --decimal point and {} with --decimal comma; pass one", point.text, comma.text)
            }
            (None, None, _) => bail!("which is not a decimal number; write one such as -12.5, or remove the row"),
        }
    }
}

/// Turns `122.2°W` into `-122.2`. A sign together with a hemisphere is left to fail.
fn signed_angle(cell: &str, [positive, negative]: [char; 2]) -> String {
    let cell = cell.to_ascii_uppercase();
    let without = |letter: char| cell.strip_suffix(letter).or(cell.strip_prefix(letter));
    let (sign, angle) = match (without(positive), without(negative)) {
        (Some(angle), _) => ("+", angle),
        (_, Some(angle)) => ("-", angle),
        _ => ("", cell.as_str()),
    };
    format!("{sign}{}", angle.trim().trim_end_matches(['°', 'º']).trim_end())
}

fn read(cell: &str, decimal: char, thousands: Option<char>) -> Option<Number> {
    let (whole, fraction) = cell.split_once(decimal).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let is_separator =
        |c: char| thousands.is_some_and(|mark| c == mark || c.is_whitespace() || matches!(c, '\'' | '’'));
    let mut groups = whole.split(is_separator);
    let mut text = groups.next()?.to_owned();
    let leading = text.trim_start_matches(['-', '+']);
    let may_be_grouped = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    for group in groups {
        (may_be_grouped && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
        text.push_str(group);
    }
    // Rust's parser would take the other reading's decimal point for its own.
    (!text.contains('.')).then_some(())?;
    if let Some(fraction) = fraction {
        text.extend([".", fraction]);
    }
    let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
    Some(Number { value, text: text.strip_prefix('+').map(str::to_owned).unwrap_or(text) })
}
