//! One measurement beside its target.

use serde::Serialize;
use std::fmt;
use std::time::Instant;

#[derive(Serialize)]
pub struct Row {
    name: String,
    /// Null if the row could not run, as `met` then is.
    measured: Option<f64>,
    target: f64,
    unit: &'static str,
    met: Option<bool>,
    note: String,
}

impl Row {
    pub fn at_most(name: &str, measured: Option<f64>, target: f64, unit: &'static str) -> Self {
        Self {
            name: name.into(),
            measured,
            target,
            unit,
            met: measured.map(|measured| measured <= target),
            note: String::new(),
        }
    }

    pub fn at_least(name: &str, measured: Option<f64>, target: f64, unit: &'static str) -> Self {
        Self { met: measured.map(|measured| measured >= target), ..Self::at_most(name, measured, target, unit) }
    }

    /// A time, as a share of T.
    pub fn time(name: &str, measured_s: Option<f64>, t_s: f64, target: f64) -> Self {
        let note = measured_s.map(|seconds| format!("{:.2?}", std::time::Duration::from_secs_f64(seconds)));
        Self::at_most(name, measured_s.map(|seconds| seconds / t_s), target, "T").noting(note.unwrap_or_default())
    }

    pub fn noting(self, note: impl fmt::Display) -> Self {
        Self { note: format!("{}  {note}", self.note).trim().into(), ..self }
    }

    fn amount(&self, value: f64) -> String {
        match self.unit {
            "T" if value < 1.0 => format!("T/{}", rounded(1.0 / value)),
            unit => format!("{} {unit}", rounded(value)),
        }
    }
}

fn rounded(value: f64) -> f64 {
    if value < 100.0 { (value * 10.0).round() / 10.0 } else { value.round() }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = self.measured.map_or("-".into(), |value| self.amount(value));
        let verdict = self.met.map_or("not run", |met| if met { "met" } else { "MISSED" });
        write!(
            formatter,
            "{:<44} {measured:>11}   target {:<10} {verdict:<8} {}",
            self.name,
            self.amount(self.target),
            self.note
        )
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median time of `runs` calls, in seconds.
pub fn timed<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    median((0..runs).map(time).collect())
}
