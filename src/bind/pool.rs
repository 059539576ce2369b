//! Exports about a pool as a whole.

use super::{Pool, now, pool_at, present, scheduler_at, shared};
use crate::sched::{Limit, Options, Rate, Scheduler};
use gloo_timers::callback::Timeout;
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// `setTimeout` fires at once beyond this. A longer wait is made of several.
const LONGEST_TIMER: f64 = i32::MAX as f64;

#[wasm_bindgen]
pub fn open_pool(seed: u32) -> usize {
    Box::into_raw(Box::new(Pool { scheduler: Scheduler::new(seed.into()), timer: None })) as usize
}

#[wasm_bindgen]
pub fn close_pool(pool: usize) {
    // SAFETY: the address came from `open_pool`, and the shell does not use it again.
    drop(unsafe { Box::from_raw(pool_at(pool)) });
}

/// With an `auto_max`, `limit` is the automatic limit's minimum.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "plain numbers cross the boundary fastest")]
pub fn configure(
    pool: usize,
    limit: f64,
    auto_max: f64,
    group_limit: f64,
    rate_count: f64,
    rate_per: f64,
    max_waiting: f64,
    paused: bool,
    disposed: bool,
    grace: f64,
    patience: f64,
    slice: f64,
) {
    scheduler_at(pool).configure(Options {
        limit: present(auto_max)
            .map_or(Limit::Fixed(limit as u64), |max| Limit::Auto { min: limit as u32, max: max as u32 }),
        group_limit: group_limit as u64,
        rate: present(rate_per).map(|per| Rate { count: rate_count as u32, per }),
        max_waiting: max_waiting as u32,
        paused,
        disposed,
        grace,
        patience,
        slice,
    });
}

/// `[limit, running, waiting]`.
#[wasm_bindgen(unchecked_return_type = "[limit: number, running: number, waiting: number]")]
pub fn gauges(pool: usize) -> JsValue {
    let scheduler = scheduler_at(pool);
    let gauges = (scheduler.limit() as f64, scheduler.running(), scheduler.waiting());
    serde_wasm_bindgen::to_value(&gauges).unwrap_or_default()
}

#[wasm_bindgen]
pub fn shrink(pool: usize) {
    scheduler_at(pool).shrink();
}

#[wasm_bindgen]
pub fn is_busy(pool: usize) -> bool {
    scheduler_at(pool).is_busy()
}

#[wasm_bindgen]
pub fn want_room(pool: usize, count: f64) {
    scheduler_at(pool).want_room(count as u32);
}

#[wasm_bindgen]
pub fn cancel_all(pool: usize, running_too: bool) {
    scheduler_at(pool).cancel_all(running_too, now());
}

/// The answer to an `Alarm` command. `on_alarm` calls `wake`.
#[wasm_bindgen]
pub fn set_alarm(pool: usize, at: f64, #[wasm_bindgen(unchecked_param_type = "() => void")] on_alarm: Function) {
    let ring = move || _ = on_alarm.call0(&JsValue::UNDEFINED);
    pool_at(pool).timer = at.is_finite().then(|| Timeout::new((at - now()).ceil().min(LONGEST_TIMER) as u32, ring));
}

#[wasm_bindgen]
pub fn wake(pool: usize) {
    pool_at(pool).timer = None;
    scheduler_at(pool).wake();
}

#[wasm_bindgen]
pub fn handle_online(pool: usize) {
    scheduler_at(pool).handle_online(now());
}

#[wasm_bindgen]
pub fn handle_break() {
    shared().slicer.handle_break();
}

#[wasm_bindgen]
pub fn is_slice_over() -> bool {
    shared().slicer.has_run_out()
}

#[wasm_bindgen]
pub fn resume_after_break(pool: usize) {
    scheduler_at(pool).resume_after_break();
}
