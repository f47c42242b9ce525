//! A ground's world under its stamps: the world's own, then the scene's, those that were loaded, and
//! those that the game has added.

use super::form::BrushFiles;
use super::node::FacettStamp;
use super::order::Order;
use super::pose::Setting;
use super::roll;
use crate::ground::is_in_editor;
use crate::scene::SceneFrame;
use crate::stir::stir;
use facett::field::stamps::{Stamp, read_edits};
use facett::{Error, Result, World};
use glam::DAffine3;
use godot::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// The first ids of the nodes that a scene owns, of the loaded stamps, and of the other nodes.
const FIRST_OWNED: u64 = 4 << 60;
/// Of the game's stamps that a body has kept from an earlier visit. They stay on top of the scene's.
const FIRST_KEPT: u64 = FIRST_OWNED + (1 << 59);
const FIRST_LOADED: u64 = 5 << 60;
const FIRST_ADDED: u64 = 6 << 60;
const FIRST_IDS: [u64; 2] = [FIRST_OWNED, FIRST_ADDED];

#[derive(Default)]
pub struct Edits {
    /// Unedited, and edited.
    worlds: Option<(World, World)>,
    body_to_space: DAffine3,
    /// As in `FIRST_IDS`.
    orders: [Order; 2],
    loaded: Vec<Stamp>,
    /// The scattered objects that are gone, and those of them that the scene itself has taken away.
    removed: BTreeSet<u64>,
    removed_by_scene: BTreeSet<u64>,
    /// `removed_by_scene`, while the ground is on another body.
    removed_at_home: BTreeSet<u64>,
    /// `removed` has changed by more than `set_removed`.
    are_removals_stale: bool,
    /// The ground is on another body than the scene's own stamps, or has been since they were last applied.
    is_away: bool,
    was_away: bool,
    brush_files: BrushFiles,
}

fn stamp_node(id: InstanceId) -> Option<Gd<FacettStamp>> {
    Gd::try_from_instance_id(id).ok()
}

/// Whether loading the ground's scene brings the node back. One in a scene that the game has spawned does not.
fn comes_with_scene(node: &Gd<FacettStamp>, ground: InstanceId) -> bool {
    let Ok(ground) = Gd::<Node>::try_from_instance_id(ground) else { return false };
    let mut owners = std::iter::successors(node.get_owner(), |owner| owner.get_owner());
    owners.any(|owner| owner == ground || owner.is_ancestor_of(&ground))
}

fn numbered(stamps: &[Stamp]) -> impl Iterator<Item = (u64, Option<Stamp>)> {
    (FIRST_LOADED..).zip(stamps.iter().cloned().map(Some))
}

impl Edits {
    /// Whether a ground has changes of stamps that `apply` has not seen. Any thread may ask.
    pub fn is_wanted_by(ground: InstanceId) -> bool {
        roll::has_news(ground)
    }

    /// The same snapshot as last time, unless something has changed. A stamp that cannot be applied is
    /// left out, and says why itself.
    pub fn apply(
        &mut self,
        ground: InstanceId,
        unedited: &World,
        frame: &SceneFrame,
        body_to_space: DAffine3,
    ) -> World {
        let known = self.worlds.take().filter(|(old, _)| old.is(unedited));
        let is_reseated = known.is_none() || body_to_space != self.body_to_space;
        let is_new = known.is_none();
        let mut world = known.map_or_else(|| self.with_loaded(unedited), |(_, world)| world);
        if std::mem::take(&mut self.are_removals_stale) || is_new && !self.removed.is_empty() {
            world = world.with_only_removed(unedited.removed().iter().chain(self.removed())).unwrap_or_else(|error| {
                godot_error!("facett: no scattered object is removed: {error}");
                world
            });
        }
        let mut news = roll::take(ground);
        if is_reseated {
            news.extend(self.orders.iter().flat_map(Order::nodes));
        }
        if !news.is_empty() || is_in_editor() {
            world = self.sort(ground, world, &mut news);
        }
        let setting = Setting { ground, unedited, frame, body_to_space };
        for node in news.into_iter().filter_map(stamp_node) {
            world = self.update(world, node, &setting, is_reseated);
        }
        self.was_away = self.is_away;
        (self.worlds, self.body_to_space) = (Some((unedited.clone(), world.clone())), body_to_space);
        world
    }

