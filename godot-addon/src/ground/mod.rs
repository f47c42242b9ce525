//! What `FacettPlanet` and `FacettTerrain` both are: a world with a place in a scene, and a picture of it.

mod cameras;
mod depth;
mod lodging;
mod memory;
mod picture;
mod seat;
mod settings;
mod sight;
mod stats;

pub use cameras::{Cameras, lead_camera};
pub use lodging::Lodging;
pub use seat::{Seat, standing};
pub use settings::{Headless, Settings, is_headless, is_in_editor};

use crate::answers::{Answers, Publication};
use crate::convert::exact_transform;
use crate::scene::{Member, SceneFrame};
use crate::stamp::Edits;
use crate::stir::stir;
use facett::{Context, Error, Result, SelectOptions, Selector, World};
use glam::DAffine3;
use godot::classes::Camera3D;
use godot::prelude::*;
use picture::{Picture, Subject};
use seat::Seating;
use sight::Sight;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// All grounds share one pool of workers. It is joined when the last of them goes.
pub fn shared_context() -> Result<Arc<Context>> {
    static SHARED: Mutex<Weak<Context>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let context = shared.upgrade().map_or_else(|| Context::new(None).map(Arc::new), Ok)?;
    *shared = Arc::downgrade(&context);
    Ok(context)
}

fn context_in(kept: &mut Option<Arc<Context>>) -> Result<Arc<Context>> {
    let context = kept.take().map_or_else(shared_context, Ok)?;
    Ok(kept.insert(context).clone())
}

#[derive(Default)]
pub struct Ground {
    // Dropped in this order: the jobs are cancelled before the workers are joined.
    pub picture: Picture,
    selector: Option<Selector>,
    /// What other threads are told. It is withdrawn when it is known to be out of date.
    pub publication: Publication,
    seating: Seating,
    pub edits: Edits,
    pub lodging: Option<Lodging>,
    context: Option<Arc<Context>>,
    frame: Option<SceneFrame>,
    unedited: Option<World>,
    world: Option<World>,
    /// The node's global transform, while it is in the tree.
    node_to_scene: Option<Transform3D>,
    body_to_space: DAffine3,
    error: Option<Error>,
}

impl Ground {
    pub fn frame(&self) -> Option<SceneFrame> {
        self.frame.clone()
    }

    pub fn enter(&mut self, node: &Gd<Node3D>) {
        let Some(scene) = node.get_world_3d() else { return };
        let frame = SceneFrame::of(scene.get_scenario());
        frame.enter(node.instance_id());
        if !self.frame.replace(frame.clone()).is_some_and(|old| old.is(&frame)) {
            self.seating.forget();
        }
        self.node_to_scene = Some(node.get_global_transform());
        self.picture.enter(node, scene);
        self.publication.withdraw();
    }

    /// Stops all work and frees the tiles. The scene's frame is kept for a node that comes back.
    pub fn exit(&mut self, node: InstanceId) {
        self.frame.iter().for_each(|frame| frame.leave(node));
        (self.picture, self.node_to_scene) = (Picture::default(), None);
    }

