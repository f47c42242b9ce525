//! Where in the galaxy a scene is: its system, the body whose frame it is in, and that body's ground.

use super::held::Held;
use super::worlds::Worlds;
use crate::ground::Lodging;
use crate::nodes::FacettPlanet;
use crate::scene::{Member, SceneFrame, is_present};
use facett::universe::paint::{Errand, FrameChange, Orrery, Stage, relief_px};
use facett::universe::{Address, Galaxy, Interest, InterestChanges, Position, Saves, State, System, Vicinity};
use facett::{Context, Result, View};
use glam::{DAffine3, DVec3};
use godot::prelude::*;
use std::sync::Arc;

/// A world is opened once its disc is this many pixels in radius, and is closed again at a third of that.
const OPEN_PX: f64 = 0.4;
/// The same for a body that is near and that no camera sees, in radii.
const OPEN_RADII: f64 = 50.0;
/// The player's own interest is updated after a move of this share of its radius.
const INTEREST_STEP: f64 = 0.02;
/// The systems of a wider radius than this are made on the workers.
const QUICK_LY: f64 = 8.0;

pub struct Presence {
    // Dropped in this order: the jobs are cancelled before the workers are joined.
    pub worlds: Worlds,
    pub search: Option<Errand<Vicinity>>,
    pub context: Arc<Context>,
    pub node: InstanceId,
    pub scene: SceneFrame,
    pub ground: Gd<FacettPlanet>,
    pub interest: Interest,
    pub held: Held,
    pub orrery: Orrery,
    /// An index into the system's bodies, or `None` for the star.
    pub frame: Option<usize>,
    /// How much further the scene is than its place in space, in galactic axes. Only between stars is it not zero.
    pub beyond_m: DVec3,
    /// The body that the scene's own stamps are on.
    pub home: Address,
    pub stage: Stage,
    pub relief_px: f64,
    is_lodged: bool,
    interest_centre: Option<(Position, f64)>,
}

/// A body or a star, as a system and a frame in it.
pub fn find(address: Address) -> Result<(Arc<System>, Option<usize>)> {
    let system = System::at(address)?;
    let frame = system.frame_of(address)?;
    Ok((system.into(), frame))
}

pub fn address_of(system: &System, frame: Option<usize>) -> Address {
    frame.map_or(system.star.address, |index| system.bodies[index].address)
}

impl Presence {
    /// At the star of `home`, with no ground.
    pub fn new(
        (node, scene, ground): (InstanceId, SceneFrame, Gd<FacettPlanet>),
        context: Arc<Context>,
        (galaxy, saves): (Galaxy, Saves),
        home: Address,
        time_s: f64,
    ) -> Result<Self> {
        Ok(Self {
            worlds: Worlds::new(saves),
            search: None,
            context,
            node,
            scene,
            ground,
            interest: Interest::new(galaxy),
            held: Held::default(),
            orrery: Orrery::new(find(home)?.0, time_s),
            frame: None,
            beyond_m: DVec3::ZERO,
            home,
            stage: Stage::Ellipsoid,
            relief_px: 0.0,
            is_lodged: false,
            interest_centre: None,
        })
    }

    pub fn address(&self) -> Address {
        address_of(self.orrery.system(), self.frame)
    }

    pub fn set_time(&mut self, time_s: f64) {
        if time_s != self.orrery.time_s() {
            self.orrery = Orrery::new(self.orrery.system().clone(), time_s);
        }
    }

    /// That of the scene's space.
    pub fn state(&self) -> State {
        let state = self.orrery.state(self.frame);
        State { position: state.position.moved(self.beyond_m), ..state }
    }

    /// Where a position in the scene is in the galaxy.
    pub fn position(&self, in_scene: DVec3) -> Position {
        let point = self.scene.space_to_scene().inverse().transform_point3(in_scene);
        self.orrery.position(self.frame, point).moved(self.beyond_m)
    }

    pub fn to_scene(&self, state: &State) -> DAffine3 {
        self.scene.space_to_scene() * FrameChange::between(state, &self.state()).pose
    }

    /// Makes another body's frame the scene's space. The last body's work is cancelled, and its edits are kept.
    pub fn enter(
        &mut self,
        orrery: Orrery,
        frame: Option<usize>,
        space_to_scene: DAffine3,
        player: Option<&Gd<Node3D>>,
    ) -> Result<()> {
        let kept = self.vacate();
        self.held.leave(&self.scene, self.address(), player);
        (self.orrery, self.frame) = (orrery, frame);
        self.scene.set_space(space_to_scene);
        self.join();
        self.interest.hold(self.node.to_i64() as u64, self.address()).and(kept)
    }

    /// The origin then follows the player, and keeps +Y up, even where there is no ground.
    fn join(&self) {
        let member =
            Member { shape: self.orrery.shape(self.frame), body_to_space: DAffine3::IDENTITY, is_upright: true };
        self.scene.enter(self.node);
        self.scene.join(self.node, member);
    }

    /// For a node that has come back to the tree, perhaps in another `World3D` or with another ground.
    pub fn resume(&mut self, scene: SceneFrame, ground: Gd<FacettPlanet>) -> Result<()> {
        scene.set_space(self.scene.space_to_scene());
        self.scene = scene;
        self.join();
        if ground.instance_id() == self.ground.instance_id_unchecked() {
            return Ok(());
        }
        let kept = self.vacate();
        self.ground = ground;
        self.ground.bind_mut().lodge(None, false);
        kept
    }

