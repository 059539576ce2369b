//! The callers of a run: its leader and the guests that merged into it. Until it starts, a run does the work of its
//! newest caller. It always has the urgency of its most urgent one.

use super::task::{Caller, Run};
use super::{Command, Ending, KeyId, Merge, NONE, Scheduler, Settlement, TaskId};

impl Scheduler {
    pub(super) fn has_callers(&self, run: TaskId) -> bool {
        self.first_caller(run) != NONE
    }

    fn first_caller(&self, run: TaskId) -> TaskId {
        if self.tasks[run].caller == Caller::Pending { run } else { self.tasks.detail(run).guests.first }
    }

    fn next_caller(&self, run: TaskId, caller: TaskId) -> TaskId {
        if caller == run { self.tasks.detail(run).guests.first } else { self.tasks[caller].link.next }
    }

    /// The task that holds the run's work. From the first attempt on, the host keeps that with the run itself.
    pub(super) fn source_of(&self, run: TaskId) -> TaskId {
        let newest_guest = self.tasks.detail(run).guests.last;
        if newest_guest == NONE || self.tasks[run].started { run } else { newest_guest }
    }

    pub(super) fn add_guest(&mut self, run: TaskId, guest: TaskId, merge: Merge) {
        let mut guests = self.tasks.detail(run).guests;
        guests.push(&mut self.tasks, guest);
        let host = self.tasks.detail_mut(run);
        host.guests = guests;
        let (policy, urgency, has_bids) = (host.policy, host.urgency, !host.bids.is_empty());

        let detail = self.tasks.detail_mut(guest);
        detail.merged_into = run;
        let differs = detail.wanted_urgency != urgency;
        if merge == Merge::Join {
            // It wants the run as it is, also if the caller that made it so leaves.
            let own = core::mem::replace(&mut detail.wanted_policy, policy);
            self.use_group(policy.group);
            self.stop_using_group(own.group);
        }
        if has_bids {
            self.bid(run, guest);
        } else if differs {
            self.for_each_caller(run, &|this, caller| this.bid(run, caller));
        }
        self.follow_callers(run);
    }

    fn for_each_caller(&mut self, run: TaskId, visit: &dyn Fn(&mut Self, TaskId)) {
        let mut caller = self.first_caller(run);
        while caller != NONE {
            visit(self, caller);
            caller = self.next_caller(run, caller);
        }
    }

    fn bid(&mut self, run: TaskId, caller: TaskId) {
        let rank = self.tasks.detail(caller).wanted_urgency.rank(0);
        self.tasks.detail_mut(run).bids.set(&mut self.bid_places, caller, rank);
    }

    /// Brings the run's urgency and policy into line with its callers.
    pub(super) fn follow_callers(&mut self, run: TaskId) {
        let (task, detail) = (&self.tasks[run], self.tasks.detail(run));
        let most_urgent = detail.bids.first().map_or(self.first_caller(run), |bid| bid.1);
        let urgency = self.tasks.detail(most_urgent).wanted_urgency;
        let policy = if task.started { detail.policy } else { self.tasks.detail(self.source_of(run)).wanted_policy };
        if urgency == detail.urgency && policy == detail.policy {
            return;
        }
        let old_group = detail.policy.group;
        let state = task.is_waiting().then(|| self.displace(run));
        let detail = self.tasks.detail_mut(run);
        (detail.urgency, detail.policy) = (urgency, policy);
        self.use_group(policy.group);
        self.stop_using_group(old_group);
        if let Some(state) = state {
            self.place(run, state);
        }
    }

    /// Moves the waiting runs with this id. Returns whether there was one.
    pub fn set_priority(&mut self, key: KeyId, priority: f64) -> bool {
        let mut moved = false;
        let mut run = self.keys[key].first;
        while run != NONE {
            if self.tasks[run].is_waiting() {
                moved = true;
                self.for_each_caller(run, &|this, caller| {
                    this.tasks.detail_mut(caller).wanted_urgency.priority = priority;
                    if !this.tasks.detail(run).bids.is_empty() {
                        this.bid(run, caller);
                    }
                });
                self.follow_callers(run);
            }
            run = self.key_links.get(run).next;
        }
        moved
    }

    /// Settles every caller of the run, oldest first.
    pub(super) fn settle_callers(&mut self, run: TaskId, ending: Ending) {
        loop {
            match self.first_caller(run) {
                NONE => break,
                caller => self.settle_caller(run, caller, ending),
            }
        }
    }

    pub(super) fn settle_caller(&mut self, run: TaskId, caller: TaskId, ending: Ending) {
        let detail = self.tasks.detail(run);
        if !detail.guests.is_empty() || !detail.bids.is_empty() {
            self.remove_merged_caller(run, caller);
        }
        self.tasks[caller].caller = Caller::Decided;
        self.settle(caller, ending, self.tasks.attempts(run), !self.has_callers(run));
    }

    fn remove_merged_caller(&mut self, run: TaskId, caller: TaskId) {
        let detail = self.tasks.detail_mut(run);
        detail.bids.remove(&mut self.bid_places, caller);
        if caller != run {
            let mut guests = detail.guests;
            guests.remove(&mut self.tasks, caller);
            self.tasks.detail_mut(run).guests = guests;
        }
    }

    /// For a caller that has just been marked `Decided`.
    pub(super) fn settle(&mut self, caller: TaskId, ending: Ending, attempts: u32, ends_run: bool) {
        self.announce(Command::Settle(Settlement {
            caller,
            ending,
            attempts,
            ends_run,
            frees: false,
            deferred: false,
        }));
        if self.tasks[caller].batch != NONE {
            self.leave_batch(caller, ending);
        }
        self.stop_using_group(self.tasks.detail(caller).wanted_policy.group);
    }

    /// Completes a settlement as it goes out to the host.
    pub(super) fn deliver(&mut self, mut settlement: Settlement, clock: &impl Fn() -> f64) -> Settlement {
        let task = &mut self.tasks[settlement.caller];
        task.caller = Caller::Told;
        // The run may outlive the batch.
        let batch = core::mem::take(&mut task.batch);
        settlement.frees = task.run == Run::None;
        if settlement.frees {
            self.tasks.remove(settlement.caller);
        }
        settlement.deferred = batch != NONE && self.count_delivery(batch, settlement.ending, clock);
        settlement
    }

    /// Ends a run that has no caller, slot or place left.
    pub(super) fn retire(&mut self, run: TaskId) {
        self.tasks[run].run = Run::None;
        if self.tasks[run].caller == Caller::Told {
            self.announce(Command::Forget(run));
        }
        self.release_key(run);
        self.stop_using_group(self.tasks.detail(run).policy.group);
    }
}
