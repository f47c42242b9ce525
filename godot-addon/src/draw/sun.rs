//! Finds the scene's sun.

use crate::scene::{Arrivals, is_present};
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, SceneTree};
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Sun {
    Shining(Sunlight),
    /// The scene has lights that could be its sun, and has switched them off.
    Hidden,
    Absent,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sunlight {
    pub towards: Vector3,
    pub colour: Color,
    pub energy: f32,
    pub diameter_deg: f32,
    pub casts_shadows: bool,
}

pub struct SunFinder {
    arrivals: Arrivals,
    /// Those of the scenario, in the tree's order.
    lights: Vec<Gd<DirectionalLight3D>>,
    scenario: Rid,
}

impl SunFinder {
    pub fn new(tree: Gd<SceneTree>, scenario: Rid) -> Self {
        let arrivals = Arrivals::watch(tree, |node| node.clone().try_cast::<DirectionalLight3D>().is_ok());
        Self { arrivals, lights: Vec::new(), scenario }
    }

    /// The first visible light that may show in the sky.
    #[inline]
    pub fn sun(&mut self) -> Sun {
        if self.lights.is_empty() && self.arrivals.is_empty() { Sun::Absent } else { self.look() }
    }

    fn look(&mut self) -> Sun {
        let added = self.arrivals.take();
        let has_gained = !added.is_empty();
        self.lights.extend(added.into_iter().map(Gd::cast));
        self.lights.retain(is_present);
        if has_gained {
            self.lights.retain(|light| light.get_world_3d().is_some_and(|world| world.get_scenario() == self.scenario));
            self.lights.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
            self.lights.dedup();
        }
        let mut sun = Sun::Absent;
        for light in self.lights.iter().filter(|light| light.get_sky_mode() != SkyMode::LIGHT_ONLY) {
            if light.is_visible_in_tree() {
                return Sun::Shining(Sunlight {
                    towards: light.get_global_basis().col_c(),
                    colour: light.get_color(),
                    energy: light.get_param(Param::ENERGY),
                    diameter_deg: light.get_param(Param::SIZE),
                    casts_shadows: light.has_shadow(),
                });
            }
            sun = Sun::Hidden;
        }
        sun
    }
}
