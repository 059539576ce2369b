//! The record of a task: 24 bytes, plus a [`Detail`] only if it uses an option other than an id.

use super::{BatchId, NONE, Policy, TaskId};
use crate::collections::{Heap, Link, LinkStore, List, Rank, Table};
use core::ops::{Index, IndexMut};

/// Where the run that a task leads is.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// The task leads no run: it merged into another, was refused, or its run is over.
    None,
    Queued,
    /// Behind an earlier run with its id, or between attempts.
    Parked,
    Running,
    /// Running, with its slots lent to its children.
    Lending,
    /// Running, and queued to get its slots back.
    Returning,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Pending,
    /// Its settlement is in the outbox.
    Decided,
    Told,
}

pub struct Task {
    /// In one of: its group's line, its group's parked runs, the guests of the run that it merged into.
    pub link: Link,
    pub order: u32,
    pub batch: BatchId,
    detail: u32,
    pub run: Run,
    pub caller: Caller,
    pub started: bool,
    /// The attempt was cancelled or timed out, and has not ended yet.
    pub abandoned: bool,
}

impl Task {
    pub fn is_waiting(&self) -> bool {
        matches!(self.run, Run::Queued | Run::Parked)
    }
}

/// How soon a caller wants its run. `depth` counts the parents above it.
#[derive(Clone, Copy, PartialEq)]
pub struct Urgency {
    pub depth: u32,
    pub priority: f64,
}

impl Urgency {
    pub const PLAIN: Self = Self { depth: 0, priority: 0.0 };

    pub fn rank(self, order: u32) -> Rank {
        Rank { tier: self.depth, priority: self.priority, order }
    }
}

pub struct Detail {
    // As a caller.
    pub wanted_policy: Policy,
    pub wanted_urgency: Urgency,
    pub merged_into: TaskId,

    // As a run.
    pub policy: Policy,
    pub urgency: Urgency,
    /// The callers that merged into it.
    pub guests: List,
    /// All its callers by urgency. Empty until two of them differ.
    pub bids: Heap,
    pub children: BatchId,
    pub restarts: u32,
    pub retries_spent: u32,
    /// Known only for attempts that something needs to time.
    pub started_at: Option<f64>,
    pub retry_at: f64,
}

impl Detail {
    pub const fn new(policy: Policy, urgency: Urgency) -> Self {
        Self {
            wanted_policy: policy,
            wanted_urgency: urgency,
            merged_into: NONE,
            policy,
            urgency,
            guests: List::EMPTY,
            bids: Heap::EMPTY,
            children: NONE,
            restarts: 0,
            retries_spent: 0,
            started_at: None,
            retry_at: 0.0,
        }
    }
}

static PLAIN: Detail = Detail::new(Policy::PLAIN, Urgency::PLAIN);

#[derive(Default)]
pub struct Tasks {
    tasks: Table<Task>,
    details: Table<Detail>,
}

impl Tasks {
    pub fn insert(&mut self, order: u32, batch: BatchId) -> TaskId {
        let (link, run, caller) = (Link::default(), Run::None, Caller::Pending);
        self.tasks.insert(Task { link, order, batch, detail: NONE, run, caller, started: false, abandoned: false })
    }

    pub fn remove(&mut self, task: TaskId) {
        let detail = self.tasks[task].detail;
        if detail != NONE {
            self.details.remove(detail);
        }
        self.tasks.remove(task);
    }

    /// For a task that has none.
    #[inline(never)]
    pub fn set_detail(&mut self, task: TaskId, policy: Policy, urgency: Urgency) {
        self.tasks[task].detail = self.details.insert(Detail::new(policy, urgency));
    }

    pub fn are_all_plain(&self) -> bool {
        self.details.len() == 0
    }

    pub fn table(&self) -> &Table<Task> {
        &self.tasks
    }

    #[inline(always)]
    pub fn detail(&self, task: TaskId) -> &Detail {
        match self.tasks[task].detail {
            NONE => &PLAIN,
            detail => &self.details[detail],
        }
    }

    #[inline(never)]
    pub fn detail_mut(&mut self, task: TaskId) -> &mut Detail {
        if self.tasks[task].detail == NONE {
            self.set_detail(task, Policy::PLAIN, Urgency::PLAIN);
        }
        &mut self.details[self.tasks[task].detail]
    }

    /// The attempts that `run` has started.
    pub fn attempts(&self, run: TaskId) -> u32 {
        u32::from(self[run].started) + self.detail(run).restarts
    }
}

impl LinkStore for Tasks {
    #[inline(always)]
    fn link(&mut self, task: TaskId) -> &mut Link {
        &mut self[task].link
    }
}

impl Index<TaskId> for Tasks {
    type Output = Task;

    #[inline(always)]
    fn index(&self, task: TaskId) -> &Task {
        &self.tasks[task]
    }
}

impl IndexMut<TaskId> for Tasks {
    #[inline(always)]
    fn index_mut(&mut self, task: TaskId) -> &mut Task {
        &mut self.tasks[task]
    }
}
