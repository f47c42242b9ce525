//! One ground's colliders: the core says which, and the physics server gets them.

use super::fixture::{Placement, Surface};
use super::gravity::Mode;
use super::props::{PropsTick, Yard};
use super::slab::Slab;
use super::{Footing, GroundNode, Settings};
use crate::nodes::{FacettPlanet, FacettTerrain};
use crate::scene::SceneFrame;
use facett::collide::{Anchor, ColliderOptions, Colliders};
use facett::context::Pause;
use facett::geo::Ball;
use facett::{Error, Result, query};
use glam::{DAffine3, DVec3};
use godot::classes::World3D;
use godot::prelude::*;
use std::collections::BTreeMap;

/// Instance ids are larger than this.
const PIN_IDS: u64 = 1 << 20;

/// What `Floor::cover` found.
#[derive(Default)]
pub struct Covered {
    /// The anchors that have no ground.
    pub held: Vec<u64>,
    /// Where an edit or another world has taken colliders away.
    pub replaced: Vec<Ball>,
}

pub struct Floor {
    pub node: Gd<Node3D>,
    pub world: Gd<World3D>,
    pub frame: SceneFrame,
    pub settings: Option<Settings>,
    pub gravity_mode: Mode,
    pub footing: Option<Footing>,
    pub body_to_space: DAffine3,
    /// The ground that the bodies last stood on, and its place in space, if it has changed since.
    pub former: Option<(Footing, DAffine3)>,
    pub slabs: BTreeMap<u64, Slab>,
    colliders: Option<Colliders>,
    placement: Placement,
    surface: Surface,
    /// The anchors of `prepare`, with the seconds that each has left.
    pins: Vec<(Anchor, f64)>,
    pin_count: u64,
    pub is_ready: bool,
    pub anchors: usize,
    pub held: usize,
    pub made_at_once: u64,
    pub error: Option<Error>,
    pub worker_pause: Option<Pause>,
}

impl Floor {
    pub fn new(node: Gd<Node3D>, world: Gd<World3D>) -> Self {
        Self {
            node,
            frame: SceneFrame::of(world.get_scenario()),
            world,
            settings: None,
            gravity_mode: Mode::Auto,
            footing: None,
            body_to_space: DAffine3::IDENTITY,
            former: None,
            slabs: BTreeMap::new(),
            colliders: None,
            placement: Placement::default(),
            surface: Surface::default(),
            pins: Vec::new(),
            pin_count: 0,
            is_ready: false,
            anchors: 0,
            held: 0,
            made_at_once: 0,
            error: None,
            worker_pause: None,
        }
    }

    fn ask<T>(&self, question: impl FnOnce(&mut dyn GroundNode) -> T) -> T {
        match self.node.clone().try_cast::<FacettPlanet>() {
            Ok(mut planet) => question(&mut *planet.bind_mut()),
            Err(node) => question(&mut *node.cast::<FacettTerrain>().bind_mut()),
        }
    }

    /// Ticks keep the old ground while a new world is prepared. A script's own call waits for it.
    pub fn await_world(&self) {
        self.ask(|node| node.await_world());
    }

