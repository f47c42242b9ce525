//! What scripts can ask of a `FacettSystem`.

use super::flight::{Flight, Goal};
use super::presence::find;
use super::sky::FacettSky;
use super::system::FacettSystem;
use super::travel::no_player;
use super::{describe, parse, text};
use crate::convert::exact;
use crate::nodes::FacettPlanet;
use crate::scene::is_present;
use facett::universe::paint::{HAND_OVER_PX, Shares, Stage};
use facett::universe::{Address, InterestChanges, LIGHT_YEAR_M, System};
use facett::{Error, Result, query};
use godot::classes::DirectionalLight3D;
use godot::prelude::*;

fn or_report<T: Default>(result: Result<T>) -> T {
    result.inspect_err(|error| godot_error!("facett: {error}")).unwrap_or_default()
}

#[godot_api(secondary)]
impl FacettSystem {
    /// The address of the body whose frame the scene is in, or of the star if that is nearest.
    #[func]
    fn get_body(&self) -> GString {
        self.presence.as_ref().map(|presence| text(presence.address())).unwrap_or_default()
    }

    /// The nearest body's ground, to ask for heights and to put stamps and scatter under. It has no world at a gas
    /// giant or a star. Null before the system has entered the tree.
    #[func]
    fn get_ground(&self) -> Option<Gd<FacettPlanet>> {
        self.parts.as_ref().map(|parts| &parts.ground).filter(|part| part.is_instance_valid()).cloned()
    }

    /// The stars. Null before the system has entered the tree.
    #[func]
    fn get_sky(&self) -> Option<Gd<FacettSky>> {
        self.parts.as_ref().map(|parts| &parts.sky).filter(|part| part.is_instance_valid()).cloned()
    }

    /// The light, whose direction, colour and energy the system sets. Null before it has entered the tree.
    #[func]
    fn get_sun(&self) -> Option<Gd<DirectionalLight3D>> {
        self.parts.as_ref().map(|parts| &parts.sun).filter(|part| part.is_instance_valid()).cloned()
    }

    /// The player's place in the galaxy, in light years from the home star.
    #[func]
    fn get_position_ly(&mut self) -> Vector3 {
        let position = self.player_position();
        or_report(self.here().map(|here| describe::from_home_ly(here.interest.galaxy(), here.position(position))))
    }

    /// The stars within a distance of the player, nearest first, each with its `address`, `name`, `position_ly`,
    /// `distance_ly`, `absolute_magnitude`, `temperature_k`, `radius_m` and linear `colour`. It loads nothing.
    #[func]
    fn list_systems(&mut self, #[opt(default = 6.0)] radius_ly: f64) -> Array<VarDictionary> {
        let position = self.player_position();
        or_report(self.here().and_then(|here| {
            let (galaxy, eye) = (here.interest.galaxy(), here.position(position));
            Ok(galaxy.stars_within(eye, radius_ly)?.iter().map(|star| describe::star(galaxy, star, eye)).collect())
        }))
    }

    /// The planets and moons of a star, or with "" of the present one, outwards. Each has its `address`, `parent`,
    /// `kind`, `solid`, `radius_m`, `relief_m`, `mass_kg`, `gravity_m_s2`, `air_bar`, `water`, `temperature_k`,
    /// `day_s` and `year_s`.
    #[func]
    fn list_bodies(&mut self, #[opt(default = "")] address: GString) -> Array<VarDictionary> {
        let system = self.or_here(&address).and_then(System::at);
        or_report(system.map(|system| system.bodies.iter().map(describe::body).collect()))
    }

    /// Where a body or a star is at a time, which is `time_s` if it is left out. `position_m` from its star and
    /// `velocity_m_s` are three doubles in galactic axes, and `basis` turns its own axes to those. `direction` in the
    /// scene and `distance_m` are from the player, if that rests until then.
    #[func]
    fn locate(&mut self, address: GString, #[opt(default = f64::NAN)] time_s: f64) -> VarDictionary {
        let (position, time_s) = (self.player_position(), if time_s.is_nan() { self.time_s } else { time_s });
        or_report(parse(&address).and_then(find).and_then(|(system, frame)| {
            if !time_s.is_finite() {
                return Err(Error::invalid("time_s", time_s, "finite"));
            }
            Ok(describe::whereabouts(self.here()?, &system, frame, time_s, position))
        }))
    }

