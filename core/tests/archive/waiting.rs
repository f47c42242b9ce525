//! Nothing waits for a file that is locked, and closing is prompt.

use crate::rig::{LONG, Manual, Rig, id, moon, scratch, stored};
use facett::produce::{ArchivePolicy, Job};
use facett::{Cancel, Error};
use rusqlite::Connection;
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

/// Keeps readers and writers out of a new archive until it is dropped.
fn locked(path: &Path) -> Connection {
    Rig::open(path).fetch(&moon(), 0..1);
    let holder = Connection::open(path).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    holder
}

#[test]
fn a_lock_that_is_never_released_costs_one_warning() {
    let (_folder, path) = scratch();
    let _holder = locked(&path);
    Rig::with(&path, ArchivePolicy::default()).assert_warns_once("locked");
}

#[test]
fn a_tile_arrives_while_its_read_and_its_write_still_wait() {
    let ((_folder, path), world) = (scratch(), moon());
    let (holder, rig) = (locked(&path), Rig::with(&path, ArchivePolicy::default()));
    assert!(rig.ask(&world, id(&world, 1)).recv_timeout(LONG).unwrap().is_ok());
    assert!(!rig.archive.flush(Duration::from_millis(50)));
    drop(holder);
    assert_eq!((rig.warnings().len(), stored(&path)), (0, 2));
}

#[test]
fn closing_writes_what_is_queued() {
    let ((_folder, path), world) = (scratch(), moon());
    let rig = Rig::open(&path);
    rig.ask(&world, id(&world, 0)).recv().unwrap().unwrap();
    drop(rig);
    assert_eq!(stored(&path), 1);
}

#[test]
fn closing_a_locked_archive_is_prompt_and_answers_every_job() {
    let ((_folder, path), world) = (scratch(), moon());
    let (_holder, rig) = (locked(&path), Rig::open(&path));
    let (answers, started) = ([1, 2].map(|number| rig.ask(&world, id(&world, number))), Instant::now());
    drop(rig);
    assert!(started.elapsed() < Duration::from_millis(2500));
    assert!(answers.iter().all(|answer| matches!(answer.try_recv(), Ok(Ok(_) | Err(Error::Cancelled)))));
}

#[test]
fn a_job_keeps_its_cancel_handle_behind_the_archive() {
    let ((_folder, path), (inner, jobs), world) = (scratch(), Manual::new(), moon());
    let (rig, cancel, (sender, answer)) = (Rig::over(&path, inner), Cancel::default(), channel());
    let reply = move |tile| sender.send(tile).unwrap();
    rig.producer.submit(Job::new(world.clone(), rig.grid, id(&world, 0), cancel.clone(), reply));
    let job = jobs.recv_timeout(LONG).unwrap();
    cancel.cancel();
    job.run();
    assert_eq!(answer.recv().unwrap().unwrap_err(), Error::Cancelled);
}

#[test]
fn a_reply_may_hold_the_last_reference_to_its_archive() {
    let ((_folder, path), world) = (scratch(), moon());
    let (rig, (release, released), (finish, finished)) = (Rig::open(&path), channel(), channel());
    rig.fetch(&world, 0..1);
    let archive = rig.archive.clone();
    rig.producer.submit(Job::new(world.clone(), rig.grid, id(&world, 0), Cancel::default(), move |_| {
        released.recv().unwrap();
        drop(archive);
        finish.send(()).unwrap();
    }));
    drop(rig);
    release.send(()).unwrap();
    finished.recv_timeout(LONG).unwrap();
}