    /// Reads the node's properties. Returns whether the ground is not what or where it was.
    pub fn refresh(&mut self) -> bool {
        let settings = self.ask(|node| node.physics_settings());
        let was_solid = self.is_solid();
        if self.settings.as_ref().is_none_or(|old| old.gravity_mode != settings.gravity_mode) {
            let mode = Mode::new(settings.gravity_mode).inspect_err(|error| godot_error!("facett: {error}"));
            self.gravity_mode = mode.unwrap_or(self.gravity_mode);
        }
        let is_needed = settings.is_enabled || self.gravity_mode != Mode::Off;
        let footing = if is_needed { self.ask(|node| node.footing()) } else { None };
        let surface = Surface::new(settings.layer, settings.mask, settings.material.as_ref());
        let is_recoated = std::mem::replace(&mut self.surface, surface) != surface;
        if is_recoated {
            self.slabs.values().for_each(|slab| slab.fixture.coat(surface));
        }
        self.settings = Some(settings);
        let old = std::mem::replace(&mut self.footing, footing.clone());
        let Some(footing) = footing else { return old.is_some() };
        let body_to_space = self.frame.space_to_scene().inverse() * footing.body_to_scene;
        let old_place = std::mem::replace(&mut self.body_to_space, body_to_space);
        // Space is rounded anew at each shift.
        let slack_m = 1e-4 + 1e-14 * body_to_space.translation.length();
        let is_same = old.as_ref().is_some_and(|old| old.world.is(&footing.world))
            && old_place.abs_diff_eq(body_to_space, slack_m)
            && old_place.matrix3.abs_diff_eq(body_to_space.matrix3, 1e-9);
        if !is_same && self.former.is_none() {
            self.former = old.map(|old| (old, old_place));
        }
        self.place(footing.body_to_scene);
        !is_same || is_recoated || was_solid != self.is_solid()
    }

