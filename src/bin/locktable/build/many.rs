//! Building many tables on all cores, while their locks are still being read.
//!
//! This thread reads, the builders build and write, and one more thread prints the paths. For each lock
//! the printer is sent the channel on which its path will come, which keeps the input's order.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::ScopedJoinHandle;
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result};
use locktable::cli::console::Progress;
use locktable::cli::{command, files, threads};

use super::queue::Queue;

/// The locks that wait for a thread hold at most about this many codes, and number at most 256.
const WAITING_CODES: usize = 100_000_000;

/// After a failure, a reader that takes longer than this to stop is waiting for its input.
const TIME_TO_STOP: Duration = Duration::from_millis(100);

/// A job, and the channel for its path.
type Task<Job> = (Job, SyncSender<Result<PathBuf>>);

/// A table on its way, and how much progress it stands for.
type Pending = (Receiver<Result<PathBuf>>, u64);

/// Runs `jobs`, each of which writes a table and gives its path, and comes with the progress that
/// it stands for. It stops at the first error, once every path before it is printed.
pub fn build<Job: FnOnce() -> Result<PathBuf> + Send>(
    jobs: impl Iterator<Item = Result<(Job, u64)>>,
    wheels: usize,
    progress: &Progress,
) -> Result<()> {
    let count = threads::count_for_building(wheels).get();
    if count == 1 {
        return build_alone(jobs, progress);
    }
    let waiting = (WAITING_CODES / 10_usize.pow(wheels as u32)).min(256);
    let (to_printer, pending) = mpsc::sync_channel(count + waiting);
    let tasks = &Queue::new();
    thread::scope(|scope| {
        let start_builder = |_| threads::spawn_scoped(scope, || run_tasks(tasks)).ok();
        let builders = Vec::from_iter((0..count).map_while(start_builder));
        if builders.is_empty() {
            return build_alone(jobs, progress);
        }
        let print_and_stop = move || {
            let printed = print_paths(&pending, progress);
            tasks.close();
            builders.into_iter().for_each(join);
            match printed {
                // Nothing can interrupt a read, and the input may be a pipe that stays open.
                Err(error) if !has_reader_stopped(&pending) => files::exit_with_error(&error),
                printed => printed,
            }
        };
        let Ok(printer) = threads::spawn_scoped(scope, print_and_stop) else {
            tasks.close();
            return build_alone(jobs, progress);
        };
        let read = hand_out(jobs, tasks, to_printer);
        join(printer).and(read)
    })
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

/// Reads the jobs, until they end or the `tasks` are closed.
fn hand_out<Job>(
    jobs: impl Iterator<Item = Result<(Job, u64)>>,
    tasks: &Queue<Task<Job>>,
    to_printer: SyncSender<Pending>,
) -> Result<()> {
    for job in jobs {
        let (job, steps) = job?;
        let (done, path) = mpsc::sync_channel(1);
        if tasks.push((job, done)).is_err() || to_printer.send((path, steps)).is_err() {
            break;
        }
    }
    Ok(())
}

/// What a builder does. After a failure, no builder starts another table.
fn run_tasks(tasks: &Queue<Task<impl FnOnce() -> Result<PathBuf>>>) {
    while let Some((job, done)) = tasks.take() {
        let outcome = job();
        if outcome.is_err() {
            tasks.close();
        }
        let _ = done.send(outcome);
    }
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Waits a moment for the reader to let go of its end of the channel.
fn has_reader_stopped(pending: &Receiver<Pending>) -> bool {
    loop {
        if let Err(cause) = pending.recv_timeout(TIME_TO_STOP) {
            return cause == RecvTimeoutError::Disconnected;
        }
    }
}

fn print_paths(pending: &Receiver<Pending>, progress: &Progress) -> Result<()> {
    let mut lines = Vec::new();
    while let Some((path, steps)) = receive(pending, &mut lines)? {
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
