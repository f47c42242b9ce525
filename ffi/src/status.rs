//! Statuses, their messages, and the guard that keeps panics out of the host.

use facett::Error;
use std::cell::Cell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// FACETT_OK, or why a call failed. Later versions may add failures.
pub type FacettStatus = i32;

pub const FACETT_OK: FacettStatus = 0;
/// A pointer is NULL, or a value is out of range.
pub const FACETT_INVALID_ARGUMENT: FacettStatus = 1;
/// A `struct_size` or stride fits no version of its struct.
pub const FACETT_WRONG_SIZE: FacettStatus = 2;
/// The buffer is too small, and `count` says what it needs.
pub const FACETT_SHORT_BUFFER: FacettStatus = 3;
/// The patch id or slot names no tile that is resident now.
pub const FACETT_STALE: FacettStatus = 4;
/// A file is missing or cannot be read.
pub const FACETT_UNREADABLE: FacettStatus = 5;
/// A file's content is wrong or past a limit.
pub const FACETT_MALFORMED: FacettStatus = 6;
/// The request is sound, and this library cannot serve it.
pub const FACETT_UNSUPPORTED: FacettStatus = 7;
/// A bug in the library, or threads that could not start. Free the object that the call was changing.
pub const FACETT_INTERNAL: FacettStatus = 8;
/// Your callback asked the work to stop.
pub const FACETT_CANCELLED: FacettStatus = 9;

const MESSAGE_BYTES: usize = 2048;

thread_local! {
    // A string would need a destructor, which a host's thread could run after the library had been unloaded.
    static LAST_ERROR: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: FacettStatus,
    pub message: String,
}

impl Failure {
    pub fn invalid(field: impl ToString, value: impl ToString, expected: impl ToString) -> Self {
        Error::invalid(field, value, expected).into()
    }

    pub fn with_status(self, status: FacettStatus) -> Self {
        Self { status, ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid { .. } => FACETT_INVALID_ARGUMENT,
            Error::Unreadable { .. } => FACETT_UNREADABLE,
            Error::Malformed { .. } => FACETT_MALFORMED,
            Error::Unsupported(_) => FACETT_UNSUPPORTED,
            Error::Cancelled => FACETT_CANCELLED,
            _ => FACETT_INTERNAL,
        };
        Self { status, message: error.to_string() }
    }
}

/// Messages quote files, which may hold a NUL.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Runs the body of an export.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> FacettStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic).into()));
    let Err(Failure { status, message }) = outcome else { return FACETT_OK };
    log::debug!("a call failed: {message}");
    let message = c_string(&message[..message.floor_char_boundary(MESSAGE_BYTES - 1)]);
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..message.count_bytes()].copy_from_slice(message.as_bytes());
    LAST_ERROR.set(bytes);
    status
}

/// Why this thread's last failed call failed, or "" if none has. Never NULL. Lent until this thread's
/// next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn facett_last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        unsafe { std::ffi::CStr::from_ptr(facett_last_error()) }.to_str().unwrap().into()
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("out of\0order")), FACETT_INTERNAL);
        assert_eq!(last_error(), "internal error: out of order");
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        guard(|| Err(Error::Unsupported("é".repeat(MESSAGE_BYTES)).into()));
        assert_eq!(last_error(), "é".repeat(MESSAGE_BYTES / 2 - 1));
    }
}
