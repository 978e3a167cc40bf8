//! Two threads that take turns to read and to write, and work at the same time in between.
//!
//! ```text
//! one     read 1 | answer 1    | write 1 | read 3 | answer 3    |
//! other          | read 2 | answer 2     | write 2 | read 4 | ...
//! ```
//!
//! The reader and the right to write are batons, passed through channels. So the reader needs no
//! lock, the output stays in order, and a thread that ends takes the other one with it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use anyhow::Result;

/// A batch takes about as long as waking a thread, so a thread stays awake for this long.
const PATIENCE: Duration = Duration::from_micros(500);

/// The other thread has ended the run, and has the reason.
#[derive(Debug, thiserror::Error)]
#[error("the other thread has stopped")]
pub struct Stopped;

/// One thread's hold on something that goes round.
pub struct Baton<T> {
    held: Option<T>,
    from: Receiver<T>,
    to: Sender<T>,
}

impl<T> Baton<T> {
    fn alone(value: T) -> Baton<T> {
        let (to, from) = mpsc::channel();
        Baton { held: Some(value), from, to }
    }

    /// A hold for a second thread, which gets the value after this one.
    fn share(&mut self) -> Baton<T> {
        let (to, from) = mpsc::channel();
        Baton { held: None, from, to: std::mem::replace(&mut self.to, to) }
    }

    /// Waits for it, unless it is here already.
    pub fn hold(&mut self) -> Result<&mut T, Stopped> {
        let began = Instant::now();
        while self.held.is_none() {
            match self.from.try_recv() {
                Err(TryRecvError::Empty) if began.elapsed() < PATIENCE => thread::yield_now(),
                arrived => {
                    self.held = Some(arrived.or_else(|_| self.from.recv()).map_err(|_| Stopped)?)
                }
            }
        }
        self.held.as_mut().ok_or(Stopped)
    }

    /// Hands it on, if it is here.
    pub fn pass(&mut self) {
        if let Some(value) = self.held.take() {
            // If the other thread has ended, the next `hold` says so.
            let _ = self.to.send(value);
        }
    }
}

/// What one thread needs to take its turns.
pub struct Turns<R> {
    pub reading: Baton<R>,
    pub writing: Baton<()>,
}

impl<R> Turns<R> {
    pub fn alone(reader: R) -> Turns<R> {
        Turns { reading: Baton::alone(reader), writing: Baton::alone(()) }
    }
}

/// Runs `work` on two threads, or on this one if there is no second.
pub fn run<R: Send>(reader: R, work: impl Fn(Turns<R>) -> Result<()> + Sync) -> Result<()> {
    let (mut turns, work) = (Turns::alone(reader), &work);
    if thread::available_parallelism().is_ok_and(|cores| cores.get() == 1) {
        return work(turns);
    }
    thread::scope(|scope| {
        let (invite, invitation) = mpsc::channel();
        let Ok(other) =
            thread::Builder::new().spawn_scoped(scope, move || work(invitation.recv()?))
        else {
            return work(turns);
        };
        let _ =
            invite.send(Turns { reading: turns.reading.share(), writing: turns.writing.share() });
        let outcomes =
            [work(turns), other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))];
        outcomes
            .into_iter()
            .filter(|outcome| !outcome.as_ref().is_err_and(|error| error.is::<Stopped>()))
            .collect()
    })
}
