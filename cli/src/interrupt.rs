//! Lets work that is interrupted tidy up before the process ends.

use facett::Cancel;
use libc::{SIG_DFL, SIG_IGN, SIGINT, SIGTERM, c_int, sighandler_t};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering};

const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);
static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// Ctrl-C cancels `work`, and ends the process once that has returned. A second one ends it at once.
pub fn deferred<T>(work: impl FnOnce(&Cancel) -> T) -> T {
    let cancel = &*CANCEL;
    // SAFETY: the handler only stores to atomics that already exist.
    let set = |signal, handler| unsafe { libc::signal(signal, handler) };
    let usual = SIGNALS.map(|signal| (signal, set(signal, SIG_IGN)));
    for (signal, _) in usual.into_iter().filter(|&(_, handler)| handler != SIG_IGN) {
        set(signal, note as extern "C" fn(c_int) as sighandler_t);
    }
    let outcome = work(cancel);
    for (signal, handler) in usual {
        set(signal, handler);
    }
    if let signal @ 1.. = CAUGHT.load(Ordering::Relaxed) {
        // SAFETY: it has no requirements.
        unsafe { libc::raise(signal) };
    }
    outcome
}

extern "C" fn note(signal: c_int) {
    CAUGHT.store(signal, Ordering::Relaxed);
    CANCEL.cancel();
    // SAFETY: a handler may call it.
    unsafe { libc::signal(signal, SIG_DFL) };
}
