//! Short cuts for a pool in which no task has an option, an id apart, and nothing but the limit holds tasks back. Each
//! does what the general path would, less the steps that cannot apply, or declines and changes nothing.

use super::task::Run;
use super::{BatchId, COMMON_GROUP, Command, Ending, NONE, Scheduler, Settlement, Slicer, TaskId};

impl Scheduler {
    #[inline(always)]
    fn is_express(&self) -> bool {
        self.is_bound_by_limit_alone
            && self.tasks.are_all_plain()
            && self.outbox.is_empty()
            // So no group is in trouble either.
            && self.deadlines.is_empty()
            && self.alarm == f64::INFINITY
            && !self.yielding
    }

    /// [`succeed`](Self::succeed) and the poll after it.
    #[inline(always)]
    pub fn succeed_express(&mut self, run: TaskId, clock: &impl Fn() -> f64) -> Option<Command> {
        if !self.is_express() || self.tasks[run].abandoned {
            return None;
        }
        self.count_group_slots(COMMON_GROUP, 1, -1);
        self.release_key(run);
        let batch = self.tasks[run].batch;
        if batch != NONE {
            self.leave_batch(run, Ending::Succeeded);
            self.count_delivery(batch, Ending::Succeeded, clock);
        }
        self.tasks.remove(run);
        let ending = Ending::Succeeded;
        Some(Command::Settle(Settlement {
            caller: run,
            ending,
            attempts: 1,
            ends_run: true,
            frees: true,
            deferred: false,
        }))
    }

    /// A poll that pulls an item or starts the first in line.
    #[inline(always)]
    pub fn start_express(&mut self, slicer: &mut Slicer, clock: &impl Fn() -> f64) -> Option<Command> {
        if !self.has_slot_and_claimant() || !self.is_express() {
            return None;
        }
        if !self.batches.hungry.is_empty() {
            return Some(self.pull(self.batches.hungry.first));
        }
        if !self.is_common_line_next() || !self.slice_goes_on(slicer, clock) {
            return None;
        }
        let run = self.pop_common_line();
        self.stop_waiting();
        self.count_group_slots(COMMON_GROUP, 1, 1);
        let task = &mut self.tasks[run];
        (task.run, task.started) = (Run::Running, true);
        let batch = task.batch;
        if self.is_feed(batch) {
            self.want_next_item(batch);
        }
        Some(Command::Start { run, source: run, attempt: 1, last: self.has_nothing_more_to_start() })
    }

    /// Whether a poll would give nothing, because all the work that may run is running.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        !self.has_slot_and_claimant() && self.has_work() && self.is_express()
    }

    /// An item of the feed has succeeded. Returns whether its slot is due to the feed's next item, so that the host may
    /// read that from its source.
    #[inline(always)]
    pub fn wants_next_item(&self, feed: BatchId) -> bool {
        let hungry = self.batches.hungry;
        let is_only_claimant = self.waiting == 0 && hungry.first == feed && hungry.last == feed;
        is_only_claimant && self.is_express() && self.slots_taken <= self.limit
    }

    /// The host has the next item at hand. Returns whether that takes over the handle and the slot of the one that
    /// succeeded. No command follows either way.
    #[inline(always)]
    pub fn pass_to_next_item(&mut self, feed: BatchId, slicer: &mut Slicer, clock: &impl Fn() -> f64) -> bool {
        let passes = self.wants_next_item(feed) && self.slice_goes_on(slicer, clock);
        if passes {
            self.count_passed_item(feed);
        }
        passes
    }
}
