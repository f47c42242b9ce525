//! Files that are damaged, or are not ours.

use crate::rig::{Rig, moon, scratch, stored};
use facett::produce::Archive;
use rusqlite::Connection;
use std::fs;
use std::path::Path;

/// After one warning, the archive serves as before.
#[track_caller]
fn assert_recovers_from(damage: impl Fn(&Path)) {
    let (_folder, path) = scratch();
    Rig::open(&path).assert_streams_quietly();
    damage(&path);
    Rig::open(&path).assert_warns_once("damaged");
    Rig::open(&path).assert_streams_quietly();
    assert_eq!([(); 2].map(|()| Rig::open(&path).fetch(&moon(), 0..5)), [0, 5]);
    Archive::clear(&path).unwrap();
    assert!(Archive::info(&path).unwrap().bytes < 1 << 18, "the repaired file does not shrink");
}

fn execute(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn edit(path: &Path, change: impl Fn(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_corrupt_row_is_made_again() {
    for record in [
        "CAST(substr(record, 1, 20000) || x'5555aaaa' || substr(record, 20005) AS BLOB)",
        "substr(record, 1, 9)",
        "'text'",
        "(SELECT record FROM tiles WHERE hash = (SELECT min(hash) FROM tiles))",
    ] {
        assert_recovers_from(|path| execute(path, &format!("UPDATE tiles SET record = {record}")));
    }
}

#[test]
fn a_corrupt_file_is_rebuilt() {
    assert_recovers_from(|path| edit(path, |bytes| bytes[100..].fill(0xa5)));
    assert_recovers_from(|path| edit(path, |bytes| bytes[200_000..].fill(0)));
    assert_recovers_from(|path| edit(path, |bytes| bytes.truncate(bytes.len() / 2)));
    assert_recovers_from(|path| execute(path, "DROP TABLE uses"));
}

#[test]
fn a_corrupt_file_can_be_cleared_and_showing_it_changes_nothing() {
    let (_folder, path) = scratch();
    Rig::open(&path).assert_streams_quietly();
    edit(&path, |bytes| bytes.truncate(50_000));
    assert!(Archive::info(&path).unwrap_err().to_string().contains("clear it"));
    assert_eq!(path.metadata().unwrap().len(), 50_000);
    Archive::clear(&path).unwrap();
    assert_eq!(stored(&path), 0);
}

#[track_caller]
fn assert_left_alone(cause: &str, make: impl Fn(&Path)) {
    let (folder, path) = scratch();
    make(&path);
    let contents = || {
        let files = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
        files.map(|file| (file.clone(), fs::read(file).ok())).collect::<std::collections::BTreeMap<_, _>>()
    };
    let before = contents();
    Rig::open(&path).assert_warns_once(cause);
    assert!(Archive::info(&path).unwrap_err().to_string().contains(cause));
    assert!(Archive::clear(&path).unwrap_err().to_string().contains(cause));
    assert!(contents() == before, "the folder has changed");
}

#[test]
fn a_file_that_is_not_our_archive_is_never_altered() {
    let stranger = "not a tile archive";
    assert_left_alone(stranger, |path| fs::write(path, "x").unwrap());
    assert_left_alone(stranger, |path| fs::write(path, "lon,lat\n".repeat(900)).unwrap());
    assert_left_alone(stranger, |path| execute(path, "CREATE TABLE tiles (hash, record)"));
    assert_left_alone(stranger, |path| {
        let unfinished = Connection::open(path).unwrap();
        unfinished.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        unfinished.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE saves (game)").unwrap();
    });
    assert_left_alone("not a file", |path| fs::create_dir(path).unwrap());
    assert_left_alone("format 2", |path| {
        Rig::open(path).assert_streams_quietly();
        execute(path, "PRAGMA user_version = 2");
    });
}

#[test]
fn a_missing_folder_costs_one_warning() {
    let (_folder, path) = scratch();
    Rig::open(&path.join("deeper.db")).assert_warns_once("folder must exist");
}
