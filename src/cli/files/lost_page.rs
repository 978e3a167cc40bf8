//! Ending the run when a thread reads a mapped page that is gone, as it is once its file has been
//! cut short. Unix tells of that with SIGBUS. Windows lets nobody cut a mapped file.
//!
//! The signal's handler may not take a lock or allocate. So each mapping's message is made in
//! advance, and is kept where atomic loads alone can find it:
//!
//! ```text
//! NEWEST -> slot -> slot -> slot      never freed, but used again
//!            |       |       |
//!          notice   null   notice     a mapping's addresses, and its message
//! ```
//!
//! Every atomic access is `SeqCst`. Where the handler sets `HAS_FAULTED` and then looks at a value,
//! and another thread sets that value and then looks at `HAS_FAULTED`, one of them sees the other.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::sync::{Mutex, MutexGuard, Once};
use std::{iter, mem, ptr};

use super::exit::{exit_by_signal, exit_with};
use crate::cli::mutex::hold;

/// Set by any thread that faults, before it looks for its notice.
static HAS_FAULTED: AtomicBool = AtomicBool::new(false);
/// The head of the list of all slots.
static NEWEST: AtomicPtr<Slot> = AtomicPtr::new(ptr::null_mut());

struct Slot {
    /// From `Box::into_raw`, or null while the slot is vacant.
    notice: AtomicPtr<Notice>,
    older: Option<&'static Slot>,
}

struct Notice {
    addresses: Range<*const u8>,
    message: String,
}

/// While it lives, a lost page of its mapping ends the run with a message and the status 1.
pub struct Watch(&'static Slot);

impl Watch {
    /// `message` goes to standard error as it is. Drop the watch before `mapped` is unmapped.
    pub fn new(mapped: &[u8], message: String) -> Watch {
        static HANDLED: Once = Once::new();
        HANDLED.call_once(install_handler);

        let notice = Box::new(Notice { addresses: mapped.as_ptr_range(), message });
        let slot = take_slot();
        slot.notice.store(Box::into_raw(notice), SeqCst);
        Watch(slot)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let notice = self.0.notice.swap(ptr::null_mut(), SeqCst);
        if !HAS_FAULTED.load(SeqCst) {
            // SAFETY: it is the box of `Watch::new`. No handler has begun, and a later one will
            // not find it in the slot.
            drop(unsafe { Box::from_raw(notice) });
        }
        vacant_slots().push(self.0);
    }
}

fn take_slot() -> &'static Slot {
    // The lock also keeps two threads from adding a slot at once.
    let mut vacant = vacant_slots();
    vacant.pop().unwrap_or_else(|| {
        let slot = Slot { notice: AtomicPtr::default(), older: newest_slot() };
        let slot: &'static Slot = Box::leak(Box::new(slot));
        NEWEST.store(ptr::from_ref(slot).cast_mut(), SeqCst);
        slot
    })
}

fn vacant_slots() -> MutexGuard<'static, Vec<&'static Slot>> {
    static VACANT: Mutex<Vec<&'static Slot>> = Mutex::new(Vec::new());
    hold(&VACANT)
}

fn newest_slot() -> Option<&'static Slot> {
    // SAFETY: a slot is complete before it is stored here, and is never freed.
    unsafe { NEWEST.load(SeqCst).as_ref() }
}

/// Not through signal-hook: it calls std's handler first, which lets the same fault on a second
/// thread kill the process.
fn install_handler() {
    // SAFETY: all zeros are an empty `sigaction`, and the handler has the form for SA_SIGINFO.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
    }
}

/// Uses only atomics and calls that POSIX allows in a handler.
extern "C" fn on_bus_error(signal: c_int, info: &libc::siginfo_t, _context: *mut c_void) {
    HAS_FAULTED.store(true, SeqCst);
    // SAFETY: it only reads a field.
    let address = unsafe { info.si_addr() }.cast_const().cast::<u8>();
    let slots = iter::successors(newest_slot(), |slot| slot.older);
    // SAFETY: now that `HAS_FAULTED` is set, no notice that is still in a slot will be freed.
    let mut notices = slots.filter_map(|slot| unsafe { slot.notice.load(SeqCst).as_ref() });
    let Some(Notice { message, .. }) = notices.find(|notice| notice.addresses.contains(&address))
    else {
        // No table is to blame, so the signal kills as it would without a handler.
        exit_by_signal(signal)
    };
    exit_with(&[message])
}
