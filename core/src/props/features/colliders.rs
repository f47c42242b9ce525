//! Colliders for the buildings and bridges round physics anchors, with no camera.

use super::Index;
use super::boxes::Bounds;
use super::bridge::{Deck, Spans};
use super::building::Building;
use super::ground::heights_m;
use super::mesh::{MeshKind, Writer};
use super::mesher::LEAF_TOLERANCE_M;
use super::ribbon::Ribbon;
use super::square::foot_at;
use crate::collide::{Anchor, Changes, Collider, ColliderOptions, Task, Workers, check_all};
use crate::error::check_range;
use crate::field::Band;
use crate::geo::{Ball, TileId};
use crate::produce::Pool;
use crate::world::World;
use crate::{Cancel, Error, Result};
use glam::Vec3;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Colliders are made this far round an anchor's path, and needed this far round its next step.
const AHEAD_M: f64 = 24.0;
const NOW_M: f64 = 2.0;
/// A search serves an anchor until it has moved about this far.
const SLACK_M: f64 = 8.0;
/// No search ahead is longer than this.
const MAX_AHEAD_M: f64 = 500.0;
/// The ground under an anchor's search may rise this far for each metre of it.
const STEEPEST: f64 = 2.0;
/// The bit of an id that marks a piece of a bridge.
const BRIDGE: u64 = 1 << 31;

enum State {
    Wanted,
    Making(Task<Arc<Collider>>),
    Live,
    /// It is too small to have a triangle, so the host never hears of it.
    Empty,
    /// The workers could not make it, so it waits until it is needed.
    Failed,
}

struct Solid {
    ball: Ball,
    state: State,
    last_wanted_s: f64,
}

/// The solids round one anchor, nearest first.
struct Search {
    ball: Ball,
    ids: Vec<u64>,
    /// Above this height, the anchor can touch none of them.
    top_m: f64,
    is_whole: bool,
}

/// The colliders of one physics space. Each is the triangles of one building as it is drawn from near by, or of part
/// of a bridge.
pub struct FeatureColliders {
    index: Arc<Index>,
    options: ColliderOptions,
    searches: BTreeMap<u64, Search>,
    solids: BTreeMap<u64, Solid>,
    /// For the next update's `removed`.
    dropped: Vec<u64>,
    changes: Changes,
    time_s: f64,
    // Last, so that the tasks are cancelled before the workers are joined.
    workers: Workers,
}

impl FeatureColliders {
    pub fn new(world: World, index: Arc<Index>, pool: Arc<Pool>, options: ColliderOptions) -> Result<Self> {
        options.check().and(index.check_world(&world))?;
        let (searches, solids, dropped, changes, time_s) = Default::default();
        Ok(Self { index, options, searches, solids, dropped, changes, time_s, workers: Workers::new(world, pool) })
    }

    /// The feature that a collider is part of.
    pub fn feature_of(collider_id: u64) -> u32 {
        (collider_id >> 32) as u32
    }

    pub fn set_options(&mut self, options: ColliderOptions) -> Result<()> {
        options.check().map(|()| self.options = options)
    }

    /// The next update swaps the colliders whose ground differs.
    pub fn set_world(&mut self, world: &World) -> Result<()> {
        if world.is(&self.workers.world) {
            return Ok(());
        }
        self.index.check_world(world)?;
        let edit = world.changes_since(&std::mem::replace(&mut self.workers.world, world.clone()));
        for (id, solid) in &mut self.solids {
            if edit.as_ref().is_none_or(|edit| edit.touches_ball(solid.ball))
                && matches!(std::mem::replace(&mut solid.state, State::Wanted), State::Live)
            {
                self.dropped.push(*id);
            }
        }
        self.searches.clear();
        Ok(())
    }

    /// Call it with every anchor before each physics step of `dt_s`. It waits only to make what an anchor could reach
    /// in that step. An error means bad input, and that nothing has changed.
    pub fn update(&mut self, anchors: &[Anchor], dt_s: f64) -> Result<&Changes> {
        check_range("dt_s", dt_s, 0.0..=60.0).and(check_all(anchors))?;
        self.time_s += dt_s;
        self.changes = Changes { removed: std::mem::take(&mut self.dropped), is_ready: true, ..Changes::default() };
        let mut old = std::mem::take(&mut self.searches);
        for anchor in anchors {
            if let Err(error) = self.support(anchor, old.remove(&anchor.id), dt_s) {
                self.changes.held.push(anchor.id);
                self.changes.error.get_or_insert(error);
                self.changes.is_ready = false;
            }
        }
        let is_crowded = self.solids.len() >= self.options.max_colliders as usize / 2;
        let since_s = self.time_s - if is_crowded { 0.0 } else { self.options.linger_s };
        self.solids.retain(|id, solid| {
            let is_kept = solid.last_wanted_s >= since_s;
            self.changes.removed.extend((!is_kept && matches!(solid.state, State::Live)).then_some(*id));
            is_kept
        });
        let live = self.solids.values().filter(|solid| matches!(solid.state, State::Live));
        self.changes.stats.colliders = live.count() as u32;
        Ok(&self.changes)
    }