    pub fn is_solid(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.is_enabled)
    }

    /// Whether it needs ticks even with no body about.
    pub fn is_busy(&self) -> bool {
        let mut has_obstacles = false;
        Yard::for_each_on(self.node.instance_id_unchecked(), |yard| has_obstacles |= !yard.is_empty());
        has_obstacles || !(self.slabs.is_empty() && self.pins.is_empty())
    }

    /// Lets go of the world, which nothing is standing on.
    pub fn rest(&mut self) {
        (self.footing, self.former, self.colliders) = (None, None, None);
        (self.is_ready, self.anchors, self.held) = (false, 0, 0);
        Yard::for_each_on(self.node.instance_id_unchecked(), |yard| yard.clear(&mut Vec::new()));
    }

    pub fn follow_shift(&mut self) {
        let body_to_scene = self.frame.space_to_scene() * self.body_to_space;
        if let Some(footing) = &mut self.footing {
            footing.body_to_scene = body_to_scene;
            self.place(body_to_scene);
        }
    }

    fn place(&mut self, body_to_scene: DAffine3) {
        let old = self.placement.body_to_scene;
        let slack_m = 1e-7 + 1e-15 * body_to_scene.translation.length();
        if old.abs_diff_eq(body_to_scene, slack_m) && old.matrix3.abs_diff_eq(body_to_scene.matrix3, 1e-14) {
            return;
        }
        let old = std::mem::replace(&mut self.placement, Placement::new(body_to_scene));
        for slab in self.slabs.values() {
            if !old.has_scale_of(&self.placement) {
                slab.reshape(&self.placement);
            }
            slab.fixture.place(&self.placement);
        }
        Yard::for_each_on(self.node.instance_id_unchecked(), |yard| yard.place(&self.placement));
    }

    /// The point and the normal where a segment near an anchor goes down through the colliders, all in space.
    /// With no anchor it asks the world instead, which is slower and reaches ground that has no colliders.
    pub fn cast(&self, anchor_id: Option<u64>, from: DVec3, to: DVec3) -> Option<(DVec3, DVec3)> {
        // After a change, the colliders are still those that the last step ran on.
        let place = self.former.as_ref().map_or(self.body_to_space, |(_, place)| *place);
        let [from, to] = [from, to].map(|point| place.inverse().transform_point3(point));
        let colliders = self.colliders.as_ref()?;
        let hit = match anchor_id {
            Some(id) => colliders.cast(id, from, to)?,
            None => query::sweep(colliders.world(), from, to, 0.0).ok()?.filter(|hit| !hit.is_from_below)?,
        };
        Some((place.transform_point3(hit.position), place.transform_vector3(hit.normal).normalize()))
    }

    /// Keeps the ground round an anchor for a while. Returns its id.
    pub fn pin(&mut self, anchor: Anchor, time_s: f64) -> u64 {
        self.pin_count = (self.pin_count + 1) % PIN_IDS;
        self.pins.push((Anchor { id: self.pin_count, ..anchor }, time_s));
        self.pin_count
    }

    pub fn unpin(&mut self, id: u64) {
        self.pins.retain(|(anchor, _)| anchor.id != id);
    }

    pub fn age_pins(&mut self, dt_s: f64) {
        self.pins.iter_mut().for_each(|(_, left_s)| *left_s -= dt_s);
        self.pins.retain(|(_, left_s)| *left_s >= 0.0);
    }

    /// Gives the anchors their ground. With `waits`, that ahead of them too.
    pub fn cover(&mut self, mut anchors: Vec<Anchor>, dt_s: f64, waits: bool) -> Covered {
        if !self.is_solid() {
            (self.colliders, self.pins) = (None, Vec::new());
            (self.is_ready, self.anchors, self.held, self.former) = (true, 0, 0, None);
            let mut replaced: Vec<Ball> = std::mem::take(&mut self.slabs).values().map(Slab::ball).collect();
            Yard::for_each_on(self.node.instance_id(), |yard| yard.clear(&mut replaced));
            return Covered { held: Vec::new(), replaced };
        }
        anchors.extend(self.pins.iter().map(|(anchor, _)| *anchor));
        let covered = self.update(&anchors, dt_s, waits).unwrap_or_else(|error| {
            self.report(error);
            self.is_ready = false;
            Covered { held: anchors.iter().map(|anchor| anchor.id).collect(), replaced: Vec::new() }
        });
        (self.anchors, self.held) = (anchors.len(), covered.held.len());
        covered
    }

    /// The error is `None` for a world that does not open, which has said why already.
    fn update(&mut self, anchors: &[Anchor], dt_s: f64, waits: bool) -> Result<Covered, Option<Error>> {
        let Some(footing) = &self.footing else {
            (self.colliders, self.slabs) = (None, BTreeMap::new());
            Yard::for_each_on(self.node.instance_id(), |yard| yard.clear(&mut Vec::new()));
            return Err(None);
        };
        let colliders = match &mut self.colliders {
            Some(colliders) => colliders,
            none => none.insert(footing.context.colliders(&footing.world, ColliderOptions::default())?),
        };
        let has_changed = self.former.take().is_some();
        colliders.set_world(&footing.world);
        let changes = if waits { colliders.prepare(anchors)? } else { colliders.update(anchors, dt_s)? };
        let removed = changes.removed.iter().filter_map(|id| self.slabs.remove(id));
        let mut replaced: Vec<Ball> = removed.filter(|_| has_changed).map(|slab| slab.ball()).collect();
        let (owner, space) = (self.node.instance_id(), self.world.get_space());
        for collider in changes.added.iter().filter(|collider| !collider.indices.is_empty()) {
            self.slabs.insert(collider.id, Slab::new(collider.clone(), &self.placement, self.surface, owner, space));
        }
        let tick = PropsTick { world: &footing.world, context: &footing.context, anchors, dt_s, waits };
        let mut has_props = true;
        Yard::for_each_on(owner, |yard| has_props &= yard.cover(&tick, &self.placement, space, &mut replaced));
        let was_ready = std::mem::replace(&mut self.is_ready, changes.is_ready && has_props);
        if self.is_ready && !anchors.is_empty() && !(was_ready && changes.added.is_empty()) {
            // Deferred, because a script that awaits this may free the node.
            self.node.call_deferred("emit_signal", &["colliders_ready".to_variant()]);
        }
        self.made_at_once += u64::from(changes.stats.made_at_once);
        let held = if has_props { changes.held.clone() } else { anchors.iter().map(|anchor| anchor.id).collect() };
        let error = changes.error.clone();
        if error.is_some() || held.is_empty() {
            self.report(error);
        }
        Ok(Covered { held, replaced })
    }

    /// Prints an error once, however many ticks it lasts.
    fn report(&mut self, error: Option<Error>) {
        if let Some(error) = error.as_ref().filter(|error| self.error.as_ref() != Some(error)) {
            godot_error!("facett: {}: bodies with no ground are held still: {error}", self.node.get_name());
        }
        self.error = error;
    }
}
