//! Regions on their way from the scatterer to the picture. The workers pack them, and a frame takes only a few.

use super::picture::{Packed, Picture};
use crate::draw::Stage;
use facett::Result;
use facett::props::scatter::ScatterFrame;
use facett::universe::paint::Errand;
use std::collections::VecDeque;

/// A frame takes no further region once it has this many objects to upload.
const OBJECTS_PER_FRAME: usize = 3072;

/// By handle, oldest first, so that an edited region ends as its last edit left it.
#[derive(Default)]
pub struct Arrivals(VecDeque<(u32, Errand<Packed>)>);

impl Arrivals {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Passes one frame of the scatterer on to a picture that has had all those before it.
    pub fn follow(&mut self, stage: &Stage, frame: &ScatterFrame, picture: &mut Picture) -> Result<()> {
        if !frame.left.is_empty() {
            self.0.retain(|(handle, _)| !frame.left.contains(handle));
            frame.left.iter().for_each(|&handle| picture.remove(handle));
        }
        let shown = |&handle: &u32| Some((handle, frame.get(handle)?));
        for (handle, shown) in frame.arrived.iter().filter_map(shown) {
            let (shape, region) = (*stage.world.shape(), shown.region.clone());
            self.0.push_back((handle, Errand::start(stage.context.pool(), move |_| Ok(Packed::new(&shape, &region)))));
            picture.set_range(handle, shown.range_per_size);
        }
        for (handle, shown) in frame.changed.iter().filter_map(shown) {
            picture.set_range(handle, shown.range_per_size);
        }
        self.deliver(frame, picture)
    }

    fn deliver(&mut self, frame: &ScatterFrame, picture: &mut Picture) -> Result<()> {
        let mut objects = 0;
        while objects < OBJECTS_PER_FRAME {
            let Some((handle, packed)) = self.0.front().and_then(|(handle, work)| Some((*handle, work.outcome()?)))
            else {
                break;
            };
            self.0.pop_front();
            let (packed, Some(shown)) = (packed?, frame.get(handle)) else { continue };
            // An edited region does not fade in again.
            let arrived_s = picture.arrived_s(handle).unwrap_or(frame.clock_s);
            picture.put_packed(handle, &packed, shown.range_per_size, arrived_s)?;
            objects += packed.records.len();
        }
        Ok(())
    }
}
