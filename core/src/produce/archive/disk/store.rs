//! One connection to an archive's file. All the SQL is here.
//!
//! While it is written to, the file has a write-ahead log, so that readers never wait for a writer.
//! At rest it has none, so that it is a single file that can be read from a read-only folder.

use super::fault::{Fault, Outcome};
use super::header::{self, APPLICATION_ID, SCHEMA_VERSION};
use super::record::Key;
use crate::produce::{ArchiveInfo, ArchiveLimits};
use crate::tile::Tile;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Changes when the archive is cleared. A write from another epoch is void.
pub type Epoch = i64;
/// That of a file that has never been cleared.
pub const FIRST_EPOCH: Epoch = 0;

/// Uses have a table of their own, so that a hit does not rewrite its tile.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, epoch INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS tiles (hash INTEGER PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS uses (turn INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE);";
/// Large pages take fewer system calls for each tile. The file shrinks as tiles go.
const LAYOUT: &str = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL;";
/// Keeps the log to about 4 MiB.
const LOGGING: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 4194304;";
/// Keeps the lock short when a limit has been lowered.
const EVICTIONS_PER_TRANSACTION: usize = 256;

pub enum Found {
    Tile(Box<Tile>),
    Nothing,
    Damaged,
}

pub enum Change {
    Use { hash: i64 },
    Add { hash: i64, record: Vec<u8>, epoch: Epoch },
}

pub struct Store {
    connection: Connection,
    is_logging: bool,
}