    fn with_loaded(&self, unedited: &World) -> World {
        if self.loaded.is_empty() {
            return unedited.clone();
        }
        unedited.edited(numbered(&self.loaded)).unwrap_or_else(|error| {
            godot_error!("facett: the loaded stamps do not fit this world: {error}");
            unedited.clone()
        })
    }

    fn id(&self, node: InstanceId) -> Option<u64> {
        self.orders.iter().zip(FIRST_IDS).find_map(|(order, first)| Some(first + order.id(node)?))
    }

    /// Gives ids to the nodes that have come, and drops the stamps of those that have gone. Nodes whose
    /// ids change join the news.
    fn sort(&mut self, ground: InstanceId, world: World, news: &mut BTreeSet<InstanceId>) -> World {
        let (mut dropped, mut come) = (Vec::new(), Vec::new());
        for &id in &*news {
            let node = stamp_node(id).filter(|node| node.bind().ground == Some(ground));
            let has_entered = node.as_ref().is_some_and(|node| node.bind().has_entered);
            if node.is_none() || has_entered {
                let orders = self.orders.iter_mut().zip(FIRST_IDS);
                dropped.extend(orders.filter_map(|(order, first)| Some(first + order.remove(id)?)));
                come.extend(node);
            }
        }
        let mut renumber = |order: &mut Order, first: u64, added: Option<&Gd<FacettStamp>>| {
            dropped.extend(order.ids().map(|id| first + id));
            order.renumber(added);
            news.extend(order.nodes());
        };
        for mut node in come {
            node.bind_mut().has_entered = false;
            let band = usize::from(!comes_with_scene(&node, ground));
            if !self.orders[band].insert(&node) {
                renumber(&mut self.orders[band], FIRST_IDS[band], Some(&node));
            }
        }
        // A node that is moved among its siblings is told nothing.
        for (order, first) in self.orders.iter_mut().zip(FIRST_IDS) {
            if is_in_editor() && !order.is_sorted() {
                renumber(order, first, None);
            }
        }
        dropped.retain(|&id| world.stamps().get(id).is_some());
        if dropped.is_empty() { world } else { world.edited(dropped.into_iter().map(|id| (id, None))).unwrap_or(world) }
    }

    fn update(&mut self, world: World, mut node: Gd<FacettStamp>, setting: &Setting, is_reseated: bool) -> World {
        let Some(id) = self.id(node.instance_id()) else { return world };
        if id < FIRST_LOADED && self.is_away {
            return world;
        }
        if id < FIRST_LOADED && self.was_away && node.bind().is_placed {
            // Wherever shifts have carried the node meanwhile, its place on the body stands.
            node.bind_mut().agreement.stated = [true; 4];
        }
        if is_reseated {
            node.bind_mut().leave_seat();
        }
        let has_moved = setting.reconcile(&mut node);
        let mut stamp = node.bind_mut();
        stamp.watch_route();
        let (scale, old) = (stamp.exact_scale(), world.stamps().get(id));
        let is_scaled = std::mem::replace(&mut stamp.scale, scale) != scale;
        if !std::mem::take(&mut stamp.is_changed) && !is_scaled && has_moved == Ok(false) && old.is_some() {
            return world;
        }
        let with = |new: Option<Stamp>| if new.as_ref() == old { Ok(world.clone()) } else { world.edited([(id, new)]) };
        let edited = has_moved.and_then(|_| stamp.form(setting, &mut self.brush_files)).and_then(with);
        // The id is ours, and means nothing to the user.
        stamp.set_problem(edited.as_ref().err().map(|error| error.to_string().replace(&format!("stamp {id}: "), "")));
        edited.or_else(|_| with(None)).unwrap_or_else(|_| world.clone())
    }

    fn world(&self) -> Result<&World> {
        let absent = || Error::invalid("the ground", "outside the tree", "in the scene tree");
        self.worlds.as_ref().map(|(_, world)| world).ok_or_else(absent)
    }

    fn replace_world(&mut self, edited: World) {
        self.worlds.iter_mut().for_each(|(_, world)| *world = edited.clone());
        stir();
    }

