//! What keeps objects off, and their removal.

use crate::rig::{CUBE_CORNER, everywhere, foot_of, moon, near, plane, scatter, world};
use facett::TileId;
use facett::field::stamps::{Area, MAX_REMOVED, Road, Stamp};
use facett::files::Files;
use facett::geo::Ball;
use facett::props::scatter::{KeepOff, Object, Rule};
use std::sync::Arc;

#[test]
fn a_stamp_clears_its_own_ground_and_moves_nothing_else() {
    let (plane, area) = (plane(), Area::disc([0.0; 2], 20.0, 5.0));
    let trees = scatter(&plane, Rule { footprint: 1.0, ..everywhere("trees", 3.0) });
    let road = Road { points: vec![[-200.0, -100.0, 0.0], [200.0, 100.0, 0.0]], width_m: 8.0, falloff_m: 2.0 };
    type Distance = fn(f64, f64) -> f64;
    let cases: [(Stamp, Distance); 3] = [
        (Stamp::Flatten { area, height_m: 0.0 }, |x, y| x.hypot(y) - 25.0),
        (Stamp::Hole { area }, |x, y| x.hypot(y) - 22.0),
        (Stamp::Road(road), |x, y| (x - 2.0 * y).abs() / 5.0_f64.sqrt() - 8.0),
    ];
    let before = near(&trees, [0.0; 2], 90.0);
    for (stamp, outside_m) in cases {
        let after = near(&trees.with_world(&plane.with_stamps([stamp.clone()]).unwrap()).unwrap(), [0.0; 2], 90.0);
        assert!(after.len() + 100 < before.len());
        for tree in &before {
            let gap_m = outside_m(tree.position.x, tree.position.y) - 0.5 * f64::from(tree.size_m);
            assert!(gap_m > 0.0 || after.iter().all(|other| other.id != tree.id), "{gap_m} from {stamp:?}");
            assert!(gap_m < 0.5 || after.contains(tree), "{gap_m} from {stamp:?}");
        }
    }
}

#[test]
fn a_rule_may_stand_on_stamps_but_never_in_a_hole() {
    let stamps = [
        Stamp::Flatten { area: Area::disc([0.0; 2], 50.0, 5.0), height_m: 7.0 },
        Stamp::Hole { area: Area::disc([0.0; 2], 10.0, 0.0) },
    ];
    let garden =
        scatter(&plane().with_stamps(stamps).unwrap(), Rule { avoids_stamps: false, ..everywhere("trees", 2.0) });
    let trees = near(&garden, [0.0; 2], 45.0);
    assert!(
        trees.len() > 1400 && trees.iter().all(|tree| tree.height_m == 7.0 && tree.position.truncate().length() > 10.0)
    );
}

struct Pond(Ball);

impl KeepOff for Pond {
    fn cover(&self, circles: &[Ball], is_covered: &mut [bool]) {
        circles.iter().zip(is_covered).for_each(|(circle, is_covered)| *is_covered |= circle.meets(self.0));
    }
}

#[test]
fn anything_can_keep_objects_off() {
    let (moon, rule) = (moon(), Rule { footprint: 1.0, ..everywhere("trees", 3.0) });
    let pond = Ball { centre: moon.shape().foot_of_map(CUBE_CORNER).unwrap().point, radius_m: 30.0 };
    let is_clear =
        |tree: &&Object| !pond.meets(Ball { centre: foot_of(&moon, tree), radius_m: 0.5 * f64::from(tree.size_m) });
    let trees = scatter(&moon, rule);
    let kept = near(&trees.keeping_off(vec![Arc::new(Pond(pond))]), CUBE_CORNER, 60.0);
    assert!(kept.iter().eq(near(&trees, CUBE_CORNER, 60.0).iter().filter(is_clear)) && kept.len() > 500);
}

#[test]
fn a_removal_is_saved_can_be_undone_and_touches_no_tile() {
    let (moon, folder) = (moon(), tempfile::tempdir().unwrap());
    let (trees, path) =
        (scatter(&moon, Rule { footprint: 1.0, ..everywhere("trees", 3.0) }), folder.path().join("edits.toml"));
    let all = near(&trees, CUBE_CORNER, 30.0);
    let gone = || all[..100].iter().map(|tree| tree.id);
    let felled = moon.with_removed(gone().map(|id| (id, true))).unwrap();
    assert!(felled.changes_since(&moon).unwrap().is_empty() && moon.removed().is_empty());
    assert_eq!(felled.identity(TileId::root(0)), moon.identity(TileId::root(0)));

    let far = Stamp::Raise { area: Area::disc([0.0; 2], 5.0, 1.0), height_m: 1.0 };
    felled.without_stamps().with_stamps([far]).unwrap().save_stamps(&path).unwrap();
    let opened = world(&format!("preset = 'moonlike'\nstamps = '{}'", path.display()));
    assert!(opened.removed().iter().eq(gone()) && opened.stamps().len() == 1);
    let trees = trees.with_world(&opened).unwrap();
    assert_eq!((near(&trees, CUBE_CORNER, 30.0), trees.object(all[0].id)), (all[100..].to_vec(), Ok(None)));
    let restored = opened.with_removed(gone().map(|id| (id, false))).unwrap();
    assert_eq!(near(&trees.with_world(&restored).unwrap(), CUBE_CORNER, 30.0), all);

    // With nothing removed, the file is one that the first release reads.
    restored.save_stamps(&path).unwrap();
    assert!(!std::fs::read_to_string(&path).unwrap().contains("removed"));
    assert!(felled.with_stamp_file(&Files::default(), &path).unwrap().removed().is_empty());
}

#[test]
fn bad_removals_are_refused() {
    let (moon, file) = (moon(), tempfile::NamedTempFile::new().unwrap());
    assert!(moon.with_removed([(1 << 63, true)]).unwrap_err().to_string().contains("2^63"));
    let full = moon.with_only_removed(0..MAX_REMOVED as u64).unwrap();
    assert!(full.with_removed([(5, true)]).is_ok() && full.with_removed([(1 << 40, true)]).is_err());
    std::fs::write(&file, "format = 1\nremoved = [4, -1]").unwrap();
    let message = moon.with_stamp_file(&Files::default(), file.path()).unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains(file.path().to_str().unwrap()), "{message}");
}
