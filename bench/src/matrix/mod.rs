//! Every task through every interface that offers it, on a small input and one ten times as large.
//!
//! Rust runs in this process and the command in a process for each job. C, GDScript and GDAL each have a runner that
//! takes jobs one by one, so that all the sides take turns and meet the same machine.

mod cli;
mod inputs;
mod rows;
mod runner;
mod rust;
mod tasks;

pub use tasks::TASKS;

use crate::row::Row;
use crate::trial::Trial;
use crate::{gdal, godot};
use anyhow::{Context, Result, ensure};
use inputs::Job;
use runner::Runner;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};
use tasks::{Answer, Peer, Task};

const ROUNDS: RangeInclusive<usize> = 2..=15;
/// No more rounds start after this, once the fewest are done.
const PATIENCE: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, PartialEq)]
pub enum Interface {
    Rust,
    C,
    GdScript,
    Cli,
}

impl Interface {
    pub const ALL: [Self; 4] = [Self::Rust, Self::C, Self::GdScript, Self::Cli];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::C => "C",
            Self::GdScript => "GDScript",
            Self::Cli => "CLI",
        }
    }
}

#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    /// A count, or a sum of sizes: above 0, and the same for the same work.
    answer: f64,
}

type Work = Box<dyn FnMut(&Job) -> Result<Sample>>;

/// An interface or a peer.
struct Side {
    name: &'static str,
    /// Or what is lacking to run it.
    work: Result<Work, &'static str>,
    /// The quickest round of each size.
    best: [Option<Sample>; 2],
}

impl Side {
    fn of_interface(interface: Interface, trial: &Trial, task: &Task) -> Result<Self> {
        let name = task.name;
        let work: Result<Work, _> = match interface {
            Interface::Rust => Ok(Box::new(move |job| rust::run(name, job))),
            Interface::Cli => Ok(Box::new(move |job| cli::run(name, job))),
            Interface::C => Runner::in_c()?.map(|runner| runner.work(name)).ok_or(runner::COMPILER_NEEDED),
            Interface::GdScript => Runner::in_godot(trial)?.map(|runner| runner.work(name)).ok_or(godot::NEEDED),
        };
        Ok(Self { name: interface.name(), work, best: [None; 2] })
    }

    fn of_peer(peer: &Peer, trial: &Trial) -> Result<Self> {
        let runner = match peer.is_noise() {
            true => Runner::in_godot(trial)?.ok_or(godot::NEEDED),
            false => Runner::with_gdal()?.ok_or(gdal::NEEDED),
        };
        Ok(Self { name: peer.name, work: runner.map(|runner| runner.work(peer.job)), best: [None; 2] })
    }

    fn take_turn(&mut self, size: usize, job: &Job) -> Result<Option<f64>> {
        let Ok(work) = &mut self.work else { return Ok(None) };
        let sample = work(job).context(self.name)?;
        ensure!(sample.answer > 0.0 && sample.seconds > 0.0, "{} answers {}", self.name, sample.answer);
        self.best[size] = self.best[size].filter(|best| best.seconds < sample.seconds).or(Some(sample));
        Ok(Some(sample.answer))
    }

    fn samples(&self) -> Option<[Sample; 2]> {
        Some([self.best[0]?, self.best[1]?])
    }

    fn lack(&self) -> &'static str {
        self.work.as_ref().err().copied().unwrap_or_default()
    }
}

pub fn rows(trial: &mut Trial, task: &'static Task) -> Result<Vec<Row>> {
    let jobs = Job::both(trial, task)?;
    let ours = task.interfaces.iter().map(|&interface| Side::of_interface(interface, trial, task));
    let peers = task.peers.iter().map(|peer| Side::of_peer(peer, trial));
    let mut sides = ours.chain(peers).collect::<Result<Vec<_>>>()?;
    // Another noise has other values.
    let compared = sides.len() - task.peers.iter().filter(|peer| peer.is_noise()).count();
    let start = Instant::now();
    for _ in (0..*ROUNDS.end()).take_while(|round| round < ROUNDS.start() || start.elapsed() < PATIENCE) {
        for (size, job) in jobs.iter().enumerate() {
            let answers = sides.iter_mut().map(|side| Ok(side.take_turn(size, job)?.map(|answer| (side.name, answer))));
            let answers = answers.collect::<Result<Vec<_>>>()?;
            check_agreement(&answers[..compared].iter().flatten().copied().collect::<Vec<_>>(), task.tolerance)?;
        }
    }
    let counts = sides[0].samples().filter(|_| task.answer == Answer::Count);
    let amounts = counts.map_or(task.sizes, |samples| samples.map(|sample| sample.answer));
    let (ours, peers) = sides.split_at(task.interfaces.len());
    Ok(rows::Outcome { task, t_s: trial.t_s, amounts, ours, peers }.rows())
}

fn check_agreement(answers: &[(&str, f64)], tolerance: f64) -> Result<()> {
    let agrees = |(_, answer): &(&str, f64)| (answer / answers[0].1 - 1.0).abs() <= tolerance;
    ensure!(answers.iter().all(agrees), "the answers differ: {answers:?}");
    Ok(())
}
