//! Keeps the objects round the cameras, and the picture of them.

use super::picture::{Appearance, Drawn, Picture, RockMaps};
use super::planting::Planting;
use crate::draw::Stage;
use crate::ground::is_in_editor;
use crate::world::discard;
use facett::Result;
use facett::props::scatter::{ScatterOptions, ScatterStats, Scatterer};

/// More than the presets and a forest keep round one camera. Their records take 13 MB.
const RESERVED_OBJECTS: usize = 1 << 18;

#[derive(Default)]
pub struct Stream {
    /// With the revision of its planting.
    scatterer: Option<(u64, Scatterer)>,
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
            return frame.error.clone().map_or(Ok(()), Err);
        };
        let looks = || planting.kinds.iter().map(|kind| &kind.look);
        if std::mem::replace(&mut self.adopted, planting.revision) != planting.revision || is_in_editor() {
            self.picture.take_if(|picture| !picture.adopt(&scene, looks()));
        }
        let all: Option<Vec<u32>> = self.picture.is_none().then(|| frame.shown().map(|(handle, _)| handle).collect());
        let picture = self.picture.get_or_insert_with(|| {
            let mut picture = Picture::new(scene, looks(), &self.rock_maps);
            picture.reserve(RESERVED_OBJECTS.min(options.max_objects as usize));
            picture
        });
        let shown = |&handle: &u32| Some((handle, frame.get(handle)?));
        let mut result = frame.error.clone().map_or(Ok(()), Err);
        frame.left.iter().for_each(|&handle| picture.remove(handle));
        for (handle, shown) in all.as_ref().unwrap_or(&frame.arrived).iter().filter_map(shown) {
            result = result.and(picture.put(handle, stage.world.shape(), shown));
        }
        frame
            .changed
            .iter()
            .filter_map(shown)
            .for_each(|(handle, shown)| picture.set_range(handle, shown.range_per_size));
        result.and(picture.draw(stage, frame.clock_s, options.fade_s, appearance))
    }

    /// Lets every object go, and keeps what is slow to make again.
    pub fn rest(&mut self) {
        self.scatterer.take().into_iter().for_each(discard);
        self.picture.iter_mut().for_each(Picture::empty);
        self.awaits_rocks = false;
    }

    pub fn forget_looks(&mut self) {
        self.picture = None;
    }

    pub fn is_settled(&self) -> bool {
        !self.awaits_rocks && self.scatterer.as_ref().is_none_or(|(_, scatterer)| scatterer.frame().stats.is_settled)
    }

    pub fn has_settled_on(&self, planting: &Planting, options: ScatterOptions) -> bool {
        let is_current = |(revision, scatterer): &(u64, Scatterer)| {
            *revision == planting.revision && *scatterer.options() == options
        };
        self.is_settled() && self.scatterer.as_ref().is_some_and(is_current)
    }

    pub fn stats(&self) -> (ScatterStats, Drawn) {
        let stats = self.scatterer.as_ref().map(|(_, scatterer)| scatterer.frame().stats);
        (stats.unwrap_or_default(), self.picture.as_ref().map(Picture::drawn).unwrap_or_default())
    }
}
