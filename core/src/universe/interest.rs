//! Which systems are in memory: those near the player, and those that hold a host's entities.

use super::address::Address;
use super::galaxy::Galaxy;
use super::paint::Orrery;
use super::position::Position;
use super::system::System;
use crate::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub const DEFAULT_INTEREST_LY: f64 = 6.0;
/// In radii. The gap keeps a player who hovers at the edge from loading anything twice.
const UNLOAD_BEYOND: f64 = 1.25;
/// Another star takes over once it is this much nearer, so that hovering between two changes nothing.
const NEARER: f64 = 0.9;

pub struct Interest {
    galaxy: Galaxy,
    systems: BTreeMap<Address, Arc<System>>,
    /// The star of each entity.
    entities: BTreeMap<u64, Address>,
    /// Loaded by `hold`, and not yet reported.
    unreported: Vec<Address>,
}

/// The addresses of stars.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InterestChanges {
    /// Since the last update: by `hold`, and then nearest first.
    pub loaded: Vec<Address>,
    pub unloaded: Vec<Address>,
    /// Far enough to unload, and kept for the entities in them.
    pub held: Vec<Address>,
}

/// The systems round a position.
pub struct Vicinity {
    position: Position,
    radius_ly: f64,
    /// Nearest first.
    systems: Vec<Arc<System>>,
}

impl Interest {
    pub fn new(galaxy: Galaxy) -> Self {
        Self { galaxy, systems: BTreeMap::new(), entities: BTreeMap::new(), unreported: Vec::new() }
    }

    pub fn galaxy(&self) -> &Galaxy {
        &self.galaxy
    }

    /// Loads the systems within a radius, and unloads those beyond 1.25 times it. On an error nothing changes.
    pub fn update_interest(&mut self, position: Position, radius_ly: f64) -> Result<InterestChanges> {
        let vicinity = self.search(position, radius_ly)()?;
        Ok(self.move_to(&vicinity))
    }

    /// The slow half of `update_interest`, for any thread to run.
    pub fn search(&self, position: Position, radius_ly: f64) -> impl FnOnce() -> Result<Vicinity> + Send + use<> {
        let (galaxy, loaded) = (self.galaxy.clone(), self.systems.clone());
        move || {
            let stars = galaxy.stars_within(position, radius_ly)?.into_iter();
            let systems =
                stars.map(|star| loaded.get(&star.address).cloned().unwrap_or_else(|| System::of(star).into()));
            Ok(Vicinity { position, radius_ly, systems: systems.collect() })
        }
    }

    /// The other half, for what this one's `search` has found.
    pub fn move_to(&mut self, vicinity: &Vicinity) -> InterestChanges {
        let Vicinity { position, radius_ly, ref systems } = *vicinity;
        let mut changes = InterestChanges { loaded: std::mem::take(&mut self.unreported), ..Default::default() };
        let occupied: BTreeSet<Address> = self.entities.values().copied().collect();
        self.systems.retain(|address, system| {
            if system.star.position.distance_ly(position) <= UNLOAD_BEYOND * radius_ly {
                return true;
            }
            let is_held = occupied.contains(address);
            if is_held { &mut changes.held } else { &mut changes.unloaded }.push(*address);
            is_held
        });
        // One that came and went between two updates was never the host's.
        changes.loaded.retain(|address| {
            let gone = changes.unloaded.binary_search(address);
            gone.map(|index| changes.unloaded.remove(index)).is_err()
        });
        for system in systems {
            self.systems.entry(system.star.address).or_insert_with(|| {
                changes.loaded.push(system.star.address);
                system.clone()
            });
        }
        changes
    }

    /// Those that are loaded, in the order of their addresses.
    pub fn systems(&self) -> impl ExactSizeIterator<Item = &Arc<System>> {
        self.systems.values()
    }

    /// The system of a star or of a body, if it is loaded.
    pub fn system(&self, address: Address) -> Option<&Arc<System>> {
        self.systems.get(&address.star())
    }

    /// Puts a host's entity in a system, and takes it out of any other. The system is loaded, and stays so.
    pub fn hold(&mut self, entity: u64, address: Address) -> Result<()> {
        if address.seed() != self.galaxy.seed() {
            return Err(address.refusal(format!("in galaxy {}", self.galaxy.seed())));
        }
        let (star, system) = (address.star(), self.loaded_or_made(address)?);
        system.frame_of(address)?;
        if self.systems.insert(star, system).is_none() {
            self.unreported.push(star);
        }
        self.entities.insert(entity, star);
        Ok(())
    }

    /// Lets the next update unload the entity's system. Returns whether the entity was in one.
    pub fn release(&mut self, entity: u64) -> bool {
        self.entities.remove(&entity).is_some()
    }

    /// The star or body whose frame a player should be in, after that of `present`: the one whose surface is nearest,
    /// in the nearest loaded system.
    pub fn nearest(&self, present: Address, time_s: f64, position: Position) -> Result<Address> {
        let (mut system, distance_ly) =
            (self.loaded_or_made(present)?, |one: &System| one.star.position.distance_ly(position));
        let mut frame = system.frame_of(present)?;
        let rival = self.systems().min_by(|a, b| distance_ly(a).total_cmp(&distance_ly(b)));
        if let Some(rival) = rival.filter(|rival| distance_ly(rival) < NEARER * distance_ly(&system)) {
            (system, frame) = (rival.clone(), None);
        }
        let nearest = Orrery::new(system.clone(), time_s).nearest(frame, position);
        Ok(nearest.map_or(system.star.address, |index| system.bodies[index].address))
    }

    fn loaded_or_made(&self, address: Address) -> Result<Arc<System>> {
        self.system(address).cloned().map_or_else(|| System::at(address).map(Arc::new), Ok)
    }
}
