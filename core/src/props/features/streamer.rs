//! The per-frame loop: take in meshes, choose, ask for what is missing, and hand over.

use super::choice::{Eye, Walk};
use super::node::Nodes;
use super::tree::{Held, Tree};
use super::{FeatureFrame, FeatureOptions, Index, Mesh, Node, mesher};
use crate::collide::Task;
use crate::error::check_range;
use crate::produce::Pool;
use crate::select::View;
use crate::world::World;
use crate::{Cancel, Error, Result};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// After a failure, nothing is asked for until this has passed.
const RETRY_S: f64 = 0.5;
/// A node that every eye crosses in less than this is not asked for.
const CROSSING_S: f64 = 0.25;
/// Faster than this, a long frame shows and the ground is uploading too, so half as much arrives.
const FAST_M_S: f64 = 50.0;
/// Cancelled work stays queued until a worker gets to it, so stalled workers would let it pile up.
const MAX_QUEUED: usize = 256;

/// A node's children, and its meshes with their counts of vertices.
struct Made<M> {
    children: Nodes,
    unmeshed: u32,
    meshes: Mutex<VecDeque<(usize, M)>>,
}

/// With no node, it finds the roots.
struct Order<M> {
    node: Option<Arc<Node>>,
    task: Task<Arc<Made<M>>>,
    /// The ids of the meshes that the host already has, and their vertices.
    sent: (Vec<u64>, u64),
}

/// Keeps the meshes that some views need with the host, and says each frame what to draw.
pub struct FeatureStreamer<M = Mesh> {
    world: World,
    index: Arc<Index>,
    options: FeatureOptions,
    convert: Arc<dyn Fn(Mesh) -> M + Send + Sync>,
    roots: Option<Nodes>,
    /// As of the last walk.
    eyes: Vec<Eye>,
    walk: Walk,
    tree: Tree,
    orders: Vec<Order<M>>,
    frame: FeatureFrame<M>,
    /// For the next frame's `left`.
    dropped: Vec<u64>,
    last_mesh: u64,
    retry_in_s: f64,
    /// Each queued job holds a clone.
    queued: Arc<()>,
    // Last, so that the tasks are cancelled before the workers are joined.
    pool: Arc<Pool>,
}

impl FeatureStreamer {
    pub fn new(world: World, index: Arc<Index>, pool: Arc<Pool>, options: FeatureOptions) -> Result<Self> {
        Self::with_meshes(world, index, pool, options, |mesh| mesh)
    }
}

