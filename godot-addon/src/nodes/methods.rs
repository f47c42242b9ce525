//! A ground node's methods, apart from its queries and its physics.

use super::{FacettPlanet, FacettTerrain};
use crate::answers::FacettQuery;
use facett::Error;
use godot::classes::{Camera3D, ShaderMaterial};
use godot::prelude::*;

macro_rules! methods {
    ($Node:ident) => {
        #[godot_api(secondary)]
        impl $Node {
            /// The ground as it is now, for threads whose answers must not change under them. Null if the world does not open.
            #[func(gd_self)]
            fn get_query(this: Gd<Self>) -> Option<Gd<FacettQuery>> {
                Self::ask(this, |answers| Ok(FacettQuery::new(answers.clone())))
            }

            /// The copy of `material` that is being drawn with, to set your own uniforms on. Null before the first frame.
            #[func]
            fn get_ground_material(&self) -> Option<Gd<ShaderMaterial>> {
                self.ground.picture.material()
            }

            /// Stands a node above the ground or the water, upright and facing north. Returns false if it could not.
            #[func]
            fn place(&mut self, node: Option<Gd<Node3D>>, lon: f64, lat: f64, above_ground_m: f64) -> bool {
                let viewport = self.viewport.clone();
                let found = self.synced(|ground| {
                    let parts = node.filter(|node| node.is_inside_tree()).zip(viewport).zip(ground.frame());
                    let parts = parts.ok_or_else(|| {
                        Error::invalid(
                            "the node or the ground",
                            "null or outside the tree",
                            "in the scene tree before `place`",
                        )
                    })?;
                    Ok((parts, ground.answers()?.pose([lon, lat], above_ground_m)?, ground.is_upright()))
                });
                let Some((((mut node, viewport), frame), pose, is_upright)) = found else { return false };
                let _reentrant = self.base_mut();
                frame.place(&viewport, &mut node, pose, is_upright);
                true
            }

            /// The patches that a camera would draw once everything had arrived. It waits for new ground.
            #[func]
            fn facett_select(&mut self, camera: Option<Gd<Camera3D>>) -> Array<VarDictionary> {
                let settings = self.settings();
                self.synced(|ground| ground.select(camera, &settings?.options.select)).unwrap_or_default()
            }

            /// Whether every tile that the cameras want has arrived and faded in. On a server, whether the world is ready.
            #[func]
            pub(crate) fn is_settled(&mut self) -> bool {
                let settings = self.settings();
                self.synced(|ground| Ok(ground.is_settled(&settings?))).unwrap_or(false)
            }

            /// The last frame's counters, such as `views`, `patches`, `triangles`, `tiles`, `pending` and `error`.
            #[func]
            fn get_stats(&self) -> VarDictionary {
                self.ground.stats()
            }
        }
    };
}

methods!(FacettPlanet);
methods!(FacettTerrain);
