//! What scripts ask of `FacettFeatures`.

use super::lookup::{describe, flipped};
use super::materials::Materials;
use super::node::FacettFeatures;
use super::source::Origin;
use crate::answers::Answers;
use crate::nodes::{FacettPlanet, FacettTerrain};
use facett::props::features::{FeatureColliders, Index};
use facett::{Error, Result};
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use std::sync::Arc;

impl FacettFeatures {
    fn ground(this: &Gd<Self>) -> Result<Gd<Node3D>> {
        let expected = "in the scene tree, under a FacettPlanet or a FacettTerrain, and asked on the main thread";
        let id = godot::init::is_main_thread()
            .then(|| this.bind().attachment.as_ref().map(|attachment| attachment.ground()));
        let ground = id.flatten().and_then(|id| Gd::try_from_instance_id(id).ok());
        ground.ok_or_else(|| Error::invalid("FacettFeatures", "without a ground", expected))
    }

    /// The node must not be bound, as the ground may step it.
    fn answers(this: &Gd<Self>) -> Option<Answers> {
        match printed(Self::ground(this))?.try_cast::<FacettPlanet>() {
            Ok(planet) => FacettPlanet::ask(planet, |answers| Ok(answers.clone())),
            Err(region) => FacettTerrain::ask(region.cast(), |answers| Ok(answers.clone())),
        }
    }

    /// Waits for the files.
    fn loaded_on_ground(mut this: Gd<Self>) -> Option<(Answers, Arc<Index>)> {
        let answers = Self::answers(&this)?;
        let source = this.bind().source.clone();
        source.borrow_mut().follow(&answers.world, true);
        let (index, error) = (source.borrow().index().cloned(), source.borrow().error().cloned());
        error.into_iter().for_each(|error| this.bind_mut().report(Some(error)));
        Some((answers, index?))
    }

    fn look_up(this: Gd<Self>, find: impl FnOnce(&Answers, &Index) -> Result<Option<u32>>) -> VarDictionary {
        let Some((answers, index)) = Self::loaded_on_ground(this) else { return VarDictionary::new() };
        printed(find(&answers, &index)).flatten().map(|feature| describe(&answers, &index, feature)).unwrap_or_default()
    }
}

fn printed<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| godot_error!("facett: {error}")).ok()
}

#[godot_api(secondary)]
impl FacettFeatures {
    /// The feature at a longitude and latitude, or at x and z on a region, or else the nearest within `reach_m`. It has
    /// `id`, `kind`, `tags`, `place`, `height_m` and `width_m`, and is empty if there is none. It waits for the files.
    #[func(gd_self)]
    fn feature_at(this: Gd<Self>, lon: f64, lat: f64, #[opt(default = 0.0)] reach_m: f64) -> VarDictionary {
        Self::look_up(this, |answers, index| index.at_place(flipped(answers, [lon, lat]), reach_m))
    }

    /// The first feature with this id, as `feature_at` gives it. It waits for the files.
    #[func(gd_self)]
    fn find_feature(this: Gd<Self>, id: i64) -> VarDictionary {
        Self::look_up(this, |_, index| Ok(index.find(id)))
    }

    /// The building or bridge that physics has hit, as `feature_at` gives it. `body` is the `rid` of a ray's result,
    /// or a collision's `get_collider_rid()`. It is empty for any other body.
    #[func(gd_self)]
    fn feature_of_body(this: Gd<Self>, body: Rid) -> VarDictionary {
        let Some(answers) = Self::answers(&this) else { return VarDictionary::new() };
        let node = this.bind();
        let (key, solids) = (node.solid.as_ref().and_then(|solid| solid.key_of(body)), node.solids.borrow());
        let found = key.map(FeatureColliders::feature_of).zip(solids.index());
        found.map(|(feature, index)| describe(&answers, index, feature)).unwrap_or_default()
    }

    /// Blocks until the files have been read. Returns false if there are none, or they cannot be.
    #[func(gd_self)]
    fn wait_until_loaded(this: Gd<Self>) -> bool {
        Self::loaded_on_ground(this).is_some()
    }

    /// Shows a generated city round a place instead of the files, until they are set or reloaded. It is for trying a
    /// scene under load: a million buildings take 29 km a side.
    #[func(gd_self)]
    fn generate_city(mut this: Gd<Self>, lon: f64, lat: f64, buildings: u32, #[opt(default = 0)] seed: i64) {
        let Some(answers) = Self::answers(&this) else { return };
        let centre = flipped(&answers, [lon, lat]);
        this.bind_mut().set_origin(Some(Origin::Generated { centre, buildings, seed: seed as u64 }));
    }

    /// Whether the ground has settled, and the features that the cameras want have arrived and faded in. Files that
    /// cannot be read count as settled, with an `error` in `get_stats()`.
    #[func(gd_self)]
    fn is_settled(this: Gd<Self>) -> bool {
        let is_ground_settled = |mut ground: Gd<Node3D>| ground.call("is_settled", &[]).booleanize();
        Self::ground(&this).is_ok_and(is_ground_settled) && this.bind().has_settled()
    }

    /// What the files hold: `buildings`, `roads`, `points`, `hidden`, `off_region`, `skipped`, `skipped_by_cause` and
    /// `bytes`. What is drawn: `features`, `omitted`, `meshes`, `vertices`, `points_in_view`, `pending` and
    /// `is_coarsened`. Also `colliders`, `is_loading`, and the `error` or "".
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let source = self.source.borrow();
        let counts = source.index().map(|index| index.counts()).unwrap_or_default();
        let skipped = source.index().map(|index| *index.vectors().skipped()).unwrap_or_default();
        let drawn = self.stream.as_ref().map(|stream| stream.stats()).unwrap_or_default();
        let mut causes = VarDictionary::new();
        skipped.causes().for_each(|(cause, count)| causes.set(cause, count as i64));
        vdict! {
            "buildings" => counts.buildings as i64,
            "roads" => counts.roads as i64,
            "points" => counts.points as i64,
            "hidden" => counts.hidden as i64,
            "off_region" => counts.off_region as i64,
            "skipped" => skipped.total() as i64,
            "skipped_by_cause" => &causes,
            "bytes" => source.index().map_or(0, |index| index.bytes() + index.vectors().bytes()) as i64,
            "features" => drawn.features,
            "omitted" => drawn.omitted,
            "meshes" => drawn.meshes,
            "vertices" => drawn.vertices as i64,
            "points_in_view" => self.stream.as_ref().map_or(0, |stream| stream.points_in_view()) as i64,
            "pending" => drawn.pending,
            "is_coarsened" => drawn.is_coarsened,
            "colliders" => self.solid.as_ref().map_or(0, |solid| solid.count()) as i64,
            "is_loading" => source.is_loading(),
            "error" => self.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }

    /// The copy of `material` that is drawn, on which to set uniforms while the game runs. Null until it is drawn.
    #[func]
    fn get_drawn_material(&self) -> Option<Gd<ShaderMaterial>> {
        self.materials.as_ref().map(Materials::resource)
    }
}
