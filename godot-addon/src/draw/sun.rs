//! Finds the scene's sun. The tree is walked once, and after that it reports the nodes that it gains.

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, SceneTree};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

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
    tree: Gd<SceneTree>,
    on_node_added: Callable,
    /// Lights that have entered the tree since the last look.
    added: Rc<RefCell<Vec<Gd<DirectionalLight3D>>>>,
    /// Those of the scenario, in the tree's order.
    lights: Vec<Gd<DirectionalLight3D>>,
    scenario: Rid,
}

impl SunFinder {
    pub fn new(mut tree: Gd<SceneTree>, scenario: Rid) -> Self {
        let found =
            tree.get_root().map(|root| root.find_children_ex("*").type_("DirectionalLight3D").owned(false).done());
        let lights = found.unwrap_or_default().iter_shared().filter_map(|node| node.try_cast().ok()).collect();
        let added = Rc::new(RefCell::<Vec<_>>::new(lights));
        let inbox = added.clone();
        let on_node_added = Callable::from_fn("facett_find_sun", move |arguments| {
            if let Some(light) = arguments.first().and_then(|node| node.try_to::<Gd<DirectionalLight3D>>().ok()) {
                inbox.borrow_mut().push(light);
            }
        });
        tree.connect("node_added", &on_node_added);
        Self { tree, on_node_added, added, lights: Vec::new(), scenario }
    }

    /// The first visible light that may show in the sky.
    pub fn sun(&mut self) -> Sun {
        let added = self.added.take();
        let has_gained = !added.is_empty();
        self.lights.extend(added);
        self.lights.retain(|light| light.is_instance_valid() && light.is_inside_tree());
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

impl Drop for SunFinder {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            self.tree.disconnect("node_added", &self.on_node_added);
        }
    }
}
