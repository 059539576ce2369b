//! Exports about one task, or the tasks with one id.

use super::{now, present, scheduler_at};
use crate::sched::{Failure, Merge, Policy, Replay, Submission, Verdict};
use wasm_bindgen::prelude::*;

/// What the user's `when` said.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    NotAsked,
    Given,
    Denied,
}

impl From<Consent> for Option<bool> {
    fn from(consent: Consent) -> Self {
        (consent != Consent::NotAsked).then_some(consent == Consent::Given)
    }
}

#[wasm_bindgen]
pub fn submit_plain(pool: usize, batch: u32) -> u32 {
    scheduler_at(pool).submit_plain(batch)
}

/// Returns the caller's handle, negated if it shares a run.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "plain numbers cross the boundary fastest")]
pub fn submit(
    pool: usize,
    batch: u32,
    key: u32,
    merge: Merge,
    same_work: bool,
    priority: f64,
    group: u32,
    weight: u32,
    timeout: f64,
    retries: f64,
    delay: f64,
    max_delay: f64,
    replay: Replay,
    is_request: bool,
) -> i32 {
    // With no retry they are never read, and a task that has nothing else but an id is then plain.
    let (delay, max_delay) = if retries > 0.0 { (delay, max_delay) } else { (0.0, 0.0) };
    let policy = Policy { group, weight, timeout, retries: retries as u32, delay, max_delay, replay, is_request };
    let (caller, shares) = scheduler_at(pool).submit(&Submission { batch, key, merge, same_work, priority, policy });
    if shares { -(caller as i32) } else { caller as i32 }
}

#[wasm_bindgen]
pub fn open_key(pool: usize) -> u32 {
    scheduler_at(pool).open_key()
}

#[wasm_bindgen]
pub fn open_group(pool: usize) -> u32 {
    scheduler_at(pool).open_group()
}

#[wasm_bindgen]
pub fn newest_work(pool: usize, key: u32) -> u32 {
    scheduler_at(pool).newest_work(key)
}

#[wasm_bindgen]
pub fn sole_caller(pool: usize, key: u32, priority: f64) -> u32 {
    scheduler_at(pool).sole_caller(key, priority)
}

#[wasm_bindgen]
pub fn lend(pool: usize, parent: u32) -> u32 {
    scheduler_at(pool).lend(parent)
}

/// 0 if there can be no retry.
#[wasm_bindgen]
pub fn retryable_attempt(pool: usize, run: u32, verdict: Verdict) -> u32 {
    scheduler_at(pool).retryable_attempt(run, verdict).unwrap_or(0)
}

#[wasm_bindgen]
pub fn fail(pool: usize, run: u32, verdict: Verdict, retry_after: f64, consent: Consent) {
    let failure = Failure { verdict, retry_after: present(retry_after), consent: consent.into() };
    scheduler_at(pool).fail(run, &failure, now());
}

#[wasm_bindgen]
pub fn time_out(pool: usize, run: u32, consent: Consent, reason: u32) {
    scheduler_at(pool).time_out(run, consent.into(), reason, now());
}

#[wasm_bindgen]
pub fn cancel_caller(pool: usize, caller: u32, reason: u32) {
    scheduler_at(pool).cancel_caller(caller, reason, now());
}

#[wasm_bindgen]
pub fn cancel_key(pool: usize, key: u32, reason: u32) -> bool {
    scheduler_at(pool).cancel_key(key, reason, now())
}

#[wasm_bindgen]
pub fn set_priority(pool: usize, key: u32, priority: f64) -> bool {
    scheduler_at(pool).set_priority(key, priority)
}