    fn support(&mut self, anchor: &Anchor, last: Option<Search>, dt_s: f64) -> Result<()> {
        let shape = self.index.shape;
        let path = |time_s: f64, margin_m: f64| {
            let [(from, from_m), (to, to_m)] =
                [0.0, time_s].map(|s| shape.project(anchor.position + anchor.velocity * s));
            let radius_m = from.point.distance(to.point) / 2.0 + anchor.radius_m + margin_m;
            let centre = foot_at(&shape, from.point.midpoint(to.point)).point;
            (Ball { centre, radius_m }, from_m.min(to_m) - anchor.radius_m - margin_m)
        };
        let ahead_s = self.options.look_ahead_s.min(MAX_AHEAD_M / anchor.velocity.length()).max(dt_s);
        let [(now, now_m), (ahead, ahead_m)] = [path(dt_s, NOW_M), path(ahead_s, AHEAD_M)];
        let serves = |last: &Search| last.ball.centre.distance(ahead.centre) + ahead.radius_m <= last.ball.radius_m;
        let search = match last.filter(|last| serves(last) && last.ball.radius_m < ahead.radius_m + 3.0 * SLACK_M) {
            Some(last) => last,
            None => self.search(Ball { radius_m: ahead.radius_m + SLACK_M, ..ahead }, now)?,
        };
        let mut outcome = if search.is_whole || now_m > search.top_m { Ok(()) } else { Err(self.too_many()) };
        for &id in search.ids.iter().filter(|_| ahead_m <= search.top_m) {
            let ball = self.solids.get(&id).map_or_else(|| ball_of(&self.index, id), |solid| solid.ball);
            outcome = outcome.and(self.want(id, ball, now_m <= search.top_m && ball.meets(now)));
        }
        self.searches.extend(search.is_whole.then_some((anchor.id, search)));
        outcome
    }

