//! What a catalogue's columns hold, and in which units. A unit comes from the header, never from the values.

use crate::files::table::{Fault, quoted, words};
use crate::universe::star::PARSEC_LY;
use csv::ByteRecord;

pub const WANTED: &str = "ra_deg,dec_deg,dist_pc,mag or x_pc,y_pc,z_pc,absmag";

pub const HOUR_DEG: f64 = 15.0;
const RADIAN_DEG: f64 = 180.0 / std::f64::consts::PI;

/// How a column may be called, with its words run together, and what may follow with its size.
struct Quantity {
    names: &'static [&'static str],
    units: &'static [(&'static [&'static str], f64)],
}

const DEGREES: (&[&str], f64) = (&["deg", "degree", "degrees", "dms"], 1.0);
const RADIANS: (&[&str], f64) = (&["rad", "radians"], RADIAN_DEG);
const LENGTHS: &[(&[&str], f64)] =
    &[(&["pc", "parsec", "parsecs"], PARSEC_LY), (&["ly", "lyr", "lightyear", "lightyears"], 1.0)];
const MAGNITUDES: &[(&[&str], f64)] = &[(&["", "v", "mag"], 1.0)];
const PLAIN: &[(&[&str], f64)] = &[(&[""], 1.0)];

const RA: Quantity = Quantity {
    names: &["ra", "rightascension"],
    units: &[DEGREES, RADIANS, (&["h", "hr", "hrs", "hour", "hours", "hms"], HOUR_DEG)],
};
const DEC: Quantity = Quantity { names: &["dec", "de", "declination"], units: &[DEGREES, RADIANS] };
/// An angle that is split over columns would lose its minutes.
const MINUTES: Quantity = Quantity { names: &["ra", "dec", "de"], units: &[(&["m", "min", "minutes", "arcmin"], 1.0)] };
const DISTANCE: Quantity = Quantity { names: &["dist", "distance"], units: LENGTHS };
const PARALLAX: Quantity = Quantity { names: &["plx", "parallax"], units: &[(&["mas"], 1e-3), (&["arcsec"], 1.0)] };
const AXES: [Quantity; 3] = [
    Quantity { names: &["x"], units: LENGTHS },
    Quantity { names: &["y"], units: LENGTHS },
    Quantity { names: &["z"], units: LENGTHS },
];
const APPARENT: Quantity = Quantity {
    names: &[
        "mag",
        "magnitude",
        "vmag",
        "appmag",
        "apparentmag",
        "apparentmagnitude",
        "visualmagnitude",
        "photgmeanmag",
    ],
    units: MAGNITUDES,
};
const ABSOLUTE: Quantity =
    Quantity { names: &["absmag", "absmagnitude", "absolutemag", "absolutemagnitude"], units: MAGNITUDES };
const TEMPERATURE: Quantity =
    Quantity { names: &["temperature", "temp", "teff", "teffgspphot"], units: &[(&["", "k", "kelvin"], 1.0)] };
const COLOUR_INDEX: Quantity = Quantity { names: &["ci", "bv", "colorindex", "colourindex"], units: MAGNITUDES };
const SPECTRUM: Quantity =
    Quantity { names: &["spect", "spectrum", "sptype", "spectraltype", "spectralclass"], units: PLAIN };
/// In order of preference, each with what goes before its value.
const NAMES: [(&str, &str); 11] = [
    ("name", ""),
    ("starname", ""),
    ("star", ""),
    ("proper", ""),
    ("propername", ""),
    ("designation", ""),
    ("bf", ""),
    ("gl", ""),
    ("hip", "HIP "),
    ("sourceid", "Gaia "),
    ("id", ""),
];
/// Words that say nothing of a column's unit.
const FILLERS: [&str; 3] = ["j2000", "icrs", "in"];

#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    /// In degrees, light years or arcseconds. `None` if the header does not say.
    pub unit: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Distant {
        ra: Column,
        dec: Column,
        distance: Column,
    },
    Shifting {
        ra: Column,
        dec: Column,
        parallax: Column,
    },
    /// Equatorial, as HYG's are.
    Axes([Column; 3]),
}

pub struct Columns {
    pub place: Place,
    pub apparent: Option<Column>,
    pub absolute: Option<Column>,
    pub temperature: Option<Column>,
    pub colour_index: Option<Column>,
    pub spectrum: Option<Column>,
    pub names: Vec<(usize, &'static str)>,
    /// Columns with no unit are taken to be in hours and parsecs.
    pub is_like_hyg: bool,
}

struct Names<'a> {
    header: &'a ByteRecord,
    joined: Vec<String>,
}

impl<'a> Names<'a> {
    fn of(header: &'a ByteRecord) -> Self {
        let join = |name| {
            let words = words(name);
            let kept = words.iter().map(|word| FILLERS[..2].iter().fold(word.clone(), |word, f| word.replace(f, "")));
            kept.filter(|word| !FILLERS.contains(&word.as_str())).collect()
        };
        Self { header, joined: header.iter().map(join).collect() }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.joined.iter().position(|joined| joined == name)
    }

    fn all(&self, quantity: &Quantity) -> Vec<Column> {
        let column = |(index, joined): (usize, &String)| {
            quantity.names.iter().filter_map(|name| joined.strip_prefix(name)).find_map(|rest| {
                let unit = quantity.units.iter().find(|(spellings, _)| spellings.contains(&rest)).map(|unit| unit.1);
                (unit.is_some() || rest.is_empty()).then_some(Column { index, unit })
            })
        };
        self.joined.iter().enumerate().filter_map(column).collect()
    }

