//! A feature that is not used costs nothing.

use super::{Bench, limit, started};
use wasm_task_pool::sched::{BatchId, Command, Merge, NONE, Policy, Submission};

fn no_clock() -> f64 {
    panic!("nothing needs the time")
}

#[test]
fn tasks_with_no_options_take_the_express_path() {
    let Bench { mut scheduler, mut slicer, .. } = Bench::new(limit(2));
    let feed = scheduler.open_feed(false, Some(u64::MAX));
    assert_eq!(scheduler.poll(&mut slicer, &no_clock), Some(Command::Pull(feed)));
    let item = scheduler.submit_plain(feed);
    assert!(scheduler.start_express(&mut slicer, &no_clock).is_some());
    assert_eq!(scheduler.poll(&mut slicer, &no_clock), Some(Command::Pull(feed)));
    scheduler.submit_plain(feed);
    assert!(scheduler.start_express(&mut slicer, &no_clock).is_some());
    assert!(scheduler.pass_to_next_item(feed, &mut slicer, &no_clock));
    assert!(scheduler.succeed_express(item, &no_clock).is_some());
}

#[test]
fn a_task_with_only_an_id_takes_the_express_path() {
    let Bench { mut scheduler, mut slicer, .. } = Bench::new(limit(1));
    let key = scheduler.open_key();
    let (run, _) = scheduler.submit(&Submission { key, ..Submission::PLAIN });
    assert!(scheduler.start_express(&mut slicer, &no_clock).is_some());
    assert!(scheduler.is_quiet());
    assert!(scheduler.succeed_express(run, &no_clock).is_some());
    assert_eq!(scheduler.poll(&mut slicer, &no_clock), Some(Command::ForgetKey(key)));
}

#[test]
fn a_task_behind_its_id_neither_starts_early_nor_loses_its_place() {
    for slots in [1, 2] {
        let Bench { mut scheduler, mut slicer, .. } = Bench::new(limit(slots));
        let queued = Submission { key: scheduler.open_key(), merge: Merge::Queue, ..Submission::PLAIN };
        let [first, second] = [(); 2].map(|()| scheduler.submit(&queued).0);
        scheduler.poll(&mut slicer, &no_clock);
        assert_eq!(scheduler.start_express(&mut slicer, &no_clock), None);
        scheduler.submit_plain(NONE);
        scheduler.succeed_express(first, &no_clock);
        let next = scheduler.start_express(&mut slicer, &no_clock).or_else(|| scheduler.poll(&mut slicer, &no_clock));
        assert_eq!(started(&[next.unwrap()]), [second]);
    }
}

/// A pool of one slot, in which the first item of a feed runs.
fn feeding(buffer: u64) -> (Bench, BatchId) {
    let mut bench = Bench::new(limit(1));
    let feed = bench.scheduler.open_feed(false, Some(buffer));
    bench.drain();
    bench.scheduler.submit_plain(feed);
    bench.drain();
    (bench, feed)
}

#[test]
fn a_slot_is_passed_on_until_the_buffer_is_full_whatever_maps_come_and_go() {
    for has_map in [false, true] {
        let (mut bench, stream) = feeding(3);
        if has_map {
            let map = bench.scheduler.open_feed(false, Some(u64::MAX));
            bench.scheduler.close_feed(map);
            bench.drain();
        }
        let passes = [(); 3].map(|()| bench.scheduler.pass_to_next_item(stream, &mut bench.slicer, &no_clock));
        assert_eq!(passes, [true, true, false]);
    }
}

#[test]
fn a_slot_is_not_passed_on_over_a_waiting_task() {
    let (mut bench, stream) = feeding(2);
    let task = bench.scheduler.submit_plain(NONE);
    assert!(!bench.scheduler.pass_to_next_item(stream, &mut bench.slicer, &no_clock));
    bench.scheduler.cancel_caller(task, NONE, bench.now);
    bench.drain();
    assert!(bench.scheduler.pass_to_next_item(stream, &mut bench.slicer, &no_clock));
}

#[test]
fn a_start_says_when_there_is_no_need_to_poll_again() {
    for (slots, tasks) in [(2, 3), (3, 2)] {
        let mut bench = Bench::new(limit(slots));
        bench.submit_plain(tasks);
        assert!(matches!(bench.drain()[..], [Command::Start { last: false, .. }, Command::Start { last: true, .. }]));
    }
}

#[test]
fn the_clock_is_read_only_for_a_task_that_needs_it() {
    let timed = Policy { timeout: 5.0, ..Policy::PLAIN };
    let request = Policy { is_request: true, ..Policy::PLAIN };
    for (policy, readings) in [(Policy { weight: 2, ..Policy::PLAIN }, 0), (timed, 1), (request, 1)] {
        let mut bench = Bench::new(limit(1));
        bench.submit(policy);
        assert_eq!(started(&bench.drain()).len(), 1);
        assert_eq!(bench.clock_readings.get(), readings);
    }
}

#[test]
fn the_timer_is_not_moved_for_each_task() {
    let mut bench = Bench::new(limit(1));
    let runs = [(); 2].map(|()| bench.submit(Policy { timeout: 50.0, ..Policy::PLAIN }));
    assert!(bench.drain().contains(&Command::Alarm(1050.0)));
    bench.now += 10.0;
    assert!(matches!(bench.succeed(runs[0])[..], [Command::Settle(_), Command::Start { last: true, .. }]));
    assert_eq!(bench.wake_at(1050.0), [Command::Alarm(1060.0)]);
}

#[test]
fn records_counts_tasks_ids_batches_and_named_groups() {
    let mut bench = Bench::new(limit(1));
    let scheduler = &mut bench.scheduler;
    for _ in 0..3 {
        let (key, batch, group) = (scheduler.open_key(), scheduler.open_batch(false), scheduler.open_group());
        scheduler.submit(&Submission { key, batch, policy: Policy { group, ..Policy::PLAIN }, ..Submission::PLAIN });
    }
    assert_eq!(scheduler.records(), 12);
}

#[test]
fn a_shrunk_scheduler_starts_its_handles_again() {
    let mut bench = Bench::new(limit(1));
    let runs = bench.submit_plain(3);
    bench.drain();
    for &run in &runs {
        bench.succeed(run);
    }
    bench.scheduler.shrink();
    assert_eq!(bench.submit_plain(3), runs);
}
