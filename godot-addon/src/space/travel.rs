//! How a system moves its player: at once, along a flight, or only into another body's frame.

use super::flight::{Goal, Step};
use super::presence::{Presence, find};
use super::system::FacettSystem;
use super::{open_galaxy, text};
use crate::convert::{exact, rigid, rounded};
use crate::scene::{is_present, set_motion};
use facett::universe::paint::{FrameChange, Orrery};
use facett::{Error, Result};
use glam::{DAffine3, DVec3};
use godot::classes::Viewport;
use godot::prelude::*;

/// The scene goes no further from a body than this, where space still holds millimetres. Only its sky does.
const FURTHEST_M: f64 = 1e13;

pub(super) fn outside_the_tree() -> Error {
    Error::invalid("the FacettSystem", "outside the tree or yet to open", "in the scene tree, with a good `address`")
}

pub(super) fn no_player() -> Error {
    Error::invalid("player", "empty, with no camera either", "a node, to fly")
}

impl FacettSystem {
    pub(super) fn here(&mut self) -> Result<&mut Presence> {
        let time_s = self.time_s;
        let presence = self.presence.as_mut().ok_or_else(outside_the_tree)?;
        if !time_s.is_finite() {
            return Err(Error::invalid("time_s", time_s, "finite"));
        }
        presence.set_time(time_s);
        Ok(presence)
    }

    fn viewport(&self) -> Result<Gd<Viewport>> {
        self.base().get_viewport().ok_or_else(outside_the_tree)
    }

    pub(super) fn traveller(&self) -> Option<Gd<Node3D>> {
        let followed = || self.presence.as_ref()?.scene.traveller(&self.viewport().ok()?);
        self.player.as_ref().filter(|player| is_present(player)).cloned().or_else(followed)
    }

    /// The player's position in the scene, to the precision that is known.
    pub(super) fn player_position(&self) -> DVec3 {
        let exactly = |(presence, player): (&Presence, Gd<Node3D>)| {
            (presence.scene.space_to_scene() * presence.scene.pose_in_space(&player)).translation
        };
        self.presence
            .as_ref()
            .zip(self.traveller())
            .map(exactly)
            .filter(|position| position.is_finite())
            .unwrap_or_default()
    }

    /// Brings the goal to the player, or with none to the scene's origin. It waits for the ground there.
    pub(super) fn teleport(&mut self, goal: &Goal, player: Option<Gd<Node3D>>) -> Result<()> {
        let (address, time_s, catalogue) = (goal.address(), self.time_s, self.catalogue.clone());
        let position = player.as_ref().map_or(DVec3::ZERO, |player| exact(player.get_global_position()));
        let (viewport, presence) = (self.viewport()?, self.here()?);
        let survey = goal.needs_world().then(|| presence.worlds.wait_for(address)).transpose()?;
        let berth = goal.berth(survey.as_ref().map(|survey| &survey.world), time_s)?;
        if address.seed() != presence.interest.galaxy().seed() {
            presence.set_galaxy(open_galaxy(address.seed(), &catalogue)?);
        }
        let (pose, scene) =
            (DAffine3::from_rotation_translation(berth.rotation, berth.position), presence.scene.clone());
        let is_elsewhere = address != presence.address() || player.is_none();
        presence.beyond_m = DVec3::ZERO;
        let mut entered = Ok(());
        if is_elsewhere {
            let space_to_scene = DAffine3::from_translation(position) * pose.inverse();
            let orrery = Orrery::new(goal.system.clone(), time_s);
            entered = presence.enter(orrery, goal.frame, space_to_scene, player.as_ref());
        }
        presence.lodge();
        self.flight = None;
        if let Some(mut player) = player {
            let _reentrant = self.base_mut();
            set_motion(&player, [DVec3::ZERO; 2]);
            scene.place(&viewport, &mut player, rigid(scene.space_to_scene() * pose), true);
        }
        if is_elsewhere {
            self.announce_body(DVec3::ZERO);
        }
        // The light and the sky answer for the new place at once.
        entered.and(self.show(true))
    }

    fn announce_body(&mut self, velocity_change: DVec3) {
        let Some(presence) = &mut self.presence else { return };
        let address = presence.address();
        presence.held.arrive(&presence.scene, address);
        self.emit_later("body_changed", &[text(address).to_variant(), rounded(velocity_change).to_variant()]);
    }

