//! Draws objects: one call for each mesh, however many rules and regions use it.
//!
//! A region's objects go into a texture once, when it arrives. A frame only lists which of them each mesh draws, and
//! the shader places, seats and fades them. Positions are lattice places, so a shift of the origin changes nothing here.

mod family;
mod lists;
mod materials;
mod model;
mod packed;
mod rock_maps;
mod store;

pub use model::{Look, Model};
pub use packed::Packed;
pub use rock_maps::RockMaps;

use crate::draw::{Stage, Table};
use crate::ground::is_in_editor;
use facett::props::scatter::Shown;
use facett::{Result, Shape, View};
use family::Family;
use godot::classes::World3D;
use godot::prelude::*;
use lists::Lister;
use store::{Held, Store};

#[derive(Clone, Copy, PartialEq)]
pub struct Appearance {
    pub layers: u32,
    pub shadow_distance_m: f64,
}

/// What the last lists gave the renderer, before shadows unless it says so.
#[derive(Clone, Copy, Default)]
pub struct Drawn {
    pub objects: usize,
    pub casters: usize,
    pub triangles: usize,
    pub draw_calls: usize,
}

/// A region, and how it shows.
struct Showing {
    held: Held,
    rule: usize,
    range_per_size: f32,
    arrived_s: f64,
    /// The part of the dither's range that it draws.
    share: [f32; 2],
}

pub struct Picture {
    families: Vec<Family>,
    /// By rule: its family, and whether it casts shadows.
    uses: Vec<(usize, bool)>,
    store: Store,
    /// By handle.
    regions: Vec<Option<Showing>>,
    table: Table,
    texels: Vec<[f32; 4]>,
    /// What the lists were made for. `None` calls for new ones.
    listed: Option<(Vec<View>, Appearance)>,
    /// `None` while nothing has been drawn since it was last emptied.
    shown_as: Option<Appearance>,
    drawn: Drawn,
    is_fading: bool,
    scene: Gd<World3D>,
}

