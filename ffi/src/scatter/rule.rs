//! One kind of scattered object, in C's layout.

use crate::brush::FacettBrush;
use crate::growable::{self, Growable};
use crate::pointer::{flag, read_text};
use crate::status::{FacettStatus, Outcome, guard};
use facett::field::stamps::Area;
use facett::props::scatter::{Mask, Rule};
use std::ffi::{CStr, c_char};

/// One kind of scattered object: how many, how large, and where. Each pair is the least and the most that
/// it allows. Pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettScatterRule {
    pub struct_size: u32,
    /// With `name`, it decides the objects' ids and places.
    pub seed: u32,
    /// From 1 to 255 bytes. No two rules of a scatter share one.
    pub name: *const c_char,
    /// There is one object for each square of this side where nothing thins them. Changing it may change the ids.
    pub spacing_m: f64,
    pub size_m: [f64; 2],
    /// At 1 all sizes are as common, and above it small ones are commoner.
    pub size_skew: f64,
    /// Where the largest objects have faded out, up to 1,000 spacings. Smaller ones go sooner, in proportion.
    /// 0 stands for 400 times their size.
    pub range_m: f64,
    /// The share of the ground that lies in a clump. At 1 there are no gaps.
    pub coverage: f64,
    /// The width of a clump. Rules with the same `clump_m` and `seed` gather in the same places.
    pub clump_m: f64,
    /// The width of the circle that an object keeps to itself, as a share of its size. The circles of one
    /// rule never overlap each other, a stamp, a road or a building.
    pub footprint: f64,
    /// From 0 for upright to 1 for square to the ground.
    pub tilt: f64,
    /// The most that an object also leans at random.
    pub lean_deg: f64,
    /// The share of its size that an object is let into the ground.
    pub sink: f64,
    /// Objects of this size or more collide. The default is infinity.
    pub solid_from_m: f64,
    pub slope_deg: [f64; 2],
    /// The ground's height above the shape.
    pub altitude_m: [f64; 2],
    /// Of the water over the ground, which is 0 where it is dry.
    pub depth_m: [f64; 2],
    /// This and the next five are shares of the ground's cover.
    pub vegetation: [f64; 2],
    pub ice: [f64; 2],
    pub ejecta: [f64; 2],
    pub basalt: [f64; 2],
    pub wetness: [f64; 2],
    pub minerals: [f64; 2],
    /// Objects thin out over this share of each of those ranges, inside its ends. At most 0.5.
    pub feather: f64,
    /// How many looks you have for it, from 1 to 65,536.
    pub variants: u32,
    /// If 0, objects stand on stamped ground too, but for holes.
    pub is_kept_off_stamps: u32,
    /// Confines the objects to an area, which is given as a FacettStamp's is.
    pub has_mask: u32,
    /// Keeps them out of the mask instead.
    pub is_mask_inverted: u32,
    pub mask_place: [f64; 2],
    pub mask_size_m: [f64; 2],
    pub mask_heading_deg: f64,
    pub mask_roundness: f64,
    pub mask_falloff_m: f64,
    /// The share of objects to keep, from 0 to 1, stretched over that area. `mask_picture` may be NULL.
    pub mask_picture: *const FacettBrush,
}

unsafe impl Growable for FacettScatterRule {}

impl Default for FacettScatterRule {
    fn default() -> Self {
        Self::lend(&Rule::named(""), c"objects", None)
    }
}

impl FacettScatterRule {
    pub(super) unsafe fn to_core(self, name: &str) -> Outcome<Rule> {
        let flag = |field: &str, value: u32| flag(&format!("{name}: {field}"), value);
        let mask = Mask {
            area: Area {
                at: self.mask_place,
                size_m: self.mask_size_m,
                heading_deg: self.mask_heading_deg,
                roundness: self.mask_roundness,
                falloff_m: self.mask_falloff_m,
            },
            picture: None,
            is_inverted: flag("is_mask_inverted", self.is_mask_inverted)?,
        };
        let picture = || unsafe { self.mask_picture.as_ref() }.map(|brush| brush.0.clone());
        Ok(Rule {
            name: unsafe { read_text(&format!("{name}: name"), self.name) }?.into(),
            seed: self.seed,
            spacing_m: self.spacing_m,
            size_m: self.size_m,
            size_skew: self.size_skew,
            range_m: Some(self.range_m).filter(|&range_m| range_m != 0.0),
            coverage: self.coverage,
            clump_m: self.clump_m,
            footprint: self.footprint,
            tilt: self.tilt,
            lean_deg: self.lean_deg,
            sink: self.sink,
            variants: self.variants,
            solid_from_m: Some(self.solid_from_m).filter(|&size_m| size_m != f64::INFINITY),
            slope_deg: self.slope_deg,
            altitude_m: self.altitude_m,
            depth_m: self.depth_m,
            vegetation: self.vegetation,
            ice: self.ice,
            ejecta: self.ejecta,
            basalt: self.basalt,
            wetness: self.wetness,
            minerals: self.minerals,
            feather: self.feather,
            avoids_stamps: flag("is_kept_off_stamps", self.is_kept_off_stamps)?,
            mask: flag("has_mask", self.has_mask)?.then(|| Mask { picture: picture(), ..mask }),
        })
    }

    /// It points at `name` and `picture`.
    pub(super) fn lend(rule: &Rule, name: &CStr, picture: Option<&FacettBrush>) -> Self {
        let area = rule.mask.as_ref().map_or(Area::default(), |mask| mask.area);
        Self {
            struct_size: size_of::<Self>() as u32,
            seed: rule.seed,
            name: name.as_ptr(),
            spacing_m: rule.spacing_m,
            size_m: rule.size_m,
            size_skew: rule.size_skew,
            range_m: rule.range_m.unwrap_or(0.0),
            coverage: rule.coverage,
            clump_m: rule.clump_m,
            footprint: rule.footprint,
            tilt: rule.tilt,
            lean_deg: rule.lean_deg,
            sink: rule.sink,
            solid_from_m: rule.solid_from_m.unwrap_or(f64::INFINITY),
            slope_deg: rule.slope_deg,
            altitude_m: rule.altitude_m,
            depth_m: rule.depth_m,
            vegetation: rule.vegetation,
            ice: rule.ice,
            ejecta: rule.ejecta,
            basalt: rule.basalt,
            wetness: rule.wetness,
            minerals: rule.minerals,
            feather: rule.feather,
            variants: rule.variants,
            is_kept_off_stamps: rule.avoids_stamps.into(),
            has_mask: rule.mask.is_some().into(),
            is_mask_inverted: rule.mask.as_ref().is_some_and(|mask| mask.is_inverted).into(),
            mask_place: area.at,
            mask_size_m: area.size_m,
            mask_heading_deg: area.heading_deg,
            mask_roundness: area.roundness,
            mask_falloff_m: area.falloff_m,
            mask_picture: picture.map_or(std::ptr::null(), std::ptr::from_ref),
        }
    }
}

/// Upright things of 1 to 2 m named "objects", about 10 m apart in loose clumps, on dry ground that is not
/// steep. Pass `sizeof *rule`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_rule_init(rule: *mut FacettScatterRule, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("rule", rule, struct_size) })
}
