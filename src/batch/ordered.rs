//! Runs jobs on several threads and delivers their results in the order of the jobs.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};
use std::{fmt, thread};

use super::feed::{Feed, lock};

/// Results that wait for their turn may weigh this much before their workers wait too.
const MAX_WAITING_BYTES: usize = 16 << 20;
/// What a waiting result weighs besides its own bytes.
const OVERHEAD: usize = 1024;
/// More threads than cores help while files are slow to come, but only so far.
const MAX_THREADS_PER_CORE: usize = 4;

/// Calls `work` for each job on `threads` threads (by default, one for each core), and `deliver`
/// for what `work` sends, in the order of the jobs.
///
/// There are at most four threads for each core, and no more than there are jobs.
/// Each thread has one `S` to reuse. Workers wait while `deliver` is slow, so memory stays bounded.
///
/// # Errors
///
/// The first of `deliver`, after which no job is begun.
pub fn run_in_order<J: Send, S: Default, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(&mut S, J, &mut Outbox<R>) + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    run_weighed(jobs, threads, work, |result, _| deliver(result))
}

/// As [`run_in_order`], but `deliver` also gets the weight of each result.
pub(super) fn run_weighed<J: Send, S: Default, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: Option<NonZeroUsize>,
    work: impl Fn(&mut S, J, &mut Outbox<R>) + Sync,
    mut deliver: impl FnMut(R, usize) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut outcome = Ok(());
    let mut deliver = |result, weight| {
        outcome = deliver(result, weight);
        outcome.is_ok()
    };
    let queue = Queue { state: Mutex::new(State::new(&mut deliver)), has_room: Condvar::new() };
    // A single job, as in an editor or a hook, should not pay even for counting the cores.
    let mut jobs = jobs.fuse();
    let mut first_jobs = Vec::from_iter(jobs.by_ref().take(2));
    let wanted = if first_jobs.len() < 2 { 1 } else { usable(threads) };
    first_jobs.extend(jobs.by_ref().take(wanted.saturating_sub(2)));
    let threads = wanted.min(first_jobs.len());
    let jobs = Feed::new(first_jobs.into_iter().chain(jobs).enumerate());
    let run_jobs = || {
        let mut state = S::default();
        while let Some((index, job)) = jobs.next() {
            let mut outbox = Outbox { queue: &queue, index };
            work(&mut state, job, &mut outbox);
            if !outbox.close() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads, those that it gave do the work.
            if thread::Builder::new().spawn_scoped(scope, run_jobs).is_err() {
                break;
            }
        }
        run_jobs();
    });
    outcome
}

fn usable(threads: Option<NonZeroUsize>) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    threads.map_or(cores, |threads| threads.get().min(MAX_THREADS_PER_CORE * cores))
}

/// Where one job sends its results.
pub struct Outbox<'q, 'd, R> {
    queue: &'q Queue<'d, R>,
    index: usize,
}

impl<R> Outbox<'_, '_, R> {
    /// Sends a result, or a part of one, that holds about `bytes` of memory.
    /// Returns whether results are still wanted.
    pub fn send(&mut self, result: R, bytes: usize) -> bool {
        let mut state = lock(&self.queue.state);
        while self.index > state.head && state.waiting_bytes > MAX_WAITING_BYTES && state.is_open {
            state.sleepers += 1;
            state = self.queue.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
        if self.index == state.head {
            state.deliver(result, bytes + OVERHEAD);
        } else if state.is_open {
            state.waiting_bytes += bytes + OVERHEAD;
            state.slot(self.index).results.push((result, bytes + OVERHEAD));
        }
        state.is_open
    }

    /// Ends the job. Returns whether results are still wanted.
    fn close(self) -> bool {
        let mut state = lock(&self.queue.state);
        state.slot(self.index).is_closed = true;
        while state.slots.pop_front_if(|slot| slot.is_closed).is_some() {
            state.head += 1;
            let head = state.head;
            for (result, weight) in std::mem::take(&mut state.slot(head).results) {
                state.waiting_bytes -= weight;
                state.deliver(result, weight);
            }
        }
        if state.sleepers > 0 {
            self.queue.has_room.notify_all();
        }
        state.is_open
    }
}

impl<R> fmt::Debug for Outbox<'_, '_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Outbox").field("job", &self.index).finish_non_exhaustive()
    }
}

/// Lets the other workers go if this one panics, so that the panic is seen rather than a hang.
impl<R> Drop for Outbox<'_, '_, R> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.queue.state).is_open = false;
            self.queue.has_room.notify_all();
        }
    }
}

struct Queue<'d, R> {
    state: Mutex<State<'d, R>>,
    has_room: Condvar,
}

struct State<'d, R> {
    deliver: &'d mut (dyn FnMut(R, usize) -> bool + Send),
    is_open: bool,
    /// The job whose results go out as they come.
    head: usize,
    /// One for each job from the head on.
    slots: VecDeque<Slot<R>>,
    waiting_bytes: usize,
    sleepers: usize,
}

struct Slot<R> {
    results: Vec<(R, usize)>,
    is_closed: bool,
}

impl<'d, R> State<'d, R> {
    fn new(deliver: &'d mut (dyn FnMut(R, usize) -> bool + Send)) -> Self {
        Self {
            deliver,
            is_open: true,
            head: 0,
            slots: VecDeque::new(),
            waiting_bytes: 0,
            sleepers: 0,
        }
    }

    fn deliver(&mut self, result: R, weight: usize) {
        self.is_open = self.is_open && (self.deliver)(result, weight);
    }

    fn slot(&mut self, index: usize) -> &mut Slot<R> {
        let len = self.slots.len().max(index - self.head + 1);
        self.slots.resize_with(len, || Slot { results: Vec::new(), is_closed: false });
        &mut self.slots[index - self.head]
    }
}
