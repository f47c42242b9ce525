//! Where a landing or a flight ends, and the flight there.

use super::presence::{Presence, address_of, find};
use super::worlds::survey;
use crate::ground::standing;
use facett::universe::paint::{Berth, Errand, Landing, Lie, Orrery, Survey, Voyage, Waypoint};
use facett::universe::{Address, State, System};
use facett::{Error, Result, Shape, World, query};
use glam::{DAffine3, DQuat, DVec3};
use std::sync::Arc;

/// Where there is no ground, a flight ends this many radii from the centre: of a body, and of a star.
const STAND_OFF_RADII: [f64; 2] = [3.0, 60.0];
/// A body in the sky is worth facing if its radius is more than this angle.
const SIGHT_RADIANS: f64 = 0.002;
/// About how long a flight takes, for choosing a place that will be in daylight.
const USUAL_S: f64 = 45.0;

/// What a script has asked for.
#[derive(Clone)]
pub struct Goal {
    pub system: Arc<System>,
    pub frame: Option<usize>,
    /// Longitude and latitude. With none, the core chooses.
    place: Option<[f64; 2]>,
    /// With none, it is out in space.
    above_ground_m: Option<f64>,
}

impl Goal {
    /// A place of two NANs is none.
    pub fn new(address: Address, place: [f64; 2], above_ground_m: Option<f64>) -> Result<Self> {
        let (system, frame) = find(address)?;
        let place = Some(place).filter(|place| !place.iter().all(|degrees| degrees.is_nan()));
        place.map(|place| Shape::WGS84.foot_of_map(place)).transpose()?;
        above_ground_m.map(|height_m| query::check_distance("above_ground_m", height_m)).transpose()?;
        let is_solid = frame.is_some_and(|index| system.bodies[index].is_solid());
        Ok(Self { system, frame, place, above_ground_m: above_ground_m.filter(|_| is_solid) })
    }

    pub fn address(&self) -> Address {
        address_of(&self.system, self.frame)
    }

    pub fn needs_world(&self) -> bool {
        self.above_ground_m.is_some()
    }

    /// Body-fixed, for an arrival at this time. It waits for the ground.
    pub fn berth(&self, world: Option<&World>, time_s: f64) -> Result<Berth> {
        let orrery = Orrery::new(self.system.clone(), time_s);
        let seen = |other: Option<usize>| orrery.point(self.frame, orrery.state(other).position);
        let sun = seen(None).normalize_or(DVec3::X);
        let Some((world, above_ground_m)) = world.zip(self.above_ground_m) else {
            // Off to one side of the sun, where the disc is gibbous.
            let aside = DQuat::from_rotation_z(0.8) * (sun + 0.2 * DVec3::Z).normalize_or(DVec3::X);
            let shape = orrery.shape(self.frame);
            let foot =
                self.place.map_or(Ok(shape.project(aside * shape.radius_m()).0), |place| shape.foot_of_map(place))?;
            let height_m = (STAND_OFF_RADII[usize::from(self.frame.is_none())] - 1.0) * shape.radius_m();
            let pose = standing(&shape, &foot, height_m) * DAffine3::from_rotation_x(-std::f64::consts::FRAC_PI_2);
            return Ok(berth_of(pose, height_m));
        };
        let others = (0..self.system.bodies.len()).map(Some).filter(|other| *other != self.frame);
        let sights = others.map(|other| (orrery.radii_m(other).x / seen(other).length(), seen(other)));
        let sight = sights.filter(|(angle, _)| *angle > SIGHT_RADIANS).max_by(|a, b| a.0.total_cmp(&b.0));
        let landing = match self.place {
            Some(place) => Landing::at(world, place, 0.0)?,
            None => Landing::scenic(world, sun, sight.map(|(_, position)| position))?,
        };
        let upright = standing(world.shape(), &landing.foot, landing.height_m + above_ground_m);
        Ok(berth_of(upright * DAffine3::from_rotation_y(-landing.heading), above_ground_m))
    }
}

fn berth_of(pose: DAffine3, clearance_m: f64) -> Berth {
    let (_, rotation, position) = pose.to_scale_rotation_translation();
    Berth { position, rotation: rotation.normalize(), clearance_m }
}

