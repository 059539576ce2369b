//! What users have asked for and what they are owed. Records are never removed, and refer to each other by index.

use crate::script::{Name, Source};
use wasm_task_pool::sched::{BatchId, Command, Ending, HoldReason, NONE, Policy, Reason, TaskId};

/// Parents above it, then priority.
pub type Urgency = (u32, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Debt {
    Pending,
    Owed { ending: Ending, attempts: u32 },
    Told,
}

pub struct Caller {
    pub handle: TaskId,
    pub debt: Debt,
    pub run: Option<usize>,
    pub batch: Option<usize>,
    pub urgency: Urgency,
    pub policy: Policy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Waiting,
    Running,
    Lending,
    Returning,
    Over,
}

pub struct Run {
    /// Its first caller. Callers are in the order of submission, so this is also its place in line.
    pub leader: usize,
    pub id: Option<Name>,
    pub state: State,
    /// Those that are pending, oldest first.
    pub callers: Vec<usize>,
    pub policy: Policy,
    pub urgency: Urgency,
    pub attempts: u32,
    /// The least and the most retries that it may have spent: a group under strain has a say.
    pub spent: (u32, u32),
    /// The earliest and the latest end of its back-off.
    pub back_off: Option<(f64, f64)>,
    /// It failed when its group may have been short of patience, which sends a run to the back.
    pub may_have_made_way: bool,
    /// When the attempt times out or, once abandoned, its grace ends.
    pub deadline: f64,
    pub is_abandoned: bool,
    pub children: Option<usize>,
    /// The tick from which it has certainly been in its group's line.
    pub in_line_since: Option<u32>,
}

impl Run {
    pub fn is_attempting(&self) -> bool {
        !matches!(self.state, State::Waiting | State::Over)
    }
}

#[derive(Default)]
pub struct Batch {
    pub handle: BatchId,
    pub stops_on_error: bool,
    pub feed: Option<Feed>,
    /// Above 0 for children.
    pub depth: u32,
    pub parent: Option<usize>,
    pub is_over: bool,
}

pub struct Feed {
    pub source: Source,
    pub pulled: u64,
    pub consumed: u64,
    pub is_pulling: bool,
    pub is_closed: bool,
}

impl Feed {
    pub fn may_be_pulled(&self) -> bool {
        !self.is_closed && self.pulled - self.consumed < self.source.buffer.unwrap_or(1024)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Group {
    /// [`NONE`] while the scheduler has no record of it.
    pub handle: u32,
    /// It may be under strain, so when it admits a run is its own affair.
    pub is_troubled: bool,
    pub hold: Option<HoldReason>,
    pub last_turn: Option<u32>,
    /// A retry goes back to the front, and may take its group with it.
    pub has_retried: bool,
}

#[derive(Default)]
pub struct Ledger {
    pub callers: Vec<Caller>,
    pub runs: Vec<Run>,
    pub batches: Vec<Batch>,
    pub groups: [Group; 3],
    /// Commands that must come, other than settlements.
    pub owed: Vec<Command>,
    pub room_wanted: u32,
    /// Counts starts.
    pub tick: u32,
    pub now: f64,
    pub grace: f64,
}

impl Ledger {
    pub fn runs_where(&self, test: impl Fn(&Run) -> bool) -> Vec<usize> {
        (0..self.runs.len()).filter(|&run| test(&self.runs[run])).collect()
    }

    pub fn count(&self, state: State) -> u32 {
        self.runs.iter().filter(|run| run.state == state).count() as u32
    }

    pub fn live_runs_with(&self, id: Name) -> Vec<usize> {
        self.runs_where(|run| run.id == Some(id) && run.state != State::Over)
    }

    pub fn handle_of(&self, run: usize) -> TaskId {
        self.callers[self.runs[run].leader].handle
    }

    pub fn run_at(&self, handle: TaskId) -> usize {
        let found = self.runs_where(|run| run.state != State::Over && self.callers[run.leader].handle == handle);
        assert_eq!(found.len(), 1, "one live run has the handle");
        found[0]
    }

    pub fn batch_at(&self, handle: BatchId) -> usize {
        self.batches.iter().position(|batch| batch.handle == handle && !batch.is_over).expect("a live batch")
    }

    pub fn members(&self, batch: usize) -> impl Iterator<Item = &Caller> {
        self.callers.iter().filter(move |caller| caller.batch == Some(batch))
    }

    /// The caller whose work the run would do now.
    pub fn source_of(&self, run: usize) -> TaskId {
        let run = &self.runs[run];
        self.callers[*run.callers.last().filter(|_| run.attempts == 0).unwrap_or(&run.leader)].handle
    }

    pub fn open_run(&mut self, leader: usize, id: Option<Name>) {
        let Caller { policy, urgency, .. } = self.callers[leader];
        self.callers[leader].run = Some(self.runs.len());
        self.runs.push(Run {
            leader,
            id,
            state: State::Waiting,
            callers: vec![leader],
            policy,
            urgency,
            attempts: 0,
            spent: (0, 0),
            back_off: None,
            may_have_made_way: false,
            deadline: f64::INFINITY,
            is_abandoned: false,
            children: None,
            in_line_since: None,
        });
    }

    /// A run is as urgent as its most urgent caller and, until it starts, does what its newest asks.
    pub fn follow_callers(&mut self, run: usize) {
        let run = &mut self.runs[run];
        let callers = || run.callers.iter().map(|&caller| &self.callers[caller]);
        run.urgency = callers().map(|caller| caller.urgency).reduce(|a, b| if b > a { b } else { a }).unwrap();
        let policy = callers().next_back().unwrap().policy;
        if run.attempts == 0 && policy != run.policy {
            (run.policy, run.in_line_since) = (policy, None);
        }
    }

    pub fn decide(&mut self, caller: usize, ending: Ending) {
        let Caller { run, batch, .. } = self.callers[caller];
        let attempts = run.map_or(0, |run| self.runs[run].attempts);
        self.callers[caller].debt = Debt::Owed { ending, attempts };
        if let Some(run) = run {
            self.runs[run].callers.retain(|&other| other != caller);
        }
        // A map that lost an item without running it cannot go on.
        if let (Some(batch), Ending::Cancelled(reason), 0) = (batch, ending, attempts) {
            self.interrupt(batch, reason);
        }
    }

    pub fn decide_all(&mut self, run: usize, ending: Ending) {
        for caller in self.runs[run].callers.clone() {
            self.decide(caller, ending);
        }
    }

    pub fn cancel_caller(&mut self, caller: usize, reason: Reason) {
        if self.callers[caller].debt != Debt::Pending {
            return;
        }
        let run = self.callers[caller].run.unwrap();
        self.decide(caller, Ending::Cancelled(reason));
        if !self.runs[run].callers.is_empty() {
            self.follow_callers(run);
        } else if self.runs[run].state == State::Waiting {
            self.stop_waiting(run, State::Over);
        } else {
            self.abandon(run, reason);
        }
    }

    pub fn cancel_run(&mut self, run: usize, reason: Reason) {
        for caller in self.runs[run].callers.clone() {
            self.cancel_caller(caller, reason);
        }
    }

    pub fn cancel_batch(&mut self, batch: usize, reason: Reason) {
        self.interrupt(batch, reason);
        for caller in 0..self.callers.len() {
            if self.callers[caller].batch == Some(batch) {
                self.cancel_caller(caller, reason);
            }
        }
    }

    pub fn cancel_all(&mut self, running_too: bool) {
        for batch in 0..self.batches.len() {
            self.interrupt(batch, NONE);
        }
        for run in self.runs_where(|run| running_too || run.state == State::Waiting || run.is_abandoned) {
            self.cancel_run(run, NONE);
        }
    }

    pub fn interrupt(&mut self, batch: usize, reason: Reason) {
        let Batch { handle, feed, .. } = &mut self.batches[batch];
        if let Some(feed) = feed.as_mut().filter(|feed| !feed.is_closed) {
            (feed.is_closed, feed.is_pulling) = (true, false);
            self.owed.push(Command::Interrupt { batch: *handle, reason });
        }
    }

    pub fn abandon(&mut self, run: usize, reason: Reason) {
        if !std::mem::replace(&mut self.runs[run].is_abandoned, true) {
            self.runs[run].deadline = self.now + self.grace;
            self.owed.push(Command::Abort { run: self.handle_of(run), reason });
        }
    }

    pub fn stop_waiting(&mut self, run: usize, state: State) {
        let run = &mut self.runs[run];
        (run.state, run.back_off, run.in_line_since) = (state, None, None);
        if self.count(State::Waiting) < self.room_wanted {
            self.room_wanted = 0;
            self.owed.push(Command::Room);
        }
    }

    pub fn end_attempt(&mut self, run: usize) {
        let run = &mut self.runs[run];
        run.state = if run.callers.is_empty() { State::Over } else { State::Waiting };
        (run.is_abandoned, run.deadline) = (false, f64::INFINITY);
        if let Some(children) = run.children.take() {
            self.batches[children].parent = None;
        }
    }
}
