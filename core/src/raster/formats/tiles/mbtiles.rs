//! MBTiles: tiles in an SQLite database, with rows that count from the south.

use super::extent::Zooms;
use super::{Address, MAX_TILE_BYTES, SAMPLE_TILES, Store, Survey, TileSet, vfs};
use crate::raster::formats::Request;
use crate::raster::formats::input::Input;
use crate::{Error, Result};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use std::sync::{Mutex, PoisonError};

/// A larger file is taken at its declared bounds, if it has any.
const MAX_SURVEYED_BYTES: u64 = 1 << 30;
const STEPS_A_CHECK: i32 = 1000;
const LOG_HEADER_BYTES: u64 = 32;

struct MbTiles {
    input: Input,
    database: Mutex<Connection>,
}

pub(in crate::raster::formats) fn open_mbtiles(request: &Request) -> Result<TileSet> {
    let input = request.input;
    check_is_at_rest(request)?;
    let database = connect(input).map_err(|error| describe(input, error))?;
    let store = MbTiles { input: input.clone(), database: Mutex::new(database) };
    let survey = store.query(|database| survey(database, input.size()))?;
    TileSet::new(&input.path, Box::new(store), survey, request.options, request.content)
}

/// The file is read as if it could not change, and SQLite then passes over what a log or a journal holds.
fn check_is_at_rest(Request { files, input, .. }: &Request) -> Result<()> {
    for ending in ["-wal", "-journal"] {
        let mut path = input.path.clone();
        path.as_mut_os_string().push(ending);
        let Some(bytes) = files.may_have(&path).then(|| files.open(&path)).transpose()? else { continue };
        let log = Input { path, bytes };
        // A journal that has been finished with may stay, with its header zeroed.
        if log.size() > LOG_HEADER_BYTES && log.read(0, 1)? != [0] {
            let way_out = "close the program that writes it, or run `PRAGMA wal_checkpoint(TRUNCATE)` on it in sqlite3";
            let cause = format!("it is not whole without {}; {way_out}", log.path.display());
            return Err(Error::unreadable(&input.path, cause));
        }
    }
    Ok(())
}

/// `tiles` may be a view, which is a program from the file. It gets to read tables and no more.
fn connect(input: &Input) -> rusqlite::Result<Connection> {
    let mut database = vfs::open(input.bytes.clone())?;
    database.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY")?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_TILE_BYTES.min(input.size().max(1 << 12)) as i32)?;
    database.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Function { function_name: "min" | "max" } => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }))?;
    Ok(database)
}

fn describe(input: &Input, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::SystemIoFailure) => Error::unreadable(&input.path, error),
        Some(ErrorCode::OperationInterrupted) => {
            input.malformed("its `tiles` view takes more work than its size explains")
        }
        _ => input.malformed(format!("it is damaged, truncated or not an MBTiles file: {error}")),
    }
}

impl MbTiles {
    /// Stops a query that takes more steps than a few passes over the file could.
    fn query<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let mut checks_left = 100 + 8 * self.input.size() / STEPS_A_CHECK as u64;
        let is_spent = move || {
            checks_left = checks_left.saturating_sub(1);
            checks_left == 0
        };
        let answer = database.progress_handler(STEPS_A_CHECK, Some(is_spent)).and_then(|()| query(&database));
        answer.map_err(|error| describe(&self.input, error))
    }
}

fn survey(database: &Connection, file_bytes: u64) -> rusqlite::Result<Survey> {
    // The table is required, and some writers leave it out.
    let metadata = |name: &str| {
        let sql = "SELECT CAST(value AS TEXT) FROM metadata WHERE name = ?";
        match database.query_row(sql, [name], |row| row.get::<_, String>(0)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::SystemIoFailure) => Err(error),
            value => Ok(value.ok()),
        }
    };
    let (bounds, encoding) = (metadata("bounds")?, metadata("encoding")?);
    let declared = || {
        let bounds: Option<Vec<f64>> = bounds?.split(',').map(|edge| edge.trim().parse().ok()).collect();
        let zoom =
            |end: &str| database.query_row(&format!("SELECT {end}(zoom_level) FROM tiles"), [], |row| row.get(0)).ok();
        let zooms = zoom("min")?..=zoom("max")?;
        Some((Zooms::within(bounds?.try_into().ok()?, zooms.clone())?, *zooms.end()))
    };
    let (zooms, top) = match (file_bytes > MAX_SURVEYED_BYTES).then(declared).flatten() {
        Some(declared) => declared,
        None => {
            let (mut zooms, mut top) = (Zooms::default(), 0);
            for address in addresses(database, "")? {
                zooms.add_tile(address);
                top = top.max(address.zoom);
            }
            (zooms, top)
        }
    };
    let some = addresses(database, &format!("WHERE zoom_level = {top} LIMIT 4096"))?;
    let samples = some.iter().copied().step_by(some.len().div_ceil(SAMPLE_TILES).max(1)).collect();
    Ok(Survey { zooms, samples, encoding })
}

/// Writers that pad a box leave tiles outside the world, which are skipped.
fn addresses(database: &Connection, clause: &str) -> rusqlite::Result<Vec<Address>> {
    let mut statement = database.prepare(&format!("SELECT zoom_level, tile_column, tile_row FROM tiles {clause}"))?;
    let rows = statement.query_map([], |row| Ok(Address::new(row.get(0)?, row.get(1)?, row.get(2)?)))?;
    rows.filter_map(|row| row.map(|address| address.map(Address::flipped)).transpose()).collect()
}

impl Store for MbTiles {
    fn read(&self, address: Address) -> Result<Option<Vec<u8>>> {
        let Address { zoom, tile: [col, row] } = address.flipped();
        let sql = "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?";
        let bytes = |row: &rusqlite::Row| match row.get_ref(0)? {
            ValueRef::Null => Ok(Vec::new()),
            value => Ok(value.as_bytes()?.to_vec()),
        };
        self.query(|database| database.prepare_cached(sql)?.query_row((zoom, col, row), bytes).optional())
    }
}
