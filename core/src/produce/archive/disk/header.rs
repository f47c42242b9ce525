//! Tells our files from others before SQLite reads them, since reading can replay a journal.

use super::fault::{Fault, Outcome};
use rusqlite::{Connection, ffi};

pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"fctt");
/// Goes up when the tables or the records change.
pub const SCHEMA_VERSION: i32 = 1;

const MAGIC: &[u8] = b"SQLite format 3\0";
const HEADER_BYTES: usize = 100;
const VERSION_AT: usize = 60;
const APPLICATION_AT: usize = 68;

/// Passes if the file that `connection` has just opened is an archive of this version.
pub fn check(connection: &Connection) -> Outcome {
    let header = read(connection)?;
    let number = |at: usize| i32::from_be_bytes(std::array::from_fn(|byte| header[at + byte]));
    check_marks(if header.starts_with(MAGIC) { number(APPLICATION_AT) } else { 0 }, number(VERSION_AT))
}

pub fn check_marks(application_id: i32, version: i32) -> Outcome {
    match (application_id, version) {
        (APPLICATION_ID, SCHEMA_VERSION) => Ok(()),
        (APPLICATION_ID, _) => {
            Err(Fault::Foreign(format!("a tile archive of format {version}, and this is format {SCHEMA_VERSION}")))
        }
        _ => Err(Fault::Foreign("not a tile archive".into())),
    }
}

/// Reads through SQLite's own handle. On POSIX, closing one of ours would release every lock that
/// this process holds on the file.
fn read(connection: &Connection) -> Outcome<[u8; HEADER_BYTES]> {
    let (mut header, mut file) = ([0; HEADER_BYTES], std::ptr::null_mut::<ffi::sqlite3_file>());
    // SAFETY: the connection is open and on this thread alone, and it owns `file`. The read fills
    // no more than `header`, with zeros past the file's end.
    let code = unsafe {
        let request = ffi::SQLITE_FCNTL_FILE_POINTER;
        ffi::sqlite3_file_control(connection.handle(), c"main".as_ptr(), request, (&raw mut file).cast());
        let read = file.as_ref().and_then(|file| file.pMethods.as_ref()?.xRead);
        read.map(|read| read(file, header.as_mut_ptr().cast(), HEADER_BYTES as i32, 0))
    };
    match code {
        Some(ffi::SQLITE_OK | ffi::SQLITE_IOERR_SHORT_READ) => Ok(header),
        _ => Err(Fault::Failed("it cannot be read".into())),
    }
}
