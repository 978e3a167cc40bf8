//! What happens when memory runs out: a message, and the exit status 1.
//!
//! The exit waits for every thread that is writing, so that it leaves no half line and no temporary
//! file. Such a thread must be able to finish, so it alone gets memory from a small reserve.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{console, files};

/// A write takes a few paths, and at most one buffer of 64 KiB.
const RESERVE_LEN: usize = 256 << 10;

static RESERVE: Reserve =
    Reserve { bytes: UnsafeCell::new([0; RESERVE_LEN]), used: AtomicUsize::new(0) };

/// The system's allocator, except that it never gives null.
pub struct Allocator;

// SAFETY: each block comes from the system's allocator and goes back to it, or is a part of the reserve
// that nobody else gets. Nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { System.alloc(layout) };
        if block.is_null() { from_reserve_or_exit(layout) } else { block }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { System.alloc_zeroed(layout) };
        if block.is_null() { from_reserve_or_exit(layout) } else { block }
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !RESERVE.holds(old) {
            let block = unsafe { System.realloc(old, layout, new_size) };
            if !block.is_null() {
                return block;
            }
        }
        unsafe {
            let block = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            ptr::copy_nonoverlapping(old, block, layout.size().min(new_size));
            self.dealloc(old, layout);
            block
        }
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        if !RESERVE.holds(old) {
            unsafe { System.dealloc(old, layout) }
        }
    }
}

#[cold]
fn from_reserve_or_exit(layout: Layout) -> *mut u8 {
    let block = files::is_writing().then(|| RESERVE.take(layout)).flatten();
    block.unwrap_or_else(|| {
        files::exit_with(&[console::program(), ": error: there is not enough memory\n"])
    })
}

/// Bytes that are handed out once and never taken back, so they are still zeros.
struct Reserve {
    bytes: UnsafeCell<[u8; RESERVE_LEN]>,
    used: AtomicUsize,
}

// SAFETY: `used` gives each byte to one thread.
unsafe impl Sync for Reserve {}

impl Reserve {
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let len = layout.size() + layout.align();
        let grow = |used: usize| used.checked_add(len).filter(|&end| end <= RESERVE_LEN);
        let offset = self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grow).ok()?;
        let start = self.bytes.get().cast::<u8>().wrapping_add(offset);
        Some(start.map_addr(|address| address.next_multiple_of(layout.align())))
    }

    #[inline]
    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.bytes.get().addr()) < RESERVE_LEN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_the_reserve_is_aligned_and_can_grow_and_be_freed() {
        let layout = Layout::from_size_align(3, 64).unwrap();
        let [first, second] = [(); 2].map(|()| RESERVE.take(layout).unwrap());
        assert!(first.addr() % 64 == 0 && second.addr() % 64 == 0 && first != second);
        assert_eq!(RESERVE.take(Layout::new::<[u8; RESERVE_LEN]>()), None);
        unsafe {
            first.copy_from(b"abc".as_ptr(), 3);
            let grown = Allocator.realloc(first, layout, 100);
            assert!(!RESERVE.holds(grown) && *grown.cast::<[u8; 3]>() == *b"abc");
            Allocator.dealloc(grown, Layout::from_size_align(100, 64).unwrap());
            Allocator.dealloc(second, layout);
        }
    }
}