    /// A quantity may be given in several units, and the first that is known serves.
    fn find(&self, quantity: &Quantity, usual_unit: Option<f64>) -> Result<Option<Column>, Fault> {
        let columns = self.all(quantity);
        for (number, first) in columns.iter().enumerate() {
            if let Some(second) = columns[number + 1..].iter().find(|other| other.unit == first.unit) {
                let (first, second, name) = (first.index + 1, second.index + 1, quantity.names[0]);
                return Err(Fault(format!("columns {first} and {second} both mean {name}; rename one")));
            }
        }
        let columns = columns.iter().map(|column| Column { unit: column.unit.or(usual_unit), ..*column });
        Ok(columns.min_by_key(|column| column.unit.is_none()))
    }

    fn with_unit(&self, column: Column, spellings: &str) -> Result<Column, Fault> {
        let name = quoted(&self.header[column.index]);
        column.unit.map(|_| column).ok_or_else(|| Fault(format!("column {name} has no unit; call it {spellings}")))
    }

    /// A table of one's own may have `dist` and `absmag` too. With `mag` beside them, each row shows its unit.
    fn is_like_hyg(&self) -> bool {
        let signs: [&[&str]; 4] = [&["proper"], &["rarad"], &["starid", "propername"], &["dist", "mag", "absmag"]];
        signs.iter().any(|names| names.iter().all(|name| self.position(name).is_some()))
    }

    fn place(&self) -> Result<Place, Fault> {
        let has = |name| self.position(name).is_some();
        // These two catalogues name no units, and their own columns give them away.
        let (is_gaia, is_hyg) = (has("sourceid") || has("photgmeanmag"), self.is_like_hyg());
        let hyg_length = is_hyg.then_some(PARSEC_LY);
        let ra = self.find(&RA, if is_gaia { Some(1.0) } else { is_hyg.then_some(HOUR_DEG) })?;
        let is_in_radians = ra.is_some_and(|ra| ra.unit == Some(RADIAN_DEG));
        let (distance, parallax) = (self.find(&DISTANCE, hyg_length)?, self.find(&PARALLAX, is_gaia.then_some(1e-3))?);
        let axes = AXES.iter().map(|axis| self.find(axis, hyg_length)).collect::<Result<Option<Vec<_>>, _>>()?;
        let (Some(ra), Some(dec), true) =
            (ra, self.find(&DEC, (!is_in_radians).then_some(1.0))?, distance.or(parallax).is_some())
        else {
            let axes =
                axes.ok_or_else(|| Fault("no column gives the distance; add dist_pc, dist_ly or parallax_mas".into()))?;
            let axis = |index: usize| self.with_unit(axes[index], &format!("{0}_pc or {0}_ly", AXES[index].names[0]));
            return Ok(Place::Axes([axis(0)?, axis(1)?, axis(2)?]));
        };
        if let Some(minutes) = self.all(&MINUTES).iter().find(|column| column.unit.is_some()) {
            let name = quoted(&self.header[minutes.index]);
            return Err(Fault(format!("column {name} holds part of an angle; give each angle in one column")));
        }
        let dec = self.with_unit(dec, "dec_deg or dec_rad")?;
        Ok(match (distance, parallax) {
            (Some(distance), _) => {
                Place::Distant { ra, dec, distance: self.with_unit(distance, "dist_pc or dist_ly")? }
            }
            (None, parallax) => {
                let parallax = parallax.expect("one of the two was found");
                Place::Shifting { ra, dec, parallax: self.with_unit(parallax, "parallax_mas or parallax_arcsec")? }
            }
        })
    }
}

impl Columns {
    /// Whether a line sets out to be a catalogue's header.
    pub fn are_named_by(header: &ByteRecord) -> bool {
        let names = Names::of(header);
        let has = |quantity: &Quantity| !names.all(quantity).is_empty();
        has(&RA) && has(&DEC) || AXES.iter().all(has)
    }

    pub fn of(header: &ByteRecord) -> Result<Self, Fault> {
        let names = Names::of(header);
        let (place, apparent, absolute) = (names.place()?, names.find(&APPARENT, None)?, names.find(&ABSOLUTE, None)?);
        if apparent.or(absolute).is_none() {
            return Err(Fault("no column gives the brightness; add mag or absmag".into()));
        }
        Ok(Self {
            place,
            apparent,
            absolute,
            temperature: names.find(&TEMPERATURE, None)?,
            colour_index: names.find(&COLOUR_INDEX, None)?,
            spectrum: names.find(&SPECTRUM, None)?,
            names: NAMES.into_iter().filter_map(|(name, prefix)| Some((names.position(name)?, prefix))).collect(),
            is_like_hyg: names.is_like_hyg(),
        })
    }

    /// The columns of numbers, each with whether its digits may be grouped.
    pub fn numeric(&self) -> Vec<(usize, bool)> {
        let place = match self.place {
            Place::Distant { ra, dec, distance: depth } | Place::Shifting { ra, dec, parallax: depth } => {
                [(ra, false), (dec, false), (depth, true)]
            }
            Place::Axes(axes) => axes.map(|axis| (axis, true)),
        };
        let others =
            [(self.apparent, false), (self.absolute, false), (self.colour_index, false), (self.temperature, true)];
        let others = others.into_iter().filter_map(|(column, is_large)| Some((column?, is_large)));
        place.into_iter().chain(others).map(|(column, is_large)| (column.index, is_large)).collect()
    }
}
