//! The nodes that the host holds, and the hand-overs between them.
//!
//! A node hands over to all its children at once, and both sides are charged until that ends. Refining leaves room
//! for one more node, so coarsening can always start.

use super::choice::{Walk, charge};
use super::node::Nodes;
use super::{Draw, FeatureFrame, FeatureOptions, Node};
use crate::geo::TileId;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Nodes that are no longer wanted are kept up to this many, for an eye that turns back.
const SPARE_NODES: usize = 32;
const HIDDEN: [f32; 2] = [0.0; 2];

pub struct Held {
    pub node: Arc<Node>,
    pub children: Nodes,
    pub meshes: Vec<u64>,
    pub vertices: u64,
    /// Pieces of road that it carries and its meshes had no room for.
    pub unmeshed: u32,
    /// An edit has moved the ground under it.
    pub is_stale: bool,
    /// The children's share of the pixels, while they are charged.
    handed: Option<f32>,
    shown: [f32; 2],
    /// What the host was last told.
    announced: [f32; 2],
    last_used: u64,
}

impl Held {
    pub fn new(node: Arc<Node>, children: Nodes, unmeshed: u32) -> Self {
        let (meshes, vertices, is_stale, handed, shown, announced, last_used) = Default::default();
        Self { node, children, meshes, vertices, unmeshed, is_stale, handed, shown, announced, last_used }
    }
}

#[derive(Default)]
pub struct Tree {
    pub held: FxHashMap<TileId, Held>,
    /// How far the roots have faded in.
    risen: f32,
    /// The charges of all that is drawn, or is about to be.
    spent: u32,
    /// Counts the calls of `advance`.
    round: u64,
    pub is_moving: bool,
}

/// One frame's progress towards a walk's choice.
struct Step<'a> {
    walk: &'a Walk,
    options: &'a FeatureOptions,
    fade: f32,
}

impl Tree {
    /// A node that is already held swaps its meshes, and carries on with any hand-over.
    pub fn insert(&mut self, new: Held, left: &mut Vec<u64>) {
        let new = match self.held.remove(&new.node.tile()) {
            None => new,
            Some(old) => {
                left.extend(old.meshes);
                Held { handed: old.handed, shown: old.shown, ..new }
            }
        };
        self.held.insert(new.node.tile(), new);
    }

    pub fn advance<M>(
        &mut self,
        roots: &Nodes,
        walk: &Walk,
        options: &FeatureOptions,
        dt_s: f64,
        frame: &mut FeatureFrame<M>,
    ) {
        let fade = if options.fade_s > 0.0 { (dt_s / options.fade_s) as f32 } else { 1.0 };
        (self.round, self.is_moving) = (self.round + 1, false);
        if self.holds_all(roots) {
            self.spent = self.spent.max(charge(roots));
            self.risen = (self.risen + fade).min(1.0);
            self.is_moving = self.risen < 1.0;
            roots.iter().for_each(|root| self.visit(root.tile(), self.risen, &Step { walk, options, fade }));
        }
        for node in &walk.nodes {
            self.held.entry(node.tile()).and_modify(|held| held.last_used = self.round);
        }
        self.evict(&mut frame.left);
        self.announce(frame);
    }

    fn holds_all(&self, nodes: &Nodes) -> bool {
        nodes.iter().all(|node| self.held.contains_key(&node.tile()))
    }

    /// The node and those under it share the dither values under `share`.
    fn visit(&mut self, tile: TileId, share: f32, step: &Step) {
        let held = &self.held[&tile];
        let (children, own, before) = (held.children.clone(), held.node.charge, held.handed);
        let (is_wanted, budget) = (step.walk.refined.contains(&tile), step.options.budget);
        let handed = match (before, is_wanted) {
            (None, true) if self.holds_all(&children) => {
                self.is_moving = true;
                (self.spent + charge(&children) + step.options.allowance() <= budget).then(|| {
                    self.spent += charge(&children);
                    step.fade.min(1.0)
                })
            }
            (None, _) => None,
            (Some(handed), true) => Some((handed + step.fade).min(1.0)),
            (Some(1.0), false) if self.spent + own > budget => before,
            (Some(handed), false) => Some(handed - step.fade).filter(|handed| *handed > 0.0),
        };
        self.is_moving |= handed.is_some_and(|handed| handed < 1.0 || !is_wanted);
        match (before == Some(1.0), handed == Some(1.0)) {
            (false, true) => self.spent -= own,
            (true, false) => self.spent += own,
            _ => {}
        }
        let divide = share * handed.unwrap_or(0.0);
        self.held.entry(tile).and_modify(|held| {
            (held.handed, held.last_used) = (handed, self.round);
            held.shown = if divide < share { [divide, share] } else { HIDDEN };
        });
        match (before, handed) {
            (_, Some(_)) => children.iter().for_each(|child| self.visit(child.tile(), divide, step)),
            (Some(_), None) => children.iter().for_each(|child| self.hide(child.tile())),
            (None, None) => {}
        }
    }

    fn hide(&mut self, tile: TileId) {
        let Some(held) = self.held.get_mut(&tile) else { return };
        let (handed, children) = (held.handed.take(), held.children.clone());
        held.shown = HIDDEN;
        self.spent -= if handed == Some(1.0) { 0 } else { held.node.charge };
        if handed.is_some() {
            children.iter().for_each(|child| self.hide(child.tile()));
        }
    }

    fn evict(&mut self, left: &mut Vec<u64>) {
        let unused = self.held.iter().filter(|(_, held)| held.last_used < self.round);
        let mut spare: Vec<(u64, TileId)> = unused.map(|(tile, held)| (held.last_used, *tile)).collect();
        spare.sort_unstable_by(|a, b| b.cmp(a));
        for (_, tile) in spare.into_iter().skip(SPARE_NODES) {
            left.extend(self.held.remove(&tile).into_iter().flat_map(|held| held.meshes));
        }
    }

    fn announce<M>(&mut self, frame: &mut FeatureFrame<M>) {
        let FeatureFrame { changed, draws, stats, .. } = frame;
        (stats.features, stats.omitted, stats.nodes, stats.meshes, stats.vertices) = Default::default();
        draws.clear();
        for held in self.held.values_mut() {
            let own = held.meshes.iter().map(|&mesh| Draw { mesh, shown: held.shown });
            if std::mem::replace(&mut held.announced, held.shown) != held.shown {
                changed.extend(own.clone());
            }
            if held.shown != HIDDEN {
                draws.extend(own);
                stats.features += held.node.things() - held.unmeshed;
                stats.omitted = stats.omitted.saturating_add(held.node.content.omitted + held.unmeshed);
                stats.nodes += u32::from(!held.meshes.is_empty());
            }
            stats.meshes += held.meshes.len() as u32;
            stats.vertices += held.vertices;
        }
        changed.sort_unstable_by_key(|draw| draw.mesh);
        draws.sort_unstable_by_key(|draw| draw.mesh);
    }
}
