//! Runs the core's streamer for one index, and passes each frame on to what draws it.

use super::materials::Materials;
use super::packed::Packed;
use super::picture::{Appearance, Picture, Retired};
use super::points::{PointRule, Points};
use super::server_mesh::workers_may_upload;
use crate::draw::Stage;
use crate::scatter::{self, Model};
use crate::world::discard;
use facett::Result;
use facett::props::features::{FeatureOptions, FeatureStats, FeatureStreamer, Index};
use std::sync::Arc;

/// Points cast shadows within this distance of a camera.
const POINT_SHADOW_DISTANCE_M: f64 = 200.0;
/// A frame takes in so many times the vertices when it need not upload them.
const HANDED_OVER_MULTIPLE: u32 = 4;

/// A node's properties, as they are in one step.
pub struct Wishes<'a> {
    pub index: &'a Arc<Index>,
    pub options: FeatureOptions,
    pub appearance: Appearance,
    /// `None` when nothing is drawn.
    pub materials: Option<&'a Materials>,
    pub point_rules: &'a [(PointRule, Model)],
}

pub struct Stream {
    streamer: FeatureStreamer<Packed>,
    point_rules: Vec<(PointRule, Model)>,
    workers_upload: bool,
    /// `None` when nothing is drawn, as with no display.
    drawing: Option<(Picture, Points)>,
}

impl Stream {
    pub fn new(stage: &Stage, wishes: &Wishes, retired: &Retired) -> Result<Self> {
        let (shape, vectors) = (*stage.world.shape(), wishes.index.vectors().clone());
        let (rules, models): (Vec<_>, Vec<_>) = wishes.point_rules.iter().cloned().unzip();
        let workers_upload = stage.scene().is_some() && workers_may_upload();
        let pack = move |mesh| Packed::new(mesh, &shape, &vectors, &rules, workers_upload);
        let (world, index, pool) = (stage.world.clone(), wishes.index.clone(), stage.context.pool().clone());
        let streamer = FeatureStreamer::with_meshes(world, index, pool, wishes.options, pack)?;
        let drawing = stage.scene().zip(wishes.materials).map(|(scene, materials)| {
            let picture = Picture::new(scene.get_scenario(), materials.clone(), wishes.appearance, retired.clone());
            (picture, Points::new(scene.clone(), models))
        });
        Ok(Self { streamer, point_rules: wishes.point_rules.to_vec(), workers_upload, drawing })
    }

    /// No copy of a mesh is kept, so a stream that does not fit starts afresh.
    pub fn fits(&self, stage: &Stage, wishes: &Wishes) -> bool {
        let is_drawn_alike = match (&self.drawing, stage.scene()) {
            (Some((picture, points)), Some(scene)) => {
                wishes.materials.is_some_and(|materials| materials.is(&picture.materials)) && points.fits(scene)
            }
            (drawing, scene) => drawing.is_none() && scene.is_none(),
        };
        is_drawn_alike && Arc::ptr_eq(self.streamer.index(), wishes.index) && self.point_rules == wishes.point_rules
    }

    pub fn step(&mut self, stage: &mut Stage, wishes: Wishes) -> Result<()> {
        let upload_vertices =
            wishes.options.upload_vertices * if self.workers_upload { HANDED_OVER_MULTIPLE } else { 1 };
        self.streamer.set_options(FeatureOptions { upload_vertices, ..wishes.options })?;
        self.streamer.set_world(stage.world)?;
        let frame = self.streamer.update(stage.views, stage.dt_s)?;
        let (arrived, mut result) = (std::mem::take(&mut frame.arrived), frame.error.clone().map_or(Ok(()), Err));
        let Some((picture, points)) = &mut self.drawing else { return result };
        picture.follow(stage.body_to_scene, wishes.appearance);
        picture.remove(&mut frame.left);
        frame.left.iter().for_each(|&id| points.remove(id));
        for (id, packed) in arrived {
            match packed {
                Packed::Triangles(triangles) => picture.add(id, triangles),
                Packed::Points(regions) => result = result.and(points.add(id, stage.world.shape(), regions)),
            }
        }
        for draw in &frame.changed {
            picture.show(draw.mesh, draw.shown);
            points.show(draw.mesh, draw.shown);
        }
        picture.reach_past_far_planes(stage.views);
        let Appearance { layers, casts_shadows } = wishes.appearance;
        let shadow_distance_m = if casts_shadows { POINT_SHADOW_DISTANCE_M } else { 0.0 };
        let drawn = points.draw(stage, scatter::Appearance { layers, shadow_distance_m });
        result.and(drawn).and(picture.materials.failure.clone())
    }

    /// The streamer may be the last to hold a large index, so it is freed off the main thread.
    pub fn end(self) {
        discard(self.streamer);
    }

    pub fn stats(&self) -> FeatureStats {
        self.streamer.frame().stats
    }

    pub fn points_in_view(&self) -> usize {
        self.drawing.as_ref().map_or(0, |(_, points)| points.in_view())
    }
}
