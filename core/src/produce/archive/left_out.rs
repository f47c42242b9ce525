//! The archive of a build without one: it cannot be opened.

use super::{ArchiveInfo, ArchivePolicy};
use crate::produce::Producer;
use crate::{Error, Result};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub enum Archive {}

fn unsupported<T>(path: &Path) -> Result<T> {
    let cause = "this build has no tile archive; build with the `archive` feature";
    Err(Error::Unsupported(format!("{}: {cause}", path.display())))
}

impl Archive {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        unsupported(path)
    }

    pub fn info(path: &Path) -> Result<ArchiveInfo> {
        unsupported(path)
    }

    pub fn clear(path: &Path) -> Result<()> {
        unsupported(path)
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }

    pub fn wrap(self: &Arc<Self>, _: Arc<dyn Producer>, _: ArchivePolicy) -> Result<Arc<dyn Producer>> {
        match **self {}
    }

    pub fn flush(&self, _: Duration) -> bool {
        match *self {}
    }
}
