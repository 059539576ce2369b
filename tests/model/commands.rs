//! Each command is held to the ledger, and then user code gets its chance.

use crate::host::Host;
use crate::ledger::{Caller, Debt, State};
use wasm_task_pool::sched::{Command, Ending, HoldReason, Limit, NONE, Settlement, TaskId};

impl Host {
    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Start { run, source, attempt, .. } => return self.start(run, source, attempt),
            Command::Pull(batch) => return self.pull(self.ledger.batch_at(batch)),
            Command::Expire(run) => return self.expire(self.ledger.run_at(run)),
            Command::Forget(task) => return self.free(task),
            Command::ForgetKey(key) => return self.forget_key(key),
            Command::ForgetGroup(group) => return self.forget_group(group),
            Command::Alarm(at) => return self.alarm = at,
            Command::WatchForBreak => return self.is_watching = true,
            Command::Detach(run) => return self.detach(self.ledger.run_at(run)),
            Command::Resume(run) => return self.resume(run),
            Command::Settle(settlement) => self.settle(settlement),
            Command::Abort { run, reason } => {
                self.take_owed(command);
                let is_parent = |&run: &usize| self.ledger.runs[run].children.is_some();
                let attempt = self.ledger.runs_where(|it| self.ledger.callers[it.leader].handle == run).pop();
                if let Some(parent) = attempt.filter(is_parent) {
                    self.ledger.cancel_batch(self.ledger.runs[parent].children.unwrap(), reason);
                }
            }
            Command::Retry { run, attempt, delay } => {
                self.take_owed(Command::Retry { run, attempt, delay: 0.0 });
                let latest = self.ledger.runs_where(|it| self.ledger.callers[it.leader].handle == run).pop();
                self.check_retry_delay(latest.unwrap(), delay);
            }
            Command::Interrupt { .. } | Command::Room => self.take_owed(command),
            Command::Complete(handle) => {
                let batch = self.ledger.batch_at(handle);
                assert!(self.is_finished(batch) && self.ledger.batches[batch].depth == 0, "a batch completes last");
                self.ledger.batches[batch].is_over = true;
            }
            Command::Hold { group, reason } => self.follow_hold(group, Some(reason)),
            Command::Release(group) => self.follow_hold(group, None),
            Command::Limit(limit) => assert!((1..=6).contains(&limit)),
            Command::Rest { was_busy, is_vacant } => self.rest(was_busy, is_vacant),
        }
        self.check_counts();
        self.run_user_code();
    }

    fn take_owed(&mut self, command: Command) {
        let place = self.ledger.owed.iter().position(|owed| *owed == command);
        self.ledger.owed.remove(place.unwrap_or_else(|| panic!("nothing calls for {command:?}")));
    }

    pub fn start(&mut self, handle: TaskId, source: TaskId, attempt: u32) {
        let index = self.ledger.run_at(handle);
        assert_eq!(self.ledger.runs[index].state, State::Waiting, "attempts do not overlap");
        assert_eq!(source, self.ledger.source_of(index), "a run does the work of its newest caller");
        self.check_is_next(index);
        self.ledger.stop_waiting(index, State::Running);
        self.ledger.count_turn(self.ledger.runs[index].policy.group);
        let run = &mut self.ledger.runs[index];
        run.attempts += 1;
        run.deadline = self.ledger.now + run.policy.timeout;
        assert_eq!(attempt, run.attempts);
        self.starts.push(self.ledger.now);
        self.check_counts();
        self.run_user_code();
        // The call itself takes time, and the rate counts from its end.
        *self.starts.last_mut().unwrap() = self.ledger.now;
    }

    fn pull(&mut self, batch: usize) {
        assert!(self.has_open_slot(), "an item is pulled only for an open slot");
        assert!(!self.ledger.has_item_on_the_way(batch), "items are pulled one at a time");
        let feed = self.ledger.batches[batch].feed.as_mut().unwrap();
        assert!(feed.may_be_pulled(), "the buffer holds");
        feed.pulled += 1;
        feed.is_pulling = true;
        let is_async = feed.source.is_async;
        self.run_user_code();
        if !is_async {
            self.supply(batch);
        }
    }

    fn settle(&mut self, told: Settlement) {
        let is_owed = |caller: &Caller| caller.handle == told.caller && caller.debt != Debt::Told;
        let index = self.ledger.callers.iter().position(is_owed).expect("a caller settles once");
        let Caller { debt, run, batch, .. } = self.ledger.callers[index];
        assert_eq!(debt, Debt::Owed { ending: told.ending, attempts: told.attempts });
        self.ledger.callers[index].debt = Debt::Told;
        let has_others =
            self.ledger.callers.iter().any(|other| run.is_some() && other.run == run && other.debt != Debt::Told);
        assert_eq!(told.ends_run, !has_others, "a run's last caller ends it");
        if told.frees {
            self.free(told.caller);
        }
        assert_eq!(told.deferred, batch.is_some_and(|batch| self.leave_batch(batch, told.ending)));
    }

    /// Returns whether a parent must get its slots back before it hears of this.
    fn leave_batch(&mut self, index: usize, ending: Ending) -> bool {
        let is_cancelled = matches!(ending, Ending::Cancelled(_));
        if self.ledger.batches[index].stops_on_error && !is_cancelled && ending != Ending::Succeeded {
            self.ledger.cancel_batch(index, NONE);
        }
        if self.ledger.batches[index].depth == 0 || !self.is_finished(index) {
            return false;
        }
        self.ledger.batches[index].is_over = true;
        let Some(parent) = self.ledger.batches[index].parent else { return false };
        let parent = &mut self.ledger.runs[parent];
        (parent.children, parent.state) = (None, if is_cancelled { State::Running } else { State::Returning });
        !is_cancelled
    }

    fn resume(&mut self, handle: TaskId) {
        if self.ledger.owed.contains(&Command::Resume(handle)) {
            return self.take_owed(Command::Resume(handle));
        }
        let parent = self.ledger.run_at(handle);
        assert_eq!(self.ledger.runs[parent].state, State::Returning);
        self.check_is_next(parent);
        self.ledger.runs[parent].state = State::Running;
    }

    fn follow_hold(&mut self, handle: u32, hold: Option<HoldReason>) {
        let group = self.ledger.groups.iter_mut().find(|group| group.handle == handle && group.is_troubled).unwrap();
        assert_ne!(std::mem::replace(&mut group.hold, hold).is_some(), hold.is_some(), "holds and releases alternate");
    }

    fn detach(&mut self, run: usize) {
        let attempt = &self.ledger.runs[run];
        assert!(attempt.is_abandoned && attempt.deadline <= self.ledger.now, "an attempt gets all its grace");
        self.ledger.end_attempt(run);
    }

    fn free(&mut self, handle: TaskId) {
        let ledger = &self.ledger;
        assert!(self.handles_in_use.remove(&handle), "a handle is freed once");
        assert!(ledger.callers.iter().all(|caller| caller.handle != handle || caller.debt == Debt::Told));
        assert!(ledger.runs.iter().all(|run| run.state == State::Over || ledger.callers[run.leader].handle != handle));
    }

    fn forget_key(&mut self, key: u32) {
        let (&id, _) = self.keys.iter().find(|(_, handle)| **handle == key).expect("a key is forgotten once");
        assert_eq!(self.ledger.live_runs_with(id), [], "a live id is remembered");
        self.keys.remove(&id);
    }

    fn forget_group(&mut self, handle: u32) {
        let ledger = &mut self.ledger;
        let name =
            (1..3).find(|&name| ledger.groups[name as usize].handle == handle).expect("a group is forgotten once");
        assert!(ledger.runs.iter().all(|run| run.state == State::Over || run.policy.group != name));
        assert_eq!(ledger.groups[name as usize].hold, None);
        ledger.groups[name as usize] = Default::default();
    }

    fn rest(&mut self, was_busy: bool, is_vacant: bool) {
        assert!(!self.has_work(), "a pool with work does not rest");
        assert_eq!(was_busy, std::mem::take(&mut self.is_busy), "idle is announced once for each spell of work");
        assert!(self.handles_in_use.is_empty() && self.keys.is_empty() && self.alarm.is_infinite());
        // A stream that waits for its consumer keeps watching.
        if self.ledger.batches.iter().all(|batch| batch.is_over) && std::mem::take(&mut self.is_watching) {
            self.slicer.handle_break();
        }
        if was_busy && self.ledger.callers.len().is_multiple_of(2) {
            self.scheduler.shrink();
        }
        if is_vacant {
            assert_eq!(self.scheduler.records(), 0);
            assert!(matches!(self.options.limit, Limit::Fixed(_)), "an automatic limit is remembered");
            self.ledger.groups[0].is_troubled = false;
        }
    }
}
