//! What runs when. No JavaScript, clock or I/O: the host reports what happened, passes the time in, and calls
//! [`Scheduler::poll`] for what to do next until there is nothing.
//!
//! Every submitted task is a *caller*, which settles once. A task that does not merge also leads a *run*, which
//! other callers may share. A run makes one *attempt* at a time.
//!
//! A handle is freed by the command that announces it, at the moment that command is polled. So the host's tables
//! agree with these whenever user code runs, and user code may call anything.

mod attempt;
mod auto_limit;
mod batch;
mod callers;
mod cancel;
mod command;
mod deadlines;
mod express;
mod family;
mod feed;
mod holds;
mod options;
mod poll;
mod queue;
mod rate;
mod retry;
mod slicer;
mod strain;
mod submit;
mod task;
mod verdict;

pub use command::{Command, Ending, HoldReason, Settlement};
pub use options::{Limit, Merge, Options, Policy, Rate, Replay, Submission};
pub use slicer::Slicer;
pub use verdict::{Failure, Verdict};

pub use crate::collections::NONE;
use crate::collections::{Column, Links, List, Places, Table};
use std::collections::VecDeque;

pub type TaskId = u32;
pub type BatchId = u32;
pub type GroupId = u32;
/// Stands for a user's task id while a run has it.
pub type KeyId = u32;
/// The host's token for why something was cancelled. [`NONE`] asks for a plain `AbortError`.
pub type Reason = u32;

/// The group of the tasks that name none.
pub const COMMON_GROUP: GroupId = 1;

pub struct Scheduler {
    options: Options,
    /// Not paused, and with no rate, group limit or automatic limit.
    is_bound_by_limit_alone: bool,
    /// The limit in force.
    limit: u64,
    slots_taken: u64,
    running: u32,
    waiting: u32,
    /// Runs that have started and lent their slots to their children.
    lending: u32,
    /// Numbers submissions and the groups' turns.
    counter: u32,

    tasks: task::Tasks,
    bid_places: Places,
    /// The runs of each id, oldest first.
    keys: Table<List>,
    key_links: Links,
    key_of_run: Column<KeyId>,
    queue: queue::Queue,
    batches: batch::Batches,
    deadlines: deadlines::Deadlines,
    rate: rate::Window,
    auto_limit: Option<auto_limit::AutoLimit>,
    random: fastrand::Rng,

    outbox: VecDeque<Command>,
    /// Work has come since the last [`Command::Rest`].
    busy: bool,
    /// The host is watching for the page's next turn on this pool's behalf.
    watching: bool,
    /// Nothing starts until the page has had a turn.
    yielding: bool,
    /// A feed has opened since the slicer was last warned.
    has_new_feed: bool,
    /// [`Command::Room`] is due once fewer than this many wait.
    room_wanted: u32,
    /// A deadline may have passed without the host being told to wake for it, or the host has just woken.
    may_be_overdue: bool,
    /// When the host's timer will fire.
    alarm: f64,
}

impl Scheduler {
    /// `seed` sets the jitter of retries.
    pub fn new(seed: u64) -> Self {
        Self {
            options: Options::DEFAULT,
            is_bound_by_limit_alone: true,
            limit: 1,
            slots_taken: 0,
            running: 0,
            waiting: 0,
            lending: 0,
            counter: 0,
            tasks: Default::default(),
            bid_places: Default::default(),
            keys: Default::default(),
            key_links: Default::default(),
            key_of_run: Default::default(),
            queue: queue::Queue::new(),
            batches: Default::default(),
            deadlines: Default::default(),
            rate: Default::default(),
            auto_limit: None,
            random: fastrand::Rng::with_seed(seed),
            outbox: VecDeque::new(),
            busy: false,
            watching: false,
            yielding: false,
            has_new_feed: false,
            room_wanted: 0,
            may_be_overdue: false,
            alarm: f64::INFINITY,
        }
    }

    pub fn configure(&mut self, options: Options) {
        let previous = core::mem::replace(&mut self.options, options);
        match options.limit {
            Limit::Fixed(limit) => {
                self.auto_limit = None;
                self.limit = limit;
            }
            Limit::Auto { min, max } if self.auto_limit.is_none() || previous.limit != options.limit => {
                self.limit = self.auto_limit.insert(auto_limit::AutoLimit::new(min, max)).limit().into();
            }
            Limit::Auto { .. } => {}
        }
        self.is_bound_by_limit_alone =
            !options.paused && options.rate.is_none() && options.group_limit == u64::MAX && self.auto_limit.is_none();
        if options.rate.is_none() {
            self.rate.clear();
        }
        if options.group_limit != previous.group_limit {
            self.review_every_group();
        }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// Runs that hold slots.
    pub fn running(&self) -> u32 {
        self.running
    }

    /// Runs that have yet to start, or are between attempts.
    pub fn waiting(&self) -> u32 {
        self.waiting
    }

    /// Whether a [`Command::Rest`] is still to come.
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Asks for one [`Command::Room`] when fewer than `count` runs wait. More than that wait now.
    pub fn want_room(&mut self, count: u32) {
        self.room_wanted = self.room_wanted.max(count);
    }

    /// Frees the tables that a large job left behind. Only straight after [`Command::Rest`], when they are empty.
    pub fn shrink(&mut self) {
        self.tasks = Default::default();
        self.keys = Default::default();
        self.key_links = Default::default();
        self.key_of_run = Default::default();
        self.outbox = VecDeque::new();
    }

    fn next_order(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(1);
        self.counter
    }

    fn announce(&mut self, command: Command) {
        self.outbox.push_back(command);
    }
}
