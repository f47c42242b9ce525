//! What can be wrong with an archive's file, sorted by what is done about it.

use crate::Error;
use rusqlite::ErrorCode;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Waited out.
    #[error("another program keeps it locked")]
    Locked,
    /// Replaced.
    #[error("it is damaged ({0})")]
    Damaged(String),
    /// Left alone.
    #[error("it is {0}, so it is left as it is")]
    Foreign(String),
    /// Tried again later.
    #[error("{0}")]
    Failed(String),
}

impl Fault {
    pub fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Damaged(_) => Error::malformed(path, format!("{self}; clear it to start afresh")),
            Self::Foreign(_) => Error::malformed(path, self),
            Self::Locked | Self::Failed(_) => Error::unreadable(path, self),
        }
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::FileLockingProtocolFailed) => Self::Locked,
            Some(ErrorCode::ReadOnly) => Self::Failed("it is read-only".into()),
            Some(ErrorCode::DiskFull) => Self::Failed("its disk is full".into()),
            Some(ErrorCode::CannotOpen) => {
                Self::Failed("it cannot be opened; its folder must exist and allow writing".into())
            }
            // Our statements are fixed, so a missing table or a value of the wrong type is the file's fault.
            Some(
                ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::ConstraintViolation
                | ErrorCode::TypeMismatch
                | ErrorCode::Unknown,
            )
            | None => Self::Damaged(error.to_string()),
            Some(_) => Self::Failed(error.to_string()),
        }
    }
}
