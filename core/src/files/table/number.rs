//! Reads a number as people type it: with a decimal point or comma, grouped digits or a hemisphere.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Why a cell gives no number.
#[derive(Debug)]
pub enum Doubt {
    NoNumber,
    Ambiguous { with_point: Number, with_comma: Number },
}

/// The decimal marks that a file's numbers have proved so far.
#[derive(Default)]
pub struct Marks(Vec<DecimalMark>);

impl Marks {
    pub fn learn_from(&mut self, readings: &Readings) {
        let new = readings.evidence().filter(|mark| !self.0.contains(mark));
        self.0.extend(new);
    }

    /// The mark to read a cell with, if the file settles it.
    pub fn for_cell(&self, cell: &[u8], separator: u8) -> Option<DecimalMark> {
        match self.0[..] {
            [mark] => Some(mark),
            // Where the comma is the decimal mark, spreadsheets separate with something else.
            [] if separator == b',' && !cell.contains(&b',') => Some(DecimalMark::Point),
            _ => None,
        }
    }
}

impl Readings {
    /// Its digits may be grouped.
    pub fn of(cell: &str) -> Self {
        let cell = tidied(cell);
        Self { with_point: read(&cell, '.', Some(',')), with_comma: read(&cell, ',', Some('.')) }
    }

    /// For a quantity that never reaches a thousand, so that either mark is a decimal one.
    pub fn of_small(cell: &str) -> Self {
        let cell = tidied(cell);
        Self { with_point: read(&cell, '.', None), with_comma: read(&cell, ',', None) }
    }

    /// `hemispheres` are the letters that may stand for plus and minus.
    pub fn of_angle(cell: &str, hemispheres: [char; 2]) -> Self {
        Self::of_small(&signed_angle(&tidied(cell), hemispheres))
    }

    /// The mark that this cell proves its file to use.
    fn evidence(&self) -> Option<DecimalMark> {
        match (&self.with_point, &self.with_comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// `mark` settles a cell such as 1,234.
    pub fn resolve(self, mark: Option<DecimalMark>) -> Result<Number, Doubt> {
        match (self.with_point, self.with_comma, mark) {
            (Some(number), None, _) | (None, Some(number), _) => Ok(number),
            (Some(number), _, Some(DecimalMark::Point)) | (_, Some(number), Some(DecimalMark::Comma)) => Ok(number),
            (Some(point), Some(comma), None) if point.value == comma.value => Ok(point),
            (Some(with_point), Some(with_comma), None) => Err(Doubt::Ambiguous { with_point, with_comma }),
            (None, None, _) => Err(Doubt::NoNumber),
        }
    }
}

pub(crate) fn tidied(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '"');
    if cell.is_ascii() { cell.into() } else { cell.replace(['−', '–'], "-").into() }
}

/// Turns `122.2°W` into `-122.2`. A sign together with a hemisphere is left to fail.
fn signed_angle(cell: &str, [positive, negative]: [char; 2]) -> Cow<'_, str> {
    if cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'-')) {
        return cell.into();
    }
    let cell = cell.to_ascii_uppercase();
    let without = |letter: char| cell.strip_suffix(letter).or(cell.strip_prefix(letter));
    let (sign, angle) = match (without(positive), without(negative)) {
        (Some(angle), _) => ("+", angle),
        (_, Some(angle)) => ("-", angle),
        _ => ("", cell.as_str()),
    };
    format!("{sign}{}", angle.trim().trim_end_matches(['°', 'º']).trim_end()).into()
}

fn read(cell: &str, decimal: char, thousands: Option<char>) -> Option<Number> {
    let (whole, fraction) = cell.split_once(decimal).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let is_separator =
        |c: char| thousands.is_some_and(|mark| c == mark || c.is_whitespace() || matches!(c, '\'' | '’'));
    let mut groups = whole.split(is_separator);
    // Rust's parser would take the other reading's decimal point for its own.
    let first = groups.next().filter(|first| !first.contains('.'))?;
    let mut text = String::with_capacity(cell.len()) + first;
    let leading = text.trim_start_matches(['-', '+']);
    let may_be_grouped = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    for group in groups {
        (may_be_grouped && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
        text.push_str(group);
    }
    if let Some(fraction) = fraction {
        text.extend([".", fraction]);
    }
    let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
    Some(Number { value, text: text.strip_prefix('+').map(str::to_owned).unwrap_or(text) })
}
