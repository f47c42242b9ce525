//! The ids of scattered objects that are gone. They change no ground.

use crate::{Error, Result};
use std::sync::Arc;

pub const MAX_REMOVED: usize = 1_000_000;
const SHARD_BITS: u32 = 8;

type Shard = Option<Arc<Vec<u64>>>;

/// Clones are cheap, and a change copies only one shard of the ids.
#[derive(Clone, Default)]
pub struct Removed {
    /// Each is sorted. There are none until the first removal.
    shards: Arc<Vec<Shard>>,
    count: usize,
}

fn shard_of(id: u64) -> usize {
    (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARD_BITS)) as usize
}

impl Removed {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn contains(&self, id: u64) -> bool {
        self.shard(shard_of(id)).binary_search(&id).is_ok()
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u64> + use<> {
        let mut ids: Vec<u64> = (0..self.shards.len()).flat_map(|shard| self.shard(shard)).copied().collect();
        ids.sort_unstable();
        ids.into_iter()
    }

    fn shard(&self, shard: usize) -> &[u64] {
        self.shards.get(shard).and_then(Option::as_deref).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn set(&mut self, id: u64, is_removed: bool) -> Result<()> {
        if i64::try_from(id).is_err() {
            return Err(Error::invalid("an object's id", id, "under 2^63"));
        }
        let found = self.shard(shard_of(id)).binary_search(&id);
        if found.is_ok() == is_removed {
            return Ok(());
        }
        if is_removed && self.count == MAX_REMOVED {
            let expected = format!("at most {MAX_REMOVED}");
            return Err(Error::invalid("the number of removed objects", MAX_REMOVED + 1, expected));
        }
        let shards = Arc::make_mut(&mut self.shards);
        shards.resize(1 << SHARD_BITS, None);
        let ids = Arc::make_mut(shards[shard_of(id)].get_or_insert_default());
        match found {
            Ok(index) => drop(ids.remove(index)),
            Err(index) => ids.insert(index, id),
        }
        self.count = if is_removed { self.count + 1 } else { self.count - 1 };
        Ok(())
    }

    /// The ids that only one of the two has. Shards that they share cost nothing.
    pub(crate) fn differences(&self, other: &Self) -> Vec<u64> {
        let mut ids = Vec::new();
        for shard in 0..self.shards.len().max(other.shards.len()) {
            let (own, others) = (self.shard(shard), other.shard(shard));
            if !std::ptr::eq(own, others) {
                ids.extend(own.iter().filter(|id| others.binary_search(id).is_err()));
                ids.extend(others.iter().filter(|id| own.binary_search(id).is_err()));
            }
        }
        ids
    }
}
