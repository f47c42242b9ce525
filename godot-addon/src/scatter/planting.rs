//! A node's rules on its ground's world, kept up to date with both.

use super::kind::Kind;
use super::rule::{FacettScatterRule, Recipe};
use facett::props::scatter::{KeepOff, Rule, Scatter};
use facett::{Result, World};
use godot::prelude::*;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// Reading a rule is most of what a still frame would cost.
const GLANCES_PER_READING: usize = 8;

/// All that decides what stands where, and what it looks like.
#[derive(Clone)]
pub struct Planting {
    pub scatter: Scatter,
    /// By rule.
    pub kinds: Rc<[Kind]>,
    /// Another planting of the same node has another.
    pub revision: u64,
}

/// What a node has and sees now.
pub struct Wishes<'a> {
    pub world: &'a World,
    pub has_rocks: bool,
    pub rules: &'a Array<Option<Gd<FacettScatterRule>>>,
    pub keep_offs: Vec<Arc<dyn KeepOff>>,
}

#[derive(Default)]
pub struct Planter {
    /// `None` when it must be made again, whatever seems to have changed.
    made: Option<(World, Result<Planting>)>,
    has_rocks: bool,
    /// As in the node's array, gaps included.
    recipes: Vec<Option<Recipe>>,
    keep_offs: Vec<Arc<dyn KeepOff>>,
    revision: u64,
    glances: usize,
}

fn recipe(rules: &Array<Option<Gd<FacettScatterRule>>>, index: usize) -> Option<Recipe> {
    rules.get(index).flatten().map(|rule| rule.bind().recipe(index))
}

impl Planter {
    pub fn forget(&mut self) {
        self.made = None;
    }

    /// For a frame, which only now and then has time to read one of the rules.
    pub fn glance(&mut self, wishes: Wishes) -> Result<&Planting> {
        let read = self.next_reading();
        self.follow(wishes, read)
    }

    /// A glance at the rules alone. `None` if the planting must be made again.
    pub fn lasting_revision(&mut self, has_rocks: bool, rules: &Array<Option<Gd<FacettScatterRule>>>) -> Option<u64> {
        let read = self.next_reading();
        if !self.has_same_rules(has_rocks, rules, read) {
            self.forget();
        }
        self.made.as_ref().map(|_| self.revision)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn next_reading(&mut self) -> Range<usize> {
        self.glances = self.glances.wrapping_add(1);
        let index = self.glances / GLANCES_PER_READING % self.recipes.len().max(1);
        let count = usize::from(self.glances.is_multiple_of(GLANCES_PER_READING) && !self.recipes.is_empty());
        index..index + count
    }

    pub fn look(&mut self, wishes: Wishes) -> Result<&Planting> {
        self.follow(wishes, 0..self.recipes.len())
    }

    fn has_same_rules(
        &self,
        has_rocks: bool,
        rules: &Array<Option<Gd<FacettScatterRule>>>,
        mut read: Range<usize>,
    ) -> bool {
        let is_unchanged = |index: usize| match (&self.recipes[index], &recipe(rules, index)) {
            (Some(old), Some(new)) => old.is_like(new),
            (old, new) => old.is_none() && new.is_none(),
        };
        self.has_rocks == has_rocks && self.recipes.len() == rules.len() && read.all(is_unchanged)
    }

    fn follow(&mut self, wishes: Wishes, read: Range<usize>) -> Result<&Planting> {
        let Wishes { world, has_rocks, rules, keep_offs } = wishes;
        let has_same_rules = self.has_same_rules(has_rocks, rules, read);
        let is_same = |(old, new)| Arc::ptr_eq(old, new);
        let has_same_keep_offs =
            self.keep_offs.len() == keep_offs.len() && self.keep_offs.iter().zip(&keep_offs).all(is_same);
        let made = match self.made.take().filter(|(old, _)| has_same_rules && old.has_same_ground(world)) {
            Some(made) if made.0.is(world) && has_same_keep_offs => made,
            kept => {
                (self.has_rocks, self.keep_offs, self.revision) = (has_rocks, keep_offs, self.revision + 1);
                let parts = match kept {
                    Some((_, old)) => old.and_then(|old| Ok((old.scatter.with_world(world)?, old.kinds))),
                    None => self.read_rules(world, rules),
                };
                let planting = |(scatter, kinds): (Scatter, _)| Planting {
                    scatter: scatter.keeping_off(self.keep_offs.clone()),
                    kinds,
                    revision: self.revision,
                };
                (world.clone(), parts.map(planting))
            }
        };
        self.made.insert(made).1.as_ref().map_err(Clone::clone)
    }

    fn read_rules(
        &mut self,
        world: &World,
        rules: &Array<Option<Gd<FacettScatterRule>>>,
    ) -> Result<(Scatter, Rc<[Kind]>)> {
        self.recipes = (0..rules.len()).map(|index| recipe(rules, index)).collect();
        let rocks = if self.has_rocks { Rule::rocks(world) } else { Vec::new() };
        let own = self.recipes.iter().flatten().map(|recipe| recipe.cooked(world.shape()));
        let (rules, kinds): (Vec<Rule>, Vec<Kind>) =
            rocks.into_iter().map(|rule| Ok((rule, Kind::rocks()))).chain(own).collect::<Result<_>>()?;
        Ok((Scatter::new(world, rules)?, kinds.into()))
    }
}