enum Progress {
    /// The workers are opening the world and looking for the place.
    Planning(Errand<(Option<Arc<Survey>>, Berth)>),
    Flying {
        voyage: Box<Voyage>,
        from: (Arc<System>, Option<usize>),
        share: f64,
    },
}

pub struct Flight {
    pub goal: Goal,
    /// Zero for the natural pace.
    duration_s: f64,
    progress: Progress,
}

/// Where the player is to be in this frame.
pub struct Step {
    pub system: Arc<System>,
    pub frame: Option<usize>,
    pub waypoint: Waypoint,
    pub has_arrived: bool,
}

impl Flight {
    pub fn start(presence: &Presence, goal: Goal, duration_s: f64, time_scale: f64) -> Result<Self> {
        if !(0.0..=1e9).contains(&duration_s) {
            return Err(Error::invalid("duration_s", duration_s, "above 0, or 0 for an easy pace"));
        }
        let (address, seed) = (goal.address(), presence.address().seed());
        if address.seed() != seed {
            return Err(Error::invalid("the address", address, format!("in galaxy {seed}, to be flown to")));
        }
        let arrival_s = presence.orrery.time_s() + time_scale * if duration_s > 0.0 { duration_s } else { USUAL_S };
        let (saves, own) = (presence.worlds.saves.clone(), goal.clone());
        let known = presence.worlds.get(address).map(|(_, survey)| survey.clone());
        let planning = Errand::start(presence.context.pool(), move |cancel| {
            let open = || known.map_or_else(|| survey(&saves, address, cancel).map(Arc::new), Ok);
            let survey = own.needs_world().then(open).transpose()?;
            let berth = own.berth(survey.as_ref().map(|survey| &survey.world), arrival_s)?;
            Ok((survey, berth))
        });
        Ok(Self { goal, duration_s, progress: Progress::Planning(planning) })
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        if let Progress::Flying { share, .. } = self.progress { share } else { 0.0 }
    }

    /// `None` until the plan is in. `player` is its pose in space.
    pub fn step(&mut self, presence: &mut Presence, player: DAffine3, dt_s: f64) -> Result<Option<Step>> {
        let (goal, time_s) = (&self.goal, presence.orrery.time_s());
        let lie = |from: &(Arc<System>, Option<usize>)| {
            let state = |system: &Arc<System>, frame| -> State { Orrery::state_of(system, frame, time_s) };
            let [from, to] = [state(&from.0, from.1), state(&goal.system, goal.frame)];
            Lie { apart_m: to.position.metres_from(from.position), orientations: [from.orientation, to.orientation] }
        };
        if let Progress::Planning(errand) = &self.progress {
            let Some(plan) = errand.outcome().transpose()? else { return Ok(None) };
            plan.0.iter().for_each(|survey| presence.worlds.insert(goal.address(), survey.clone()));
            let from = (presence.orrery.system().clone(), presence.frame);
            let voyage = Voyage::new([departure(presence, player), plan.1], &lie(&from)).into();
            self.progress = Progress::Flying { voyage, from, share: 0.0 };
        }
        let Progress::Flying { voyage, from, share } = &mut self.progress else { return Ok(None) };
        *share = (*share + dt_s / if self.duration_s > 0.0 { self.duration_s } else { voyage.natural_s() }).min(1.0);
        let waypoint = voyage.at(*share, &lie(from));
        let (system, frame) = if waypoint.leg == 0 { from.clone() } else { (goal.system.clone(), goal.frame) };
        Ok(Some(Step { system, frame, waypoint, has_arrived: *share == 1.0 }))
    }
}

fn departure(presence: &Presence, mut pose: DAffine3) -> Berth {
    pose.translation += presence.state().orientation.inverse() * presence.beyond_m;
    let altitude = |(_, survey): (u64, &Arc<Survey>)| query::altitude(&survey.world, pose.translation).ok();
    let clearance_m = presence.worlds.get(presence.address()).and_then(altitude);
    berth_of(pose, clearance_m.unwrap_or_else(|| presence.orrery.shape(presence.frame).project(pose.translation).1))
}
