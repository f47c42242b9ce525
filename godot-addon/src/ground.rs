//! What `FacettPlanet` and `FacettTerrain` both are: a world, streamed for a camera and drawn.

use crate::convert::{BODY_TO_GODOT, exact, exact_transform, rigid, rounded};
use crate::draw::{Appearance, Finish, Renderer, atlas_layer_limit};
use crate::scene::{FARTHEST_M, Member, SceneFrame, Sight, Span, needs_depth_range};
use crate::source::SourceSettings;
use facett::context::{Preparation, Site};
use facett::geo::Foot;
use facett::tile::Tile;
use facett::{Context, Error, Patch, Result, Selector, Shape, StreamOptions, Streamer, World, query};
use glam::{DAffine3, DVec3};
use godot::classes::{Camera3D, DisplayServer, ShaderMaterial};
use godot::prelude::*;
use std::sync::{Arc, Mutex, PoisonError, Weak};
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
}

/// All grounds share one pool of workers. It is joined when the last of them goes.
fn shared_context() -> Result<Arc<Context>> {
    static SHARED: Mutex<Weak<Context>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let context = shared.upgrade().map_or_else(|| Context::new(None).map(Arc::new), Ok)?;
    *shared = Arc::downgrade(&context);
    Ok(context)
}

#[derive(Default)]
pub struct Ground {
    // Dropped in this order: the jobs are cancelled before the workers are joined.
    streamer: Option<Streamer>,
    /// What the streamer's producer was made from.
    source: Option<SourceSettings>,
    selector: Option<Selector>,
    preparation: Option<Preparation>,
    site_failed: Option<Instant>,
    context: Option<Arc<Context>>,
    renderer: Option<Renderer>,
    frame: Option<SceneFrame>,
    world: Option<World>,
    seat: Option<(Seat, DAffine3)>,
    /// The scene's frame when this world arrived, so that a site starts at the origin of that time.
    arrival: DAffine3,
    /// The scene's frame when the workers began to look for the site.
    awaited_since: Option<DAffine3>,
    body_to_space: DAffine3,
    /// What the last step saw.
    stepped: Option<(Sight, DAffine3)>,
    span: Span,
    was_settled: bool,
    error: Option<Error>,
}

impl Ground {
    pub fn frame(&self) -> Option<SceneFrame> {
        self.frame.clone()
    }

    pub fn enter(&mut self, node: InstanceId, scenario: Rid) {
        let frame = SceneFrame::of(scenario);
        frame.enter(node);
        if !self.frame.replace(frame.clone()).is_some_and(|old| old.is(&frame)) {
            self.seat = None;
        }
    }

    /// Stops all work and frees the tiles. The scene's frame is kept for a node that comes back.
    pub fn exit(&mut self, node: InstanceId) {
        self.frame.iter().for_each(|frame| frame.leave(node));
        (self.streamer, self.renderer, self.stepped, self.was_settled) = (None, None, None, false);
    }

