//! Building many tables on all cores, while their locks are still being read.
//!
//! This thread reads, rayon's threads build and write, and one more prints the paths. For each lock
//! the printer is sent the channel on which its path will come, which keeps the input's order.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::{panic, thread};

use anyhow::{Context, Result};
use locktable::cli::console::Progress;
use locktable::cli::{command, files, threads};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// The locks that wait for a thread hold at most about this many codes, and number at most 256.
const WAITING_CODES: usize = 100_000_000;

/// A table on its way, and how much progress it stands for.
type Pending = (Receiver<Result<PathBuf>>, u64);

/// Runs `jobs`, each of which writes a table and gives its path, and comes with the progress that
/// it stands for. It stops at the first error, once every path before it is printed.
pub fn build<Job: FnOnce() -> Result<PathBuf> + Send>(
    jobs: impl Iterator<Item = Result<(Job, u64)>>,
    wheels: usize,
    progress: &Progress,
) -> Result<()> {
    let Some(pool) = start_builders(wheels) else {
        return build_alone(jobs, progress);
    };
    let waiting = (WAITING_CODES / 10_usize.pow(wheels as u32)).min(256);
    let (queue, pending) = mpsc::sync_channel(pool.current_num_threads() + waiting);
    thread::scope(|scope| {
        let Ok(printer) = threads::spawn_scoped(scope, || print_paths(pending, progress)) else {
            return build_alone(jobs, progress);
        };
        let read = pool.in_place_scope_fifo(move |tasks| {
            for job in jobs {
                let (job, steps) = job?;
                let (done, path) = mpsc::sync_channel(1);
                if queue.send((path, steps)).is_err() {
                    break;
                }
                tasks.spawn_fifo(move |_| _ = done.send(job()));
            }
            Ok(())
        });
        printer.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(read)
    })
}

/// There are none if this thread is to work alone.
fn start_builders(wheels: usize) -> Option<ThreadPool> {
    let count = threads::count_for_building(wheels).get();
    let spawn = |builder: ThreadBuilder| threads::spawn(|| builder.run()).map(drop);
    (count > 1)
        .then(|| ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build().ok())?
}

fn build_alone(
    jobs: impl Iterator<Item = Result<(impl FnOnce() -> Result<PathBuf>, u64)>>,
    progress: &Progress,
) -> Result<()> {
    for job in jobs {
        let (job, steps) = job?;
        flush(&mut line(job()?))?;
        progress.advance(steps);
    }
    Ok(())
}

fn print_paths(pending: Receiver<Pending>, progress: &Progress) -> Result<()> {
    let mut lines = Vec::new();
    while let Some((path, steps)) = receive(&pending, &mut lines)? {
        match receive(&path, &mut lines)?.context("a builder has stopped")? {
            Ok(path) => lines.extend(line(path)),
            Err(error) => return flush(&mut lines).and(Err(error)),
        }
        progress.advance(steps);
    }
    Ok(())
}

fn line(path: PathBuf) -> Vec<u8> {
    [path.as_os_str().as_encoded_bytes(), b"\n"].concat()
}

/// Prints what there is before it waits.
fn receive<T>(channel: &Receiver<T>, lines: &mut Vec<u8>) -> Result<Option<T>> {
    match channel.try_recv() {
        Ok(message) => Ok(Some(message)),
        Err(_) => flush(lines).map(|()| channel.recv().ok()),
    }
}

/// The tables matter even if nobody reads their paths.
fn flush(lines: &mut Vec<u8>) -> Result<()> {
    match files::print(&std::mem::take(lines)) {
        Err(error) if command::is_closed_pipe(&error) => Ok(()),
        printed => printed,
    }
}
