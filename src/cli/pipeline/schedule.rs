//! Numbered jobs that are prepared on any thread, and finished one at a time and in order.
//!
//! Every thread runs the same loop: it finishes the next job if that is prepared, or else prepares a
//! new one. A job that is prepared too early is left on the board for whoever finishes the one before
//! it. So a thread sleeps only when so many jobs wait that more would waste memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};

use crate::cli::mutex::hold;
use crate::cli::{memory, threads};

/// At most this many jobs for each thread have been begun and not finished.
const JOBS_A_THREAD: u64 = 2;

/// Does the jobs from 0 up to `count`, until one fails. Each thread has a worker of its own.
///
/// The value of a job is used again for a later one, so that its buffers are too.
pub fn in_order<Worker, Job: Default + Send>(
    count: u64,
    threads: u64,
    new_worker: impl Fn() -> Worker + Sync,
    prepare: impl Fn(&mut Worker, u64, &mut Job) + Sync,
    mut finish: impl FnMut(&mut Worker, &mut Job) -> Result<()> + Send,
) -> Result<()> {
    // The others begin after the first job, which may teach `prepare` something.
    let mut worker = new_worker();
    let mut first = Job::default();
    prepare(&mut worker, 0, &mut first);
    finish(&mut worker, &mut first)?;

    let board = Board {
        begun: 1,
        finished: 1,
        prepared: BTreeMap::new(),
        spare: vec![first],
        outcome: Ok(()),
    };
    let schedule = Schedule {
        count,
        most_open: threads * JOBS_A_THREAD,
        board: Mutex::new(board),
        has_changed: Condvar::new(),
    };
    // The board lets only one thread finish at a time, so nobody ever waits for this lock.
    let finish = Mutex::new(finish);
    let work = |mut worker: Worker| {
        let _alarm = PanicAlarm(&schedule);
        while let Some(task) = schedule.next_task() {
            match task {
                Task::Prepare(number, mut job) => {
                    prepare(&mut worker, number, &mut job);
                    schedule.board().prepared.insert(number, job);
                }
                Task::Finish(mut job) => {
                    let outcome = hold(&finish)(&mut worker, &mut job);
                    schedule.end_turn(job, outcome);
                }
            }
        }
    };
    thread::scope(|scope| {
        // Under a limit, no thread takes a job, and memory for it, until all have started.
        let gate = memory::ulimit().map(|_| schedule.board());
        for _ in 1..threads {
            // A thread that can't be started leaves more work for the others.
            let _ = threads::spawn_scoped(scope, || work(new_worker()));
        }
        drop(gate);
        work(worker);
    });
    schedule.board.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

struct Schedule<Job> {
    count: u64,
    most_open: u64,
    board: Mutex<Board<Job>>,
    has_changed: Condvar,
}

struct Board<Job> {
    /// How many jobs have been begun, and so the number of the next.
    begun: u64,
    /// How many have been finished.
    finished: u64,
    prepared: BTreeMap<u64, Job>,
    /// The values of finished jobs. The last is the likeliest to be in this core's cache.
    spare: Vec<Job>,
    outcome: Result<()>,
}

enum Task<Job> {
    Prepare(u64, Job),
    Finish(Job),
}

impl<Job: Default> Schedule<Job> {
    /// Waits until there is something to do, or nothing is left.
    fn next_task(&self) -> Option<Task<Job>> {
        let mut board = self.board();
        while board.finished < self.count && board.outcome.is_ok() {
            let Board { begun, finished, .. } = *board;
            if let Some(job) = board.prepared.remove(&finished) {
                return Some(Task::Finish(job));
            }
            if begun < self.count && begun - finished < self.most_open {
                board.begun += 1;
                return Some(Task::Prepare(begun, board.spare.pop().unwrap_or_default()));
            }
            board = self.has_changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
        self.has_changed.notify_all();
        None
    }

    fn end_turn(&self, job: Job, outcome: Result<()>) {
        let mut board = self.board();
        board.finished += 1;
        board.spare.push(job);
        if outcome.is_err() {
            board.outcome = outcome;
        }
        // There is room for one more job.
        self.has_changed.notify_one();
    }
}

impl<Job> Schedule<Job> {
    fn board(&self) -> MutexGuard<'_, Board<Job>> {
        hold(&self.board)
    }
}

/// Ends the run if its thread panics. The others would wait for its job for ever.
struct PanicAlarm<'a, Job>(&'a Schedule<Job>);

impl<Job> Drop for PanicAlarm<'_, Job> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.board().outcome = Err(anyhow!("a thread has panicked"));
            self.0.has_changed.notify_all();
        }
    }
}
