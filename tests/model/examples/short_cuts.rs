//! A feature that is not used costs nothing.

use super::{Bench, limit, started};
use wasm_task_pool::sched::{Command, Policy, Submission};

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
