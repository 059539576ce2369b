//! Cancelling. The caller settles at once; the run goes with its last caller.

use super::task::{Caller, Run};
use super::{BatchId, Ending, KeyId, NONE, Reason, Scheduler, TaskId, Verdict};

impl Scheduler {
    /// Cancels one caller, unless it has settled.
    pub fn cancel_caller(&mut self, caller: TaskId, reason: Reason, now: f64) {
        if self.tasks[caller].caller != Caller::Pending {
            return;
        }
        let run = match self.tasks.detail(caller).merged_into {
            NONE => caller,
            run => run,
        };
        self.settle_caller(run, caller, Ending::Cancelled(reason));
        if self.has_callers(run) { self.follow_callers(run) } else { self.drop_run(run, reason, now) }
    }

    /// Cancels every live task with the id. Returns whether there was one.
    pub fn cancel_key(&mut self, key: KeyId, reason: Reason, now: f64) -> bool {
        let mut found = false;
        let mut run = self.keys[key].first;
        while run != NONE {
            let next = self.key_links.get(run).next;
            found |= self.cancel_run(run, reason, now);
            run = next;
        }
        found
    }

    /// Cancels the batch's members and, if it is a feed, the items that it has not pulled.
    pub fn cancel_batch(&mut self, batch: BatchId, reason: Reason, now: f64) {
        self.interrupt_feed(batch, reason);
        loop {
            match self.batches.table[batch].members.first {
                NONE => break,
                caller => self.cancel_caller(caller, reason, now),
            }
        }
    }

    /// Cancels all that is not running or, with `running_too`, everything.
    pub fn cancel_all(&mut self, running_too: bool, now: f64) {
        for batch in self.batches.table.handles() {
            if self.batches.table.get(batch).is_some() {
                self.interrupt_feed(batch, NONE);
            }
        }
        for run in self.tasks.table().handles() {
            let Some(task) = self.tasks.table().get(run) else { continue };
            // A timed-out attempt that still has callers is between attempts as far as they know.
            if task.run != Run::None && (running_too || task.is_waiting() || task.abandoned) {
                self.cancel_run(run, NONE, now);
            }
        }
    }

    fn cancel_run(&mut self, run: TaskId, reason: Reason, now: f64) -> bool {
        let was_live = self.has_callers(run);
        if was_live {
            self.settle_callers(run, Ending::Cancelled(reason));
            self.drop_run(run, reason, now);
        }
        was_live
    }

    /// Stops a run that has lost its last caller.
    pub(super) fn drop_run(&mut self, run: TaskId, reason: Reason, now: f64) {
        if self.tasks[run].is_waiting() {
            self.displace(run);
            self.deadlines.clear_run(run);
            self.stop_waiting();
            self.retire(run);
        } else if !self.tasks[run].abandoned {
            self.learn_from(run, &Verdict::Withdrawn.into(), now);
            self.abandon(run, reason, now);
        }
    }
}