    /// Stands the player on a solid body at once, at rest and upright. With no longitude and latitude it chooses dry
    /// ground in daylight. It waits for that ground, and returns false if it could not.
    #[func]
    fn land_on(
        &mut self,
        address: GString,
        #[opt(default = f64::NAN)] lon: f64,
        #[opt(default = f64::NAN)] lat: f64,
        #[opt(default = 2.0)] above_ground_m: f64,
    ) -> bool {
        or_report(parse(&address).and_then(|address| {
            System::at(address)?.body(address)?.description()?;
            self.teleport(&Goal::new(address, [lon, lat], Some(above_ground_m))?, self.traveller()).map(|()| true)
        }))
    }

    /// Puts the player in space at once, looking at any body or star of any galaxy. Returns false if it could not.
    #[func]
    fn jump_to(&mut self, address: GString) -> bool {
        let goal = parse(&address).and_then(|address| Goal::new(address, [f64::NAN; 2], None));
        or_report(goal.and_then(|goal| self.teleport(&goal, self.traveller())).map(|()| true))
    }

    /// Flies the player to where `land_on` would put it, or `jump_to` at a gas giant or a star, in this system or
    /// another. No frame waits, and `arrived` follows. A `duration_s` of 0 takes an easy pace. Returns false if it
    /// could not start.
    #[func]
    fn fly_to(
        &mut self,
        address: GString,
        #[opt(default = f64::NAN)] lon: f64,
        #[opt(default = f64::NAN)] lat: f64,
        #[opt(default = 2.0)] above_ground_m: f64,
        #[opt(default = 0.0)] duration_s: f64,
    ) -> bool {
        let (time_scale, has_player) = (self.time_scale, self.traveller().is_some());
        or_report(parse(&address).and_then(|address| {
            let (goal, here) = (Goal::new(address, [lon, lat], Some(above_ground_m))?, self.here()?);
            if !has_player {
                return Err(no_player());
            }
            self.flight = Some(Flight::start(here, goal, duration_s, time_scale)?);
            Ok(true)
        }))
    }

    /// Whether a flight is being planned or flown.
    #[func]
    fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    /// Ends a flight, and leaves the player at rest where it is. `arrived` is not emitted.
    #[func]
    fn stop_flying(&mut self) {
        self.flight = None;
    }

    /// Loads the systems within a radius of a place, in light years from the home star, and unloads those beyond 1.25
    /// times it. Returns the addresses that were `loaded` and `unloaded`, and those that are `held` for an entity or
    /// the player. The system does this round the player as it moves, unless `interest_radius_ly` is 0.
    #[func]
    fn update_interest(&mut self, position_ly: Vector3, #[opt(default = 6.0)] radius_ly: f64) -> VarDictionary {
        let changes = self.here().and_then(|here| {
            let offset_ly = query::check_position("position_ly", exact(position_ly))?;
            let position = here.interest.galaxy().home().moved(offset_ly * LIGHT_YEAR_M);
            here.interest.update_interest(position, radius_ly)
        });
        or_report(changes.map(|changes| {
            self.announce_interest(&changes);
            vdict! {
                "loaded" => &describe::addresses(&changes.loaded),
                "unloaded" => &describe::addresses(&changes.unloaded),
                "held" => &describe::addresses(&changes.held),
            }
        }))
    }

    /// The addresses of the stars whose systems are loaded.
    #[func]
    fn get_loaded_systems(&self) -> PackedStringArray {
        self.presence.iter().flat_map(|here| here.interest.systems()).map(|system| text(system.star.address)).collect()
    }

