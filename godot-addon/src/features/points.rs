//! Draws points as the user's meshes, with the scatter's own picture.

use crate::draw::Stage;
use crate::scatter::{Appearance, Look, Model, Picture, RockMaps};
use facett::props::features::{Instance, Mesh};
use facett::props::scatter::{Object, Region, Shown};
use facett::props::vectors::{Feature, Vectors};
use facett::{Error, Result, Shape};
use glam::{Mat3, Quat};
use godot::classes::World3D;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

/// A point fades out at this many times its size.
const RANGE_PER_SIZE: f64 = 1000.0;

/// Which points get a mesh, and how large that is.
#[derive(Clone, PartialEq)]
pub struct PointRule {
    /// Neither, a key, or a key and its value.
    tag: (Option<String>, Option<String>),
    size_m: f32,
    height_m: f32,
}

pub type PointRules = Vec<(PointRule, Model)>;

impl PointRule {
    fn takes(&self, feature: Feature) -> bool {
        let (key, value) = &self.tag;
        let has = |key| feature.tag(key).is_some_and(|found| value.as_ref().is_none_or(|value| value == found));
        key.as_deref().is_none_or(has)
    }

    fn object(&self, feature: Feature, instance: &Instance, mesh: &Mesh) -> Object {
        let random = (feature.id() as u32).wrapping_mul(0x9e37_79b9);
        let stated = feature.tag("direction").and_then(|degrees| degrees.parse::<f32>().ok());
        let wild = || feature.tag("natural").map(|_| random as f32 / u32::MAX as f32 * TAU);
        let heading = stated.filter(|degrees| degrees.is_finite()).map(f32::to_radians).or_else(wild).unwrap_or(0.0);
        let upright = Mat3::from_cols(instance.north.cross(instance.up), instance.north, instance.up);
        let scale = Some(feature.form().height_m / self.height_m).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        Object {
            id: instance.feature.into(),
            position: mesh.anchor + instance.position.as_dvec3(),
            lattice: instance.seat,
            height_m: instance.ground_m,
            rotation: Quat::from_mat3(&upright) * Quat::from_rotation_z(-heading),
            size_m: self.size_m * scale,
            sink_m: 0.0,
            rule: 0,
            variant: 0,
            random,
        }
    }
}

/// The points of a mesh, sorted by the first rule that takes each.
pub fn regions(mesh: &Mesh, vectors: &Vectors, rules: &[PointRule]) -> Vec<Region> {
    let [min, max] = mesh.bounds_m.map(|corner| corner.as_dvec3());
    let (centre, radius_m) = (mesh.anchor + min.midpoint(max), min.distance(max) / 2.0);
    let mut regions: Vec<_> =
        (0..rules.len()).map(|rule| Region { rule, tile: mesh.node, objects: Vec::new(), centre, radius_m }).collect();
    for instance in &mesh.instances {
        let feature = vectors.feature(instance.feature as usize);
        if let Some(rule) = rules.iter().position(|rule| rule.takes(feature)) {
            regions[rule].objects.push(rules[rule].object(feature, instance, mesh));
        }
    }
    regions.retain(|region| !region.objects.is_empty());
    regions.iter_mut().for_each(|region| region.objects.sort_by(|a, b| b.size_m.total_cmp(&a.size_m)));
    regions
}

/// The rules and models of `point_meshes`, the most particular first. An entry with no mesh is passed over.
pub fn read_rules(meshes: &Dictionary<GString, Option<Gd<godot::classes::Mesh>>>) -> Result<PointRules> {
    let mut rules = Vec::new();
    for (text, mesh) in meshes.iter_shared().filter_map(|(text, mesh)| Some((text.to_string(), mesh?))) {
        let (key, value) = text.split_once('=').unwrap_or((&text, "*"));
        let [key, value] = [key, value].map(|word| (word.trim() != "*").then(|| word.trim().to_owned()));
        let height_m = mesh.get_aabb().end().y;
        let empty = || Error::invalid(format!("point_meshes[{text:?}]"), "empty", "a mesh that has triangles");
        let model = Model::new(vec![mesh], &[], None, 0.0).ok().flatten().ok_or_else(empty)?;
        rules.push((PointRule { tag: (key, value), size_m: model.size, height_m }, model));
    }
    rules.sort_by_key(|(rule, _)| (rule.tag.0.is_none(), rule.tag.1.is_none()));
    Ok(rules)
}

pub struct Points {
    picture: Picture,
    looks: Vec<Look>,
    /// The picture's handles for each of the core's meshes.
    handles: BTreeMap<u64, Vec<u32>>,
    free_handles: Vec<u32>,
    handle_count: u32,
}

impl Points {
    pub fn new(scene: Gd<World3D>, models: Vec<Model>) -> Self {
        let looks: Vec<_> = models.into_iter().map(|model| Look { model: Some(model), casts_shadows: true }).collect();
        let picture = Picture::new(scene, looks.iter(), &RockMaps::default());
        Self { picture, looks, handles: BTreeMap::new(), free_handles: Vec::new(), handle_count: 0 }
    }

    pub fn fits(&self, scene: &Gd<World3D>) -> bool {
        self.picture.fits(scene, self.looks.iter())
    }

    pub fn in_view(&self) -> usize {
        self.picture.drawn().objects
    }

    pub fn remove(&mut self, id: u64) {
        for handle in self.handles.remove(&id).into_iter().flatten() {
            self.picture.remove(handle);
            self.free_handles.push(handle);
        }
    }

    /// They are hidden until they are shown.
    pub fn add(&mut self, id: u64, shape: &Shape, regions: Vec<Region>) -> Result<()> {
        for region in regions {
            let handle = self.free_handles.pop().unwrap_or(self.handle_count);
            self.handle_count = self.handle_count.max(handle + 1);
            self.handles.entry(id).or_default().push(handle);
            let (count, region) = (region.objects.len(), Arc::new(region));
            let shown = Shown { region, count, distance_m: 0.0, range_per_size: RANGE_PER_SIZE, arrived_s: 0.0 };
            self.picture.put(handle, shape, &shown)?;
            self.picture.set_share(handle, [0.0; 2]);
        }
        Ok(())
    }

    pub fn show(&mut self, id: u64, shown: [f32; 2]) {
        self.handles.get(&id).into_iter().flatten().for_each(|handle| self.picture.set_share(*handle, shown));
    }

    pub fn draw(&mut self, stage: &mut Stage, appearance: Appearance) -> Result<()> {
        if self.looks.is_empty() { Ok(()) } else { self.picture.draw(stage, 0.0, 0.0, appearance) }
    }
}