impl<M: Send + 'static> FeatureStreamer<M> {
    /// `convert` runs on the workers, so that a host can pack each mesh for its engine there.
    pub fn with_meshes(
        world: World,
        index: Arc<Index>,
        pool: Arc<Pool>,
        options: FeatureOptions,
        convert: impl Fn(Mesh) -> M + Send + Sync + 'static,
    ) -> Result<Self> {
        options.check().and(index.check_world(&world))?;
        let (roots, eyes, walk, tree, orders, frame, dropped, last_mesh, retry_in_s, queued) = Default::default();
        let convert = Arc::new(convert);
        Ok(Self {
            world,
            index,
            options,
            convert,
            roots,
            eyes,
            walk,
            tree,
            orders,
            frame,
            dropped,
            last_mesh,
            retry_in_s,
            queued,
            pool,
        })
    }

    pub fn index(&self) -> &Arc<Index> {
        &self.index
    }

    pub fn options(&self) -> &FeatureOptions {
        &self.options
    }

    /// What the last update returned.
    pub fn frame(&self) -> &FeatureFrame<M> {
        &self.frame
    }

    /// Another budget starts afresh, because it changes what each node carries.
    pub fn set_options(&mut self, options: FeatureOptions) -> Result<()> {
        options.check()?;
        let old = std::mem::replace(&mut self.options, options);
        if options.budget != old.budget {
            self.restart();
        }
        self.frame.stats.is_settled &= options == old;
        Ok(())
    }

    /// After an edit, only the nodes that it touched are made again. Another world must have the same shape and map.
    pub fn set_world(&mut self, world: &World) -> Result<()> {
        if world.is(&self.world) {
            return Ok(());
        }
        self.index.check_world(world)?;
        match world.changes_since(&std::mem::replace(&mut self.world, world.clone())) {
            None => self.restart(),
            Some(changes) => {
                let is_touched = |node: &Node| changes.touches_ball(node.reach);
                self.tree.held.values_mut().for_each(|held| held.is_stale |= is_touched(&held.node));
                self.cancel(is_touched);
            }
        }
        self.frame.stats.is_settled = false;
        Ok(())
    }

    fn restart(&mut self) {
        self.dropped.extend(self.orders.drain(..).flat_map(|order| order.sent.0));
        self.dropped.extend(std::mem::take(&mut self.tree).held.into_values().flat_map(|held| held.meshes));
        (self.roots, self.walk, self.eyes) = Default::default();
    }

    fn cancel(&mut self, is_cancelled: impl Fn(&Node) -> bool) {
        let cancelled = self.orders.extract_if(.., |order| order.node.as_deref().is_some_and(&is_cancelled));
        self.dropped.extend(cancelled.flat_map(|order| order.sent.0));
    }

    /// Advances by `dt_s`, and never waits. An error means bad input, and that nothing has changed.
    pub fn update(&mut self, views: &[View], dt_s: f64) -> Result<&mut FeatureFrame<M>> {
        View::check_all(views).and(check_range("dt_s", dt_s, 0.0..=f64::MAX))?;
        self.frame.left.clear();
        self.frame.arrived.clear();
        self.frame.changed.clear();
        let eyes: Vec<Eye> = views.iter().map(|view| Eye::new(view, self.world.shape(), &self.options)).collect();
        let pairs = || eyes.iter().zip(&self.eyes);
        let is_still = eyes.len() == self.eyes.len() && pairs().all(|(now, then)| now.is_like(then));
        if is_still && self.frame.stats.is_settled {
            return Ok(&mut self.frame);
        }
        let moved_m = pairs().map(|(now, then)| now.position.distance(then.position)).reduce(f64::min);
        let speed_m_s = if is_still || dt_s == 0.0 { 0.0 } else { moved_m.unwrap_or(0.0) / dt_s };
        (self.eyes, self.retry_in_s) = (eyes, self.retry_in_s - dt_s);

        self.receive(self.options.upload_vertices as usize / if speed_m_s > FAST_M_S { 2 } else { 1 });
        let roots = self.roots.clone().unwrap_or_default();
        let children = |node: &Node| self.tree.held.get(&node.tile()).map(|held| held.children.clone());
        self.walk.run(&roots, &self.eyes, &self.options, children);
        self.request(speed_m_s * CROSSING_S);
        if self.roots.is_some() {
            self.tree.advance(&roots, &self.walk, &self.options, dt_s, &mut self.frame);
        } else {
            self.frame.draws.clear();
            self.frame.stats = super::FeatureStats { pending: 1, ..Default::default() };
        }

        let FeatureFrame { left, arrived, stats, error, .. } = &mut self.frame;
        left.append(&mut self.dropped);
        // A mesh that came and went in one frame is no concern of the host's.
        for (mesh, _) in arrived.extract_if(.., |(mesh, _)| left.contains(mesh)).collect::<Vec<_>>() {
            left.retain(|other| *other != mesh);
        }
        stats.is_coarsened = self.walk.is_coarsened;
        stats.is_settled = stats.pending == 0 && !self.tree.is_moving;
        error.take_if(|_| stats.pending == 0);
        Ok(&mut self.frame)
    }

    /// Passes finished meshes on to the host, up to `room` vertices. A node is held once all of its have gone.
    fn receive(&mut self, mut room: usize) {
        let arrived = &mut self.frame.arrived;
        self.orders.retain_mut(|Order { node, task, sent }| {
            let made = match task.outcome() {
                None => return true,
                Some(Ok(made)) => made,
                Some(Err(error)) => {
                    (self.frame.error, self.retry_in_s) = (Some(error), RETRY_S);
                    return false;
                }
            };
            let mut meshes = made.meshes.lock().unwrap_or_else(PoisonError::into_inner);
            while let Some(&(vertices, _)) = meshes.front() {
                if vertices > room && !arrived.is_empty() {
                    return true;
                }
                (room, self.last_mesh) = (room.saturating_sub(vertices), self.last_mesh + 1);
                arrived.extend(meshes.pop_front().map(|(_, mesh)| (self.last_mesh, mesh)));
                sent.0.push(self.last_mesh);
                sent.1 += vertices as u64;
            }
            match node.take() {
                None => self.roots = Some(made.children.clone()),
                Some(node) => {
                    let mut held = Held::new(node, made.children.clone(), made.unmeshed);
                    (held.meshes, held.vertices) = std::mem::take(sent);
                    self.tree.insert(held, &mut self.dropped);
                }
            }
            false
        });
    }

    fn request(&mut self, least_size_m: f64) {
        let is_lacking = |node: &&Arc<Node>| self.tree.held.get(&node.tile()).is_none_or(|held| held.is_stale);
        let lacking: Vec<Arc<Node>> = self.walk.nodes.iter().filter(is_lacking).cloned().collect();
        self.frame.stats.pending = lacking.len() as u32;
        self.cancel(|ordered| lacking.iter().all(|node| node.tile() != ordered.tile()));
        let worth_making = lacking.into_iter().filter(|node| node.square.size_m >= least_size_m).map(Some);
        for node in self.roots.is_none().then_some(None).into_iter().chain(worth_making) {
            // The ground's tiles wait in the same queue.
            let is_busy = self.orders.len() >= 4 + 2 * self.pool.threads();
            if is_busy || self.retry_in_s > 0.0 || Arc::strong_count(&self.queued) > MAX_QUEUED {
                return;
            }
            let tile = node.as_deref().map(Node::tile);
            if self.orders.iter().all(|order| order.node.as_deref().map(Node::tile) != tile) {
                self.order(node);
            }
        }
    }

    fn order(&mut self, node: Option<Arc<Node>>) {
        let (world, index, convert) = (self.world.clone(), self.index.clone(), self.convert.clone());
        let (wanted, options, ticket) = (node.clone(), self.options, self.queued.clone());
        let (task, job) = Task::new(move |cancel: &Cancel| {
            let _ticket = ticket;
            let children = Node::under(wanted.as_deref(), &world, &index, &options, cancel)?;
            let (meshes, unmeshed) =
                wanted.map_or(Ok((Vec::new(), 0)), |node| mesher::meshes(&world, &index, &node, cancel))?;
            let converted =
                |mesh: Mesh| cancel.check().map(|()| (mesh.vertices.len() + mesh.instances.len(), convert(mesh)));
            let meshes = Mutex::new(meshes.into_iter().map(converted).collect::<Result<_>>()?);
            Ok::<_, Error>(Arc::new(Made { children, unmeshed, meshes }))
        });
        let (world, cancel) = (self.world.clone(), task.cancel().clone());
        self.pool.spawn(move || world.after_overviews(&cancel, job));
        self.orders.push(Order { node, task, sent: Default::default() });
    }
}
