//! Where a body sits in its scene.

use crate::convert::BODY_TO_GODOT;
use crate::scene::SceneFrame;
use facett::context::{Preparation, Site};
use facett::geo::Foot;
use facett::query::check_distance;
use facett::{Result, Shape, World};
use glam::{DAffine3, DVec3};
use std::time::{Duration, Instant};

/// How long frames leave a site that could not be read.
const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Where a body sits relative to its node. A region always has its centre and datum at the node.
#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    /// The world's site is at the node, with +Y up and -Z north.
    Surface,
    /// The body's centre is this far from the node, with +Y north.
    Centre(DVec3),
    /// The body's frame is the scene's space, as a `FacettSystem` keeps it.
    Space,
}

struct Taken {
    world: World,
    seat: Seat,
    body_to_node: DAffine3,
    /// The scene's frame when this world arrived, so that a site starts at the origin of that time.
    arrival: DAffine3,
}

/// It is given unedited worlds, so that a stamp on the site does not move the body.
#[derive(Default)]
pub struct Seating {
    taken: Option<Taken>,
    preparation: Option<Preparation>,
    /// The scene's frame when the workers began to look for the site.
    awaited_since: Option<DAffine3>,
    failure: Option<(World, Instant)>,
}

impl Seating {
    pub fn forget(&mut self) {
        self.taken = None;
    }

    /// The seat that this world has, if it has one.
    pub fn seat(&self, world: &World) -> Option<Seat> {
        self.taken.as_ref().filter(|taken| taken.world.is(world)).map(|taken| taken.seat)
    }

    /// The world that the workers are preparing.
    pub fn awaited(&self) -> Option<&World> {
        self.preparation.as_ref().map(Preparation::world)
    }

    pub fn is_upright(&self, world: &World) -> bool {
        matches!(self.seat(world), Some(Seat::Surface | Seat::Space)) && !world.shape().is_plane()
    }

    /// Has the workers look for the site if that may be slow, and says whether they still are.
    pub fn is_preparing(
        &mut self,
        world: &World,
        seat: Seat,
        frame: Option<&SceneFrame>,
        start: impl FnOnce() -> Option<Preparation>,
    ) -> bool {
        let needs_site = seat == Seat::Surface && !world.shape().is_plane() && !self.is_upright(world);
        if needs_site && self.failure.as_ref().is_some_and(|(old, time)| old.is(world) && time.elapsed() < RETRY_AFTER)
        {
            return true;
        }
        let has_started = self.preparation.as_ref().is_some_and(|preparation| preparation.world().is(world));
        if !(needs_site && (has_started || world.raster().is_some() || !world.field().is_prepared())) {
            (self.preparation, self.awaited_since) = (None, None);
        } else if !has_started {
            (self.preparation, self.awaited_since) = (start(), frame.map(SceneFrame::space_to_scene));
        }
        self.preparation.as_ref().is_some_and(|preparation| !preparation.is_over())
    }

    /// Seats the world first, unless it has this seat already.
    pub fn body_to_space(
        &mut self,
        world: &World,
        seat: Seat,
        frame: &SceneFrame,
        node_to_scene: DAffine3,
    ) -> Result<DAffine3> {
        let taken = match &self.taken {
            Some(taken) if taken.seat == seat && taken.world.is(world) => taken,
            _ => {
                let stays_put = seat != Seat::Surface && !world.shape().is_plane();
                let body_to_node = body_to_node(world, seat, || self.take_site(world))?;
                let then = self.awaited_since.take().unwrap_or(frame.space_to_scene());
                let arrival = if stays_put { DAffine3::IDENTITY } else { then.inverse() };
                self.taken.insert(Taken { world: world.clone(), seat, body_to_node, arrival })
            }
        };
        Ok(if seat == Seat::Space { DAffine3::IDENTITY } else { taken.arrival * node_to_scene * taken.body_to_node })
    }

    /// What the workers found. An explicit call that comes sooner finds it here, and waits.
    fn take_site(&mut self, world: &World) -> Result<Site> {
        let prepared = self.preparation.take_if(|preparation| preparation.world().is(world) && preparation.is_over());
        let site = prepared.and_then(|preparation| preparation.site()).unwrap_or_else(|| Site::find(world));
        self.failure = site.is_err().then(|| (world.clone(), Instant::now()));
        site
    }
}

/// The body-fixed pose of a Godot node that stands upright and faces north.
pub fn standing(shape: &Shape, foot: &Foot, height_m: f64) -> DAffine3 {
    DAffine3::from_mat3_translation(foot.east_north_up(shape) * BODY_TO_GODOT.transpose(), foot.raised(height_m))
}

fn body_to_node(world: &World, seat: Seat, site: impl FnOnce() -> Result<Site>) -> Result<DAffine3> {
    match seat {
        _ if world.shape().is_plane() => Ok(DAffine3::from_mat3(BODY_TO_GODOT)),
        Seat::Centre(centre) => {
            check_distance("centre_x_m", centre.x)?;
            check_distance("centre_y_m", centre.y)?;
            check_distance("centre_z_m", centre.z)?;
            Ok(DAffine3::from_mat3_translation(BODY_TO_GODOT, centre))
        }
        Seat::Space => Ok(DAffine3::IDENTITY),
        Seat::Surface => site().map(|site| standing(world.shape(), &site.foot, site.ground_height_m).inverse()),
    }
}
