//! Results go to stdout; errors, notes and progress go to stderr.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use std::fmt::{self, Display};
use std::io::{self, Write};

/// Whatever read stdout has closed it, as `head` does. That is no failure.
#[derive(Debug)]
pub struct ReaderLeft;

impl Display for ReaderLeft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("standard output was closed")
    }
}

/// The error for a failed write to stdout.
pub fn failure(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => anyhow::Error::msg(ReaderLeft),
        _ => anyhow::Error::new(error).context("standard output"),
    }
}

/// Writes one line to stderr, whatever the file names and values in the message hold.
pub fn tell(message: impl Display) {
    let line = printable(&message.to_string());
    // With stderr closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(failure)
}

/// Prints an object as JSON, or as a table with the same keys.
pub fn report(object: &Value, json: bool) -> Result<()> {
    if json {
        return print(format!("{object}\n").as_bytes());
    }
    let rows = table_rows("", object);
    let width = rows.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    let lines: Vec<String> = rows.iter().map(|(key, text)| format!("{key:width$}  {text}\n")).collect();
    print(lines.concat().as_bytes())
}

fn table_rows(path: &str, value: &Value) -> Vec<(String, String)> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| table_rows(&format!("{path}.{key}"), value)).collect()
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            (1..).zip(items).flat_map(|(number, item)| table_rows(&format!("{path}.{number}"), item)).collect()
        }
        _ => vec![(path.trim_start_matches('.').into(), for_people(value))],
    }
}

fn for_people(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::Null, _) => "none".into(),
        (Value::String(text), _) => printable(text),
        (Value::Array(items), _) if items.is_empty() => "none".into(),
        (Value::Array(items), _) => items.iter().map(for_people).collect::<Vec<_>>().join(", "),
        (_, Some(number)) if number != 0.0 && number.abs() < 1e-3 => format!("{number:.2e}"),
        (_, Some(number)) if value.is_f64() => ((number * 1e4).round() / 1e4).to_string(),
        _ => value.to_string(),
    }
}

/// Moves a bar for work that reports its steps done and their total.
pub fn follow(bar: &ProgressBar) -> impl Fn(u64, u64) + Sync {
    |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress_bar(work: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}").expect("a valid template");
    ProgressBar::new(steps).with_style(style).with_message(work).with_finish(ProgressFinish::AndClear)
}