impl Store {
    /// Opens the file, or an empty one, without letting SQLite read it. `prepare` comes next.
    pub fn open(path: &Path, lock_wait: Duration) -> Outcome<Self> {
        Self::open_existing(path, lock_wait)?
            .map_or_else(|| Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE, lock_wait), Ok)
    }

    /// `None` if the file is missing or empty.
    pub fn open_existing(path: &Path, lock_wait: Duration) -> Outcome<Option<Self>> {
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Fault::Failed(error.to_string())),
            Ok(metadata) if !metadata.is_file() => Err(Fault::Foreign("not a file".into())),
            Ok(metadata) if metadata.len() == 0 => Ok(None),
            Ok(_) => {
                let store = Self::connect(path, OpenFlags::empty(), lock_wait)?;
                header::check(&store.connection)?;
                Ok(Some(store))
            }
        }
    }

    fn connect(path: &Path, flags: OpenFlags, lock_wait: Duration) -> Outcome<Self> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(lock_wait)?;
        Ok(Self { connection, is_logging: false })
    }

    /// Makes an empty file an archive.
    pub fn prepare(&mut self) -> Outcome {
        if self.is_blank()? { self.create(FIRST_EPOCH) } else { Ok(()) }
    }

    /// The header that was checked may be older than the journal, so this checks the marks again.
    fn is_blank(&mut self) -> Outcome<bool> {
        let snapshot = self.connection.transaction()?;
        if pragma::<i64>(&snapshot, "page_count")? == 0 {
            return Ok(true);
        }
        header::check_marks(pragma(&snapshot, "application_id")?, pragma(&snapshot, "user_version")?)?;
        Ok(false)
    }

    /// One transaction, so that the file never has content without our marks.
    fn create(&mut self, epoch: Epoch) -> Outcome {
        let transaction = self.connection.transaction()?;
        transaction.execute_batch(LAYOUT)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        transaction.execute_batch(TABLES)?;
        transaction.execute("INSERT OR IGNORE INTO state VALUES (0, ?1)", [epoch])?;
        Ok(transaction.commit()?)
    }

    /// Empties a file however damaged it is. Unlike deleting it, this respects other connections.
    pub fn rebuild(&mut self) -> Outcome {
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        let emptied = self.connection.execute_batch("VACUUM");
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
        emptied?;
        // The old epoch is lost, and the clock gives one that no writer holds.
        self.create(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as Epoch)?;
        Ok(self.connection.execute_batch(&format!("{LAYOUT} VACUUM;"))?)
    }

    pub fn clear(&mut self) -> Outcome {
        if self.is_blank()? {
            return Ok(());
        }
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute("UPDATE state SET epoch = ?1", [epoch(&transaction)?.wrapping_add(1)])?;
        transaction.execute_batch("DELETE FROM tiles; DELETE FROM uses;")?;
        transaction.commit()?;
        Ok(self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    pub fn info(&mut self) -> Outcome<ArchiveInfo> {
        if self.is_blank()? {
            return Ok(ArchiveInfo::default());
        }
        let snapshot = self.connection.transaction()?;
        Ok(ArchiveInfo { tiles: tile_count(&snapshot)?, bytes: used_bytes(&snapshot)? })
    }

    pub fn find(&self, key: &Key) -> Outcome<(Found, Epoch)> {
        let sql = "SELECT epoch, record FROM state LEFT JOIN tiles ON hash = ?1";
        Ok(self.connection.prepare_cached(sql)?.query_row([key.hash()], |row| {
            let found = match row.get_ref(1)? {
                ValueRef::Null => Found::Nothing,
                ValueRef::Blob(record) => key.unseal(record).map_or(Found::Damaged, |tile| Found::Tile(tile.into())),
                _ => Found::Damaged,
            };
            Ok((found, row.get(0)?))
        })?)
    }

    /// Makes all the changes or none, and evicts. False if there is more to evict.
    pub fn apply(&mut self, changes: &[Change], limits: ArchiveLimits) -> Outcome<bool> {
        if !self.is_logging {
            self.connection.execute_batch(LOGGING)?;
            self.is_logging = true;
        }
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let present = epoch(&transaction)?;
        for change in changes {
            match change {
                Change::Use { hash } => {
                    let sql = "UPDATE uses SET turn = (SELECT max(turn) + 1 FROM uses) WHERE hash = ?1";
                    transaction.prepare_cached(sql)?.execute([hash])?;
                }
                Change::Add { hash, record, epoch } if *epoch == present => {
                    transaction.prepare_cached("REPLACE INTO tiles VALUES (?1, ?2)")?.execute((hash, record))?;
                    transaction.prepare_cached("REPLACE INTO uses (hash) VALUES (?1)")?.execute([hash])?;
                }
                Change::Add { .. } => {}
            }
        }
        let is_done = evict(&transaction, limits)?;
        transaction.commit()?;
        Ok(is_done)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if self.is_logging {
            // This fails while another connection is open, and the log then stays in use.
            let _ = self.connection.execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;");
        }
    }
}

fn evict(connection: &Connection, limits: ArchiveLimits) -> Outcome<bool> {
    let mut tiles = tile_count(connection)?;
    for _ in 0..EVICTIONS_PER_TRANSACTION {
        if tiles <= limits.tiles && used_bytes(connection)? <= limits.bytes {
            return Ok(true);
        }
        let sql = "DELETE FROM uses WHERE turn = (SELECT min(turn) FROM uses) RETURNING hash";
        let oldest = connection.prepare_cached(sql)?.query_row([], |row| row.get::<_, i64>(0)).optional()?;
        let hash = oldest.ok_or_else(|| Fault::Damaged("it is over its limit with no tile to evict".into()))?;
        connection.prepare_cached("DELETE FROM tiles WHERE hash = ?1")?.execute([hash])?;
        tiles = tiles.saturating_sub(1);
    }
    Ok(false)
}

fn epoch(connection: &Connection) -> Outcome<Epoch> {
    Ok(connection.prepare_cached("SELECT epoch FROM state")?.query_row([], |row| row.get(0))?)
}

fn tile_count(connection: &Connection) -> Outcome<u64> {
    Ok(connection.prepare_cached("SELECT count(*) FROM uses")?.query_row([], |row| row.get::<_, i64>(0))? as u64)
}

/// The file's size once its free pages are given back, as they are at each commit.
fn used_bytes(connection: &Connection) -> Outcome<u64> {
    let number = |name| pragma::<i64>(connection, name);
    Ok(((number("page_count")? - number("freelist_count")?) * number("page_size")?) as u64)
}

fn pragma<T: rusqlite::types::FromSql>(connection: &Connection, name: &str) -> Outcome<T> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}
