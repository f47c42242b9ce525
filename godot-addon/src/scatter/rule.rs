//! `FacettScatterRule`, and what one says at a moment.

use super::kind::Kind;
use crate::stamp::brush_of_image;
use facett::field::stamps::Area;
use facett::props::rocks::VARIANTS;
use facett::props::scatter::{Mask, Rule};
use facett::{Error, Result, Shape};
use godot::classes::{Image, Material, Mesh, Shape3D};
use godot::prelude::*;

const ANY_SHARE: Vector2 = Vector2::new(0.0, 1.0);
/// Higher than any ground, and short enough for the inspector.
const ANY_ALTITUDE_M: f32 = 1e6;

fn usual() -> Rule {
    Rule::named("")
}

fn pair(values: Vector2) -> [f64; 2] {
    values.to_array().map(f64::from)
}

/// One kind of object for a `FacettScatter`: what it looks like, how many there are, and where.
///
/// Each `Vector2` range is the least and the most that the rule allows. Queries see a change at once, and the
/// picture within eight frames for each rule of the node.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FacettScatterRule {
    /// With `seed`, it decides the objects' places and ids, so keep it once any object has been removed. If empty,
    /// it is "rule" and the rule's index.
    #[export]
    name: GString,
    /// Another seed gives other places.
    #[export]
    seed: u32,
    /// One mesh, or its levels of detail from the finest, with +Y up and the foot at the origin. With none, the
    /// objects are generated rocks one metre wide.
    #[export]
    mesh_lods: Array<Option<Gd<Mesh>>>,
    /// The least and the most that the mesh is scaled by.
    #[export]
    #[init(val = Vector2::new(0.7, 1.3))]
    scale: Vector2,
    /// At 1 all scales are as common, and above it small ones are commoner.
    #[export(range = (0.1, 10.0, 0.01, or_greater))]
    #[init(val = usual().size_skew)]
    scale_skew: f64,
    /// There is one object for each square of this side, where nothing thins them.
    #[export(range = (0.1, 200.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = usual().spacing_m)]
    spacing_m: f64,

    #[export_group(name = "Arrangement")]
    /// The share of the ground that lies in a clump. At 1 there are no gaps.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = usual().coverage)]
    coverage: f64,
    /// The width of a clump. Rules with the same `clump_m` and `seed` gather in the same places.
    #[export(range = (1.0, 2000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = usual().clump_m)]
    clump_m: f64,
    /// The width of the circle that an object keeps clear of its own kind, stamps, roads and buildings, as a share of
    /// its size. It is at most two spacings.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = usual().footprint)]
    footprint: f64,
    /// From 0 for upright to 1 for square to the ground.
    #[export(range = (0.0, 1.0, 0.01))]
    tilt: f64,
    /// The most that an object also leans at random.
    #[export(range = (0.0, 80.0, 0.1, degrees))]
    lean_deg: f64,
    /// The share of its size that an object is let into the ground.
    #[export(range = (-1.0, 1.0, 0.001))]
    #[init(val = usual().sink)]
    sink: f64,

    #[export_group(name = "Habitat")]
    /// The ground's slope.
    #[export]
    #[init(val = Vector2::from_array(usual().slope_deg.map(|deg| deg as f32)))]
    slope_deg: Vector2,
    /// The ground's height, as `height_at` measures it.
    #[export]
    #[init(val = Vector2::new(-ANY_ALTITUDE_M, ANY_ALTITUDE_M))]
    altitude_m: Vector2,
    /// Of the water over the ground, which is 0 where it is dry.
    #[export]
    water_depth_m: Vector2,
    /// The cover's share of vegetation: about 0.3 on steppe, 0.6 on grass and 0.9 in forest.
    #[export]
    #[init(val = ANY_SHARE)]
    vegetation: Vector2,
    /// The cover's share of snow and ice.
    #[export]
    #[init(val = ANY_SHARE)]
    ice: Vector2,
    /// The cover's share of craters' ejecta.
    #[export]
    #[init(val = ANY_SHARE)]
    ejecta: Vector2,
    /// The cover's share of basalt.
    #[export]
    #[init(val = ANY_SHARE)]
    basalt: Vector2,
    /// The cover's wetness.
    #[export]
    #[init(val = ANY_SHARE)]
    wetness: Vector2,
    /// The cover's share of sand and minerals.
    #[export]
    #[init(val = ANY_SHARE)]
    minerals: Vector2,
    /// Objects thin out over this share of each range above, inside its ends.
    #[export(range = (0.0, 0.5, 0.01))]
    #[init(val = usual().feather)]
    feather: f64,
    /// Off, objects stand on stamped ground too, but never over a hole.
    #[export]
    #[init(val = true)]
    avoid_stamps: bool,

    #[export_group(name = "Mask", prefix = "mask_")]
    /// The sides of the area that the objects keep to, east and north. Zero means no mask.
    #[export]
    mask_size_m: Vector2,
    /// Of the area's centre in degrees, or x in metres on a `FacettTerrain`.
    #[export(range = (-180.0, 180.0, 0.000_000_001, or_greater, or_less))]
    mask_longitude: f64,
    /// Of the area's centre in degrees, or z in metres on a `FacettTerrain`.
    #[export(range = (-90.0, 90.0, 0.000_000_001, or_greater, or_less))]
    mask_latitude: f64,
    /// Turns the area clockwise from north.
    #[export(range = (-180.0, 180.0, 0.01, degrees))]
    mask_heading_deg: f64,
    /// From 0 for square corners to 1, which makes a square a circle.
    #[export(range = (0.0, 1.0, 0.01))]
    mask_roundness: f64,
    /// Objects thin out over this distance outside the area.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
    mask_falloff_m: f64,
    /// Stretched over the area with its top to the north. Its red is the share of the objects that stay.
    #[export]
    mask_image: Option<Gd<Image>>,
    /// Keeps the objects out of the mask instead.
    #[export]
    mask_inverted: bool,

    #[export_group(name = "Rendering")]
    /// Where the largest objects have faded out. Smaller ones go sooner. Zero means 400 times their size. It is at
    /// most 1,000 spacings.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "m"))]
    range_m: f64,
    /// Where each of `mesh_lods` but the last gives way to the next, for an object of scale 1. If empty, they are 4,
    /// 12, 36 and so on times the mesh's size.
    #[export]
    lod_distances_m: PackedFloat32Array,
    /// In place of the meshes' own materials. A `ShaderMaterial` must be built on `scatter.gdshaderinc`.
    #[export]
    material: Option<Gd<Material>>,
    /// How much each object's colour differs from the next, with a `StandardMaterial3D` or `ORMMaterial3D`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.15)]
    color_variation: f64,
    /// Whether the objects cast shadows.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,

    #[export_group(name = "Physics")]
    /// Whether the objects collide, near physics anchors.
    #[export]
    #[init(val = true)]
    collision_enabled: bool,
    /// Only objects of this size or more collide. A size is the longest side of the scaled mesh's box.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    collision_from_m: f64,
    /// In the mesh's own space, such as a cylinder for a trunk. With none, the finest mesh's convex hull collides.
    #[export]
    collision_shape: Option<Gd<Shape3D>>,
}

