//! What users, tasks and the clock do, at random.

use proptest::prelude::*;
use std::collections::VecDeque;
use wasm_task_pool::sched::{Failure, Limit, Merge, Options, Policy, Rate, Replay, Verdict};

/// Chooses among whatever the action can apply to when its moment comes.
pub type Pick = usize;
/// An id's or a group's name. Group 0 is the common one.
pub type Name = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task {
    pub id: Option<Name>,
    pub merge: Merge,
    pub same_work: bool,
    pub priority: f64,
    /// Its `group` is a name.
    pub policy: Policy,
}

impl Task {
    pub const PLAIN: Self = Self {
        id: None,
        merge: Merge::Join,
        same_work: true,
        priority: 0.0,
        policy: Policy { group: 0, ..Policy::PLAIN },
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub task: Task,
    pub items: u32,
    /// A stream's buffer, or `None` for the default. A map's has no bound.
    pub buffer: Option<u64>,
    pub is_async: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    Submit(Task),
    SubmitChild(Pick, Task),
    OpenBatch {
        stops_on_error: bool,
        tasks: Vec<Task>,
    },
    ExtendBatch(Pick, Task),
    OpenFeed {
        stops_on_error: bool,
        source: Source,
    },
    /// An asynchronous source gives its item.
    Supply(Pick),
    Consume(Pick),
    CancelCaller(Pick),
    CancelId(Name),
    CancelBatch(Pick),
    Clear,
    Dispose,
    SetPriority(Name, f64),
    Configure(Options),
    SetPaused(bool),
    WantRoom(Pick),
    /// Code runs this long, and no timer can fire meanwhile.
    Spend(f64),
    // These come from the event loop, so never inside a callback.
    Succeed(Pick),
    Fail(Pick, Failure),
    Wait(f64),
    Break,
    Online,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    AtRest,
    /// Straight after the last action, with no poll between.
    AtOnce,
    /// In a task or a callback, after this many others.
    Inside(u8),
}

#[derive(Debug)]
pub struct Script {
    pub options: Options,
    pub steps: VecDeque<(Timing, Action)>,
}

/// Each script leaves out a random set of features, so that those it has meet often.
struct Dice {
    random: fastrand::Rng,
    features: u64,
}

impl Dice {
    fn any<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    /// The first choice, unless the script has the feature.
    fn vary<T: Copy>(&mut self, feature: Feature, choices: &[T]) -> T {
        let choice = self.any(choices);
        if self.has(feature) { choice } else { choices[0] }
    }

    fn task(&mut self) -> Task {
        let retries = self.vary(Feature::Retries, &[0, 1, 3]);
        let policy = Policy {
            group: self.vary(Feature::Groups, &[0, 1, 2]),
            weight: self.vary(Feature::Weights, &[1, 1, 2, 5]),
            timeout: self.vary(Feature::Timeouts, &[f64::INFINITY, 10.0, 35.0]),
            retries,
            delay: self.vary(Feature::Retries, &[0.0, 8.0]),
            max_delay: self.vary(Feature::Retries, &[0.0, 20.0, 1000.0]),
            replay: self.vary(Feature::Writes, &[Replay::Always, Replay::IfUnapplied, Replay::Never]),
            is_request: self.vary(Feature::Writes, &[false, true]),
        };
        Task {
            id: self.vary(Feature::Ids, &[None, Some(0), Some(0), Some(1), Some(2)]),
            merge: self.vary(Feature::Ids, &[Merge::Join, Merge::Queue, Merge::Latest]),
            same_work: self.vary(Feature::Ids, &[true, true, false]),
            priority: self.vary(Feature::Priorities, &[0.0, 0.0, -1.0, 1.0, 2.5]),
            policy,
        }
    }

    fn options(&mut self) -> Options {
        let fixed = Limit::Fixed(self.any(&[1, 1, 2, 3, 4, u64::MAX]));
        let rate = |count, per| Some(Rate { count, per });
        Options {
            limit: self
                .vary(Feature::AutoLimit, &[fixed, Limit::Auto { min: 1, max: 3 }, Limit::Auto { min: 4, max: 6 }]),
            group_limit: self.vary(Feature::GroupLimit, &[u64::MAX, 1, 2]),
            rate: self.vary(Feature::Rate, &[None, rate(1, 10.0), rate(3, 40.0)]),
            max_waiting: self.vary(Feature::MaxWaiting, &[u32::MAX, 1, 4]),
            grace: self.any(&[0.0, 15.0, 1000.0, f64::INFINITY]),
            patience: self.any(&[f64::INFINITY, 0.0, 50.0, 500.0]),
            slice: self.vary(Feature::Slices, &[f64::INFINITY, 4.0]),
            ..Options::DEFAULT
        }
    }

