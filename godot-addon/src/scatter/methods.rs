//! What scripts may ask of a `FacettScatter`.

use super::node::FacettScatter;
use super::planting::Planting;
use crate::answers::Answers;
use crate::convert::{BODY_TO_GODOT, exact, rounded_transform};
use crate::draw::Attachment;
use crate::ground::Ground;
use crate::nodes::{FacettPlanet, FacettTerrain};
use facett::props::scatter::{Object, Subset};
use facett::{Context, Error, Result, query};
use glam::{DAffine3, DVec3};
use godot::prelude::*;
use std::sync::Arc;

/// Runs some work on a `FacettPlanet` or `FacettTerrain`.
macro_rules! with_ground {
    ($node:expr, |$ground:ident| $work:expr) => {
        match $node.try_cast::<FacettPlanet>() {
            Ok(mut node) => {
                let mut $ground = node.bind_mut();
                $work
            }
            Err(node) => {
                let mut node = node.cast::<FacettTerrain>();
                let mut $ground = node.bind_mut();
                $work
            }
        }
    };
}

/// From an object one metre in size, with +Z up, to the body's axes.
pub fn pose_of(object: &Object) -> DAffine3 {
    let rotation = object.rotation.as_dquat().normalize();
    let foot = object.position - rotation * DVec3::Z * f64::from(object.sink_m);
    DAffine3::from_scale_rotation_translation(DVec3::splat(object.size_m.into()), rotation, foot)
}

/// The rules on the ground as it is now.
struct Survey {
    planting: Planting,
    body_to_scene: DAffine3,
    context: Arc<Context>,
}

impl Survey {
    fn describe(&self, object: &Object) -> VarDictionary {
        let (rule, scatter) = (usize::from(object.rule), &self.planting.scatter);
        let from_mesh = DAffine3::from_mat3(BODY_TO_GODOT.transpose() / self.planting.kinds[rule].size());
        vdict! {
            "id" => object.id as i64,
            "rule" => scatter.rule(rule).map_or("", |rule| &rule.name),
            "transform" => rounded_transform(self.body_to_scene * pose_of(object) * from_mesh),
            "size_m" => object.size_m,
            "body_fixed" => &PackedFloat64Array::from(object.position.to_array()),
        }
    }

    fn objects_near(&self, position: Vector3, radius_m: f64, least_size_m: f64) -> Result<Array<VarDictionary>> {
        let point = self.body_to_scene.inverse().transform_point3(query::check_position("position", exact(position))?);
        let (scatter, subset) = (&self.planting.scatter, Subset { least_size_m, ..Subset::ALL });
        let shape = scatter.world().shape();
        let place = shape.map_of_foot(&shape.project(point).0);
        let mut objects = scatter.objects_near(place, radius_m, subset, self.context.pool())?;
        objects.sort_by(|a, b| a.position.distance_squared(point).total_cmp(&b.position.distance_squared(point)));
        Ok(objects.iter().map(|object| self.describe(object)).collect())
    }

    fn object(&self, id: i64) -> Result<Option<Object>> {
        u64::try_from(id).map_or(Ok(None), |id| self.planting.scatter.object(id))
    }
}

#[godot_api(secondary)]
impl FacettScatter {
    /// The objects whose feet are within `radius_m` of the ground under a position in the scene, nearest first, each as
    /// `get_object` gives it. It needs no camera, and waits for the answer.
    #[func]
    fn objects_near(
        &mut self,
        position: Vector3,
        radius_m: f64,
        #[opt(default = 0.0)] least_size_m: f64,
    ) -> Array<VarDictionary> {
        self.ask(|survey| survey.objects_near(position, radius_m, least_size_m)).unwrap_or_default()
    }

    /// An object's `id`, its `rule`'s name, its `size_m`, the global `transform` that a node with its mesh would need,
    /// and its foot's `body_fixed` position in doubles. Empty if no such object stands.
    #[func]
    fn get_object(&mut self, id: i64) -> VarDictionary {
        self.ask(|survey| Ok(survey.object(id)?.map(|object| survey.describe(&object)))).flatten().unwrap_or_default()
    }

    /// The id of the object that physics has hit, from the hit's `rid` or `get_collider_rid()`. -1 if it is none of
    /// this node's.
    #[func]
    fn id_of_collider(&self, rid: Rid) -> i64 {
        self.solid.as_ref().and_then(|solid| solid.key_of(rid)).map_or(-1, |id| id as i64)
    }

