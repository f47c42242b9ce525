//! Chooses the nodes to draw: a pure function of the views, the options and the nodes that are known.

use super::node::Nodes;
use super::square::foot_at;
use super::{FeatureOptions, Index, Node};
use crate::geo::{Shape, TileId};
use crate::select::{Lens, View};
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// A node refines when its side spans this many pixels, which at the default quality is when the ground under it
/// refines past the triangles that its roads are cut along.
const NODE_PX: f64 = 780.0;
/// In sizes of a node. The ground's ranges have such a floor too.
const LEAST_RANGE: f64 = 0.5;
/// Up to the zoom of a 50 degree lens, detail is the same all round, so turning loads nothing.
const WIDE_FOCAL_HEIGHTS: f64 = 1.073;
/// Full nodes' worth of the budget that is kept for hand-overs.
const RESERVED_NODES: u32 = 4;
const MAX_REFINED: usize = 1024;
const STILL_M: f64 = 0.005;

/// What some views draw once everything has arrived.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// No two overlap, and each feature is under one of them.
    pub nodes: Vec<Arc<Node>>,
    /// The budget has kept some coarser than the options ask.
    pub is_coarsened: bool,
}

/// It reads a few heights for each node on this thread, and makes no mesh.
pub fn choose(world: &World, index: &Index, views: &[View], options: &FeatureOptions) -> Result<Choice> {
    View::check_all(views).and(options.check()).and(index.check_world(world))?;
    let eyes: Vec<Eye> = views.iter().map(|view| Eye::new(view, world.shape(), options)).collect();
    let (mut walk, mut failure) = (Walk::default(), None);
    let under = |parent: Option<&Node>| Node::under(parent, world, index, options, &Cancel::default());
    walk.run(&under(None)?, &eyes, options, |node| under(Some(node)).map_err(|error| failure = Some(error)).ok());
    walk.nodes.retain(|node| !walk.refined.contains(&node.tile()));
    failure.map_or(Ok(Choice { nodes: walk.nodes, is_coarsened: walk.is_coarsened }), Err)
}

/// What a long lens or a parallel one frames.
#[derive(Clone, Copy, PartialEq)]
struct Beam {
    forward: DVec3,
    /// Its radius at the eye, and what that gains with each metre.
    radius: [f64; 2],
    /// A node this large refines at the eye, and what that gains with each metre.
    size: [f64; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub position: DVec3,
    height_m: f64,
    /// In sizes of a node, all round.
    range: f64,
    beam: Option<Beam>,
}

impl Eye {
    pub fn new(view: &View, shape: &Shape, options: &FeatureOptions) -> Self {
        let (focal_px, wide_px) = (view.focal_px(), WIDE_FOCAL_HEIGHTS * view.viewport_px[1]);
        let corner_px = DVec2::from(view.viewport_px) * (1.0 + DVec2::from(view.lens_shift).abs()) / 2.0;
        let (radius, size) = (corner_px.length() / focal_px, NODE_PX / (focal_px * options.detail));
        let forward = view.forward.normalize();
        let (all_round_px, beam) = match view.lens {
            Lens::Orthographic { .. } => (0.0, Some(Beam { forward, radius: [radius, 0.0], size: [size, 0.0] })),
            _ if focal_px > wide_px => (wide_px, Some(Beam { forward, radius: [0.0, radius], size: [0.0, size] })),
            _ => (focal_px, None),
        };
        let range = (all_round_px / NODE_PX).max(LEAST_RANGE) * options.detail;
        Self { position: view.eye, height_m: shape.project(view.eye).1, range, beam }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.position.distance(other.position) < STILL_M && self.range == other.range && self.beam == other.beam
    }

    /// Under 1 if it wants the node refined, and the lower the more so.
    fn rank(&self, Node { square, heights_m: [low_m, high_m], .. }: &Node) -> f64 {
        let above_m = (self.height_m - high_m).max(low_m - self.height_m).max(0.0);
        let beyond_m =
            self.position.distance(square.ball.centre) - square.ball.radius_m - low_m.abs().max(high_m.abs());
        let distance_m = DVec2::new(square.aside_m(self.position), above_m).length().max(beyond_m);
        let all_round = distance_m / (self.range * square.size_m);
        let Some(Beam { forward, radius, size }) = self.beam else { return all_round };
        let offset = foot_at(&square.shape, square.ball.centre).raised(low_m.midpoint(*high_m)) - self.position;
        let reach_m = 1.1 * square.ball.radius_m + (high_m - low_m) / 2.0;
        let ahead_m = offset.dot(forward) + reach_m;
        let aside_m = offset.reject_from_normalized(forward).length() - reach_m;
        let is_framed = ahead_m > 0.0 && aside_m < radius[0] + radius[1] * ahead_m;
        if is_framed { all_round.min((size[0] + size[1] * distance_m) / square.size_m) } else { all_round }
    }
}

/// It keeps its memory from one run to the next.
#[derive(Default)]
pub(super) struct Walk {
    /// Those that are drawn and their ancestors, most urgent first.
    pub nodes: Vec<Arc<Node>>,
    pub refined: FxHashSet<TileId>,
    pub is_coarsened: bool,
    queue: BinaryHeap<Reverse<(u64, TileId, usize)>>,
}

impl Walk {
    /// Refines the most wanted node for as long as its children fit. `children` gives `None` for those not yet known.
    pub fn run(
        &mut self,
        roots: &Nodes,
        eyes: &[Eye],
        options: &FeatureOptions,
        mut children: impl FnMut(&Node) -> Option<Nodes>,
    ) {
        self.nodes.clear();
        self.refined.clear();
        self.queue.clear();
        self.is_coarsened = false;
        let mut spent = charge(roots);
        self.add(roots, eyes);
        while let Some(Reverse((_, tile, at))) = self.queue.pop() {
            let Some(children) = children(&self.nodes[at]).filter(|children| !children.is_empty()) else { continue };
            spent += charge(&children) - self.nodes[at].charge;
            if spent + RESERVED_NODES * options.allowance() > options.budget || self.refined.len() == MAX_REFINED {
                self.is_coarsened = true;
                return;
            }
            self.refined.insert(tile);
            self.add(&children, eyes);
        }
    }

    fn add(&mut self, nodes: &Nodes, eyes: &[Eye]) {
        for node in nodes.iter() {
            let rank = eyes.iter().map(|eye| eye.rank(node)).fold(f64::INFINITY, f64::min);
            if rank < 1.0 && !node.is_leaf {
                self.queue.push(Reverse((rank.to_bits(), node.tile(), self.nodes.len())));
            }
            self.nodes.push(node.clone());
        }
    }
}

pub(super) fn charge(nodes: &Nodes) -> u32 {
    nodes.iter().map(|node| node.charge).sum()
}
