//! Waiting for a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Waits for the mutex, even if a thread has panicked with it. That panic ends the run anyway, and
/// a second one would only hide it.
pub fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