    /// Prints an error once, however many frames it lasts.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                if self.error.as_ref() != Some(&error) {
                    godot_error!("facett: {error}");
                }
                self.error = Some(error);
            })
            .ok()
    }

    /// Finding the site may need rivers or a file, so a frame lets the workers do it first.
    pub fn is_preparing(&mut self, world: &World, seat: Option<Seat>) -> bool {
        let is_current = self.world.as_ref().is_some_and(|old| old.is(world));
        let needs_site = seat == Some(Seat::Surface) && !world.shape().is_plane() && !(is_current && self.is_upright());
        if needs_site && is_current && self.site_failed.is_some_and(|time| time.elapsed() < RETRY_AFTER) {
            return true;
        }
        let has_started = self.preparation.as_ref().is_some_and(|preparation| preparation.world().is(world));
        if !(needs_site && (has_started || world.raster().is_some() || !world.field().is_prepared())) {
            (self.preparation, self.awaited_since) = (None, None);
        } else if !has_started {
            self.preparation = self.context().ok().map(|context| context.prepare(world));
            self.awaited_since = self.frame.as_ref().map(SceneFrame::space_to_scene);
        }
        self.preparation.as_ref().is_some_and(|preparation| !preparation.is_over())
    }

    /// What the workers found. An explicit call that comes sooner finds it here, and waits.
    fn take_site(&mut self, world: &World) -> Result<Site> {
        let prepared = self.preparation.take_if(|preparation| preparation.world().is(world) && preparation.is_over());
        let site = prepared.and_then(|preparation| preparation.site()).unwrap_or_else(|| Site::find(world));
        self.site_failed = site.is_err().then(Instant::now);
        site
    }

    pub fn set_finish(&mut self, finish: Finish) -> Result<()> {
        self.renderer.as_mut().map_or(Ok(()), |renderer| renderer.set_finish(finish))
    }

    pub fn material(&self) -> Option<Gd<ShaderMaterial>> {
        self.renderer.as_ref().map(Renderer::ground_material)
    }

    /// Follows the node's world and place. A world that does not open leaves nothing to draw.
    pub fn sync(&mut self, node: &Gd<Node3D>, world: Result<World>, seat: Seat) -> Result<()> {
        let world = world.inspect_err(|_| {
            self.world = None;
            self.exit(node.instance_id());
        })?;
        if !self.world.as_ref().is_some_and(|old| old.is(&world)) {
            self.streamer.iter_mut().for_each(|streamer| streamer.set_world(world.clone()));
            self.renderer.iter_mut().for_each(|renderer| renderer.set_patches(&[]));
            (self.world, self.selector, self.seat, self.stepped, self.error) =
                (Some(world.clone()), None, None, None, None);
        }
        let Some(frame) = self.frame.clone().filter(|_| node.is_inside_tree()) else { return Ok(()) };
        let body_to_node = match self.seat {
            Some((old, body_to_node)) if old == seat => body_to_node,
            _ => {
                let stays_put = matches!(seat, Seat::Centre(_)) && !world.shape().is_plane();
                let body_to_node = body_to_node(&world, seat, || self.take_site(&world))?;
                let then = self.awaited_since.take().unwrap_or(frame.space_to_scene());
                self.arrival = if stays_put { DAffine3::IDENTITY } else { then.inverse() };
                self.seat.insert((seat, body_to_node)).1
            }
        };
        self.body_to_space = self.arrival * exact_transform(node.get_global_transform()) * body_to_node;
        frame.join(
            node.instance_id(),
            Member { shape: *world.shape(), body_to_space: self.body_to_space, is_upright: self.is_upright() },
        );
        Ok(())
    }

    pub fn is_upright(&self) -> bool {
        matches!(self.seat, Some((Seat::Surface, _)))
            && self.world.as_ref().is_some_and(|world| !world.shape().is_plane())
    }

    pub fn world(&self) -> Result<&World> {
        self.world
            .as_ref()
            .ok_or_else(|| self.error.clone().unwrap_or(Error::invalid("world", "not open", "one that opens")))
    }

    pub fn body_to_scene(&self) -> DAffine3 {
        self.frame.as_ref().map(SceneFrame::space_to_scene).unwrap_or_default() * self.body_to_space
    }

    fn context(&mut self) -> Result<Arc<Context>> {
        let context = self.context.take().map_or_else(shared_context, Ok)?;
        Ok(self.context.insert(context).clone())
    }

    /// Whether the camera or the ground has moved since the last step.
    pub fn is_stale(&self, camera: &Gd<Camera3D>) -> bool {
        self.stepped
            .is_some_and(|stepped| Sight::of(camera).is_some_and(|sight| (sight, self.body_to_scene()) != stepped))
    }

    /// Streams and draws one frame. Returns whether the ground has just settled.
    pub fn step(
        &mut self,
        node: InstanceId,
        camera: &Gd<Camera3D>,
        options: StreamOptions,
        source: SourceSettings,
        appearance: Appearance,
        dt_s: f64,
    ) -> Result<bool> {
        let Some(sight) = Sight::of(camera) else { return Ok(false) };
        let body_to_scene = self.body_to_scene();
        self.stepped = Some((sight, body_to_scene));
        self.prepare(fitted(options), &source)?;
        self.follow_source(source)?;
        let Some(streamer) = &mut self.streamer else { return Ok(false) };
        let view = sight.view(&body_to_scene);
        self.renderer.iter_mut().for_each(|renderer| renderer.set_appearance(appearance));
        let frame = streamer.update(&[view], dt_s)?;
        frame.warning.iter().for_each(|warning| godot_warn!("facett: {warning}"));
        let (is_settled, failure) = (frame.stats.is_settled, frame.error.clone());
        if frame.stats.has_selected {
            let farthest = |patch: &Patch| patch.centre.distance(view.eye) + patch.radius_m;
            let height_m = frame.world.shape().project(view.eye).1 - f64::from(frame.ground_height_m);
            let scale = body_to_scene.x_axis.length();
            self.span = Span {
                clearance_m: height_m.abs() * scale,
                reach_m: frame.selection.patches.iter().map(farthest).fold(0.0, f64::max) * scale,
            };
        }
        if let (Some(renderer), Some(scene)) = (&mut self.renderer, &self.frame) {
            renderer.upload(streamer);
            renderer.place(streamer, view.eye, body_to_scene);
            renderer.update_air(&streamer.frame().world, camera, &view, body_to_scene);
            scene.fit_depth_range(
                node,
                (appearance.is_visible && needs_depth_range(&view)).then_some((camera, self.span)),
            );
        }
        let was_settled = std::mem::replace(&mut self.was_settled, is_settled);
        failure.map_or(Ok(()), Err)?;
        self.error = None;
        Ok(is_settled && !was_settled)
    }

    /// Makes the streamer and the renderer, or brings them in line with the options.
    fn prepare(&mut self, options: StreamOptions, source: &SourceSettings) -> Result<()> {
        if self.streamer.as_ref().is_some_and(|streamer| *streamer.options() == options) {
            return Ok(());
        }
        options.check()?;
        let (grid, slots) = (options.select.grid, options.slot_count());
        let keeps_tiles = self.renderer.as_ref().is_none_or(|renderer| renderer.fits(grid, slots));
        if let Some(streamer) = self.streamer.as_mut().filter(|_| keeps_tiles) {
            return streamer.set_options(options);
        }
        let producer = self.context()?.tile_source(&source.resolve()?)?;
        self.streamer = Some(Streamer::new(self.world()?.clone(), producer, options)?);
        self.source = Some(source.clone());
        self.renderer = (DisplayServer::singleton().get_name() != "headless").then(|| Renderer::new(grid, slots));
        Ok(())
    }

    fn follow_source(&mut self, source: SourceSettings) -> Result<()> {
        if self.source.as_ref() != Some(&source) {
            let producer = self.context()?.tile_source(&source.resolve()?)?;
            self.streamer.iter_mut().for_each(|streamer| streamer.set_producer(producer.clone()));
            self.source = Some(source);
        }
        Ok(())
    }

    pub fn is_settled(&mut self, camera: Option<Gd<Camera3D>>, options: StreamOptions) -> bool {
        let view = camera.as_ref().and_then(Sight::of).map(|sight| sight.view(&self.body_to_scene()));
        let streamer = self.streamer.as_ref().filter(|streamer| *streamer.options() == fitted(options));
        let is_settled = view.zip(streamer).is_some_and(|(view, streamer)| streamer.is_settled_for(&[view]));
        // A caller that is told no will wait for the signal, even if nothing turns out to be missing.
        self.was_settled &= is_settled;
        is_settled
    }

    /// Godot's z runs south.
    pub fn map_place(&self, a: f64, b: f64) -> Result<[f64; 2]> {
        Ok(if self.world()?.shape().is_plane() { [a, -b] } else { [a, b] })
    }

    pub fn height_at(&self, a: f64, b: f64) -> Result<f64> {
        query::height(self.world()?, self.map_place(a, b)?)
    }

    pub fn site(&self) -> Result<Vector2> {
        let [a, b] = query::site(self.world()?)?;
        Ok(Vector2::from_array(self.map_place(a, b)?.map(|value| value as f32)))
    }

    /// Upright and facing north, in the scene.
    pub fn pose_at(&self, a: f64, b: f64, above_ground_m: f64) -> Result<DAffine3> {
        check_distance("above_ground_m", above_ground_m)?;
        let world = self.world()?;
        let foot = world.shape().foot_of_map(self.map_place(a, b)?)?;
        Ok(rigid(
            self.body_to_scene() * standing(world.shape(), &foot, query::top_height(world, &foot)? + above_ground_m),
        ))
    }

    pub fn locate(&self, position: Vector3) -> Result<VarDictionary> {
        let (world, body_to_scene) = (self.world()?, self.body_to_scene());
        if !position.is_finite() {
            return Err(Error::invalid("position", position, "finite"));
        }
        let (foot, height_m) = world.shape().project(body_to_scene.inverse().transform_point3(exact(position)));
        let [a, b] = world.shape().map_of_foot(&foot);
        let mut place = if world.shape().is_plane() {
            vdict! { "x" => a, "z" => -b }
        } else {
            vdict! { "lon" => a, "lat" => b }
        };
        place.set("height_m", height_m);
        place.set("above_ground_m", height_m - query::top_height(world, &foot)?);
        place.set("up", rounded(body_to_scene.transform_vector3(foot.up).normalize()));
        Ok(place)
    }

    pub fn radius_m(&self) -> Result<f64> {
        Ok(self.world()?.shape().radius_m())
    }

    pub fn select(&mut self, camera: Option<Gd<Camera3D>>, options: &StreamOptions) -> Result<Array<VarDictionary>> {
        let sight = camera
            .as_ref()
            .and_then(Sight::of)
            .ok_or_else(|| Error::invalid("camera", "null or outside the tree", "in the scene tree"))?;
        let body_to_scene = self.body_to_scene();
        let selector = match self.selector.take() {
            Some(selector) => selector,
            None => self.context()?.selector(self.world()?),
        };
        let selection = self.selector.insert(selector).select(&[sight.view(&body_to_scene)], &options.select)?;
        Ok(selection.patches.iter().map(|patch| describe(patch, &body_to_scene)).collect())
    }

    pub fn stats(&self) -> VarDictionary {
        let frame = self.streamer.as_ref().map(Streamer::frame);
        let (stats, chosen) = frame.map(|frame| (frame.stats, frame.selection.stats)).unwrap_or_default();
        vdict! {
            "settled" => stats.is_settled,
            "selected" => stats.has_selected,
            "coarsened" => chosen.is_coarsened,
            "patches" => chosen.patches,
            "shadow_patches" => chosen.shadow_patches,
            "triangles" => chosen.triangles as i64,
            "level" => chosen.level,
            "finest_cell_m" => chosen.finest_cell_m,
            "visited" => chosen.visited,
            "culled" => chosen.culled,
            "tiles" => stats.tiles,
            "cache_bytes" => stats.cache_bytes as i64,
            "pending" => stats.pending,
            "starved" => stats.starved,
            "selections" => stats.selections as i64,
            "requested" => stats.requested as i64,
            "evicted" => stats.evicted as i64,
            "drawn_divergence_m" => self.world.as_ref().map_or(0.0, World::drawn_divergence_m),
            "producer" => stats.producer,
            "archive_hits" => stats.archive.hits as i64,
            "archive_misses" => stats.archive.misses as i64,
            "error" => self.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }
}

