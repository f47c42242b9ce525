//! Keeps the objects round the cameras, and the picture of them.

use super::arrivals::Arrivals;
use super::picture::{Appearance, Drawn, Picture, RockMaps};
use super::planting::Planting;
use crate::draw::Stage;
use crate::ground::is_in_editor;
use crate::world::discard;
use facett::props::scatter::{Rule, Scatter, ScatterOptions, ScatterStats, Scatterer};
use facett::{Result, Shape};

/// More than the presets keep round one camera on any world. Their records take 13 MB.
const LEAST_RESERVED: usize = 1 << 18;
/// In ranges: about how far from a camera objects are kept.
const KEPT_RANGES: f64 = 1.3;

/// What to make room for at the start, as a store that grows in flight holds a frame up for tens of milliseconds.
fn expected_objects(scatter: &Scatter, options: ScatterOptions) -> usize {
    let ground_m2 = match scatter.world().shape() {
        Shape::Plane { size_m, .. } => size_m.x * size_m.y,
        _ => f64::INFINITY,
    };
    let of_rule = |rule: &Rule| {
        let area_m2 = std::f64::consts::PI * (KEPT_RANGES * options.range_scale * rule.seen_from_m()).powi(2);
        area_m2.min(ground_m2) * rule.coverage * options.density / rule.spacing_m.powi(2)
    };
    (scatter.rules().map(of_rule).sum::<f64>() as usize).max(LEAST_RESERVED).min(options.max_objects as usize)
}

#[derive(Default)]
pub struct Stream {
    /// With the revision of its planting.
    scatterer: Option<(u64, Scatterer)>,
    arrivals: Arrivals,
    picture: Option<Picture>,
    /// The revision of the planting that the picture was last shown.
    adopted: u64,
    rock_maps: RockMaps,
    /// Nothing streams until the rocks can be drawn, so that they fade in.
    awaits_rocks: bool,
}

impl Stream {
    pub fn step(
        &mut self,
        stage: &mut Stage,
        planting: &Planting,
        options: ScatterOptions,
        appearance: Appearance,
    ) -> Result<()> {
        let has_rocks = stage.scene().is_some() && planting.kinds.iter().any(|kind| kind.look.model.is_none());
        self.awaits_rocks = has_rocks && !self.rock_maps.prepare(stage.context);
        if self.awaits_rocks {
            return Ok(());
        }
        let (revision, scatterer) = match &mut self.scatterer {
            Some(kept) => kept,
            absent => {
                let scatterer = Scatterer::new(planting.scatter.clone(), stage.context.pool().clone(), options)?;
                absent.insert((planting.revision, scatterer))
            }
        };
        if std::mem::replace(revision, planting.revision) != planting.revision {
            scatterer.set_scatter(planting.scatter.clone());
        }
        scatterer.set_options(options)?;
        let eyes: Vec<_> = stage.views.iter().map(|view| view.eye).collect();
        let frame = scatterer.update(&eyes, stage.dt_s)?;
        let Some(scene) = stage.scene().cloned() else {
            self.picture = None;
            self.arrivals.clear();
            return frame.error.clone().map_or(Ok(()), Err);
        };
        let looks = || planting.kinds.iter().map(|kind| &kind.look);
        if std::mem::replace(&mut self.adopted, planting.revision) != planting.revision || is_in_editor() {
            self.picture.take_if(|picture| !picture.adopt(&scene, looks()));
        }
        let (picture, followed) = match &mut self.picture {
            Some(picture) => {
                let followed = self.arrivals.follow(stage, frame, picture);
                (picture, followed)
            }
            // All at once, or the objects would blink when a mesh or a material is changed.
            absent => {
                self.arrivals.clear();
                let picture = absent.insert(Picture::new(scene, looks(), &self.rock_maps));
                picture.reserve(expected_objects(&planting.scatter, options));
                let put = frame.shown().try_for_each(|(handle, shown)| picture.put(handle, stage.world.shape(), shown));
                (picture, put)
            }
        };
        let drawn = picture.draw(stage, frame.clock_s, options.fade_s, appearance);
        frame.error.clone().map_or(followed, Err).and(drawn)
    }

    /// Lets every object go, and keeps what is slow to make again.
    pub fn rest(&mut self) {
        self.scatterer.take().into_iter().for_each(discard);
        self.arrivals.clear();
        self.picture.iter_mut().for_each(Picture::empty);
        self.awaits_rocks = false;
    }

    pub fn forget_looks(&mut self) {
        self.picture = None;
    }

    pub fn is_settled(&self) -> bool {
        let is_arriving = self.arrivals.count() > 0 || self.picture.as_ref().is_some_and(Picture::is_fading);
        !self.awaits_rocks
            && !is_arriving
            && self.scatterer.as_ref().is_none_or(|(_, scatterer)| scatterer.frame().stats.is_settled)
    }

    pub fn has_settled_on(&self, planting: &Planting, options: ScatterOptions) -> bool {
        let is_current = |(revision, scatterer): &(u64, Scatterer)| {
            *revision == planting.revision && *scatterer.options() == options
        };
        self.is_settled() && self.scatterer.as_ref().is_some_and(is_current)
    }

    pub fn stats(&self) -> (ScatterStats, Drawn) {
        let mut stats = self.scatterer.as_ref().map(|(_, scatterer)| scatterer.frame().stats).unwrap_or_default();
        stats.pending += self.arrivals.count();
        (stats, self.picture.as_ref().map(Picture::drawn).unwrap_or_default())
    }
}
