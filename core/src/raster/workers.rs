//! Spreads work that the caller waits for over the cores.

use super::Limits;
use crate::Result;
use std::sync::{Mutex, PoisonError};

/// Calls `work` for every item, and stops at the first failure in the items' order.
///
/// On a pool's worker it uses that pool. Elsewhere it starts threads that end with the call, since
/// those of rayon's global pool would keep a host from unloading the library.
pub(super) fn for_each<T>(
    max_threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    spread(rayon::current_thread_index().is_some(), max_threads, items, work)
}

/// `for_each` for a caller that holds a lock which the pool's jobs take. It always starts threads of its own, since
/// a worker that waits for its pool runs other jobs meanwhile.
pub(crate) fn for_each_apart<T>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    spread(false, usize::MAX, items, work)
}

fn spread<T>(
    is_pooled: bool,
    max_threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let helpers = threads().min(max_threads).min(items.size_hint().1.unwrap_or(usize::MAX)).saturating_sub(1);
    let state = Mutex::new((items.enumerate(), None));
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || match &mut *lock() {
        (items, None) => items.next(),
        _ => None,
    };
    let drain = || {
        while let Some((index, item)) = next() {
            if let Err(error) = work(item) {
                let failure = &mut lock().1;
                if failure.as_ref().is_none_or(|(first, _)| index < *first) {
                    *failure = Some((index, error));
                }
            }
        }
    };
    if is_pooled {
        rayon::in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| drain()));
            drain();
        });
    } else {
        std::thread::scope(|scope| {
            // A thread that cannot start leaves its share to the rest.
            (0..helpers).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, drain)));
            drain();
        });
    }
    lock().1.take().map_or(Ok(()), |(_, error)| Err(error))
}

pub(super) fn threads() -> usize {
    match rayon::current_thread_index() {
        Some(_) => rayon::current_num_threads(),
        None => std::thread::available_parallelism()
            .map_or(1, |cores| cores.get().min(Limits::current().query_threads as usize)),
    }
}
