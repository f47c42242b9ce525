//! Reads a catalogue's file.

use super::columns::{Columns, WANTED};
use super::row::{Entry, RowReader, readings};
use super::{Catalogue, Coverage, Listing};
use crate::files::table::{Fault, Header, Marks, Row, Table};
use crate::universe::sky::OWN_SUN_LY;
use crate::universe::structure::Structure;
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

const MAX_ROWS: usize = 3_000_000;
/// Stars of one multiple are set this far apart, so that each has room for planets and is a star in the others' sky.
const COMPANION_GAP_LY: f64 = 1.2 * OWN_SUN_LY;
const MOST_COMPANIONS: u8 = 64;

pub fn parse(bytes: &[u8], structure: &Structure) -> Result<Catalogue, Fault> {
    let open = || Table::open(bytes, Header { is_named: &Columns::are_named_by, columns: WANTED });
    let header = open()?.header;
    let columns = Columns::of(&header.cells).map_err(|cause| Fault(format!("line {}: {cause}", header.line)))?;
    // Any row may be the one that shows which decimal mark the file uses.
    let (mut marks, numeric) = (Marks::default(), columns.numeric());
    each_row(open()?, |_, row| {
        numeric
            .iter()
            .for_each(|&(index, may_be_grouped)| marks.learn_from(&readings(&row.cells[index], may_be_grouped)));
        Ok(())
    })?;

    let (mut catalogue, mut stars) = (Catalogue::default(), Vec::new());
    let (mut unplaced, mut garbled) = (Vec::new(), Vec::new());
    each_row(open()?, |table, row| {
        let reader = RowReader { table, columns: &columns, marks: &marks, structure, row };
        let name = reader.name().into_boxed_str();
        garbled.extend(name.contains(char::REPLACEMENT_CHARACTER).then_some(row.line));
        match reader.entry()? {
            Entry::Star(listing) => stars.push((listing, name, row.line)),
            Entry::Sun => catalogue.home_name = name,
            Entry::Unplaced => unplaced.push(row.line),
        }
        Ok(())
    })?;
    for (lines, what) in [
        (unplaced, "rows with no known distance are left out"),
        (garbled, "names are not UTF-8, and have lost letters; save the file as UTF-8"),
    ] {
        let notice = |first| format!("{what} ({} in all, the first on line {first})", lines.len());
        catalogue.notices.extend(lines.first().map(notice));
    }
    catalogue.notices.extend(stars.is_empty().then(|| "it adds no star to the galaxy".into()));
    catalogue.stars = spread(stars)?;
    catalogue.coverage = Coverage::of(catalogue.stars.iter().map(|star| star.0));
    Ok(catalogue)
}

fn each_row(mut table: Table, mut visit: impl FnMut(&Table, &Row) -> Result<(), Fault>) -> Result<(), Fault> {
    let mut count = 0;
    loop {
        let rows = table.next_batch()?;
        count += rows.len();
        if count > MAX_ROWS {
            return Err(Fault(format!("it has more than the limit of {MAX_ROWS} rows")));
        }
        if rows.is_empty() {
            return Ok(());
        }
        rows.iter().try_for_each(|row| visit(&table, row))?;
    }
}

/// Drops repeated rows, and moves each companion back along the line of sight until it is clear of brighter stars.
/// The result is sorted, and does not depend on the order of the rows.
fn spread(mut stars: Vec<(Listing, Box<str>, u64)>) -> Result<Vec<(Listing, Box<str>)>, Fault> {
    stars.sort_unstable_by(|a, b| a.0.absolute_magnitude().total_cmp(&b.0.absolute_magnitude()).then_with(|| a.cmp(b)));
    stars.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
    let mut taken = Taken::default();
    let mut place = |(listing, name, line): (Listing, Box<str>, u64)| {
        let (offset_ly, step_ly) = (listing.offset_ly(), listing.offset_ly().normalize() * 1.01 * COMPANION_GAP_LY);
        let mut places_ly = (0..MOST_COMPANIONS).map(|steps| offset_ly + step_ly * f64::from(steps));
        let moved = places_ly
            .find(|&place_ly| taken.claim(place_ly))
            .and_then(|place_ly| Listing::new(place_ly, listing.absolute_magnitude(), listing.temperature_k()));
        let crowded = || Fault(format!("line {line}: more than the limit of {MOST_COMPANIONS} stars lie in its place"));
        Ok((moved.ok_or_else(crowded)?, name))
    };
    let mut placed = stars.into_iter().map(&mut place).collect::<Result<Vec<_>, _>>()?;
    placed.sort_unstable();
    Ok(placed)
}

/// Places by cells that are two gaps wide, so that eight of them hold all that is within a gap of a point.
#[derive(Default)]
struct Taken(FxHashMap<I64Vec3, Vec<DVec3>>);

impl Taken {
    /// Takes a place, if it is a gap or more from every other.
    fn claim(&mut self, place_ly: DVec3) -> bool {
        let cell = |place_ly: DVec3| (place_ly / (2.0 * COMPANION_GAP_LY)).floor().as_i64vec3();
        let first = cell(place_ly - COMPANION_GAP_LY);
        let cells =
            (0..8).filter_map(|corner| self.0.get(&(first + I64Vec3::new(corner & 1, corner >> 1 & 1, corner >> 2))));
        let is_free = cells.flatten().all(|other| other.distance(place_ly) >= COMPANION_GAP_LY);
        if is_free {
            self.0.entry(cell(place_ly)).or_insert_with(|| Vec::with_capacity(1)).push(place_ly);
        }
        is_free
    }
}
