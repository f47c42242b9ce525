//! Where stamps leave word for their ground, so that a ground never has to look for changes.

use crate::stir::stir;
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// By ground: its stamps that have come, gone or changed since it last looked.
static NEWS: Mutex<BTreeMap<InstanceId, BTreeSet<InstanceId>>> = Mutex::new(BTreeMap::new());

fn news() -> MutexGuard<'static, BTreeMap<InstanceId, BTreeSet<InstanceId>>> {
    NEWS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn tell(ground: InstanceId, stamp: InstanceId) {
    let mut news = news();
    if !news.contains_key(&ground) {
        news.retain(|ground, _| ground.lookup_validity());
    }
    news.entry(ground).or_default().insert(stamp);
    stir();
}

pub fn has_news(ground: InstanceId) -> bool {
    news().contains_key(&ground)
}

pub fn take(ground: InstanceId) -> BTreeSet<InstanceId> {
    news().remove(&ground).unwrap_or_default()
}
