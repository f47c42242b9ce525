//! Faults that take a second process. Each test starts itself again to be that process.

use crate::rig::{LONG, Manual, Rig, id, moon, scratch, stored};
use facett::produce::Archive;
use rusqlite::ffi;
use std::ffi::{c_char, c_int};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

const CHILD_ARCHIVE: &str = "FACETT_TEST_CHILD_ARCHIVE";
const CHILD_CAPS_PAGES: &str = "FACETT_TEST_CHILD_CAPS_PAGES";
const NOBODY: u32 = 65_534;

/// The archive's path, in the second process only.
fn as_child() -> Option<PathBuf> {
    std::env::var_os(CHILD_ARCHIVE).map(PathBuf::from)
}

/// This test, run through the commands in `wrapper`.
fn child(path: &Path, wrapper: &[&str]) -> Command {
    let mut command = Command::new("env");
    command.args(wrapper).arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(CHILD_ARCHIVE, path).stdout(Stdio::piped());
    command
}

#[track_caller]
fn assert_passed(output: std::io::Result<std::process::Output>) {
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(printed.contains("ok. 1 passed"), "{printed}");
}

#[test]
fn a_read_only_archive_still_serves_and_costs_one_warning() {
    if let Some(path) = as_child() {
        // Permissions do not bind root. For any other user this call fails, and they already do.
        unsafe { libc::setuid(NOBODY) };
        let rig = Rig::open(&path);
        rig.assert_warns_once("read-only");
        return assert_eq!(rig.fetch(&moon(), 0..20), 10);
    }
    let (folder, path) = scratch();
    Rig::open(&path).fetch(&moon(), 0..10);
    let before = fs::read(&path).unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    for folder_mode in [0o555, 0o777] {
        fs::set_permissions(&folder, Permissions::from_mode(folder_mode)).unwrap();
        assert_passed(child(&path, &[]).output());
    }
    assert!(fs::read(&path).unwrap() == before && fs::read_dir(&folder).unwrap().count() == 1);
}

/// Makes every later connection of this process answer SQLITE_FULL past a few pages.
fn cap_pages() {
    unsafe extern "C" fn cap(db: *mut ffi::sqlite3, _: *mut *mut c_char, _: *const ffi::sqlite3_api_routines) -> c_int {
        unsafe { ffi::sqlite3_exec(db, c"PRAGMA max_page_count = 24".as_ptr(), None, null_mut(), null_mut()) }
    }
    assert_eq!(unsafe { ffi::sqlite3_auto_extension(Some(cap)) }, ffi::SQLITE_OK);
}

#[test]
fn a_full_disk_costs_one_warning() {
    if let Some(path) = as_child() {
        if std::env::var_os(CHILD_CAPS_PAGES).is_some() {
            cap_pages();
        }
        return Rig::open(&path).assert_warns_once("disk is full");
    }
    let (_folder, path) = scratch();
    assert_passed(child(&path, &[]).env(CHILD_CAPS_PAGES, "1").output());

    // Where the system allows it, a real disk too, which exists only in the child's mount namespace.
    let (folder, path) = scratch();
    let mount = r#"mount -t tmpfs -o size=512k small "$0" && exec "$@""#;
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder.path().to_str().unwrap()];
    if Command::new("env").args(wrapper).arg("true").output().unwrap().status.success() {
        assert_passed(child(&path, &wrapper).output());
    }
}

#[test]
fn a_write_that_fails_part_way_leaves_a_sound_archive() {
    if let Some(path) = as_child() {
        return Rig::open(&path).assert_warns_once("new tiles are not kept");
    }
    let (_folder, path) = scratch();
    Rig::open(&path).fetch(&moon(), 0..3);
    assert_passed(child(&path, &["sh", "-c", r#"trap "" XFSZ; ulimit -f 1024; exec "$@""#, "sh"]).output());
    let rig = Rig::open(&path);
    assert_eq!(rig.fetch(&moon(), 0..3), 3);
    rig.assert_streams_quietly();
}

#[test]
fn a_process_killed_in_mid_write_leaves_a_sound_archive() {
    if let Some(path) = as_child() {
        let (rig, world) = (Rig::open(&path), moon());
        return (0..60_000).for_each(|number| drop(rig.ask(&world, id(&world, number)).recv()));
    }
    // Killed as the file is made, as its log starts, and twice as the log is copied into it.
    for (suffix, bytes) in [("", 0), ("-wal", 100_000), ("", 1 << 20), ("", 6 << 20)] {
        let (folder, path) = scratch();
        let (mut writer, started) = (child(&path, &[]).spawn().unwrap(), Instant::now());
        let growing = folder.path().join(format!("tiles.db{suffix}"));
        while !growing.metadata().is_ok_and(|file| file.len() > bytes) && started.elapsed() < LONG {
            std::thread::sleep(Duration::from_micros(50));
        }
        writer.kill().unwrap();
        writer.wait().unwrap();
        let (kept, rig) = (stored(&path), Rig::open(&path));
        // A tile is queued for writing after its caller has it, so the next may overtake it.
        assert_eq!(rig.fetch(&moon(), 0..kept as u32 + 20), kept);
        assert!(kept > 0 || bytes < 1 << 20);
        rig.assert_streams_quietly();
    }
}

#[test]
fn two_processes_share_one_file() {
    let work = |path: &Path| {
        let (rig, world) = (Rig::open(path), moon());
        (0..600).step_by(20).for_each(|start| _ = rig.fetch(&world, start..start + 20));
        rig.assert_streams_quietly();
    };
    if let Some(path) = as_child() {
        return work(&path);
    }
    let (_folder, path) = scratch();
    for process in [(); 2].map(|()| child(&path, &[]).spawn().unwrap()) {
        assert_passed(process.wait_with_output());
    }
    assert_eq!(Rig::open(&path).fetch(&moon(), 0..600), 600);
}

#[test]
fn clearing_voids_the_writes_of_another_process() {
    if let Some(path) = as_child() {
        return Archive::clear(&path).unwrap();
    }
    let ((_folder, path), (inner, jobs), world) = (scratch(), Manual::new(), moon());
    let rig = Rig::over(&path, inner);
    rig.ask(&world, id(&world, 0));
    let job = jobs.recv_timeout(LONG).unwrap();
    assert_passed(child(&path, &[]).output());
    job.run();
    assert_eq!((rig.warnings().len(), stored(&path)), (0, 0));
}
