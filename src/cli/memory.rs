//! How much memory this process may use.

use std::sync::LazyLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate};

pub use self::system::{address_limit, has_room, open_file_limit, ulimit, use_one_heap};

/// In bytes: the least of the machine's memory, the control group's and what `ulimit` allows.
pub fn limit() -> u64 {
    static OF_SYSTEM: LazyLock<Option<u64>> = LazyLock::new(limit_of_system);
    OF_SYSTEM.into_iter().chain(ulimit()).min().unwrap_or(u64::MAX)
}

/// sysinfo takes the least hard limit of the process's control group and its ancestors, in version 1
/// or 2. It never reads `memory.high`, and finds no limit if the process's own group has no file for one.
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
#[allow(unsafe_code)]
mod system {
    use memmap2::MmapMut;
    use rustix::process::{Resource, getrlimit};

    /// The lesser of `ulimit -d` and `ulimit -v`, in bytes.
    pub fn ulimit() -> Option<u64> {
        getrlimit(Resource::Data).current.into_iter().chain(address_limit()).min()
    }

    /// `ulimit -v`, which is the only limit that counts a mapped file.
    pub fn address_limit() -> Option<u64> {
        getrlimit(Resource::As).current
    }

    /// `ulimit -n`.
    pub fn open_file_limit() -> Option<u64> {
        getrlimit(Resource::Nofile).current
    }

    /// Whether so many more bytes fit under the `ulimit` now. It touches none of them.
    pub fn has_room(bytes: usize) -> bool {
        MmapMut::map_anon(bytes).is_ok()
    }

    /// glibc would keep a heap for each thread, and `ulimit` counts each at the most that it ever held.
    /// With one heap, the threads must at times wait for each other instead.
    pub fn use_one_heap() {
        // SAFETY: it only sets a parameter, under the allocator's own lock.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

#[cfg(not(unix))]
mod system {
    pub fn ulimit() -> Option<u64> {
        None
    }

    pub fn address_limit() -> Option<u64> {
        None
    }

    pub fn open_file_limit() -> Option<u64> {
        None
    }

    pub fn has_room(_bytes: usize) -> bool {
        true
    }

    pub fn use_one_heap() {}
}
