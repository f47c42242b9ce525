use crate::assert_refused;
use facett::field::stamps::{Area, Stamp};
use facett::universe::{Address, Saves};
use facett::{World, query};
use std::fs;

const PLACE: [f64; 2] = [20.0, -10.0];
const ROCK: u64 = 12_345;

fn dig(saves: &Saves, address: Address, depth_m: f64) -> f64 {
    let pit = Stamp::Raise { area: Area::disc(PLACE, 30.0, 5.0), height_m: -depth_m };
    let world = saves.open_world(address).unwrap().edited([(0, Some(pit))]).unwrap();
    saves.keep(address, &world.with_removed([(ROCK, true)]).unwrap()).unwrap();
    query::height(&world, PLACE).unwrap()
}

fn edits(world: &World) -> (f64, bool) {
    (query::height(world, PLACE).unwrap(), world.removed().contains(ROCK))
}

#[test]
fn stamps_and_removed_rocks_come_back_with_their_body_and_no_other() {
    let (saves, moon) = (Saves::in_memory(), Address::home_moon(1));
    let (bare_m, _) = edits(&saves.open_world(moon).unwrap());
    let dug_m = dig(&saves, moon, 5.0);
    assert!((bare_m - dug_m - 5.0).abs() < 0.01);
    assert_eq!(edits(&saves.open_world(moon).unwrap()), (dug_m, true));
    let other = saves.open_world(Address::home_moon(2)).unwrap();
    assert!(!other.stamps().has_edits());
    assert_refused(saves.keep(moon, &other), &["g1:home:3:1", "opened from"]);
    assert_refused(saves.write(), &["folder"]);
}

#[test]
fn edits_come_back_from_a_folder_and_undone_ones_leave_it() {
    let (parent, moon) = (tempfile::tempdir().unwrap(), Address::home_moon(1));
    let folder = parent.path().join("saves/first");
    let reopened = || Saves::in_folder(&folder).unwrap().open_world(moon).unwrap();
    let (saves, bare) = (Saves::in_folder(&folder).unwrap(), reopened());
    for depth_m in [5.0, 9.0] {
        let dug_m = dig(&saves, moon, depth_m);
        assert_ne!(edits(&reopened()).0, dug_m);
        saves.write().unwrap();
        assert_eq!([edits(&reopened()), edits(&saves.open_world(moon).unwrap())], [(dug_m, true); 2]);
    }
    saves.keep(moon, &bare).unwrap();
    assert_eq!(edits(&saves.open_world(moon).unwrap()), edits(&bare));
    saves.write().unwrap();
    assert_eq!(edits(&reopened()), edits(&bare));
}

#[test]
fn a_failed_write_loses_nothing_and_a_damaged_file_is_named() {
    let (folder, [first, second]) = (tempfile::tempdir().unwrap(), [1, 2].map(Address::home_moon));
    let (saves, file) = (Saves::in_folder(folder.path()).unwrap(), folder.path().join("g1_home_3_1.stamps"));
    let dug_m = [first, second].map(|moon| dig(&saves, moon, 5.0));
    fs::create_dir(&file).unwrap();
    assert_refused(saves.write(), &["g1_home_3_1.stamps"]);
    let later = Saves::in_folder(folder.path()).unwrap();
    assert_eq!(edits(&later.open_world(second).unwrap()), (dug_m[1], true));
    fs::remove_dir(&file).unwrap();
    saves.write().unwrap();
    assert_eq!(edits(&later.open_world(first).unwrap()), (dug_m[0], true));

    fs::write(&file, "format = 1\n[[stamp").unwrap();
    assert_refused(later.open_world(first), &["g1_home_3_1.stamps", "line 2"]);
    assert_refused(Saves::in_folder(&file), &["not a folder"]);
}

#[test]
fn a_file_that_was_not_read_is_copied_before_it_is_replaced() {
    let (folder, moon) = (tempfile::tempdir().unwrap(), Address::home_moon(1));
    let (open, path) =
        (|| Saves::in_folder(folder.path()).unwrap(), |end| folder.path().join(format!("g1_home_3_1.{end}")));
    let bare = open().open_world(moon).unwrap();
    for saves in [open(), open()] {
        dig(&saves, moon, 5.0);
        saves.write().unwrap();
    }
    assert!(!path("stamps.1.bak").exists());
    let (sound, saves) = (fs::read(path("stamps")).unwrap(), open());
    saves.keep(moon, &bare).and_then(|()| saves.write()).unwrap();

    fs::write(path("stamps"), "damaged").unwrap();
    assert!(saves.open_world(moon).is_err());
    saves.keep(moon, &bare).and_then(|()| saves.write()).unwrap();
    assert_eq!(["stamps.1.bak", "stamps.2.bak"].map(|end| fs::read(path(end)).unwrap()), [sound, "damaged".into()]);
}

#[test]
fn a_folder_of_another_version_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let saves = Saves::in_folder(folder.path()).unwrap();
    dig(&saves, Address::home_moon(1), 1.0);
    saves.write().unwrap();
    assert_eq!(Saves::in_folder(folder.path()).unwrap().notice(), None);
    fs::write(folder.path().join("versions.toml"), "universe_version = 0\nterrain_version = 1").unwrap();
    assert!(Saves::in_folder(folder.path()).unwrap().notice().unwrap().contains("universe version 0"));
}
