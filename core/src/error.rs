//! The one error type of the crate. Each message names the file or field, and the cause.

use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value that the caller passed is outside what the field accepts.
    #[error("{field} is {value}; it must be {expected}")]
    Invalid { field: String, value: String, expected: String },
    /// A file is missing or cannot be read, so the answer is unavailable.
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    /// A file was read, and its content is wrong or past a limit.
    #[error("{}: {cause}", path.display())]
    Malformed { path: PathBuf, cause: String },
    /// The request is sound, and this build cannot serve it.
    #[error("{0}")]
    Unsupported(String),
    #[error("the work was cancelled")]
    Cancelled,
    /// A worker panicked or could not start.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    pub fn invalid(field: impl ToString, value: impl ToString, expected: impl ToString) -> Self {
        Self::Invalid { field: field.to_string(), value: value.to_string(), expected: expected.to_string() }
    }

    pub fn unreadable(path: &Path, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    pub fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.into(), cause: cause.to_string() }
    }

    /// The error for a payload that `catch_unwind` returned.
    pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        Self::Internal(text.unwrap_or("a panic with no message").into())
    }
}

/// Passes if `value` lies in `range`, which NaN never does.
pub(crate) fn check_range<T: PartialOrd + std::fmt::Display>(
    field: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let expected = format!("from {} to {}", range.start(), range.end());
    Err(Error::invalid(field, value, expected))
}
