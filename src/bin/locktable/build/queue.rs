//! A queue from which several threads take their work, and which any thread can close.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use locktable::cli::mutex::hold;

pub struct Queue<T> {
    /// `None` once it is closed.
    items: Mutex<Option<VecDeque<T>>>,
    changed: Condvar,
}

pub struct Closed;

impl<T> Queue<T> {
    pub fn new() -> Queue<T> {
        Queue { items: Mutex::new(Some(VecDeque::new())), changed: Condvar::new() }
    }

    pub fn push(&self, item: T) -> Result<(), Closed> {
        hold(&self.items).as_mut().ok_or(Closed)?.push_back(item);
        self.changed.notify_one();
        Ok(())
    }

    /// Waits for the oldest item. There is none once the queue is closed.
    pub fn take(&self) -> Option<T> {
        let is_empty =
            |items: &mut Option<VecDeque<T>>| items.as_ref().is_some_and(VecDeque::is_empty);
        let items = self.changed.wait_while(hold(&self.items), is_empty);
        items.unwrap_or_else(PoisonError::into_inner).as_mut()?.pop_front()
    }

    /// Drops the items that are left.
    pub fn close(&self) {
        *hold(&self.items) = None;
        self.changed.notify_all();
    }
}
