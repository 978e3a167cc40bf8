//! How many threads may work. Whatever starts one goes by this number.

use std::num::NonZero;
use std::sync::LazyLock;
use std::{env, thread};

/// `RAYON_NUM_THREADS`, or else the number of cores. The first call settles it.
pub fn thread_count() -> NonZero<usize> {
    static COUNT: LazyLock<NonZero<usize>> = LazyLock::new(|| {
        let chosen = env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
        chosen.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN)
    });
    *COUNT
}
