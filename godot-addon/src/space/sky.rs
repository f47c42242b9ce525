//! `FacettSky`, the node that draws the galaxy from inside.

use super::starfield::{Outlook, Starfield, Style};
use super::{open_galaxy, parse, text};
use crate::convert::{BODY_TO_GODOT, exact_transform, rigid, rounded};
use crate::ground::shared_context;
use facett::universe::Star;
use facett::{Cancel, Context, Error, Result};
use glam::DMat3;
use godot::classes::RenderingServer;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::sync::Arc;

/// How far the galaxy's plane is tipped from the node's, about as it is from the Earth's equator.
const TILT: f64 = 1.1;
const MOST_STARS: u32 = 500_000;

/// The stars, and the galaxy's band with its dust, as they look from one star.
///
/// It draws behind everything in its `World3D`, and a planet's daylight hides it. Turn the node to turn the sky.
/// Under a `FacettSystem` it follows the player instead, and the system has one already.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FacettSky {
    /// The star to look from, or one of its bodies. A `FacettSystem` overrides it.
    #[export]
    #[init(val = "g0:home".into())]
    address: GString,
    /// A CSV file of stars to merge with the generated ones. A `FacettSystem` overrides it.
    #[export(file = "*.csv")]
    catalogue: GString,
    /// The faintest stars that are drawn one by one. A dark night shows 6.5.
    #[export(range = (0.0, 10.0, 0.1))]
    #[init(val = 7.0)]
    limiting_magnitude: f64,
    /// The most stars that are drawn. The faintest are left out first.
    #[export(range = (1.0, 500000.0))]
    #[init(val = 20_000)]
    max_stars: u32,
    /// Multiplies the stars' light.
    #[export(range = (0.0, 8.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub(super) star_brightness: f64,
    /// Multiplies the band's light. At 0 the band is not painted.
    #[export(range = (0.0, 8.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    galaxy_brightness: f64,
    /// The render layers of the sky.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,

    // Dropped in this order: the jobs are cancelled before the workers are joined.
    field: Option<Starfield>,
    context: Option<Arc<Context>>,
    outlook: Option<Result<Outlook>>,
    /// The `address` and `catalogue` that the outlook is of, unless a system gives it.
    opened: Option<[GString; 2]>,
    is_led: bool,
    error: Option<Error>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FacettSky {
    // Notifications, because a script on this node would replace `_enter_tree`, `_process` and the like.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                RenderingServer::singleton().connect("frame_pre_draw", &self.base().callable("_before_draw"));
            }
            Node3DNotification::READY => self.base_mut().set_process_internal(true),
            Node3DNotification::INTERNAL_PROCESS if !self.is_led => self.advance(),
            Node3DNotification::EXIT_TREE => {
                RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_draw"));
                (self.field, self.opened, self.is_led) = (None, None, false);
            }
            _ => {}
        }
    }
}

#[godot_api]
impl FacettSky {
    /// Whether the stars and the band are those of the present place, at full detail.
    #[func]
    pub(super) fn is_settled(&mut self) -> bool {
        // Even under a system, which may have moved the player since its frame.
        if self.base().is_inside_tree() {
            self.advance();
        }
        self.error.is_none() && self.field.as_ref().is_some_and(Starfield::is_settled)
    }

    /// The count of `stars` drawn, the magnitude that they are `complete_to`, the band's `progress` from 0 to 1, and
    /// the `error`, or "".
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let field = self.field.as_ref();
        vdict! {
            "stars" => field.map_or(0, |field| field.count as i64),
            "complete_to" => field.map_or(f64::NEG_INFINITY, |field| field.complete_to_magnitude),
            "progress" => field.map_or(0.0, |field| field.glow.progress()),
            "error" => self.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }

    /// The stars down to a magnitude, brightest first, each with its `address`, `name`, `direction` in the scene,
    /// `distance_ly`, `magnitude` and linear `colour`. It waits for the search, and loads no system.
    #[func]
    fn list_stars(
        &mut self,
        #[opt(default = 3.0)] limiting_magnitude: f64,
        #[opt(default = 1000)] max_stars: i64,
    ) -> Array<VarDictionary> {
        let listed = self.look().and_then(|Outlook { galaxy, eye, galaxy_to_scene, .. }| {
            let sky = galaxy.sky(eye, limiting_magnitude, max_stars.max(0) as usize, &Cancel::default())?;
            let described = sky.stars.iter().map(|star| {
                vdict! {
                    "address" => &text(star.address),
                    "name" => galaxy.name(star.address).unwrap_or_default(),
                    "direction" => rounded(galaxy_to_scene * star.direction),
                    "distance_ly" => star.distance_ly,
                    "magnitude" => star.magnitude,
                    "colour" => Color::from_rgb(star.colour[0], star.colour[1], star.colour[2]),
                }
            });
            Ok(described.collect())
        });
        listed.inspect_err(|error| godot_error!("facett: {error}")).unwrap_or_default()
    }

    /// Drops the band's cached cube maps and the list of stars. The same ones are then made again.
    #[func]
    fn clear_cache(&mut self) {
        self.field.iter_mut().for_each(Starfield::forget);
    }

    /// Internal. A shift of the origin may have turned the node since its frame.
    #[func]
    fn _before_draw(&mut self) {
        if !self.is_led && self.field.is_some() {
            self.look().iter().for_each(|outlook| self.field.iter_mut().for_each(|field| field.aim(outlook)));
        }
    }
}

impl FacettSky {
    /// A system calls this in each of its frames, and again with `is_late` if the scene has shifted since.
    pub(super) fn lead(&mut self, outlook: Outlook, is_late: bool) {
        if is_late {
            self.field.iter_mut().for_each(|field| field.aim(&outlook));
        }
        (self.outlook, self.is_led) = (Some(Ok(outlook)), true);
        if !is_late && self.base().is_inside_tree() {
            self.advance();
        }
    }

    pub(super) fn forget_stars(&mut self) {
        self.field.iter_mut().for_each(Starfield::forget_stars);
    }

    fn look(&mut self) -> Result<Outlook> {
        let wanted = [self.address.clone(), self.catalogue.clone()];
        if !self.is_led && self.opened.as_ref() != Some(&wanted) {
            self.outlook = Some(parse(&self.address).and_then(|address| {
                let (galaxy, eye) = (open_galaxy(address.seed(), &self.catalogue)?, Star::at(address)?.position);
                Ok(Outlook { galaxy, eye, sun: eye, galaxy_to_scene: DMat3::IDENTITY })
            }));
            self.forget_stars();
            self.opened = Some(wanted);
        }
        let mut outlook = self.outlook.clone().unwrap_or(Err(Error::Cancelled))?;
        if !self.is_led {
            let base = self.base();
            let pose = if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() };
            outlook.galaxy_to_scene =
                rigid(exact_transform(pose)).matrix3 * BODY_TO_GODOT * DMat3::from_rotation_x(TILT);
        }
        Ok(outlook)
    }

    fn advance(&mut self) {
        let error = self.draw().err();
        if let Some(error) = error.as_ref().filter(|error| self.error.as_ref() != Some(error)) {
            godot_error!("facett: {}: {error}", self.base().get_name());
        }
        self.error = error;
    }

    fn draw(&mut self) -> Result<()> {
        if !(1..=MOST_STARS).contains(&self.max_stars) {
            return Err(Error::invalid("max_stars", self.max_stars, format!("from 1 to {MOST_STARS}")));
        }
        let (outlook, max_stars) = (self.look()?, self.max_stars as usize);
        let style = Style {
            limiting_magnitude: self.limiting_magnitude,
            star_brightness: self.star_brightness.max(0.0),
            galaxy_brightness: self.galaxy_brightness.max(0.0),
            layers: self.layers,
            is_visible: self.base().is_visible_in_tree(),
        };
        let context = self.context.take().map_or_else(shared_context, Ok)?;
        let pool = self.context.insert(context).pool().clone();
        if self.field.as_ref().is_none_or(|field| field.max_stars != max_stars) {
            self.field = self.base().get_world_3d().map(|scene| Starfield::new(scene.get_scenario(), max_stars));
        }
        let Some(field) = &mut self.field else { return Ok(()) };
        field.update(&pool, &outlook, style).map(|()| field.aim(&outlook))
    }
}