impl Picture {
    /// `looks` go by rule. `rock_maps` must be ready if any has no model.
    pub fn new<'a>(scene: Gd<World3D>, looks: impl Iterator<Item = &'a Look>, rock_maps: &RockMaps) -> Self {
        let (mut families, mut uses, table) = (Vec::<Family>::new(), Vec::new(), Table::default());
        for look in looks {
            let index = families.iter().position(|family| family.model == look.model).unwrap_or(families.len());
            if index == families.len() {
                let first_texel = families.iter().map(|family| family.levels.len()).sum();
                families.push(Family::new(scene.get_scenario(), look.model.clone(), rock_maps, first_texel));
            }
            uses.push((index, look.casts_shadows));
        }
        families.iter().flat_map(Family::materials).for_each(|material| material.set("facett_lists", table.texture()));
        let (store, regions, texels, drawn, is_fading) = Default::default();
        Self { families, uses, store, regions, table, texels, listed: None, shown_as: None, drawn, is_fading, scene }
    }

    pub fn fits<'a>(&self, scene: &Gd<World3D>, looks: impl ExactSizeIterator<Item = &'a Look>) -> bool {
        let is_same = |(&(family, casts_shadows), look): (&(usize, bool), &Look)| {
            self.families[family].model == look.model && casts_shadows == look.casts_shadows
        };
        self.is_sound_in(scene) && self.uses.len() == looks.len() && self.uses.iter().zip(looks).all(is_same)
    }

    /// Takes other looks, if it has the meshes for them all. Returns whether it does.
    pub fn adopt<'a>(&mut self, scene: &Gd<World3D>, looks: impl Iterator<Item = &'a Look>) -> bool {
        let family_of = |look: &Look| self.families.iter().position(|family| family.model == look.model);
        let uses = looks.map(|look| Some((family_of(look)?, look.casts_shadows))).collect::<Option<Vec<_>>>();
        let Some(uses) = uses.filter(|_| self.is_sound_in(scene)) else { return false };
        self.listed.take_if(|_| uses != self.uses);
        self.uses = uses;
        true
    }

    fn is_sound_in(&self, scene: &Gd<World3D>) -> bool {
        self.scene == *scene && !(is_in_editor() && self.families.iter().any(Family::is_outdated))
    }

    /// Makes room now, so that no later frame has to.
    pub fn reserve(&mut self, objects: usize) {
        self.store.reserve(objects);
        self.listed = None;
    }

    /// Removes every region, and stops drawing them at once.
    pub fn empty(&mut self) {
        if let Some(appearance) = self.shown_as.take() {
            (0..self.regions.len() as u32).for_each(|handle| self.remove(handle));
            self.list(&[], 0.0, 0.0, appearance);
        }
    }

    pub fn drawn(&self) -> Drawn {
        self.drawn
    }

    pub fn is_fading(&self) -> bool {
        self.is_fading
    }

    pub fn arrived_s(&self, handle: u32) -> Option<f64> {
        Some(self.regions.get(handle as usize)?.as_ref()?.arrived_s)
    }

    /// Shows a region in place of any with this handle, which is a small number.
    pub fn put(&mut self, handle: u32, shape: &Shape, shown: &Shown) -> Result<()> {
        self.put_packed(handle, &Packed::new(shape, &shown.region), shown.range_per_size, shown.arrived_s)
    }

    pub fn put_packed(&mut self, handle: u32, packed: &Packed, range_per_size: f64, arrived_s: f64) -> Result<()> {
        self.remove(handle);
        let (index, range_per_size) = (handle as usize, range_per_size as f32);
        let held = self.store.keep(packed, self.first_region_texel() + index)?;
        self.regions.resize_with(self.regions.len().max(index + 1), || None);
        self.regions[index] = Some(Showing { held, rule: packed.rule, range_per_size, arrived_s, share: [0.0, 1.0] });
        Ok(())
    }

    pub fn remove(&mut self, handle: u32) {
        let old = self.regions.get_mut(handle as usize).and_then(Option::take);
        old.into_iter().for_each(|old| self.store.release(old.held));
        self.listed = None;
    }

    pub fn set_range(&mut self, handle: u32, range_per_size: f64) {
        if let Some(Some(region)) = self.regions.get_mut(handle as usize) {
            let old = std::mem::replace(&mut region.range_per_size, range_per_size as f32);
            self.listed.take_if(|_| old != region.range_per_size);
        }
    }

    /// For a region that hands over to others.
    pub fn set_share(&mut self, handle: u32, share: [f32; 2]) {
        if let Some(Some(region)) = self.regions.get_mut(handle as usize) {
            (region.share, self.listed) = (share, None);
        }
    }

    /// Call it in every step. A region fades in over `fade_s` from its `arrived_s`.
    pub fn draw(&mut self, stage: &mut Stage, clock_s: f64, fade_s: f64, appearance: Appearance) -> Result<()> {
        self.shown_as = Some(appearance);
        let materials = || self.families.iter().flat_map(Family::materials);
        materials().for_each(|material| stage.dress(material));
        if !self.listed.as_ref().is_some_and(|(views, old)| views == stage.views && *old == appearance) {
            if let Some(texture) = self.store.upload() {
                materials().for_each(|material| material.set("facett_objects", texture.clone()));
            }
            self.list(stage.views, clock_s, fade_s, appearance);
            self.listed = (!self.is_fading).then(|| (stage.views.to_vec(), appearance));
        }
        self.families.iter().try_for_each(Family::failure)
    }

    fn first_region_texel(&self) -> usize {
        self.families.iter().map(|family| family.levels.len()).sum()
    }

    fn list(&mut self, views: &[View], clock_s: f64, fade_s: f64, appearance: Appearance) {
        let (mut lister, first_texel) = (Lister::new(views, appearance.shadow_distance_m), self.first_region_texel());
        self.texels.clear();
        self.texels.resize(first_texel + self.regions.len(), [0.0; 4]);
        self.families.iter_mut().for_each(Family::clear);
        self.is_fading = false;
        for (texel, region) in self.texels[first_texel..].iter_mut().zip(&self.regions) {
            let Some(Showing { held, rule, range_per_size, arrived_s, share }) =
                region.as_ref().filter(|region| region.share[0] < region.share[1])
            else {
                continue;
            };
            let Some(&(family, casts_shadows)) = self.uses.get(*rule) else { continue };
            let arrival = if clock_s - arrived_s < fade_s { (clock_s - arrived_s) / fade_s } else { 1.0 };
            self.is_fading |= arrival < 1.0;
            *texel = [*range_per_size, arrival as f32 * (share[1] - share[0]), share[0], 0.0];
            lister.add(held, *range_per_size, casts_shadows, &mut self.families[family]);
        }
        self.drawn = Drawn { objects: lister.objects, ..Drawn::default() };
        for (index, level) in self.families.iter_mut().flat_map(|family| &mut family.levels).enumerate() {
            self.texels[index] = level.show(&mut self.texels, appearance, &mut self.drawn);
        }
        self.table.upload(&self.texels);
    }
}