    fn failure(&mut self) -> Failure {
        use Verdict::*;
        let calm = self.any(&[Failed, Failed, Refused, Unapplied, Withdrawn]);
        let verdict = self.vary(Feature::Strain, &[calm, Throttled, Down, Down]);
        let verdict = if self.has(Feature::Outages) && self.random.u32(..10) > 0 { Down } else { verdict };
        let retry_after = self.any(&[None, Some(0.0), Some(30.0), Some(100.0)]).filter(|_| verdict == Throttled);
        Failure { verdict, retry_after, consent: self.vary(Feature::Consent, &[None, Some(true), Some(false)]) }
    }

    fn source(&mut self) -> Source {
        Source {
            task: Task { id: None, ..self.task() },
            items: self.any(&[0, 1, 4, 12]),
            buffer: self.any(&[Some(u64::MAX), Some(u64::MAX), Some(1), Some(3), None]),
            is_async: self.any(&[false, false, true]),
        }
    }

    fn action(&mut self) -> Action {
        use Action::*;
        let (pick, name, flag) = (self.random.usize(..60), self.random.u32(..3), self.random.bool());
        match self.random.u32(..100) {
            0..8 if self.has(Feature::Children) => SubmitChild(pick, self.task()),
            8..11 if self.has(Feature::Batches) => {
                OpenBatch { stops_on_error: flag, tasks: (0..pick % 4).map(|_| self.task()).collect() }
            }
            11..13 if self.has(Feature::Batches) => ExtendBatch(pick, self.task()),
            13..16 if self.has(Feature::Feeds) => OpenFeed { stops_on_error: flag, source: self.source() },
            16..19 if self.has(Feature::Feeds) => Supply(pick),
            19..22 if self.has(Feature::Feeds) => Consume(pick),
            22..27 if self.has(Feature::Cancels) => CancelCaller(pick),
            27..29 if self.has(Feature::Cancels) => CancelId(name),
            29..31 if self.has(Feature::Cancels) => CancelBatch(pick),
            31 if self.has(Feature::Clears) && pick < 10 => Dispose,
            31 if self.has(Feature::Clears) => Clear,
            32..35 if self.has(Feature::Priorities) => SetPriority(name, self.any(&[-1.0, 0.0, 3.0])),
            35..38 if self.has(Feature::Changes) => Configure(self.options()),
            38..42 if self.has(Feature::Pauses) => SetPaused(pick % 3 == 0),
            42..46 if self.has(Feature::Slices) => Spend(self.any(&[1.0, 3.0, 20.0])),
            46..49 if self.has(Feature::Slices) => Break,
            49 if self.has(Feature::Strain) => Online,
            50 => WantRoom(pick),
            51..62 => Wait(self.any(&[1.0, 5.0, 10.0, 15.0, 120.0, 3000.0])),
            62..76 => Fail(pick, self.failure()),
            76..86 if self.has(Feature::Outages) => Fail(pick, self.failure()),
            76..86 => Succeed(pick),
            _ if pick % 4 == 0 && !self.has(Feature::Outages) => Succeed(pick / 4),
            _ => Submit(self.task()),
        }
    }

    fn step(&mut self) -> (Timing, Action) {
        use Timing::*;
        (self.any(&[AtRest, AtRest, AtOnce, Inside(0), Inside(0), Inside(1), Inside(2)]), self.action())
    }
}

#[derive(Clone, Copy)]
enum Feature {
    // A pool without these first ones takes the express path.
    Ids,
    Groups,
    Priorities,
    Weights,
    Timeouts,
    Retries,
    Writes,
    Children,
    GroupLimit,
    Rate,
    AutoLimit,

    MaxWaiting,
    Strain,
    Outages,
    Consent,
    Batches,
    Feeds,
    Cancels,
    Clears,
    Changes,
    Pauses,
    Slices,
}

/// A step is one seed, so a script shrinks by losing steps and features.
pub fn scripts() -> impl Strategy<Value = Script> {
    let seed = || any::<u64>().no_shrink();
    let allowed = prop_oneof![1 => Just(u64::MAX << Feature::MaxWaiting as u32), 5 => Just(u64::MAX)];
    let features = proptest::bits::u64::between(0, Feature::Slices as usize + 1);
    let rare = prop_oneof![3 => Just(1 << Feature::Outages as u32), 1 => Just(0)];
    let allowed = (allowed, rare).prop_map(|(allowed, rare): (u64, u64)| allowed & !rare);
    (prop::collection::vec(seed(), 0..120), features, allowed, seed()).prop_map(|(steps, features, allowed, seed)| {
        let dice = |seed| Dice { random: fastrand::Rng::with_seed(seed), features: features & allowed };
        Script { options: dice(seed).options(), steps: steps.into_iter().map(|seed| dice(seed).step()).collect() }
    })
}
