//! The order in which things are handed to the host: news first, then deadlines, then starts, then rest.

use super::deadlines::Due;
use super::queue::fits;
use super::task::Run;
use super::{COMMON_GROUP, Command, NONE, Scheduler, Slicer};

impl Scheduler {
    /// The next command. `clock` is read only if something depends on the time.
    pub fn poll(&mut self, slicer: &mut Slicer, clock: &impl Fn() -> f64) -> Option<Command> {
        self.rate.time_last_start(clock);
        loop {
            if !self.outbox.is_empty()
                && let Some(news) = self.poll_news(clock)
            {
                return Some(news);
            }
            if !(self.may_be_overdue && self.handle_next_deadline(clock())) {
                break;
            }
        }
        self.poll_start(slicer, clock).or_else(|| self.poll_rest())
    }

    /// The next command that follows from what has been reported. It starts nothing, so it may be used inside a task.
    pub fn poll_news(&mut self, clock: &impl Fn() -> f64) -> Option<Command> {
        loop {
            match self.outbox.pop_front()? {
                Command::Settle(settlement) => return Some(Command::Settle(self.deliver(settlement, clock))),
                command if self.confirm(command, clock) => return Some(command),
                _ => {}
            }
        }
    }

    /// Frees what the command announces. Returns false if user code has revived that since.
    fn confirm(&mut self, command: Command, clock: &impl Fn() -> f64) -> bool {
        match command {
            Command::Forget(task) => self.tasks.remove(task),
            Command::Complete(batch) => return self.try_to_complete(batch),
            Command::ForgetKey(key) if self.keys.get(key).is_some_and(|runs| runs.is_empty()) => self.keys.remove(key),
            Command::ForgetGroup(group) if self.is_group_spent(group) => self.queue.groups.remove(group),
            Command::ForgetKey(_) | Command::ForgetGroup(_) => return false,
            // Done here, a level at a time, so that a deep family cannot overflow the stack.
            Command::Abort { run, reason } => match self.tasks.detail(run).children {
                NONE => {}
                children => self.cancel_batch(children, reason, clock()),
            },
            _ => {}
        }
        true
    }

    /// The timer has fired.
    pub fn wake(&mut self) {
        self.alarm = f64::INFINITY;
        self.may_be_overdue = true;
    }

    /// Tasks have been submitted. Several may be slow enough to need slicing, whatever ran before them.
    pub fn warn_slicer(&mut self, slicer: &mut Slicer) {
        if core::mem::take(&mut self.has_new_feed) || self.waiting > 1 {
            slicer.read_at_next_start();
        }
    }

    /// The page has had its turn.
    pub fn resume_after_break(&mut self) {
        (self.watching, self.yielding) = (false, false);
    }

    /// Returns whether one was due.
    fn handle_next_deadline(&mut self, now: f64) -> bool {
        if let Some(rate) = self.options.rate {
            self.rate.slide(rate, now);
        }
        match self.deadlines.pop_due(now) {
            Some(Due::Run(run)) => self.handle_run_deadline(run),
            Some(Due::Group(group)) => self.handle_group_deadline(group, now),
            None => self.may_be_overdue = false,
        }
        self.may_be_overdue
    }

    fn poll_start(&mut self, slicer: &mut Slicer, clock: &impl Fn() -> f64) -> Option<Command> {
        if !self.has_slot_and_claimant() {
            return None;
        }
        let may_start = !self.options.paused && !self.yielding;
        if may_start && !self.batches.hungry.is_empty() {
            return Some(self.pull(self.batches.hungry.first));
        }
        let run = self.next_in_line();
        if run == NONE || !fits(self.tasks.detail(run).policy.weight, self.slots_taken, self.limit) {
            return None;
        }
        if self.tasks[run].run == Run::Returning {
            return Some(self.resume_parent(run));
        }
        if !may_start {
            return None;
        }
        // Waiting for the network is itself a break, and watching for one would cost a request a tenth of its time.
        if !self.tasks.detail(run).policy.is_request && !self.slice_goes_on(slicer, clock) {
            self.yielding = slicer.has_run_out();
            self.watching = true;
            return Some(Command::WatchForBreak);
        }
        let is_allowed = self.options.rate.is_none_or(|rate| self.rate.try_start(rate, clock()));
        is_allowed.then(|| self.start(run, clock))
    }

    /// Counts a start, unless the host must first be asked to watch for a break.
    #[inline(always)]
    pub(super) fn slice_goes_on(&self, slicer: &mut Slicer, clock: &impl Fn() -> f64) -> bool {
        slicer.try_start(self.options.slice, self.watching, clock)
    }

    #[inline(always)]
    pub(super) fn has_work(&self) -> bool {
        self.running + self.waiting + self.lending + self.batches.active_feeds > 0
    }

    fn poll_rest(&mut self) -> Option<Command> {
        let has_work = self.has_work();
        // An idle pool keeps no timer. What falls due meanwhile is handled when work comes.
        let alarm = if has_work { self.next_alarm() } else { f64::INFINITY };
        // A timer that is too early costs one idle wake, which is cheaper than moving it for every task.
        if alarm < self.alarm || (alarm.is_infinite() && self.alarm.is_finite()) {
            self.alarm = alarm;
            return Some(Command::Alarm(alarm));
        }
        if has_work {
            return None;
        }
        // A stream that waits for its consumer may be back within the same slice.
        if self.batches.table.len() == 0 {
            self.resume_after_break();
        }
        self.may_be_overdue = !self.deadlines.is_empty();
        let (was_busy, is_vacant) = (core::mem::take(&mut self.busy), self.is_vacant());
        (was_busy || is_vacant).then_some(Command::Rest { was_busy, is_vacant })
    }

    fn next_alarm(&self) -> f64 {
        let rate = self.options.rate.filter(|_| self.waiting > 0 && !self.options.paused);
        rate.map_or(f64::INFINITY, |rate| self.rate.next_opening(rate)).min(self.deadlines.earliest())
    }

    fn is_vacant(&self) -> bool {
        self.batches.table.len() == 0
            && self.queue.groups.len() == 1
            && self.queue.groups[COMMON_GROUP].strain.is_calm()
            && self.rate.is_empty()
            && self.auto_limit.is_none()
    }

    /// How many tasks, ids, batches and named groups are on record. It returns to 0, or something leaks.
    pub fn records(&self) -> usize {
        self.tasks.table().len() + self.keys.len() + self.batches.table.len() + self.queue.groups.len() - 1
    }
}
