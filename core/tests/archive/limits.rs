//! Eviction and clearing.

use crate::rig::{LONG, Manual, Rig, id, moon, patient, scratch, stored};
use facett::produce::{Archive, ArchiveLimits, ArchivePolicy};
use std::fs;
use std::path::Path;

const MIB: u64 = 1 << 20;

fn limited(path: &Path, bytes: u64, tiles: u64) -> Rig {
    Rig::with(path, ArchivePolicy { limits: ArchiveLimits { bytes, tiles }, ..patient() })
}

/// With the log beside it.
fn disk_bytes(path: &Path) -> u64 {
    fs::read_dir(path.parent().unwrap()).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
}

#[test]
fn the_least_recently_used_tile_goes_first() {
    let ((_folder, path), world) = (scratch(), moon());
    let is_hit = |number: u32| limited(&path, 64 * MIB, 3).fetch(&world, number..number + 1) == 1;
    assert_eq!([0, 1, 2, 0, 3].map(is_hit), [false, false, false, true, false]);
    assert_eq!([2, 0, 3, 1, 2].map(is_hit), [true, true, true, false, false]);
    assert_eq!(stored(&path), 3);
}

#[test]
fn the_file_stays_within_its_limit_and_follows_a_lower_one() {
    let ((_folder, path), world) = (scratch(), moon());
    let rig = limited(&path, 16 * MIB, 65_536);
    for start in (0..1000).step_by(200) {
        rig.fetch(&world, start..start + 200);
        assert!(disk_bytes(&path) <= 26 * MIB, "{} bytes while open", disk_bytes(&path));
    }
    drop(rig);
    assert!((15 * MIB..=16 * MIB).contains(&disk_bytes(&path)), "{} bytes", disk_bytes(&path));
    assert_eq!(Archive::info(&path).unwrap().bytes, disk_bytes(&path));
    assert_eq!(limited(&path, MIB, 65_536).fetch(&world, 999..1000), 1);
    assert!(disk_bytes(&path) <= MIB && stored(&path) > 10);
}

#[test]
fn clearing_shrinks_the_file_even_while_it_is_in_use() {
    let ((_folder, path), world) = (scratch(), moon());
    let rig = Rig::open(&path);
    rig.fetch(&world, 0..200);
    Archive::clear(&path).unwrap();
    assert!(disk_bytes(&path) < MIB / 4, "{} bytes", disk_bytes(&path));
    assert_eq!([rig.fetch(&world, 0..5), rig.fetch(&world, 0..5)], [0, 5]);
}

#[test]
fn clearing_voids_writes_in_flight() {
    let ((_folder, path), (inner, jobs), world) = (scratch(), Manual::new(), moon());
    let rig = Rig::over(&path, inner);
    let start = |number| (rig.ask(&world, id(&world, number)), jobs.recv_timeout(LONG).unwrap());
    let ((_, queued), (answer, unmade)) = (start(0), start(1));
    queued.run();
    Archive::clear(&path).unwrap();
    unmade.run();
    assert!(answer.recv().unwrap().is_ok());
    assert_eq!((rig.warnings().len(), stored(&path)), (0, 0));
    start(2).1.run();
    assert_eq!((rig.warnings().len(), stored(&path)), (0, 1));
}

#[test]
fn showing_or_clearing_no_archive_makes_none() {
    let (_folder, path) = scratch();
    Archive::clear(&path).unwrap();
    assert!(stored(&path) == 0 && !path.exists());
}
