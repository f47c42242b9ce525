//! Prints each group's rows as it ends, and at last the JSON or the Markdown.

use crate::row::{Cell, Row, duration};
use anyhow::{Result, ensure};
use facett::field::SimdLevel;
use serde_json::{Map, json};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    Json,
    Markdown,
}

pub struct Report {
    form: Form,
    t_s: f64,
    seed: u64,
    rows: Vec<Row>,
    /// The error of each group that has no rows.
    failures: Map<String, serde_json::Value>,
}

impl Report {
    pub fn start(form: Form, t_s: f64, seed: u64) -> Self {
        let report = Self { form, t_s, seed, rows: Vec::new(), failures: Map::new() };
        report.show(&report.conditions());
        report
    }

    pub fn add(&mut self, group: &str, elapsed: Duration, outcome: Result<Vec<Row>>) {
        self.show(&format!("\n{group} ({:.0} s)", elapsed.as_secs_f64()));
        match outcome {
            Ok(rows) => {
                rows.iter().for_each(|row| self.show(row.to_string().trim_end()));
                self.rows.extend(rows);
            }
            Err(error) => {
                self.show(&format!("FAILED: {error:#}"));
                self.failures.insert(group.into(), format!("{error:#}").into());
            }
        }
    }

    /// A missed target is a figure, and only a group that failed is an error.
    pub fn finish(self) -> Result<()> {
        let Self { t_s, seed, rows, failures, .. } = &self;
        self.show(&format!("\n{}", self.tally()));
        match self.form {
            Form::Text => {}
            Form::Json => {
                let simd = SimdLevel::default().name();
                println!("{}", json!({ "t_s": t_s, "simd": simd, "seed": seed, "rows": rows, "failures": failures }));
            }
            Form::Markdown => println!("{}. {}.\n\n{}\n\n{}", self.conditions(), self.tally(), table(rows), grid(rows)),
        }
        let failed: Vec<&str> = failures.keys().map(String::as_str).collect();
        ensure!(failed.is_empty(), "with --seed {seed}, these groups failed: {}", failed.join(", "));
        Ok(())
    }

    /// Stdout is kept for the JSON or the Markdown.
    fn show(&self, line: &str) {
        if self.form == Form::Text { println!("{line}") } else { eprintln!("{line}") }
    }

    fn conditions(&self) -> String {
        format!("T = {}, {}, seed {}", duration(self.t_s), SimdLevel::default().name(), self.seed)
    }

    fn tally(&self) -> String {
        let [met, missed, not_run] =
            [Some(true), Some(false), None].map(|met| self.rows.iter().filter(|row| row.met == met).count());
        format!("{met} met, {missed} missed, {not_run} not run")
    }
}

fn markdown(heads: &[&str], lines: impl Iterator<Item = Vec<String>>) -> String {
    let lines: String = lines.map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
    format!("| {} |\n{}|{lines}", heads.join(" | "), "|---".repeat(heads.len()))
}

/// The grid stands for the matrix's rows that are met.
fn table(rows: &[Row]) -> String {
    let shown = rows.iter().filter(|row| row.cell.is_none() || row.met != Some(true));
    markdown(&["Work", "Measured", "Target", "", "Peer", "Note"], shown.map(|row| row.columns().into()))
}

fn grid(rows: &[Row]) -> String {
    let interfaces = crate::matrix::Interface::ALL.map(crate::matrix::Interface::name);
    let cells: Vec<&Cell> = rows.iter().filter_map(|row| row.cell.as_ref()).collect();
    let line = |cells: &[&Cell]| {
        let Cell { task, amounts: [few, many], unit, .. } = cells[0];
        let times = interfaces.map(|interface| {
            let cell = cells.iter().find(|cell| cell.interface == interface);
            cell.map(|cell| cell.seconds.map(duration).join(" / ")).unwrap_or_default()
        });
        [&[task.to_string(), format!("{few} / {many} {unit}")][..], &times].concat()
    };
    markdown(&[&["Work", "Small / large"][..], &interfaces].concat(), cells.chunk_by(|a, b| a.task == b.task).map(line))
}
