//! The objects that collide round physics anchors.

use crate::rig::{CUBE_CORNER, FRAME_S, context, everywhere, eye, moon, near};
use facett::collide::Anchor;
use facett::field::stamps::{Area, Stamp};
use facett::props::scatter::{Object, Rule, Scatter, SolidChanges, SolidOptions, Solids};
use facett::{Context, World};
use std::collections::BTreeMap;

fn things(world: &World) -> Scatter {
    let solid = Rule { solid_from_m: Some(1.5), avoids_stamps: false, ..everywhere("trees", 3.0) };
    Scatter::new(world, [everywhere("grass", 3.0), solid]).unwrap()
}

fn apply(held: &mut BTreeMap<u64, Object>, changes: &SolidChanges) {
    assert!(changes.removed.iter().all(|id| held.remove(id).is_some()));
    assert!(changes.added.iter().all(|object| held.insert(object.id, *object).is_none()));
}

fn resting(world: &World, id: u64, east_m: f64) -> Anchor {
    Anchor { id, position: eye(world, CUBE_CORNER, east_m, 1.0), radius_m: 1.0, ..Anchor::default() }
}

#[test]
fn whatever_is_large_and_near_an_anchor_is_solid_and_little_else() {
    let (moon, mut held) = (moon(), BTreeMap::new());
    let (all, options) = (near(&things(&moon), CUBE_CORNER, 170.0), SolidOptions::default());
    let mut solids = Solids::new(things(&moon), context().pool().clone(), options).unwrap();
    for tick in 0..200 {
        let [from, to] = [tick, tick + 1].map(|tick| resting(&moon, 1, 0.5 * f64::from(tick)));
        let anchors = [Anchor { velocity: (to.position - from.position) / FRAME_S, ..from }, resting(&moon, 2, 40.0)];
        let anchors = &anchors[..if tick < 150 { 2 } else { 1 }];
        apply(&mut held, solids.update_blocking(anchors).unwrap());
        let distance_m =
            |one: &Object| anchors.iter().map(|to| to.position.distance(one.position)).fold(f64::MAX, f64::min);
        let mut needed =
            all.iter().filter(|one| one.rule == 1 && one.size_m >= 1.5 && distance_m(one) < 1.0 + options.margin_m);
        assert!(needed.all(|object| held.get(&object.id) == Some(object)) && !held.is_empty());
        assert!(held.values().all(|one| one.rule == 1 && one.size_m >= 1.5 && distance_m(one) < 50.0));
        assert!(held.values().eq(solids.objects()) && solids.changes().is_ready);
    }
    apply(&mut held, solids.update(&[]).unwrap());
    assert!(held.is_empty());
    assert!(solids.update(&[resting(&moon, 1, 0.0); 2]).is_err());
}

#[test]
fn an_update_never_waits_and_edits_move_or_remove_solids() {
    let (moon, context, mut held) = (moon(), Context::new(Some(1)).unwrap(), BTreeMap::new());
    let mut solids = Solids::new(things(&moon), context.pool().clone(), SolidOptions::default()).unwrap();
    let (anchors, pause) = ([resting(&moon, 1, 0.0)], context.pause_workers());
    assert!((0..50).all(|_| !solids.update(&anchors).unwrap().is_ready));
    drop(pause);
    let mut settle = |solids: &mut Solids| loop {
        apply(&mut held, solids.update(&anchors).unwrap());
        if solids.changes().is_ready {
            break Vec::from_iter(held.values().copied());
        }
        std::thread::yield_now();
    };
    let before = settle(&mut solids);
    let felled = moon.with_removed([(before[0].id, true)]).unwrap();
    solids.set_scatter(things(&felled));
    assert_eq!(settle(&mut solids), before[1..]);
    let raised =
        felled.with_stamps([Stamp::Raise { area: Area::disc(CUBE_CORNER, 50.0, 1.0), height_m: 0.25 }]).unwrap();
    solids.set_scatter(things(&raised));
    let after = settle(&mut solids);
    let rises_m = Vec::from_iter(
        after.iter().filter_map(|new| Some(new.height_m - before.iter().find(|old| old.id == new.id)?.height_m)),
    );
    assert!(rises_m.len() > 10 && rises_m.iter().all(|rise_m| (rise_m - 0.25).abs() < 0.01));
}

#[test]
fn past_the_limit_the_nearest_are_chosen() {
    let (moon, options) = (moon(), SolidOptions { max_solids: 20, ..SolidOptions::default() });
    let anchor = Anchor { radius_m: 300.0, ..resting(&moon, 1, 0.0) };
    let mut solids = Solids::new(things(&moon), context().pool().clone(), options).unwrap();
    let added = &solids.update_blocking(&[anchor]).unwrap().added;
    assert!(added.len() == 20 && added.iter().all(|object| object.position.distance(anchor.position) < 15.0));
}
