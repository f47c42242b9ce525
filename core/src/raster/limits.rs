//! What reading elevation may take, in the whole process.

use super::cache;
use crate::Result;
use crate::error::check_range;
use std::sync::{Mutex, PoisonError};

/// They hold for every world of the process. A context has its own workers, and a streamer its own tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The decoded blocks of all elevation files, height sources and pictures: from 16 MiB to 1 TiB.
    pub block_cache_bytes: u64,
    /// The most threads, the caller's included, that a call outside the workers spreads over to open a folder
    /// or to read a whole file. From 1 to 256, and never more than the cores.
    pub query_threads: u32,
}

static CURRENT: Mutex<Limits> = Mutex::new(Limits::DEFAULT);

impl Limits {
    const DEFAULT: Self = Self { block_cache_bytes: 192 << 20, query_threads: 16 };

    pub fn current() -> Self {
        *CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A smaller cache frees its surplus at once. No limit changes any height.
    pub fn apply(self) -> Result<()> {
        check_range("block_cache_bytes", self.block_cache_bytes, 16 << 20..=1 << 40)?;
        check_range("query_threads", self.query_threads, 1..=256)?;
        *CURRENT.lock().unwrap_or_else(PoisonError::into_inner) = self;
        cache::follow_limit();
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
