//! Exports about batches, maps and streams.

use super::{now, present, scheduler_at, shared};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn open_batch(pool: usize, stops_on_error: bool) -> u32 {
    scheduler_at(pool).open_batch(stops_on_error)
}

#[wasm_bindgen]
pub fn cancel_batch(pool: usize, batch: u32, reason: u32) {
    scheduler_at(pool).cancel_batch(batch, reason, now());
}

#[wasm_bindgen]
pub fn open_feed(pool: usize, stops_on_error: bool, buffer: f64) -> u32 {
    scheduler_at(pool).open_feed(stops_on_error, present(buffer).map(|buffer| buffer as u64))
}

#[wasm_bindgen]
pub fn wants_next_item(pool: usize, feed: u32) -> bool {
    scheduler_at(pool).wants_next_item(feed)
}

#[wasm_bindgen]
pub fn pass_to_next_item(pool: usize, feed: u32) -> bool {
    scheduler_at(pool).pass_to_next_item(feed, &mut shared().slicer, &now)
}

#[wasm_bindgen]
pub fn consume(pool: usize, batch: u32) -> bool {
    scheduler_at(pool).consume(batch)
}

#[wasm_bindgen]
pub fn close_feed(pool: usize, batch: u32) {
    scheduler_at(pool).close_feed(batch);
}
