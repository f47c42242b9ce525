//! The worlds of one system's bodies. Each is opened on the workers once it is near enough to matter.

use crate::world::discard;
use facett::produce::Pool;
use facett::universe::paint::{Errand, Survey};
use facett::universe::{Address, Saves};
use facett::{Cancel, Result, World};
use std::collections::BTreeMap;
use std::sync::Arc;

enum Entry {
    Opening(Errand<Survey>),
    /// With a number that no other world has had.
    Open(u64, Arc<Survey>),
    Failed,
}

pub struct Worlds {
    pub saves: Saves,
    entries: BTreeMap<Address, Entry>,
    /// How many worlds have ever been opened.
    pub opened: u64,
}

pub fn survey(saves: &Saves, address: Address, cancel: &Cancel) -> Result<Survey> {
    Survey::of(saves.open_world(address)?, cancel)
}

impl Worlds {
    pub fn new(saves: Saves) -> Self {
        Self { saves, entries: BTreeMap::new(), opened: 0 }
    }

    pub fn get(&self, address: Address) -> Option<(u64, &Arc<Survey>)> {
        match self.entries.get(&address)? {
            Entry::Open(key, survey) => Some((*key, survey)),
            _ => None,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_settled(&self) -> bool {
        !self.entries.values().any(|entry| matches!(entry, Entry::Opening(_)))
    }

    /// Starts on a world, or takes it in if it is ready. A failure is returned once.
    pub fn want(&mut self, pool: &Pool, address: Address) -> Result<()> {
        let saves = self.saves.clone();
        let start = || Entry::Opening(Errand::start(pool, move |cancel| survey(&saves, address, cancel)));
        let entry = self.entries.entry(address).or_insert_with(start);
        let Entry::Opening(errand) = entry else { return Ok(()) };
        let outcome = errand.outcome().transpose().inspect_err(|_| *entry = Entry::Failed)?;
        outcome.into_iter().for_each(|survey| self.insert(address, survey));
        Ok(())
    }

    /// For a script's own call, which waits.
    pub fn wait_for(&mut self, address: Address) -> Result<Arc<Survey>> {
        if let Some((_, survey)) = self.get(address) {
            return Ok(survey.clone());
        }
        self.entries.remove(&address);
        let survey = Arc::new(survey(&self.saves, address, &Cancel::default())?);
        self.insert(address, survey.clone());
        Ok(survey)
    }

    /// Unless the body has one already.
    pub fn insert(&mut self, address: Address, survey: Arc<Survey>) {
        if self.get(address).is_none() {
            self.opened += 1;
            self.entries.insert(address, Entry::Open(self.opened, survey));
        }
    }

    /// Takes a snapshot's edits as the body's own.
    pub fn keep(&mut self, address: Address, world: World) -> Result<()> {
        self.saves.keep(address, &world)?;
        if let Some(Entry::Open(_, survey)) = self.entries.get_mut(&address) {
            *survey = Arc::new(Survey { world, albedo: survey.albedo });
        }
        Ok(())
    }

    /// Frees the others, and cancels their work.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(Address) -> bool) {
        let gone: Vec<_> = self.entries.extract_if(.., |address, _| !is_wanted(*address)).collect();
        if !gone.is_empty() {
            discard(gone);
        }
    }
}
