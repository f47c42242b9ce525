//! `facett height`: the height at each point of a CSV file.

mod columns;
mod measure;
mod printer;

use crate::arguments::{Setup, WorldArgument};
use crate::output;
use anyhow::{Context as _, Result, anyhow};
use columns::{Columns, Pair};
use facett::World;
use facett::files::table::{DecimalMark, Doubt, Header, Marks, Number, Readings, Row, Table, quoted};
use measure::Measure;
use printer::Printer;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// A file with the columns lon,lat or x,y or col,row; - reads standard input
    #[arg(long, value_name = "FILE.csv")]
    points: PathBuf,
    /// The columns to use when the file has several pairs [default: the first that suits the world]
    #[arg(long, value_name = "PAIR", ignore_case = true)]
    columns: Option<Pair>,
    /// The decimal mark, for a file whose values leave it open, as 1,234 does
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Add the columns water_level_m, which is empty on dry ground, and water_depth_m
    #[arg(long)]
    water: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

struct Point {
    row: Row,
    /// As the file gives it.
    position: [Number; 2],
    /// In map coordinates.
    place: [f64; 2],
}

pub fn run(setup: &Setup, arguments: &Arguments) -> Result<()> {
    let is_stdin = arguments.points == Path::new("-");
    let name = || if is_stdin { "standard input".into() } else { arguments.points.display().to_string() };
    let bytes = if is_stdin { Box::new(io::stdin()) } else { open(&arguments.points).with_context(name)? };
    let header = Header { is_named: &|cells| !Pair::all_in(cells).is_empty(), columns: "lon,lat or x,y or col,row" };
    let mut table = Table::open(bytes, header).with_context(name)?;
    let columns = Columns::choose(&table.header.cells, arguments.columns, &setup.world)
        .with_context(|| format!("{}: line {}", name(), table.header.line))?;
    let measure = if arguments.water { Measure::HeightAndWater } else { Measure::Height };
    let mut printer = Printer::new(&table.header, columns, measure.names(), setup.json).with_context(name)?;
    let mut locator = Locator {
        world: &setup.world,
        columns,
        stated: arguments.decimal.map(|mark| match mark {
            Decimal::Point => DecimalMark::Point,
            Decimal::Comma => DecimalMark::Comma,
        }),
        separator: table.separator,
        marks: Marks::default(),
    };
    loop {
        let rows = table.next_batch().with_context(name)?;
        if rows.is_empty() {
            break;
        }
        let points = setup.in_pool(|| locator.locate(rows)).with_context(name)?;
        printer.add(&points, &setup.in_pool(|| measure.at(&setup.world, &points))?).with_context(name)?;
        printer.flush()?;
    }
    printer.finish()?;
    if arguments.columns.is_none() && Pair::all_in(&table.header.cells).len() > 1 {
        output::tell(format_args!("note: {}: used the columns {}; --columns chooses others", name(), columns.pair));
    }
    Ok(())
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    // Rows that scroll past show progress already, and a bar would be mixed in with them.
    if io::stdout().is_terminal() {
        return Ok(Box::new(file));
    }
    Ok(Box::new(output::progress_bar("Measuring", file.metadata()?.len()).wrap_read(file)))
}

/// Turns rows into points on a world.
struct Locator<'a> {
    world: &'a World,
    columns: Columns,
    stated: Option<DecimalMark>,
    separator: u8,
    marks: Marks,
}

impl Locator<'_> {
    fn locate(&mut self, rows: Vec<Row>) -> Result<Vec<Point>> {
        let Columns { pair, indices } = self.columns;
        let read = |row: &Row, axis| pair.read(axis, &String::from_utf8_lossy(&row.cells[indices[axis]]));
        let readings: Vec<[Readings; 2]> = rows.par_iter().map(|row| [read(row, 0), read(row, 1)]).collect();
        readings.as_flattened().iter().for_each(|cell| self.marks.learn_from(cell));
        // Gathered whole before any error is taken, so that the one reported is the first.
        let points: Vec<_> = rows.into_par_iter().zip(readings).map(|(row, pair)| self.point(row, pair)).collect();
        points.into_iter().collect()
    }

    fn point(&self, row: Row, [first, second]: [Readings; 2]) -> Result<Point> {
        let Columns { pair, indices } = self.columns;
        let resolve = |readings: Readings, axis: usize| {
            let cell = &row.cells[indices[axis]];
            readings.resolve(self.stated.or(self.marks.for_cell(cell, self.separator))).map_err(|doubt| {
                anyhow!("line {}: {} is {}, {}", row.line, pair.names()[axis], quoted(cell), explain(doubt))
            })
        };
        let position = [resolve(first, 0)?, resolve(second, 1)?];
        let place = pair.place(self.world, position.each_ref().map(|number| number.value));
        Ok(Point { place: place.with_context(|| format!("line {}", row.line))?, position, row })
    }
}

/// Finishes a sentence about a cell.
fn explain(doubt: Doubt) -> String {
    match doubt {
        Doubt::NoNumber => "which is not a decimal number; write one such as -12.5, or remove the row".into(),
        Doubt::Ambiguous { with_point: point, with_comma: comma } => {
            format!("which is {} with --decimal point and {} with --decimal comma; pass one", point.text, comma.text)
        }
    }
}
