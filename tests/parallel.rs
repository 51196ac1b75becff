//! The parallel run: order, back-pressure, leaving early, and panics.

#![cfg(feature = "batch")]

use std::collections::HashSet;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use pylex::batch::{Outbox, in_order, run_in_order};

const MEGABYTE: usize = 1 << 20;
/// Workers that nothing holds back would get through all jobs in this time.
const A_WHILE: Duration = Duration::from_millis(100);

fn threads(count: usize) -> Option<NonZeroUsize> {
    NonZeroUsize::new(count)
}

#[test]
fn parts_come_in_the_order_of_their_jobs() {
    let work = |(): &mut (), job: usize, outbox: &mut Outbox<usize>| {
        (0..job % 3).for_each(|part| _ = outbox.send(10 * job + part, job * 1000));
    };
    let want = Vec::from_iter((0..5000).flat_map(|job| (0..job % 3).map(move |it| 10 * job + it)));
    for count in [1, 2, 7] {
        assert_eq!(Vec::from_iter(in_order(0..5000, threads(count), work).unwrap()), want);
    }
}

#[test]
fn workers_wait_for_a_slow_first_job() {
    let (begun, begun_meanwhile) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |(): &mut (), job: usize, outbox: &mut Outbox<()>| {
        if job == 0 {
            thread::sleep(A_WHILE);
            begun_meanwhile.store(begun.load(SeqCst), SeqCst);
        }
        begun.fetch_add(1, SeqCst);
        outbox.send((), MEGABYTE);
    };
    let Ok(()) = run_in_order(0..1000, threads(4), work, Ok::<(), Infallible>);
    assert!(begun_meanwhile.into_inner() <= 20);
    assert_eq!(begun.into_inner(), 1000);
}

#[test]
fn workers_wait_for_the_consumer_and_end_when_it_leaves() {
    let (begun, (alive, all_gone)) = (Arc::new(AtomicUsize::new(0)), mpsc::channel::<()>());
    let counter = begun.clone();
    let results = in_order(0..1000, threads(4), move |(): &mut (), job: usize, outbox| {
        let _held_until_the_threads_end = &alive;
        counter.fetch_add(1, SeqCst);
        outbox.send(job, MEGABYTE);
    });
    let mut results = results.unwrap();
    assert_eq!(results.next(), Some(0));
    thread::sleep(A_WHILE);
    drop(results);
    assert!(all_gone.recv().is_err());
    assert!(begun.load(SeqCst) <= 32, "{begun:?}");
}

#[test]
fn a_panic_reaches_the_consumer_while_others_wait() {
    let work = |(): &mut (), job: usize, outbox: &mut Outbox<usize>| {
        if job == 3 {
            thread::sleep(A_WHILE);
            panic!("in a job");
        }
        outbox.send(job, MEGABYTE);
    };
    let mut seen = Vec::new();
    let results = in_order(0..1000, threads(4), work).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| results.for_each(|job| seen.push(job)))).is_err());
    assert_eq!(seen, [0, 1, 2]);
}

#[test]
fn there_are_no_more_threads_than_can_be_of_use() {
    #[derive(Clone, Copy)]
    struct Worker(thread::ThreadId);

    static MADE: AtomicUsize = AtomicUsize::new(0);
    impl Default for Worker {
        fn default() -> Self {
            MADE.fetch_add(1, SeqCst);
            Self(thread::current().id())
        }
    }
    for (jobs, most) in [(2, 2), (10_000, 4 * thread::available_parallelism().unwrap().get())] {
        let seen = Mutex::new(HashSet::new());
        let work =
            |worker: &mut Worker, _, _: &mut Outbox<()>| _ = seen.lock().unwrap().insert(worker.0);
        let Ok(()) = run_in_order(0..jobs, threads(200_000), work, Ok::<(), Infallible>);
        assert!((seen.into_inner().unwrap().len()..=most).contains(&MADE.swap(0, SeqCst)));
    }
}
