//! One measurement beside its target and its peer.

use serde::Serialize;
use std::fmt;
use std::time::{Duration, Instant};

/// How many times as fast as a peer we mean to be.
const LEAD: f64 = 2.0;

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    /// Null if the row could not run, as `met` then is.
    measured: Option<f64>,
    target: f64,
    unit: &'static str,
    pub met: Option<bool>,
    /// Null if nothing else does this work here.
    peer: Option<Peer>,
    note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
}

/// Another program's time for the same work.
#[derive(Serialize)]
struct Peer {
    name: &'static str,
    seconds: Option<f64>,
}

/// A place in the matrix. Pairs are for the small input and the large one.
#[derive(Serialize)]
pub struct Cell {
    pub task: &'static str,
    pub interface: &'static str,
    pub amounts: [f64; 2],
    pub unit: &'static str,
    pub seconds: [f64; 2],
}

impl Row {
    pub fn at_most(name: &str, measured: Option<f64>, target: f64, unit: &'static str) -> Self {
        let met = measured.map(|measured| measured <= target);
        Self { name: name.into(), measured, target, unit, met, peer: None, note: String::new(), cell: None }
    }

    pub fn at_least(name: &str, measured: Option<f64>, target: f64, unit: &'static str) -> Self {
        Self { met: measured.map(|measured| measured >= target), ..Self::at_most(name, measured, target, unit) }
    }

    /// A time, as a share of T.
    pub fn time(name: &str, measured_s: Option<f64>, t_s: f64, target: f64) -> Self {
        let note = measured_s.map(duration).unwrap_or_default();
        Self::at_most(name, measured_s.map(|seconds| seconds / t_s), target, "T").noting(note)
    }

    /// How many times as fast we are, from our time and the peer's.
    pub fn race(name: &str, peer: &'static str, times_s: Option<[f64; 2]>) -> Self {
        let row = Self::at_least(name, times_s.map(|[ours_s, peer_s]| peer_s / ours_s), LEAD, "x");
        let note = times_s.map(|[ours_s, _]| duration(ours_s)).unwrap_or_default();
        row.beside(peer, times_s.map(|[_, peer_s]| peer_s)).noting(note)
    }

    pub fn beside(self, name: &'static str, seconds: Option<f64>) -> Self {
        Self { peer: Some(Peer { name, seconds }), ..self }
    }

    pub fn in_cell(self, cell: Option<Cell>) -> Self {
        Self { cell, ..self }
    }

    pub fn noting(self, note: impl fmt::Display) -> Self {
        Self { note: format!("{}; {note}", self.note).trim_matches([';', ' ']).into(), ..self }
    }

    /// Gives the reason if the row did not run.
    pub fn or_because(self, reason: &str) -> Self {
        if self.measured.is_none() { self.noting(reason) } else { self }
    }

    /// The name, the figure, the target, the verdict, the peer and the note.
    pub fn columns(&self) -> [String; 6] {
        let peer = self.peer.as_ref().map_or("no peer".into(), |Peer { name, seconds }| {
            seconds.map_or(name.to_string(), |seconds| format!("{name}, {}", duration(seconds)))
        });
        let verdict = self.met.map_or("not run", |met| if met { "met" } else { "MISSED" });
        let measured = self.measured.map_or("-".into(), |value| self.amount(value));
        [self.name.clone(), measured, self.amount(self.target), verdict.into(), peer, self.note.clone()]
    }

    fn amount(&self, value: f64) -> String {
        match self.unit {
            "T" if value < 1.0 => format!("T/{}", rounded(1.0 / value)),
            unit => format!("{} {unit}", rounded(value)),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, measured, target, verdict, peer, note] = self.columns();
        write!(formatter, "{name:<66} {measured:>12}   target {target:<10} {verdict:<8} {peer:<26} {note}")
    }
}

/// To three digits, or to a whole number.
fn rounded(value: f64) -> f64 {
    let steps = [(10.0, 100.0), (100.0, 10.0)].iter().find(|(limit, _)| value.abs() < *limit).map_or(1.0, |x| x.1);
    (value * steps).round() / steps
}

pub fn duration(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms")].into_iter().find(|x| seconds * x.0 >= 1.0).unwrap_or((1e6, "µs"));
    format!("{} {unit}", rounded(seconds * scale))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The time of one call, and its result.
pub fn clocked<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed(), result)
}

/// The median time of `runs` calls, in seconds. If one fails there is no time.
pub fn timed<T, E>(runs: usize, mut work: impl FnMut() -> Result<T, E>) -> Result<f64, E> {
    let time = |_| {
        let (time, outcome) = clocked(|| work().map(|result| drop(std::hint::black_box(result))));
        outcome.map(|()| time.as_secs_f64())
    };
    (0..runs).map(time).collect::<Result<_, E>>().map(median)
}