    /// Takes an object away for good. That is saved with the scene, and by the ground's `save_stamps`. Returns false
    /// if no such object stands.
    #[func]
    fn remove(&mut self, id: i64) -> bool {
        self.ask(|survey| survey.object(id)).flatten().is_some() && self.set_gone(id as u64, true)
    }

    /// Brings back an object that was removed. Returns false if it had not been.
    #[func]
    fn restore(&mut self, id: i64) -> bool {
        let is_gone = self.ask(|survey| Ok(survey.planting.scatter.world().removed().contains(id as u64)));
        is_gone == Some(true) && self.set_gone(id as u64, false)
    }

    /// Reads the rules' meshes, materials, shapes and masks again, after a script has changed one in place.
    #[func]
    fn reload(&mut self) {
        self.planter.forget();
        self.stream.forget_looks();
    }

    /// Whether the ground has settled, and every object that the cameras want has arrived and faded in.
    #[func]
    fn is_settled(&mut self) -> bool {
        let is_ground_settled = self.ground().is_ok_and(|mut ground| ground.call("is_settled", &[]).booleanize());
        let wanted = self.survey().ok().flatten().zip(self.options().ok());
        let is_settled = is_ground_settled
            && wanted.is_some_and(|(survey, options)| {
                !self.is_seen() || self.stream.has_settled_on(&survey.planting, options)
            })
            && !self.awaits_features();
        // A caller that is told no will wait for the signal.
        self.was_settled &= is_settled;
        is_settled
    }

    /// The last frame's counters: `settled`, `objects`, `drawn`, `shadow_casters`, `triangles`, `draw_calls`, `regions`,
    /// `pending`, `limited`, `range_scale`, `colliders` and `error`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let (stats, drawn) = self.stream.stats();
        vdict! {
            "settled" => self.was_settled,
            "objects" => stats.objects as i64,
            "drawn" => drawn.objects as i64,
            "shadow_casters" => drawn.casters as i64,
            "triangles" => drawn.triangles as i64,
            "draw_calls" => drawn.draw_calls as i64,
            "regions" => stats.regions as i64,
            "pending" => stats.pending as i64,
            "limited" => stats.is_limited,
            "range_scale" => stats.range_scale,
            "colliders" => self.solid.as_ref().map_or(0, |solid| solid.count() as i64),
            "error" => self.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }
}

impl FacettScatter {
    pub(super) fn ground(&self) -> Result<Gd<Node3D>> {
        let ground = self.attachment.as_ref().map(Attachment::ground).and_then(|id| Gd::try_from_instance_id(id).ok());
        ground.ok_or_else(|| {
            Error::invalid("the node", "not on a ground", "under a FacettPlanet or FacettTerrain in the tree")
        })
    }

    /// The ground's own state, as it was at its last frame or query. `None` if the node is not on a ground.
    pub(super) fn with_ground<T>(&self, work: impl FnOnce(&mut Ground) -> T) -> Option<T> {
        self.ground().ok().map(|ground| with_ground!(ground, |node| work(&mut node.ground)))
    }

    /// `None` if the ground has no world, which it says itself.
    fn survey(&mut self) -> Result<Option<Survey>> {
        let ground = self.ground()?;
        let found = with_ground!(ground, |node| node.synced(|ground| Ok((ground.answers()?, ground.context()?))));
        let Some((Answers { world, body_to_scene: Some(body_to_scene) }, context)) = found else { return Ok(None) };
        Ok(Some(Survey { planting: self.planting(&world, true)?.clone(), body_to_scene, context }))
    }

    fn ask<T>(&mut self, question: impl FnOnce(&Survey) -> Result<T>) -> Option<T> {
        let answer = self.survey().and_then(|survey| survey.as_ref().map(question).transpose());
        answer.map_err(|error| godot_error!("facett: {}: {error}", self.base().get_name())).ok().flatten()
    }

    fn set_gone(&mut self, id: u64, is_gone: bool) -> bool {
        let edit = |ground: &mut Ground| ground.edits.set_removed(id, is_gone);
        self.ground()
            .is_ok_and(|ground| with_ground!(ground, |node| node.synced(edit).and(node.synced(|_| Ok(()))).is_some()))
    }
}
