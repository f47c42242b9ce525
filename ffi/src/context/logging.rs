//! The host's log: the `log` crate's records, and the text of panics.

use crate::growable::{self, Growable};
use crate::status::{FACETT_INVALID_ARGUMENT, FacettStatus, Failure, c_string, guard};
use facett::Error;
use log::{Level, LevelFilter, Log, Metadata, Record};
use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::panic::PanicHookInfo;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// A tile that cannot be made, or a bug in the library.
pub const FACETT_LOG_ERROR: u32 = 1;
/// What has been worked round, such as a lost GPU, or a guess at a file's coordinates.
pub const FACETT_LOG_WARNING: u32 = 2;
pub const FACETT_LOG_INFO: u32 = 3;
/// Also the message of every call that fails.
pub const FACETT_LOG_DEBUG: u32 = 4;

/// Where the library's messages go. The struct is copied.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettLog {
    pub struct_size: u32,
    /// A FACETT_LOG_*: the least grave that you want. The default is FACETT_LOG_WARNING.
    pub level: u32,
    pub user: *mut c_void,
    /// It runs one call at a time, on workers and inside your own calls, updates included. So keep it quick, and
    /// take no lock that you hold while you call the library. It must not call the library. `message` is lent
    /// for the call, and has no final newline.
    pub write: Option<unsafe extern "C" fn(user: *mut c_void, level: u32, message: *const c_char)>,
}

unsafe impl Growable for FacettLog {}

// SAFETY: the header tells the host that any thread may call back.
unsafe impl Send for FacettLog {}

impl Default for FacettLog {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            level: FACETT_LOG_WARNING,
            user: std::ptr::null_mut(),
            write: None,
        }
    }
}

type PanicHook = Box<dyn Fn(&PanicHookInfo) + Send + Sync>;

/// Held while the callback runs, so that it has ended by the time that it is replaced.
static HOST_LOG: Mutex<Option<FacettLog>> = Mutex::new(None);
/// The hook that ours took the place of, or `None` if the process has a Rust logger of its own.
static USUAL_HOOK: OnceLock<Option<PanicHook>> = OnceLock::new();

thread_local! {
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

fn host_log() -> MutexGuard<'static, Option<FacettLog>> {
    HOST_LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns whether the host has a log.
fn write(level: u32, message: &str) -> bool {
    if IS_IN_CALLBACK.get() {
        return true;
    }
    let (message, log) = (c_string(message), host_log());
    if let Some(FacettLog { user, write: Some(write), .. }) = log.filter(|log| level <= log.level) {
        IS_IN_CALLBACK.set(true);
        unsafe { write(user, level, message.as_ptr()) };
        IS_IN_CALLBACK.set(false);
    }
    log.is_some()
}

struct Forwarder;

impl Log for Forwarder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        // The GPU's libraries chatter below this.
        metadata.level() == Level::Error || metadata.target().starts_with("facett")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            write(record.level() as u32, &record.args().to_string());
        }
    }

    fn flush(&self) {}
}

fn report_panic(panic: &PanicHookInfo) {
    let place = panic.location().map_or(String::new(), |place| format!(" (at {place})"));
    if !write(FACETT_LOG_ERROR, &format!("{}{place}", Error::from_panic(panic.payload())))
        && let Some(Some(usual)) = USUAL_HOOK.get()
    {
        usual(panic);
    }
}

fn install() -> Option<PanicHook> {
    log::set_logger(&Forwarder).ok()?;
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(report_panic));
    Some(usual)
}

/// FACETT_LOG_WARNING, with no callback. Pass `sizeof *log`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_log_init(log: *mut FacettLog, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("log", log, struct_size) })
}

/// Sets the one log of the process, from any thread. Once it returns, the last log's callback runs no more.
/// `log` may be NULL for none: the library then prints only the text of a panic, to stderr.
/// Set none before you unload the library, or the code that holds the callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_set_log(log: *const FacettLog) -> FacettStatus {
    guard(|| {
        let log = (!log.is_null()).then(|| unsafe { growable::read("log", log) }).transpose()?;
        let most = match log {
            None => LevelFilter::Off,
            Some(FacettLog { write: None, .. }) => return Err(Failure::invalid("log: write", "NULL", "a function")),
            Some(FacettLog { level: FACETT_LOG_ERROR, .. }) => LevelFilter::Error,
            Some(FacettLog { level: FACETT_LOG_WARNING, .. }) => LevelFilter::Warn,
            Some(FacettLog { level: FACETT_LOG_INFO, .. }) => LevelFilter::Info,
            Some(FacettLog { level: FACETT_LOG_DEBUG, .. }) => LevelFilter::Debug,
            Some(FacettLog { level, .. }) => return Err(Failure::invalid("log: level", level, "a FACETT_LOG_*")),
        };
        if IS_IN_CALLBACK.get() {
            let message = "the log cannot be set from inside its own callback".into();
            return Err(Failure { status: FACETT_INVALID_ARGUMENT, message });
        }
        if USUAL_HOOK.get_or_init(install).is_none() {
            return Err(Error::Unsupported("this program's own Rust logger already gets the messages".into()).into());
        }
        let mut current = host_log();
        *current = log;
        log::set_max_level(most);
        Ok(())
    })
}
