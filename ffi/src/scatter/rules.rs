//! Rules on a world.

use super::rule::FacettScatterRule;
use crate::brush::FacettBrush;
use crate::features::FacettFeatures;
use crate::growable;
use crate::pointer::{borrow, free, hand_over};
use crate::status::{FacettStatus, Failure, Outcome, c_string, guard};
use crate::strided::{Strided, Structs};
use crate::world::FacettWorld;
use facett::props::scatter::{KeepOff, MAX_RULES, Rule, Scatter};
use std::ffi::CString;
use std::sync::Arc;

const MAX_KEEP_OFFS: usize = 256;

/// Some rules on one world. It never changes, and answers with nothing loaded.
pub struct FacettScatter {
    pub(super) core: Scatter,
    /// What `facett_scatter_rules` lends, by rule.
    lent: Vec<(CString, Option<FacettBrush>)>,
}

impl From<Scatter> for FacettScatter {
    fn from(core: Scatter) -> Self {
        let picture = |rule: &Rule| rule.mask.as_ref()?.picture.clone().map(FacettBrush);
        Self { lent: core.rules().map(|rule| (c_string(&rule.name), picture(rule))).collect(), core }
    }
}

pub(super) fn check_count(name: &str, count: usize, most: usize) -> Outcome {
    if count > most { Err(Failure::invalid(name, count, format!("at most {most}"))) } else { Ok(()) }
}

/// At most 64 rules. Their order, and which others there are, change no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_new(
    world: *const FacettWorld,
    rules: *const FacettScatterRule,
    rule_count: usize,
    scatter: *mut *mut FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        check_count("rule_count", rule_count, MAX_RULES)?;
        let rules = growable::read_each("rule", rules, rule_count, |rule, name| rule.to_core(name))?;
        hand_over("scatter", scatter, || Ok(Scatter::new(world, rules)?.into()))
    })
}

/// The world's own rocks, from pebbles to boulders. Draw them with facett_rock_vertices and _indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_new_rocks(
    world: *const FacettWorld,
    scatter: *mut *mut FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        hand_over("scatter", scatter, || Ok(Scatter::new(world, Rule::rocks(world))?.into()))
    })
}

/// A new scatter with the same rules on an edit of its world, or on any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_with_world(
    scatter: *const FacettScatter,
    world: *const FacettWorld,
    moved: *mut *mut FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        let (scatter, world) = (&borrow("scatter", scatter)?.core, &borrow("world", world)?.core);
        hand_over("moved", moved, || Ok(scatter.with_world(world)?.into()))
    })
}

/// A new scatter that keeps off the roads and buildings of just these features. It waits for any that
/// are loading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_keeping_off(
    scatter: *const FacettScatter,
    features: *const *const FacettFeatures,
    feature_count: usize,
    kept_off: *mut *mut FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        let scatter = &borrow("scatter", scatter)?.core;
        check_count("feature_count", feature_count, MAX_KEEP_OFFS)?;
        let features = Strided::new("features", features, size_of::<*const FacettFeatures>(), feature_count)?.read();
        let index = |one| Ok(borrow::<FacettFeatures>("each of features", one)?.index()? as Arc<dyn KeepOff>);
        let keep_offs = features.into_iter().map(index).collect::<Outcome<_>>()?;
        hand_over("kept_off", kept_off, || Ok(scatter.keeping_off(keep_offs).into()))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_free(scatter: *mut FacettScatter) {
    unsafe { free(scatter) }
}

/// Its rules, ready to change and pass to facett_scatter_new. Their names and pictures are lent by the
/// scatter. `stride` is sizeof(FacettScatterRule). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_rules(
    scatter: *const FacettScatter,
    rules: *mut FacettScatterRule,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (scatter, out) = (borrow("scatter", scatter)?, Structs::new("rules", rules, stride, capacity)?);
        let lent = scatter.core.rules().zip(&scatter.lent).map(|(rule, (name, picture))| FacettScatterRule {
            struct_size: stride as u32,
            ..FacettScatterRule::lend(rule, name, picture.as_ref())
        });
        out.fill(lent, count)
    })
}