    fn search(&self, ball: Ball, now: Ball) -> Result<Search> {
        let (index, around, mut found) = (&*self.index, Bounds::of_ball(ball), Vec::new());
        let (mut tallest_m, mut widest_m, mut has_bridge) = (0.0_f32, 0.0_f32, false);
        let mut add = |feature: u32, part: u64| {
            let id = u64::from(feature) << 32 | part;
            let own = ball_of(index, id);
            found.push((own.centre.distance(now.centre) - own.radius_m, id));
            if found.len() > self.options.max_colliders as usize {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let meets = |bounds: &Bounds| bounds.meets(&around);
        let is_cut_short = index.buildings.boxes.search(meets, |number| {
            let site = &index.buildings.all[number];
            if !site.ball().meets(ball) {
                return ControlFlow::Continue(());
            }
            (tallest_m, widest_m) = (tallest_m.max(site.height_m), widest_m.max(site.radius_m));
            add(site.feature, number as u64)
        }) || index.roads.boxes.search(meets, |number| {
            let (piece, foot) = (&index.roads.pieces[number], foot_at(&index.shape, ball.centre));
            let line = index.roads.line_of(piece);
            if !line.form.is_bridge || index.roads.distance_m(piece, &foot, ball.radius_m).is_none() {
                return ControlFlow::Continue(());
            }
            has_bridge = true;
            add(line.feature, BRIDGE | number as u64)
        });
        if is_cut_short && ball.radius_m > now.radius_m {
            // With no room to look ahead, what is needed now may still fit. It serves for this tick alone.
            return self.search(now, now);
        }
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut top_m = f64::INFINITY;
        if !found.is_empty() && !has_bridge {
            let foot = foot_at(&index.shape, ball.centre);
            let ground_m = heights_m(&self.workers.world, Band::FINEST, &[foot], &Cancel::default())?[0];
            top_m = ground_m + f64::from(tallest_m) + STEEPEST * (ball.radius_m + 2.0 * f64::from(widest_m));
        }
        Ok(Search { ball, ids: found.into_iter().map(|(_, id)| id).collect(), top_m, is_whole: !is_cut_short })
    }

    fn too_many(&self) -> Error {
        Error::invalid(
            "max_colliders",
            self.options.max_colliders,
            "enough for the buildings that the anchors can reach",
        )
    }

    fn want(&mut self, id: u64, ball: Ball, is_needed: bool) -> Result<()> {
        let most = self.options.max_colliders as usize;
        // One anchor's look-ahead must leave room for another's need.
        if self.solids.len() >= most / 2 && !self.solids.contains_key(&id) {
            if !is_needed {
                return Ok(());
            }
            if self.solids.len() >= most {
                self.make_room()?;
            }
        }
        let solid = self.solids.entry(id).or_insert(Solid { ball, state: State::Wanted, last_wanted_s: 0.0 });
        solid.last_wanted_s = self.time_s;
        let has_room = self.changes.added.len() < self.options.adds_per_tick as usize;
        let made = match &solid.state {
            State::Live | State::Empty => return Ok(()),
            State::Making(task) => task.outcome().filter(|_| is_needed || has_room),
            State::Wanted | State::Failed => None,
        };
        let collider = match made {
            Some(Ok(collider)) => collider,
            _ if is_needed => {
                self.changes.stats.made_at_once += 1;
                Arc::new(collider(&self.workers.world, &self.index, id, &Cancel::default())?)
            }
            _ => {
                if made.is_some() {
                    solid.state = State::Failed;
                } else if matches!(solid.state, State::Wanted) {
                    let index = self.index.clone();
                    let task = self.workers.start(move |world, cancel| collider(world, &index, id, cancel));
                    solid.state = task.map_or(State::Wanted, State::Making);
                }
                self.changes.is_ready = false;
                return Ok(());
            }
        };
        solid.state = if collider.indices.is_empty() { State::Empty } else { State::Live };
        self.changes.added.extend(Some(collider).filter(|collider| !collider.indices.is_empty()));
        Ok(())
    }

    /// Drops the solid that has gone unwanted for longest, unless all are wanted in this tick.
    fn make_room(&mut self) -> Result<()> {
        let idle = self.solids.iter().filter(|(_, solid)| solid.last_wanted_s < self.time_s);
        let oldest = idle.min_by(|a, b| a.1.last_wanted_s.total_cmp(&b.1.last_wanted_s)).map(|(id, _)| *id);
        let id = oldest.ok_or_else(|| self.too_many())?;
        if self.solids.remove(&id).is_some_and(|solid| matches!(solid.state, State::Live)) {
            self.changes.removed.push(id);
        }
        Ok(())
    }
}

fn part_of(id: u64) -> usize {
    (id & (BRIDGE - 1)) as usize
}

/// Holds all the ground that a solid depends on.
fn ball_of(index: &Index, id: u64) -> Ball {
    if id & BRIDGE == 0 {
        return index.buildings.all[part_of(id)].ball();
    }
    let piece = &index.roads.pieces[part_of(id)];
    let line = index.roads.line_of(piece);
    Ball { centre: index.roads.stations[piece.first].point, radius_m: line.deck_reach_m() }
}

fn collider(world: &World, index: &Index, id: u64, cancel: &Cancel) -> Result<Collider> {
    let foot = foot_at(world.shape(), ball_of(index, id).centre);
    let writer = |height_m| Writer::new(TileId::default(), MeshKind::Buildings, &foot, height_m);
    let mesh = if id & BRIDGE == 0 {
        let building = Building::of_site(index, &index.buildings.all[part_of(id)], LEAF_TOLERANCE_M);
        let ground_m = heights_m(world, Band::FINEST, &building.feet(world.shape()).collect::<Vec<_>>(), cancel)?;
        let mut out = writer(ground_m[0]);
        building.write(&ground_m, &mut earcut::Earcut::new(), &mut out);
        out.mesh
    } else {
        let (roads, piece) = (&index.roads, &index.roads.pieces[part_of(id)]);
        let line = roads.line_of(piece);
        let deck =
            &Deck::of(world, roads, line, cancel)?.ok_or_else(|| Error::Internal("a bridge has no deck".into()))?;
        let ribbon = Ribbon::new(world.shape(), roads, piece, line.half_width_m(), None);
        let mut out = writer(deck.height_m(roads.stations[piece.first].along_m));
        let spans = Spans { line, deck, stretches: ribbon.stretches.iter().collect(), has_top: true };
        spans.write(world, index, Band::FINEST, cancel, &mut out)?;
        out.mesh
    };
    let vertices: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.position.into()).collect();
    // The hip of a roof is a quad with two corners in one place, and engines refuse flat triangles.
    let has_area = |corners: &&[u16; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[usize::from(corner)]);
        (b - a).cross(c - a).length_squared() > 1e-9
    };
    let indices = mesh.indices.as_chunks().0.iter().filter(has_area).flatten().copied().collect();
    Ok(Collider { id, origin: mesh.anchor, vertices, indices })
}