    /// Keeps a system loaded for an entity until that is released or freed. "" is the present body. A `Node3D` also
    /// stays with that body: it is hidden and disabled when the player leaves the body's frame, and is back in its
    /// place when the player returns. Returns false if it could not.
    #[func]
    fn hold(&mut self, entity: Option<Gd<Object>>, #[opt(default = "")] address: GString) -> bool {
        or_report(self.or_here(&address).and_then(|address| {
            let entity = entity.ok_or_else(|| Error::invalid("entity", "null", "an object"))?.instance_id();
            let here = self.here()?;
            here.interest.hold(entity.to_i64() as u64, address)?;
            here.held.insert(entity, address);
            Ok(true)
        }))
    }

    /// Ends a `hold`. Returns whether there was one.
    #[func]
    fn release(&mut self, entity: Option<Gd<Object>>) -> bool {
        let known = self.presence.as_mut().zip(entity.map(|entity| entity.instance_id()));
        known.filter(|(here, entity)| here.node != *entity).is_some_and(|(here, entity)| {
            here.held.remove(entity);
            here.interest.release(entity.to_i64() as u64)
        })
    }

    /// Writes every body's stamps and removed objects to `save_folder`. Returns false if it could not.
    #[func]
    fn save_edits(&mut self) -> bool {
        if self.save_folder.is_empty() {
            return or_report(Err(Error::invalid("save_folder", "empty", "a folder, set before the edits are made")));
        }
        or_report(self.here().and_then(|here| here.keep_edits().and(here.worlds.saves.write())).map(|()| true))
    }

    /// Whether the ground, the far bodies and the sky have all that the cameras want.
    #[func]
    fn is_settled(&mut self) -> bool {
        if self.presence.is_none() || self.show(false).is_err() {
            return false;
        }
        let (Some(here), Some(parts)) = (&self.presence, &mut self.parts) else { return false };
        let has_ground =
            here.stage == Stage::Ellipsoid || is_present(&parts.ground) && parts.ground.bind_mut().is_settled();
        let is_drawn = self.heavens.as_ref().is_none_or(|heavens| {
            (here.stage == Stage::Terrain) == (here.relief_px >= HAND_OVER_PX)
                && heavens.bodies.is_settled()
                && (!is_present(&parts.sky) || parts.sky.bind_mut().is_settled())
        });
        has_ground && is_drawn && here.worlds.is_settled() && here.search.is_none()
    }

    /// The last frame's counters: the nearest `body`, its `relief_px` and whether it `is_terrain`; the counts of
    /// `far_bodies` drawn, `baked_tiles`, open `worlds` and loaded `systems`; the `cache_bytes` of all bodies; the
    /// share of a `flight` that is done; and the last `error`, or "".
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let (here, bodies) = (self.presence.as_ref(), self.heavens.as_ref().map(|heavens| &heavens.bodies));
        let baked_tiles = bodies.map_or(0, |bodies| bodies.portraits.tiles() as u64);
        let terrain_bytes = self.get_ground().map_or(0, |planet| planet.bind().ground.cache_bytes());
        vdict! {
            "body" => &self.get_body(),
            "relief_px" => here.map_or(0.0, |here| here.relief_px),
            "is_terrain" => here.is_some_and(|here| here.stage == Stage::Terrain),
            "far_bodies" => bodies.map_or(0, |bodies| bodies.shown() as i64),
            "baked_tiles" => baked_tiles as i64,
            "worlds" => here.map_or(0, |here| here.worlds.len() as i64),
            "systems" => here.map_or(0, |here| here.interest.systems().len() as i64),
            "cache_bytes" => (terrain_bytes + baked_tiles * Shares::baked_tile_bytes()) as i64,
            "flight" => self.flight.as_ref().map_or(0.0, Flight::share),
            "error" => self.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }
}

impl FacettSystem {
    fn or_here(&mut self, address: &GString) -> Result<Address> {
        if address.is_empty() { self.here().map(|here| here.address()) } else { parse(address) }
    }

    pub(super) fn announce_interest(&mut self, InterestChanges { loaded, unloaded, .. }: &InterestChanges) {
        if !(loaded.is_empty() && unloaded.is_empty()) {
            self.emit_later("interest_changed", &[loaded, unloaded].map(|list| describe::addresses(list).to_variant()));
        }
    }
}