    pub(super) fn fly(&mut self, dt_s: f64) -> Result<()> {
        let Some(mut flight) = self.flight.take() else { return Ok(()) };
        let mut player = self.traveller().ok_or_else(no_player)?;
        let (viewport, presence) = (self.viewport()?, self.here()?);
        let (scene, was) = (presence.scene.clone(), presence.scene.pose_in_space(&player));
        let Some(Step { system, frame, waypoint, has_arrived }) = flight.step(presence, was, dt_s)? else {
            self.flight = Some(flight);
            return Ok(());
        };
        let state = Orrery::state_of(&system, frame, presence.orrery.time_s());
        let within = waypoint.position.clamp_length_max(FURTHEST_M);
        let mut pose = DAffine3::from_rotation_translation(waypoint.rotation, within);
        presence.beyond_m = state.orientation * (waypoint.position - within);
        let is_new_system = system.star.address != presence.address().star();
        let mut entered = Ok(());
        if is_new_system {
            // The goal's own frame is not entered until it is the nearest.
            let orrery = Orrery::new(system, presence.orrery.time_s());
            let nearest = orrery.nearest(frame, orrery.position(frame, within));
            if nearest != frame {
                pose = FrameChange::between(&state, &orrery.state(nearest)).pose * pose;
            }
            let space_to_scene = rigid(scene.space_to_scene() * was) * pose.inverse();
            entered = presence.enter(orrery, nearest, space_to_scene, Some(&player));
        } else if frame != presence.frame {
            pose = FrameChange::between(&state, &presence.orrery.state(presence.frame)).pose * pose;
        }
        let (address, scale) = (flight.goal.address(), exact(player.get_global_basis().get_scale()));
        self.flight = (!has_arrived).then_some(flight);
        {
            let _reentrant = self.base_mut();
            set_motion(&player, [DVec3::ZERO; 2]);
            scene.teleport(&mut player, pose * DAffine3::from_scale(scale));
            scene.follow(&viewport);
        }
        if is_new_system {
            self.announce_body(DVec3::ZERO);
        }
        // A script that heard of the shift may have freed the player.
        if has_arrived && is_present(&player) {
            entered = entered.and(self.keep_nearest(false));
            let _reentrant = self.base_mut();
            scene.level_at(&viewport, scene.pose_in_space(&player).translation);
        }
        if has_arrived {
            self.emit_later("arrived", &[text(address).to_variant()]);
        }
        entered
    }

    /// Follows a player who flies between stars with no autopilot. No node moves.
    pub(super) fn keep_nearest_star(&mut self) -> Result<()> {
        let (position, player) = (self.player_position(), self.traveller());
        let presence = self.here()?;
        let (space_to_scene, time_s) = (presence.scene.space_to_scene(), presence.orrery.time_s());
        let in_space = space_to_scene.inverse().transform_point3(position);
        if presence.frame.is_some() || presence.beyond_m == DVec3::ZERO && in_space.length() < FURTHEST_M {
            return Ok(());
        }
        let (eye, old) = (presence.position(position), presence.address());
        let star = presence.interest.nearest(old, time_s, eye)?.star();
        let orrery = if star == old { presence.orrery.clone() } else { Orrery::new(find(star)?.0, time_s) };
        let offset_m = orrery.point(None, eye);
        let within = offset_m.clamp_length_max(FURTHEST_M);
        let space_to_scene = space_to_scene * DAffine3::from_translation(in_space - within);
        presence.beyond_m = offset_m - within;
        if star == old {
            presence.scene.set_space(space_to_scene);
            return Ok(());
        }
        let entered = presence.enter(orrery, None, space_to_scene, player.as_ref());
        self.announce_body(DVec3::ZERO);
        entered
    }

    /// Changes to the frame of the nearest body. No node moves, and with `boosts` each keeps its true velocity.
    pub(super) fn keep_nearest(&mut self, boosts: bool) -> Result<()> {
        let (position, player, time_scale) = (self.player_position(), self.traveller(), self.time_scale);
        let (viewport, presence) = (self.viewport()?, self.here()?);
        let (orrery, scene) = (&presence.orrery, presence.scene.clone());
        let nearest = orrery.nearest(presence.frame, presence.position(position).moved(-presence.beyond_m));
        if nearest == presence.frame {
            return Ok(());
        }
        let change = FrameChange::between(&orrery.state(presence.frame), &orrery.state(nearest));
        let rate = if boosts { time_scale } else { 0.0 };
        let change =
            FrameChange { velocity_m_s: change.velocity_m_s * rate, spin_rad_s: change.spin_rad_s * rate, ..change };
        let (gain, orrery) = (scene.gain(&change, position), orrery.clone());
        // What stays behind is noted with the velocity that it has in its own body's frame.
        let address = presence.address();
        presence.held.leave(&scene, address, player.as_ref());
        if boosts {
            scene.boost(&viewport, &change);
        }
        let entered = presence.enter(orrery, nearest, scene.space_to_scene() * change.pose.inverse(), player.as_ref());
        self.announce_body(gain);
        entered
    }
}
