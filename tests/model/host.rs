//! Polls when the shell would and at no other time, so that a lost wake-up shows.

use crate::ledger::{Debt, Ledger, State};
use crate::script::{Action, Name, Script, Timing};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use wasm_task_pool::sched::{COMMON_GROUP, Command, KeyId, Limit, Options, Scheduler, Slicer, TaskId};

const LONG_AFTER: f64 = 1e7;

pub struct Host {
    pub scheduler: Scheduler,
    pub slicer: Slicer,
    pub ledger: Ledger,
    pub options: Options,
    steps: VecDeque<(Timing, Action)>,
    pub handles_in_use: BTreeSet<TaskId>,
    pub keys: BTreeMap<Name, KeyId>,
    pub starts: Vec<f64>,
    /// How many of them came before the rate now in force.
    pub starts_before_rate: usize,
    pub alarm: f64,
    pub is_watching: bool,
    pub is_busy: bool,
    pub is_scheduled: bool,
    /// In a callback, where what is cancelled is reported only afterwards.
    pub is_reporting: bool,
}

impl Host {
    pub fn play(Script { options, steps }: Script) {
        let mut host = Self {
            scheduler: Scheduler::new(7),
            slicer: Slicer::default(),
            ledger: Ledger::default(),
            options,
            steps,
            handles_in_use: BTreeSet::new(),
            keys: BTreeMap::new(),
            starts: Vec::new(),
            starts_before_rate: 0,
            alarm: f64::INFINITY,
            is_watching: false,
            is_busy: false,
            is_scheduled: false,
            is_reporting: false,
        };
        host.ledger.groups[0].handle = COMMON_GROUP;
        host.configure(options);
        while let Some((timing, action)) = host.steps.pop_front() {
            if timing != Timing::AtOnce {
                host.come_to_rest();
            }
            host.act(action);
        }
        host.wind_down();
    }

    pub fn clock(&self) -> impl Fn() -> f64 + use<> {
        let now = self.ledger.now;
        move || now
    }

    /// User code is running, and may do what the script has next.
    pub fn run_user_code(&mut self) {
        use Action::*;
        while let Some((Timing::Inside(skips), action)) = self.steps.front_mut() {
            if *skips > 0 || matches!(action, Succeed(_) | Fail(..) | Wait(_) | Break | Online) {
                return *skips = skips.saturating_sub(1);
            }
            let (_, action) = self.steps.pop_front().unwrap();
            self.act(action);
        }
    }

    pub fn poll(&mut self) -> Option<Command> {
        let clock = self.clock();
        let command = self.scheduler.start_express(&mut self.slicer, &clock);
        if command.is_some() || self.scheduler.is_quiet() {
            return command;
        }
        self.scheduler.poll(&mut self.slicer, &clock)
    }

    /// Carries out `first` and what follows it.
    pub fn drain(&mut self, first: Option<Command>) {
        let mut next = first;
        for _ in 0..10_000 {
            let Some(command) = next else { return };
            self.is_reporting = !matches!(command, Command::Start { .. } | Command::Pull(_) | Command::Rest { .. });
            let is_last = matches!(command, Command::Start { last: true, .. } | Command::Rest { .. });
            let was_scheduled = self.is_scheduled;
            self.execute(command);
            self.is_reporting = false;
            if is_last {
                return;
            }
            self.is_scheduled = was_scheduled;
            next = self.poll();
        }
        panic!("polling comes to an end");
    }

    pub fn poll_and_drain(&mut self) {
        let first = self.poll();
        self.drain(first);
    }

    /// Reports what a cancellation has settled.
    pub fn flush(&mut self) {
        if !std::mem::replace(&mut self.is_reporting, true) {
            while let Some(command) = self.scheduler.poll_news(&self.clock()) {
                self.execute(command);
            }
            self.is_reporting = false;
        }
    }

    /// Runs the microtasks, and the timer if it is due.
    pub fn come_to_rest(&mut self) {
        for _ in 0..1000 {
            if std::mem::take(&mut self.is_scheduled) {
                self.scheduler.warn_slicer(&mut self.slicer);
            } else if self.alarm <= self.ledger.now {
                self.alarm = f64::INFINITY;
                self.scheduler.wake();
                self.ledger.end_back_offs();
            } else {
                self.ledger.end_back_offs();
                return self.check_at_rest();
            }
            self.poll_and_drain();
        }
        panic!("the timer does not spin");
    }