    /// Takes another set of edits in place of the present one. It waits for the ground, and on an error changes nothing.
    pub fn load(&mut self, saves: Saves) -> Result<()> {
        let mut worlds = Worlds::new(saves);
        worlds.opened = self.worlds.opened;
        self.is_lodged.then(|| worlds.wait_for(self.address())).transpose()?;
        self.is_lodged = false;
        self.vacate()?;
        self.worlds = worlds;
        self.lodge();
        Ok(())
    }

    /// Leaves the ground with no world.
    pub fn vacate(&mut self) -> Result<()> {
        let kept = self.keep_edits();
        (self.is_lodged, self.stage, self.relief_px) = (false, Stage::Ellipsoid, 0.0);
        if self.ground.is_instance_valid() {
            self.ground.bind_mut().lodge(None, false);
        }
        kept
    }

    pub fn keep_edits(&mut self) -> Result<()> {
        if !self.is_lodged || !self.ground.is_instance_valid() {
            return Ok(());
        }
        let edited = self.ground.bind_mut().edited_world()?;
        self.worlds.keep(self.address(), edited)
    }

    /// Gives the ground the frame's world, once that is open.
    pub fn lodge(&mut self) {
        let (address, is_due) = (self.address(), !self.is_lodged && self.ground.is_instance_valid());
        if let Some((_, survey)) = self.worlds.get(address).filter(|_| is_due) {
            self.ground.bind_mut().lodge(Some(survey.world.clone()), address == self.home);
            self.is_lodged = true;
        }
    }

    /// Opens the worlds that the views need, and closes the others but for `goal`. The views are in space.
    pub fn tend_worlds(&mut self, views: &[View], goal: Option<Address>) -> Result<()> {
        let (system, mut kept, mut outcome) = (self.orrery.system().clone(), Vec::from_iter(goal), Ok(()));
        for (index, body) in system.bodies.iter().enumerate().filter(|(_, body)| body.is_solid()) {
            let centre = self.orrery.point(self.frame, self.orrery.state(Some(index)).position.moved(-self.beyond_m));
            let size = |view: &View| {
                body.radii_m.max_element() / view.eye.distance(centre) * (view.focal_px() / OPEN_PX).max(OPEN_RADII)
            };
            let size = views.iter().map(size).fold(0.0, f64::max);
            if size >= 1.0 {
                outcome = outcome.and(self.worlds.want(self.context.pool(), body.address));
            }
            kept.extend((size >= 1.0 / 3.0 || self.is_lodged && self.frame == Some(index)).then_some(body.address));
        }
        self.worlds.retain(|address| kept.contains(&address));
        self.lodge();
        outcome
    }

    /// Decides between the ellipsoid and the terrain for this frame.
    pub fn hand_over(&mut self, views: &[View], cache_bytes: u64) {
        let (shape, system) = (self.orrery.shape(self.frame), self.orrery.system());
        let grounded = self.frame.filter(|_| self.is_lodged && is_present(&self.ground));
        let relief_m = grounded.map_or(0.0, |index| system.bodies[index].relief_m());
        self.relief_px = views.iter().map(|view| relief_px(&shape, relief_m, view)).fold(0.0, f64::max);
        if !is_present(&self.ground) {
            self.stage = Stage::Ellipsoid;
            return;
        }
        let mut planet = self.ground.bind_mut();
        let (has_ground, is_sharp) = planet.ground.readiness();
        self.stage = self.stage.next(self.relief_px, has_ground, is_sharp);
        if let Some(lodging) = &mut planet.ground.lodging {
            *lodging = Lodging { world: lodging.world.take(), stage: self.stage, cache_bytes };
        }
    }

    /// Has the loaded systems follow the player. Returns what changed, if it looked.
    pub fn tend_interest(&mut self, eye: Position, radius_ly: f64) -> Result<Option<InterestChanges>> {
        for entity in self.held.take_freed() {
            self.interest.release(entity.to_i64() as u64);
        }
        if self.search.take_if(|_| radius_ly == 0.0).is_some() {
            self.interest_centre = None;
        }
        if let Some(search) = &self.search {
            let found = search.outcome().inspect(|_| self.search = None).transpose()?;
            return Ok(found.map(|vicinity| self.interest.move_to(&vicinity)));
        }
        let is_current = |(old, old_ly): (Position, f64)| {
            old_ly.to_bits() == radius_ly.to_bits() && old.distance_ly(eye) <= (INTEREST_STEP * radius_ly).max(1e-3)
        };
        if radius_ly == 0.0 || self.interest_centre.is_some_and(is_current) {
            return Ok(None);
        }
        self.interest_centre = Some((eye, radius_ly));
        if radius_ly > QUICK_LY {
            let search = self.interest.search(eye, radius_ly);
            self.search = Some(Errand::start(self.context.pool(), |_| search()));
            return Ok(None);
        }
        self.interest.update_interest(eye, radius_ly).map(Some)
    }

    /// Another seed's or another catalogue's. Entities are held again if they are in it.
    pub fn set_galaxy(&mut self, galaxy: Galaxy) {
        (self.interest, self.interest_centre, self.search) = (Interest::new(galaxy), None, None);
        for (entity, address) in self.held.entries().chain([(self.node, self.address())]) {
            let _ = self.interest.hold(entity.to_i64() as u64, address);
        }
    }
}
