//! How much memory this process may use, and how it ends when there is no more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process;
use std::sync::LazyLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate};

use super::console;

/// In bytes: the least of the machine's memory, the control group's and what `ulimit` allows.
pub fn limit() -> u64 {
    static OF_SYSTEM: LazyLock<Option<u64>> = LazyLock::new(limit_of_system);
    OF_SYSTEM.into_iter().chain(ulimit()).min().unwrap_or(u64::MAX)
}

fn limit_of_system() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let id = sysinfo::get_current_pid().ok()?;
    let only_this = ProcessesToUpdate::Some(&[id]);
    system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing());
    let of_group = system.process(id).and_then(Process::cgroup_limits);
    // The machine's is 0 where the system doesn't tell.
    let limits =
        of_group.map(|limits| limits.total_memory).into_iter().chain([system.total_memory()]);
    limits.filter(|&bytes| bytes > 0).min()
}

#[cfg(unix)]
fn ulimit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(unix))]
fn ulimit() -> Option<u64> {
    None
}

/// glibc keeps a heap for each thread, and `ulimit` counts each at the most that it ever held. So under
/// one, the threads get a single heap, although they must then wait for each other.
pub fn share_under_ulimit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    if ulimit().is_some() {
        // SAFETY: it only sets a parameter, under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Returns freed memory to the system. glibc would keep it for the thread that had it before.
pub fn give_back() {
    // SAFETY: it only touches free memory, under the allocator's own locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The system's allocator, except that a lack of memory is a message and the exit status 1.
pub struct Allocator;

// SAFETY: each call goes to the system's allocator as it is, and nothing here unwinds.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(old, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { exit() } else { memory }
}

/// It allocates nothing, since `console::set_up` has made the buffer of standard output.
#[cold]
fn exit() -> ! {
    // No other thread may be in the middle of an answer, or repeat the message.
    let _output = io::stdout().lock();
    let _ = writeln!(io::stderr(), "{}: error: there is not enough memory", console::program());
    process::exit(1)
}