    pub fn wait(&mut self, duration: f64) {
        self.come_to_rest();
        let end = self.ledger.now + duration;
        while self.ledger.now < end {
            self.ledger.now = self.alarm.min(end);
            self.come_to_rest();
        }
    }

    pub fn has_work(&self) -> bool {
        let is_active = |batch| self.is_hungry(batch) || self.ledger.has_item_on_the_way(batch);
        self.ledger.runs.iter().any(|run| run.state != State::Over) || (0..self.ledger.batches.len()).any(is_active)
    }

    pub fn check_counts(&self) {
        let (scheduler, ledger) = (&self.scheduler, &self.ledger);
        assert_eq!(scheduler.running(), ledger.count(State::Running), "running");
        assert_eq!(scheduler.waiting(), ledger.count(State::Waiting), "waiting");
        match self.options.limit {
            Limit::Fixed(limit) => assert_eq!(scheduler.limit(), limit),
            Limit::Auto { min, max } => assert!((min.into()..=max.into()).contains(&scheduler.limit())),
        }
    }

    fn check_at_rest(&self) {
        let ledger = &self.ledger;
        self.check_counts();
        self.check_no_slot_is_idle();
        assert_eq!(ledger.owed, [], "nothing is left unsaid");
        assert!(!ledger.callers.iter().any(|caller| matches!(caller.debt, Debt::Owed { .. })), "callers are told");
        assert!(ledger.runs.iter().all(|run| run.deadline > ledger.now), "no timeout or grace is overdue");
        for (index, batch) in ledger.batches.iter().enumerate() {
            assert_eq!(batch.is_over, self.is_finished(index), "a batch completes with its last member");
        }
        assert!(self.keys.keys().all(|&id| !ledger.live_runs_with(id).is_empty()), "an id is forgotten with its runs");
        assert_eq!(self.scheduler.is_busy(), self.is_busy);
        assert!(self.is_busy || !self.has_work(), "a pool with work is busy");
        let has_open_feed = ledger.batches.iter().any(|batch| batch.feed.as_ref().is_some_and(|feed| !feed.is_closed));
        assert!(!self.is_busy || self.has_work() || has_open_feed, "a pool with no work says so");
        assert!(self.is_busy || self.alarm.is_infinite(), "an idle pool holds no timer");
    }

    pub fn is_finished(&self, batch: usize) -> bool {
        self.ledger.members(batch).all(|member| member.debt == Debt::Told)
            && self.ledger.batches[batch].feed.as_ref().is_none_or(|feed| feed.is_closed)
    }

    /// Lets everything succeed. A parent ends before its children only if ids have tied them in a knot.
    fn wind_down(&mut self) {
        self.act(Action::SetPaused(false));
        for _ in 0..2000 {
            for action in [Action::Supply(0), Action::Consume(0), Action::Break] {
                self.act(action);
            }
            self.come_to_rest();
            let running = self.ledger.runs_where(|run| run.state == State::Running);
            let lending = self.ledger.runs_where(|run| run.is_attempting());
            if let Some(&run) = running.first().or(lending.first().filter(|_| self.alarm.is_infinite())) {
                self.succeed(run);
            } else if self.alarm.is_finite() {
                self.wait(self.alarm - self.ledger.now + 1.0);
            } else if !self.is_busy && self.ledger.batches.iter().all(|batch| batch.is_over) {
                return self.check_nothing_is_left();
            }
        }
        panic!("all work comes to an end");
    }

    fn check_nothing_is_left(&mut self) {
        assert!(self.ledger.callers.iter().all(|caller| caller.debt == Debt::Told), "every caller has settled");
        assert!(self.handles_in_use.is_empty(), "every handle is free");
        // An idle pool forgets a server's trouble when it is next polled.
        for _ in 0..4 {
            self.ledger.now += LONG_AFTER;
            self.poll_and_drain();
        }
        assert_eq!(self.scheduler.records(), 0);
        self.configure(Options::DEFAULT);
        assert_eq!(self.poll(), Some(Command::Rest { was_busy: false, is_vacant: true }));
    }
}
