//! A node's features: what they are read from, and their index on the present world.

use crate::files;
use crate::world::discard;
use facett::props::features::{Index, Indexing, generate_city};
use facett::props::vectors::{ReadOptions, Vectors};
use facett::{Error, Result, World};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub enum Origin {
    Files { paths: Vec<PathBuf>, crs: Option<String> },
    Generated { centre: [f64; 2], buildings: u32, seed: u64 },
}

enum Progress {
    Indexing(Indexing),
    Done(Result<Arc<Index>>),
}

#[derive(Default)]
pub struct Source {
    origin: Option<Origin>,
    /// With the world that it is for.
    progress: Option<(World, Progress)>,
}

impl Source {
    /// Reading starts afresh, even if the origin is the same.
    pub fn set_origin(&mut self, origin: Option<Origin>) {
        self.origin = origin;
        self.progress.take().into_iter().for_each(discard);
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Starts reading for this world, if that has not been done. It blocks only with `waits`.
    pub fn follow(&mut self, world: &World, waits: bool) {
        let Some(origin) = &self.origin else { return };
        if !self.progress.as_ref().is_some_and(|(old, _)| old.has_same_ground(world)) {
            let started = start(origin.clone(), world, self.index().map(|index| index.vectors().clone()));
            let progress = started.map_or_else(|error| Progress::Done(Err(error)), Progress::Indexing);
            self.progress = Some((world.clone(), progress));
        }
        if let Some((_, progress)) = &mut self.progress
            && let Progress::Indexing(indexing) = progress
            && let Some(outcome) = if waits { Some(indexing.wait()) } else { indexing.outcome() }
        {
            *progress = Progress::Done(outcome);
        }
    }

    fn outcome(&self) -> Option<&Result<Arc<Index>>> {
        if let Some((_, Progress::Done(outcome))) = &self.progress { Some(outcome) } else { None }
    }

    pub fn is_loading(&self) -> bool {
        self.origin.is_some() && self.outcome().is_none()
    }

    pub fn index(&self) -> Option<&Arc<Index>> {
        self.outcome()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&Error> {
        self.outcome()?.as_ref().err()
    }
}

/// Files that were read for another world are not read again.
fn start(origin: Origin, world: &World, known: Option<Arc<Vectors>>) -> Result<Indexing> {
    let (files, ground) = (files::project(), world.clone());
    Indexing::start(world, move |cancel| match (origin, known) {
        (Origin::Files { .. }, Some(vectors)) => Ok(vectors),
        (Origin::Files { paths, crs }, None) => {
            Vectors::open(&paths, &ReadOptions { files, crs, cancel: cancel.clone() }).map(Arc::new)
        }
        (Origin::Generated { centre, buildings, seed }, _) => {
            generate_city(&ground, centre, buildings, seed).map(Arc::new)
        }
    })
}
