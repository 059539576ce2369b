//! Taking a task in: it is refused, merges into a live run, or leads a new one.

use super::task::{Caller, Run, Urgency};
use super::{BatchId, Command, Ending, KeyId, Merge, NONE, Policy, Scheduler, Submission, TaskId};
use crate::collections::List;

impl Scheduler {
    /// A handle for an id that is not live. Submit a task with it before polling.
    pub fn open_key(&mut self) -> KeyId {
        self.keys.insert(List::EMPTY)
    }

    /// The task whose work a newcomer with this id would share, or [`NONE`].
    pub fn newest_work(&self, key: KeyId) -> TaskId {
        match self.keys[key].last {
            NONE => NONE,
            run => self.source_of(run),
        }
    }

    /// The one caller of the run that a newcomer of this id and priority would join without changing it, or [`NONE`].
    /// If neither can be cancelled alone they are bound to end alike, and the host may count them as one.
    pub fn sole_caller(&self, key: KeyId, priority: f64) -> TaskId {
        let run = self.keys[key].last;
        let is_sole = run != NONE && self.tasks[run].caller == Caller::Pending && {
            let detail = self.tasks.detail(run);
            detail.guests.is_empty() && detail.urgency.priority >= priority
        };
        if is_sole { run } else { NONE }
    }

    /// Submits a task that has no options.
    pub fn submit_plain(&mut self, batch: BatchId) -> TaskId {
        let task = self.admit(batch);
        if self.waiting < self.options.max_waiting && !self.options.disposed {
            self.waiting += 1;
            self.join_common_line(task);
        } else {
            self.lead_run(task, NONE);
        }
        task
    }

    /// Returns the caller's handle, and whether it shares a run.
    pub fn submit(&mut self, submission: &Submission) -> (TaskId, bool) {
        let &Submission { batch, key, merge, same_work, priority, policy } = submission;
        let task = self.admit(batch);
        let urgency = Urgency { depth: self.depth_in(batch), priority };
        if policy != Policy::PLAIN || urgency != Urgency::PLAIN {
            self.tasks.set_detail(task, policy, urgency);
        }
        self.use_group(policy.group);

        let newest = if key == NONE { NONE } else { self.keys[key].last };
        let shares = newest != NONE
            && self.has_callers(newest)
            && match merge {
                Merge::Join => same_work,
                Merge::Latest => !self.tasks[newest].started,
                Merge::Queue => false,
            };
        if shares {
            self.add_guest(newest, task, merge);
        } else {
            self.lead_run(task, key);
        }
        (task, shares)
    }

    #[inline(always)]
    fn admit(&mut self, batch: BatchId) -> TaskId {
        self.busy = true;
        let order = self.next_order();
        let task = self.tasks.insert(order, batch);
        if batch != NONE {
            self.join_batch(batch, task);
        }
        task
    }

    fn lead_run(&mut self, task: TaskId, key: KeyId) {
        // A feed has one waiting item at most, so it cannot be what fills the queue.
        let is_full = self.waiting >= self.options.max_waiting && !self.is_feed(self.tasks[task].batch);
        if self.options.disposed || is_full {
            return self.refuse(task, key);
        }
        self.waiting += 1;
        self.use_group(self.tasks.detail(task).policy.group);
        let mut state = Run::Queued;
        if key != NONE {
            if !self.keys[key].is_empty() {
                state = Run::Parked;
            }
            self.keys[key].push(&mut self.key_links, task);
            *self.key_of_run.cell(task) = key;
        }
        self.place(task, state);
    }

    #[cold]
    fn refuse(&mut self, task: TaskId, key: KeyId) {
        let ending = if self.options.disposed { Ending::Cancelled(NONE) } else { Ending::QueueFull };
        self.tasks[task].caller = Caller::Decided;
        self.settle(task, ending, 0, true);
        if key != NONE {
            self.announce(Command::ForgetKey(key));
        }
    }

    /// Lets the next run with the same id go, if `run` has one.
    #[inline(always)]
    pub(super) fn release_key(&mut self, run: TaskId) {
        if self.key_of_run.get(run) != NONE {
            self.leave_key(run);
        }
    }

    fn leave_key(&mut self, run: TaskId) {
        let key = core::mem::take(self.key_of_run.cell(run));
        let runs = &mut self.keys[key];
        let was_first = runs.first == run;
        runs.remove(&mut self.key_links, run);
        match runs.first {
            NONE => self.announce(Command::ForgetKey(key)),
            next if was_first => self.unpark(next),
            _ => {}
        }
    }
}
