//! A system's frame: time passes, the player moves, and the heavens are placed.

use super::heavens::{Heavens, Sunshine, Viewing, galaxy_to_scene};
use super::starfield::Outlook;
use super::system::FacettSystem;
use crate::draw::atlas_layer_limit;
use crate::ground::{is_headless, is_in_editor};
use crate::scene::is_present;
use facett::universe::paint::Shares;
use facett::{Error, Result, View};
use glam::DVec3;
use godot::prelude::*;

const LEAST_MEMORY_MB: u32 = 8;

impl FacettSystem {
    pub(super) fn advance(&mut self, dt_s: f64) -> Result<()> {
        if self.presence.is_none() {
            return Ok(());
        }
        if is_in_editor() {
            return self.show(false);
        }
        if !self.time_scale.is_finite() {
            return Err(Error::invalid("time_scale", self.time_scale, "finite"));
        }
        self.time_s += dt_s * self.time_scale;
        let moved = if self.flight.is_some() { self.fly(dt_s) } else { self.keep_nearest_star() };
        let moved = moved.and(self.keep_nearest(self.flight.is_none()));
        if let Some((scene, viewport)) =
            self.presence.as_ref().map(|here| here.scene.clone()).zip(self.base().get_viewport())
        {
            let _reentrant = self.base_mut();
            scene.follow(&viewport);
        }
        let (position, radius_ly) = (self.player_position(), self.interest_radius_ly);
        let presence = self.here()?;
        let changes = presence.tend_interest(presence.position(position), radius_ly);
        changes.iter().flatten().for_each(|changes| self.announce_interest(changes));
        self.show(false).and(moved).and(changes.map(drop))
    }

    /// Chooses what is drawn, and places it. With `is_late` it only places.
    pub(super) fn show(&mut self, is_late: bool) -> Result<()> {
        if self.memory_mb < LEAST_MEMORY_MB {
            return Err(Error::invalid("memory_mb", self.memory_mb, format!("at least {LEAST_MEMORY_MB}")));
        }
        let (position, is_visible) = (self.player_position(), self.base().is_visible_in_tree());
        self.here()?;
        let (Some(presence), Some(parts), Some(cameras)) = (&mut self.presence, &mut self.parts, &self.cameras) else {
            return Ok(());
        };
        let (space_to_scene, shares) = (presence.scene.space_to_scene(), Shares::of(u64::from(self.memory_mb) << 20));
        self.drawn_for = Some(space_to_scene);
        let (layers, options) = match parts.ground.is_instance_valid() {
            true => (parts.ground.bind().layers, parts.ground.bind().select_options().unwrap_or_default()),
            false => (1, Default::default()),
        };
        let mut views: Vec<View> = cameras.look(layers).iter().map(|seen| seen.sight.view(&space_to_scene)).collect();
        views.retain(|view| View::check_all(&[*view]).is_ok());
        if views.is_empty() {
            views.push(View::new(space_to_scene.inverse().transform_point3(position), DVec3::X, DVec3::Z));
        }
        let mut outcome = Ok(());
        if !is_late {
            outcome = presence.tend_worlds(&views, self.flight.as_ref().map(|flight| flight.goal.address()));
            presence.hand_over(&views, shares.terrain_bytes);
        }
        let (eye, galaxy_to_scene) = (presence.position(position), galaxy_to_scene(presence));
        let (sunshine, has_sun) = (Sunshine::at(presence, eye, self.sun_energy), is_present(&parts.sun));
        if has_sun {
            sunshine.shine(&mut parts.sun, galaxy_to_scene);
        }
        let mut star_brightness = 1.0;
        if parts.sky.is_instance_valid() {
            star_brightness = parts.sky.bind().star_brightness;
            let (galaxy, sun) = (presence.interest.galaxy().clone(), presence.orrery.system().star.position);
            parts.sky.bind_mut().lead(Outlook { galaxy, eye, sun, galaxy_to_scene }, is_late || is_headless());
        }
        if !is_headless() {
            let slots = shares.baked_tiles.min(atlas_layer_limit());
            self.heavens.take_if(|heavens| heavens.bodies.portraits.slots() != slots);
            let heavens = self.heavens.get_or_insert_with(|| Heavens::new(cameras.scene.get_scenario(), slots));
            let (casts_shadows, layers) = (has_sun && parts.sun.has_shadow(), if is_visible { layers } else { 0 });
            heavens.draw(
                presence,
                &Viewing { views: &views, sunshine: &sunshine, options, casts_shadows, star_brightness, layers },
                is_late,
            );
        }
        outcome
    }
}
