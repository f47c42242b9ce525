//! Holds a task's times to their targets.

use super::tasks::{Peer, Task};
use super::{Interface, Side};
use crate::row::{Cell, Row, duration};

/// What a larger input, or C, may add to the time of each thing. Separate processes differ by nearly this much.
const SLACK: f64 = 1.25;

pub struct Outcome<'a> {
    pub task: &'static Task,
    pub t_s: f64,
    pub amounts: [f64; 2],
    /// In the order of the task's interfaces and peers.
    pub ours: &'a [Side],
    pub peers: &'a [Side],
}

fn seconds(side: &Side) -> Option<[f64; 2]> {
    side.samples().map(|samples| samples.map(|sample| sample.seconds))
}

impl Outcome<'_> {
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (&interface, side) in self.task.interfaces.iter().zip(self.ours) {
            rows.push(self.growth(side));
            rows.extend((interface == Interface::C).then(|| self.over_rust(side)));
            rows.extend(self.task.each_t.filter(|_| interface != Interface::Cli).map(|target| self.each(side, target)));
            let peers = self.task.peers.iter().zip(self.peers).filter(|(peer, _)| peer.against.contains(&interface));
            rows.extend(peers.map(|(peer, theirs)| self.race(side, peer, theirs)));
        }
        rows
    }

    fn name(&self, side: &Side, what: &str) -> String {
        format!("{}, {}: {what}", self.task.title, side.name)
    }

    fn cell(&self, side: &Side) -> Option<Cell> {
        let (task, unit) = (self.task.title, self.task.unit);
        seconds(side).map(|seconds| Cell { task, interface: side.name, amounts: self.amounts, unit, seconds })
    }

    fn growth(&self, side: &Side) -> Row {
        let ([few, many], unit) = (self.amounts, self.task.unit);
        let growth = seconds(side).map(|[small_s, large_s]| (large_s / many) / (small_s / few));
        let note = seconds(side).map(|times_s| times_s.map(duration));
        let note =
            note.map_or(side.lack().into(), |[small, large]| format!("{few} {unit} in {small}, {many} in {large}"));
        let row = Row::at_most(&self.name(side, "time each, large over small"), growth, SLACK, "x");
        row.noting(note).in_cell(self.cell(side))
    }

    fn over_rust(&self, side: &Side) -> Row {
        let ratio = seconds(side).zip(seconds(&self.ours[0])).map(|(c, rust)| (c[0] / rust[0]).max(c[1] / rust[1]));
        let row = Row::at_most(&self.name(side, "time over Rust's"), ratio, SLACK, "x");
        row.or_because(side.lack()).in_cell(self.cell(side))
    }

    fn each(&self, side: &Side, target: f64) -> Row {
        let each_s = seconds(side).map(|[_, large_s]| large_s / self.amounts[1]);
        Row::time(&self.name(side, "time each"), each_s, self.t_s, target).or_because(side.lack())
    }

    /// At the size where we do worse.
    fn race(&self, side: &Side, peer: &Peer, theirs: &Side) -> Row {
        let row = |times_s| Row::race(&self.name(side, &format!("against {}", peer.name)), peer.name, times_s);
        let Some((ours_s, theirs_s)) = seconds(side).zip(seconds(theirs)) else {
            return row(None).noting(if side.work.is_ok() { theirs.lack() } else { side.lack() });
        };
        let leads = [0, 1].map(|size| theirs_s[size] / ours_s[size]);
        let (worse, better) = if leads[0] < leads[1] { (0, 1) } else { (1, 0) };
        let (amounts, unit) = (self.amounts, self.task.unit);
        let note = format!("{} {unit}; {:.1} x at {}", amounts[worse], leads[better], amounts[better]);
        row(Some([ours_s[worse], theirs_s[worse]])).noting(note)
    }
}