/// What a rule says now. It takes no reading of meshes or pictures, so it is cheap to compare with the last.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    /// With scales in place of sizes, and a mask with no picture.
    rule: Rule,
    mask_image: Option<Gd<Image>>,
    pub mesh_lods: Vec<Gd<Mesh>>,
    pub lod_distances_m: Vec<f32>,
    pub material: Option<Gd<Material>>,
    pub colour_variation: f64,
    pub casts_shadows: bool,
    pub collision_shape: Option<Gd<Shape3D>>,
}

impl FacettScatterRule {
    pub(super) fn recipe(&self, index: usize) -> Recipe {
        let area = Area {
            at: [self.mask_longitude, self.mask_latitude],
            size_m: pair(self.mask_size_m),
            heading_deg: self.mask_heading_deg,
            roundness: self.mask_roundness,
            falloff_m: self.mask_falloff_m,
        };
        let has_mask = self.mask_size_m != Vector2::ZERO || self.mask_image.is_some();
        let rule = Rule {
            name: if self.name.is_empty() { format!("rule {index}") } else { self.name.to_string() },
            seed: self.seed,
            spacing_m: self.spacing_m,
            size_m: pair(self.scale),
            size_skew: self.scale_skew,
            range_m: (self.range_m != 0.0).then_some(self.range_m),
            coverage: self.coverage,
            clump_m: self.clump_m,
            footprint: self.footprint,
            tilt: self.tilt,
            lean_deg: self.lean_deg,
            sink: self.sink,
            variants: VARIANTS,
            solid_from_m: self.collision_enabled.then_some(self.collision_from_m),
            slope_deg: pair(self.slope_deg),
            altitude_m: pair(self.altitude_m),
            depth_m: pair(self.water_depth_m),
            vegetation: pair(self.vegetation),
            ice: pair(self.ice),
            ejecta: pair(self.ejecta),
            basalt: pair(self.basalt),
            wetness: pair(self.wetness),
            minerals: pair(self.minerals),
            feather: self.feather,
            avoids_stamps: self.avoid_stamps,
            mask: has_mask.then_some(Mask { area, picture: None, is_inverted: self.mask_inverted }),
        };
        Recipe {
            rule,
            mask_image: self.mask_image.clone(),
            mesh_lods: self.mesh_lods.iter_shared().flatten().collect(),
            lod_distances_m: self.lod_distances_m.to_vec(),
            material: self.material.clone(),
            colour_variation: self.color_variation,
            casts_shadows: self.cast_shadows,
            collision_shape: self.collision_shape.clone(),
        }
    }
}

impl Recipe {
    /// The core's rule, and what its objects look like.
    pub fn cooked(&self, shape: &Shape) -> Result<(Rule, Kind)> {
        self.cook(shape).map_err(|error| match error {
            Error::Invalid { field, value, expected } => {
                Error::invalid(format!("rule \"{}\": {field}", self.rule.name), value, expected)
            }
            error => error,
        })
    }

    fn cook(&self, shape: &Shape) -> Result<(Rule, Kind)> {
        let (mut rule, [least, most]) = (self.rule.clone(), self.rule.size_m);
        if !(0.0 < least && least <= most) {
            return Err(Error::invalid("scale", format!("({least}, {most})"), "the least and then the most, above 0"));
        }
        let kind = Kind::new(self)?;
        rule.size_m = rule.size_m.map(|scale| scale * kind.size());
        rule.footprint = rule.footprint.min(1.999 * rule.spacing_m / rule.size_m[1]);
        if let Some(mask) = &mut rule.mask {
            mask.picture = self.mask_image.as_ref().map(|image| brush_of_image("mask_image", image)).transpose()?;
            // Godot's z runs south.
            mask.area.at[1] *= if shape.is_plane() { -1.0 } else { 1.0 };
        }
        Ok((rule, kind))
    }

    /// NaN differs from itself, and would seem a change in every frame.
    pub fn is_like(&self, other: &Self) -> bool {
        let numbers = |recipe: &Self| format!("{:?}", (&recipe.rule, &recipe.lod_distances_m, recipe.colour_variation));
        #[allow(clippy::eq_op)]
        let has_nan = self != self;
        if has_nan { numbers(self) == numbers(other) } else { self == other }
    }
}