    /// Prints an error once, however many frames it lasts.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                if self.error.as_ref() != Some(&error) && !self.is_vacant() {
                    godot_error!("facett: {error}");
                }
                self.error = Some(error);
            })
            .ok()
    }

    /// What went wrong last, unless a frame has gone well since.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Finding the site may need rivers or a file, so a frame lets the workers do it first.
    pub fn is_preparing(&mut self, unedited: &World, seat: Seat) -> bool {
        let start = || context_in(&mut self.context).ok().map(|context| context.prepare(unedited));
        self.seating.is_preparing(unedited, seat, self.frame.as_ref(), start)
    }

    /// Follows the node's world and place. A world that does not open leaves nothing to draw.
    pub fn sync(&mut self, node: &Gd<Node3D>, unedited: Result<World>, seat: Seat) -> Result<()> {
        let unedited = unedited.inspect_err(|_| {
            (self.unedited, self.world) = (None, None);
            self.frame.iter().for_each(|frame| frame.leave(node.instance_id()));
            if self.lodging.is_some() {
                self.picture.rest()
            } else {
                self.picture.clear()
            }
            self.publication.withdraw();
        })?;
        if let Some(node_to_scene) = &mut self.node_to_scene {
            *node_to_scene = node.get_global_transform();
        }
        self.take_seat(node.instance_id(), &unedited, seat)?;
        if let Some(frame) = self.frame.as_ref().filter(|_| self.node_to_scene.is_some()) {
            let edited = self.edits.apply(node.instance_id(), &unedited, frame, self.body_to_space);
            if !self.world.replace(edited.clone()).is_some_and(|old| old.is(&edited)) {
                self.selector = None;
            }
        }
        self.publish(node.instance_id());
        Ok(())
    }

    /// For another thread that asks before the main one has synced this world.
    pub fn sync_from_thread(&mut self, node: InstanceId, unedited: &World, seat: Seat) -> Result<Answers> {
        // Only the main thread may read stamp nodes.
        if Edits::is_wanted_by(node) || self.has_edits() {
            let expected = "asked once by the main thread first, as with `get_query()`, since it has stamps";
            return Err(Error::invalid("the ground", "yet to have a frame with this world", expected));
        }
        self.take_seat(node, unedited, seat)?;
        self.publish(node);
        self.answers()
    }

    fn has_edits(&self) -> bool {
        self.world.as_ref().zip(self.unedited.as_ref()).is_some_and(|(world, unedited)| !world.is(unedited))
    }

    fn publish(&mut self, node: InstanceId) {
        let place = self.frame.as_ref().filter(|_| self.has_place()).map(|frame| (frame, self.body_to_space));
        self.world.iter().for_each(|world| self.publication.update(node, world, place));
    }

    pub fn answers(&self) -> Result<Answers> {
        Ok(Answers { world: self.world()?.clone(), body_to_scene: self.has_place().then(|| self.body_to_scene()) })
    }

    /// The part of `sync` that asks nothing of the engine.
    fn take_seat(&mut self, node: InstanceId, unedited: &World, seat: Seat) -> Result<()> {
        if !self.is_of(unedited) {
            (self.unedited, self.world) = (Some(unedited.clone()), Some(unedited.clone()));
            (self.selector, self.error) = (None, None);
        }
        let Some((frame, node_to_scene)) = self.frame.as_ref().zip(self.node_to_scene) else { return Ok(()) };
        let body_to_space = self.seating.body_to_space(unedited, seat, frame, exact_transform(node_to_scene))?;
        if std::mem::replace(&mut self.body_to_space, body_to_space) != body_to_space {
            stir();
        }
        let is_upright = self.is_upright();
        frame.join(node, Member { shape: *unedited.shape(), body_to_space: self.body_to_space, is_upright });
        Ok(())
    }

    pub fn is_upright(&self) -> bool {
        self.unedited.as_ref().is_some_and(|world| self.seating.is_upright(world))
    }

    /// Whether it has a world, and that world has its place in the scene.
    pub fn is_seated(&self) -> bool {
        self.node_to_scene.is_some() && self.has_place()
    }

    /// A ground that has left the tree keeps its place.
    fn has_place(&self) -> bool {
        self.unedited.as_ref().is_some_and(|world| self.seating.seat(world).is_some())
    }

    /// With its stamps.
    pub fn world(&self) -> Result<&World> {
        let unopened = || Error::invalid("world", "not open", "one that opens");
        self.world.as_ref().ok_or_else(|| self.error.clone().unwrap_or_else(unopened))
    }

    pub fn body_to_scene(&self) -> DAffine3 {
        self.frame.as_ref().map(SceneFrame::space_to_scene).unwrap_or_default() * self.body_to_space
    }

    pub fn context(&mut self) -> Result<Arc<Context>> {
        context_in(&mut self.context)
    }

    /// Whether a camera or the ground has moved since the last step.
    pub fn is_stale(&self) -> bool {
        self.picture.has_moved_to(self.body_to_scene()) || self.picture.has_camera_changed()
    }

    /// Whether the last step left nothing to do. A system's ground always has, as its sun moves.
    pub fn is_idle(&self) -> bool {
        self.lodging.is_none() && self.error.is_none() && self.picture.is_idle()
    }

    #[inline]
    pub fn is_undisturbed(&mut self) -> bool {
        self.error.is_none() && self.world.as_ref().is_some_and(|world| self.picture.is_undisturbed(world))
    }

    /// Whether this is its world, apart from stamps.
    pub fn is_of(&self, world: &World) -> bool {
        self.unedited.as_ref().is_some_and(|unedited| unedited.is(world))
    }

    /// Streams and draws one frame. Returns whether the ground has just settled.
    pub fn step(&mut self, settings: &Settings, dt_s: f64) -> Result<bool> {
        let (body_to_scene, context) = (self.body_to_scene(), self.context()?);
        let Some(world) = &self.world else { return Ok(false) };
        if self.is_ellipsoid() {
            self.picture.rest();
            return self.picture.warm(world, settings).map(|()| false);
        }
        let has_settled = self.picture.step(&Subject { world, body_to_scene }, &context, settings, dt_s)?;
        self.error = None;
        Ok(has_settled)
    }

    pub fn is_settled(&mut self, settings: &Settings) -> bool {
        let (body_to_scene, is_seated) = (self.body_to_scene(), self.is_seated());
        let Some(world) = &self.world else { return false };
        is_seated && (self.is_ellipsoid() || self.picture.is_settled(&Subject { world, body_to_scene }, settings))
    }

    pub fn select(&mut self, camera: Option<Gd<Camera3D>>, options: &SelectOptions) -> Result<Array<VarDictionary>> {
        let sight = camera
            .as_ref()
            .and_then(|camera| Some(Sight::of(camera, &camera.get_viewport()?)))
            .ok_or_else(|| Error::invalid("camera", "null or outside the tree", "in the scene tree"))?;
        let body_to_scene = self.body_to_scene();
        let selector = match self.selector.take() {
            Some(selector) => selector,
            None => self.context()?.selector(self.world()?),
        };
        let selection = self.selector.insert(selector).select(&[sight.view(&body_to_scene)], options)?;
        Ok(selection.patches.iter().map(|patch| stats::describe(patch, &body_to_scene)).collect())
    }
}