/// The options, with no more tiles than an atlas holds.
fn fitted(options: StreamOptions) -> StreamOptions {
    let atlas_bytes = (atlas_layer_limit() * Tile::bytes(options.select.grid)) as u64;
    StreamOptions { cache_bytes: options.cache_bytes.min(atlas_bytes), ..options }
}

/// The body-fixed pose of a Godot node that stands upright and faces north.
fn standing(shape: &Shape, foot: &Foot, height_m: f64) -> DAffine3 {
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
        Seat::Surface => site().map(|site| standing(world.shape(), &site.foot, site.ground_height_m).inverse()),
    }
}

fn check_distance(field: &str, value_m: f64) -> Result<()> {
    let error = || Error::invalid(field, format!("{value_m:e}"), format!("finite and within {FARTHEST_M:e}"));
    (value_m.abs() < FARTHEST_M).then_some(()).ok_or_else(error)
}

fn describe(patch: &Patch, body_to_scene: &DAffine3) -> VarDictionary {
    let weights = patch.weights.map(|weight| f32::from(weight) / f32::from(facett::tile::FULL_WEIGHT));
    vdict! {
        "id" => patch.id() as i64,
        "face" => patch.tile.face,
        "level" => patch.tile.level,
        "x" => patch.tile.x,
        "y" => patch.tile.y,
        "quadrant" => patch.quadrant,
        "visible" => patch.is_visible,
        "centre" => rounded(body_to_scene.transform_point3(patch.centre)),
        "radius_m" => patch.radius_m,
        "weights" => Vector4::from_array(weights),
    }
}
