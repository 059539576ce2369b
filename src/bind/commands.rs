//! Commands as integers: an [`Op`] in the low bits and the handle that it is about above them. Anything else that a
//! command carries is read with [`argument`], which the commonest ones never need.

use super::{now, scheduler_at, shared};
use crate::sched::{Command, Ending, HoldReason, NONE, Settlement};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Op {
    Nothing,
    Forget,
    /// Argument: the reason.
    Abort,
    Expire,
    Detach,
    Resume,
    /// Arguments: the attempt that failed, the delay.
    Retry,
    Pull,
    /// Argument: the reason.
    Interrupt,
    Complete,
    ForgetKey,
    ForgetGroup,
    Throttled,
    Outage,
    Release,
    /// Argument: the limit.
    Limit,
    Room,
    /// Argument: the time.
    Alarm,
    WatchForBreak,
    /// With [`RestFlag`]s.
    Rest = 20,
    /// With [`StartFlag`]s. Arguments: the attempt, the source.
    Start = 24,
    /// With [`SettleFlag`]s. Arguments: the attempts, the [`Cause`], its group or reason.
    Settle = 32,
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Layout {
    OpBits = 6,
    CommonGroup = 1,
}

const _: () = assert!(Layout::CommonGroup as u32 == crate::sched::COMMON_GROUP);

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum RestFlag {
    WasBusy = 1,
    IsVacant = 2,
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum StartFlag {
    Last = 1,
    /// Not the first attempt, or with another task's work.
    HasArguments = 2,
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum SettleFlag {
    Succeeded = 1,
    EndsRun = 2,
    Frees = 4,
    Deferred = 8,
}

/// Why a caller did not succeed.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Cause {
    Attempt,
    GivenUp,
    QueueFull,
    Cancelled,
}

#[wasm_bindgen]
#[inline(never)]
pub fn poll(pool: usize) -> u32 {
    match scheduler_at(pool).start_express(&mut shared().slicer, &now) {
        Some(start) => encode(start),
        None if scheduler_at(pool).is_quiet() => Op::Nothing as u32,
        None => poll_in_full(pool),
    }
}

/// The first poll for work that was submitted since the last.
#[wasm_bindgen]
pub fn poll_new_work(pool: usize) -> u32 {
    scheduler_at(pool).warn_slicer(&mut shared().slicer);
    poll(pool)
}

#[wasm_bindgen]
pub fn poll_news(pool: usize) -> u32 {
    encode_any(scheduler_at(pool).poll_news(&now))
}

/// Reports a success, and polls.
#[wasm_bindgen]
pub fn succeed(pool: usize, run: u32) -> u32 {
    if let Some(settle) = scheduler_at(pool).succeed_express(run, &now) {
        return encode(settle);
    }
    scheduler_at(pool).succeed(run, &now);
    poll_in_full(pool)
}

#[inline(never)]
fn poll_in_full(pool: usize) -> u32 {
    encode_any(scheduler_at(pool).poll(&mut shared().slicer, &now))
}

#[inline(never)]
fn encode_any(command: Option<Command>) -> u32 {
    command.map_or(Op::Nothing as u32, encode)
}

#[wasm_bindgen]
pub fn argument(index: usize) -> f64 {
    shared().arguments[index]
}

/// Inlined where the command is known, it folds to a few instructions.
#[inline(always)]
fn encode(command: Command) -> u32 {
    let arguments = &mut shared().arguments;
    let mut flags = 0;
    let (op, subject, first, second) = match command {
        Command::Start { run, source, attempt, last } => {
            flags =
                flag(last, StartFlag::Last as u32) | flag(attempt > 1 || source != run, StartFlag::HasArguments as u32);
            (Op::Start, run, attempt.into(), source.into())
        }
        Command::Settle(Settlement { caller, ending, attempts, ends_run, frees, deferred }) => {
            flags = flag(ending == Ending::Succeeded, SettleFlag::Succeeded as u32)
                | flag(ends_run, SettleFlag::EndsRun as u32)
                | flag(frees, SettleFlag::Frees as u32)
                | flag(deferred, SettleFlag::Deferred as u32);
            let (cause, handle) = match ending {
                Ending::Succeeded | Ending::Failed => (Cause::Attempt, NONE),
                Ending::GivenUp(group) => (Cause::GivenUp, group),
                Ending::QueueFull => (Cause::QueueFull, NONE),
                Ending::Cancelled(reason) => (Cause::Cancelled, reason),
            };
            arguments[2] = handle.into();
            (Op::Settle, caller, attempts.into(), (cause as u32).into())
        }
        Command::Forget(task) => (Op::Forget, task, 0.0, 0.0),
        Command::Abort { run, reason } => (Op::Abort, run, reason.into(), 0.0),
        Command::Expire(run) => (Op::Expire, run, 0.0, 0.0),
        Command::Detach(run) => (Op::Detach, run, 0.0, 0.0),
        Command::Resume(run) => (Op::Resume, run, 0.0, 0.0),
        Command::Retry { run, attempt, delay } => (Op::Retry, run, attempt.into(), delay),
        Command::Pull(batch) => (Op::Pull, batch, 0.0, 0.0),
        Command::Interrupt { batch, reason } => (Op::Interrupt, batch, reason.into(), 0.0),
        Command::Complete(batch) => (Op::Complete, batch, 0.0, 0.0),
        Command::ForgetKey(key) => (Op::ForgetKey, key, 0.0, 0.0),
        Command::ForgetGroup(group) => (Op::ForgetGroup, group, 0.0, 0.0),
        Command::Hold { group, reason: HoldReason::Throttled } => (Op::Throttled, group, 0.0, 0.0),
        Command::Hold { group, reason: HoldReason::Outage } => (Op::Outage, group, 0.0, 0.0),
        Command::Release(group) => (Op::Release, group, 0.0, 0.0),
        Command::Limit(limit) => (Op::Limit, NONE, limit.into(), 0.0),
        Command::Room => (Op::Room, NONE, 0.0, 0.0),
        Command::Alarm(at) => (Op::Alarm, NONE, at, 0.0),
        Command::WatchForBreak => (Op::WatchForBreak, NONE, 0.0, 0.0),
        Command::Rest { was_busy, is_vacant } => {
            flags = flag(was_busy, RestFlag::WasBusy as u32) | flag(is_vacant, RestFlag::IsVacant as u32);
            (Op::Rest, NONE, 0.0, 0.0)
        }
    };
    (arguments[0], arguments[1]) = (first, second);
    subject << Layout::OpBits as u32 | op as u32 | flags
}

fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}
