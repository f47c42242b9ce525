//! Prints points with their heights, as CSV or as one JSON object, a batch at a time.

use super::Point;
use super::columns::Columns;
use crate::output;
use anyhow::{Context as _, Result};
use csv::{ByteRecord, Writer};
use facett::files::table::{Row, quoted};
use serde_json::{Map, Value};
use std::fmt::{self, Write};

pub struct Printer {
    json: bool,
    columns: Columns,
    keys: Vec<String>,
    /// The columns that are added.
    added: &'static [&'static str],
    /// Held back until a batch is whole, so that a short file with a bad row prints nothing.
    pending: Vec<u8>,
    has_points: bool,
}

impl Printer {
    pub fn new(input: &Row, columns: Columns, added: &'static [&'static str], json: bool) -> Result<Self> {
        let mut names: Vec<Vec<u8>> = input.cells.iter().map(<[u8]>::to_vec).collect();
        for index in 0..names.len() {
            if added.iter().any(|name| names[index].eq_ignore_ascii_case(name.as_bytes())) {
                let mut name = names[index].clone();
                while names.contains(&name) {
                    name.splice(..0, *b"input_");
                }
                names[index] = name;
            }
        }
        names.extend(added.iter().map(|&name| name.into()));
        let header = ByteRecord::from(names);
        let mut printer = Self { json, columns, keys: Vec::new(), added, pending: Vec::new(), has_points: false };
        if json {
            printer.keys = json_keys(&header, columns, input.line)?;
            printer.pending.extend(b"{\"points\":[");
        } else {
            Writer::from_writer(&mut printer.pending).write_byte_record(&header)?;
        }
        Ok(printer)
    }

    /// `values` holds each point's added columns in turn.
    pub fn add(&mut self, points: &[Point], values: &[Option<f64>]) -> Result<()> {
        if self.json { self.add_json(points, values) } else { self.add_csv(points, values) }
    }

    pub fn flush(&mut self) -> Result<()> {
        output::print(&std::mem::take(&mut self.pending))
    }

    pub fn finish(mut self) -> Result<()> {
        if self.json {
            self.pending.extend(b"]}\n");
        }
        self.flush()
    }

    fn add_csv(&mut self, points: &[Point], values: &[Option<f64>]) -> Result<()> {
        let (mut writer, mut text) = (Writer::from_writer(&mut self.pending), String::new());
        for (point, values) in points.iter().zip(values.chunks(self.added.len())) {
            for (column, cell) in point.row.cells.iter().enumerate() {
                let axis = self.columns.axis_of(column);
                writer.write_field(axis.map_or(cell, |axis| point.position[axis].text.as_bytes()))?;
            }
            for value in values {
                text.clear();
                value.map_or(Ok(()), |value| write_rounded(&mut text, value))?;
                writer.write_field(&text)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.flush()?)
    }

    fn add_json(&mut self, points: &[Point], values: &[Option<f64>]) -> Result<()> {
        for (point, values) in points.iter().zip(values.chunks(self.added.len())) {
            let mut object = Map::new();
            for (column, (key, cell)) in self.keys.iter().zip(&point.row.cells).enumerate() {
                let value: Value = match self.columns.axis_of(column) {
                    Some(axis) => point.position[axis].value.into(),
                    None => json_text(cell, point.row.line)?.into(),
                };
                object.insert(key.clone(), value);
            }
            object.extend(self.added.iter().zip(values).map(|(&name, value)| (name.into(), value.map(rounded).into())));
            if std::mem::replace(&mut self.has_points, true) {
                self.pending.push(b',');
            }
            serde_json::to_writer(&mut self.pending, &object)?;
        }
        Ok(())
    }
}

/// To 0.1 mm, and never a negative zero.
fn rounded(height_m: f64) -> f64 {
    (height_m * 1e4).round() / 1e4 + 0.0
}

/// `rounded`, with four places. Integers are much quicker to format.
fn write_rounded(text: &mut String, height_m: f64) -> fmt::Result {
    let steps = (height_m * 1e4).round();
    let (sign, steps) = (if steps < 0.0 { "-" } else { "" }, steps.abs() as u64);
    write!(text, "{sign}{}.{:04}", steps / 10_000, steps % 10_000)
}

/// The positions get their usual names, and no two keys are alike.
fn json_keys(header: &ByteRecord, columns: Columns, line: u64) -> Result<Vec<String>> {
    let mut keys = Vec::new();
    for (column, name) in header.iter().enumerate() {
        let mut key: String = match columns.axis_of(column) {
            Some(axis) => columns.pair.names()[axis].into(),
            None => json_text(name, line)?.into(),
        };
        while keys.contains(&key) {
            key = format!("{key}_{}", column + 1);
        }
        keys.push(key);
    }
    Ok(keys)
}

fn json_text(cell: &[u8], line: u64) -> Result<&str> {
    let fix = || format!("line {line}: {} is not UTF-8, which JSON needs; save the file as UTF-8", quoted(cell));
    str::from_utf8(cell).ok().with_context(fix)
}