    /// In rising order, but for those that the world itself lacks.
    pub fn removed(&self) -> impl Iterator<Item = u64> {
        self.removed.iter().copied()
    }

    pub fn set_removed(&mut self, id: u64, is_gone: bool) -> Result<()> {
        let edited = self.world()?.with_removed([(id, is_gone)])?;
        self.replace_world(edited);
        if is_gone {
            self.removed.insert(id);
        } else {
            self.removed.remove(&id);
            self.removed_by_scene.remove(&id);
        }
        Ok(())
    }

    /// These stay gone whatever file is loaded.
    pub fn remove_for_scene(&mut self, ids: impl IntoIterator<Item = u64>) {
        for id in ids {
            self.removed_by_scene.insert(id);
            self.are_removals_stale |= self.removed.insert(id);
            stir();
        }
    }

    pub fn restore_all(&mut self) {
        self.are_removals_stale |= !std::mem::take(&mut self.removed).is_empty();
        self.removed_by_scene.clear();
        stir();
    }

    /// The world with all that the game has done to it as its own edits, and without the scene's stamps.
    pub fn made(&self) -> Option<Result<World>> {
        let (unedited, world) = self.worlds.as_ref()?;
        let is_own = |id: u64| id < FIRST_OWNED || (FIRST_KEPT..FIRST_LOADED).contains(&id);
        let (own, ours): (Vec<_>, Vec<_>) = world.stamps().iter().partition(|&(id, _)| is_own(id));
        if world.is(unedited) || ours.is_empty() {
            return Some(Ok(world.clone()));
        }
        let first = own.iter().map(|&(id, _)| id + 1).fold(FIRST_KEPT, u64::max);
        let added = ours.iter().filter(|&&(id, _)| id >= FIRST_LOADED).map(|&(_, stamp)| Some(stamp.clone()));
        Some(world.edited(ours.iter().map(|&(id, _)| (id, None)).chain((first..).zip(added))))
    }

    /// Forgets all that `made` has, and switches off the nodes among it, as the ground goes to another body.
    pub fn leave(&mut self) {
        if !self.is_away {
            self.removed_at_home = std::mem::take(&mut self.removed_by_scene);
        }
        (self.worlds, self.loaded, self.is_away, self.was_away) = (None, Vec::new(), true, true);
        (self.removed, self.removed_by_scene) = Default::default();
        self.orders[1].nodes().filter_map(stamp_node).for_each(|mut node| node.bind_mut().set_enabled(false));
    }

    pub fn arrive(&mut self, is_home: bool) {
        self.is_away = !is_home;
        if is_home {
            let removed = std::mem::take(&mut self.removed_at_home);
            self.remove_for_scene(removed);
        }
    }

    /// Writes the stamps that neither the world nor the scene will bring back, and the removed objects.
    pub fn save(&self, path: &Path) -> Result<()> {
        let world = self.world()?;
        let added = world.stamps().iter().filter(|&(id, _)| id >= FIRST_LOADED).map(|(_, stamp)| stamp.clone());
        world.without_stamps().with_stamps(added)?.save_stamps(path)
    }

    /// Puts a file's stamps in place of all that `save` would write. On an error nothing changes.
    pub fn load(&mut self, path: &Path) -> Result<()> {
        let file = read_edits(&crate::files::project(), path)?;
        let mut read = file.stamps;
        read.sort_by_key(|&(id, _)| id);
        let (world, loaded) = (self.world()?, read.into_iter().map(|(_, stamp)| stamp).collect::<Vec<_>>());
        let kept = FIRST_LOADED + loaded.len() as u64;
        let dropped = world.stamps().iter().filter(|&(id, _)| id >= kept).map(|(id, _)| (id, None));
        let edited = world.edited(dropped.chain(numbered(&loaded))).map_err(|cause| Error::malformed(path, cause))?;
        self.replace_world(edited);
        self.loaded = loaded;
        let removed = self.removed_by_scene.iter().copied().chain(file.removed).collect();
        self.are_removals_stale |= std::mem::replace(&mut self.removed, removed) != self.removed;
        self.orders[1].nodes().filter_map(stamp_node).for_each(|mut node| node.bind_mut().set_enabled(false));
        Ok(())
    }
}
