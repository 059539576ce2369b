//! A batch whose members are pulled from a source: a map or a stream. It takes one item when a slot is open, and the
//! next only once that one has started, so it shares the pool fairly and never runs ahead of it.

use super::{BatchId, Command, NONE, Reason, Scheduler};

/// The default buffer is twice the limit, up to this.
const LARGEST_DEFAULT_BUFFER: u64 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Appetite {
    Hungry,
    /// An item has been asked for and has not started.
    Served,
    /// Its buffer is full.
    Sated,
    Closed,
}

pub struct Feed {
    pub appetite: Appetite,
    buffer: Option<u64>,
    unconsumed: u64,
}

impl Feed {
    #[inline(always)]
    fn has_room(&self, limit: u64) -> bool {
        self.unconsumed < self.buffer.unwrap_or_else(|| 2 * limit.min(LARGEST_DEFAULT_BUFFER / 2))
    }
}

impl Scheduler {
    /// At most `buffer` items are pulled and not yet consumed.
    pub fn open_feed(&mut self, stops_on_error: bool, buffer: Option<u64>) -> BatchId {
        let batch = self.insert_batch(stops_on_error, Some(Feed { appetite: Appetite::Sated, buffer, unconsumed: 0 }));
        self.has_new_feed = true;
        if self.options.disposed {
            self.interrupt_feed(batch, NONE)
        } else {
            self.want_next_item(batch)
        }
        batch
    }

    /// The consumer has taken a value. Returns whether that makes a poll worthwhile.
    pub fn consume(&mut self, batch: BatchId) -> bool {
        let feed = self.feed(batch);
        feed.unconsumed -= 1;
        let was_sated = feed.appetite == Appetite::Sated;
        if was_sated {
            self.want_next_item(batch);
        }
        was_sated
    }

    /// No more items will come.
    pub fn close_feed(&mut self, batch: BatchId) {
        self.set_appetite(batch, Appetite::Closed);
        self.offer_to_complete(batch);
    }

    pub(super) fn interrupt_feed(&mut self, batch: BatchId, reason: Reason) {
        if self.is_feed(batch) && self.feed(batch).appetite != Appetite::Closed {
            self.announce(Command::Interrupt { batch, reason });
            self.close_feed(batch);
        }
    }

    #[inline(always)]
    pub(super) fn is_feed(&self, batch: BatchId) -> bool {
        batch != NONE && self.batches.table[batch].feed.is_some()
    }

    pub(super) fn want_next_item(&mut self, batch: BatchId) {
        let limit = self.limit;
        let feed = self.feed(batch);
        if feed.appetite != Appetite::Closed {
            let has_room = feed.has_room(limit);
            self.set_appetite(batch, if has_room { Appetite::Hungry } else { Appetite::Sated });
        }
    }

    pub(super) fn pull(&mut self, batch: BatchId) -> Command {
        self.feed(batch).unconsumed += 1;
        self.set_appetite(batch, Appetite::Served);
        Command::Pull(batch)
    }

    /// A hungry feed's item has started with no pull.
    #[inline(always)]
    pub(super) fn count_passed_item(&mut self, batch: BatchId) {
        let limit = self.limit;
        let feed = self.feed(batch);
        feed.unconsumed += 1;
        if !feed.has_room(limit) {
            self.set_appetite(batch, Appetite::Sated);
        }
    }

    #[inline(always)]
    fn feed(&mut self, batch: BatchId) -> &mut Feed {
        self.batches.table[batch].feed.as_mut().unwrap()
    }

    fn set_appetite(&mut self, batch: BatchId, appetite: Appetite) {
        let before = core::mem::replace(&mut self.feed(batch).appetite, appetite);
        let batches = &mut self.batches;
        if before == Appetite::Hungry {
            batches.hungry.remove(&mut batches.hungry_links, batch);
        }
        if appetite == Appetite::Hungry {
            batches.hungry.push(&mut batches.hungry_links, batch);
            self.busy = true;
        }
        let is_active = |appetite| u32::from(matches!(appetite, Appetite::Hungry | Appetite::Served));
        batches.active_feeds = batches.active_feeds + is_active(appetite) - is_active(before);
    }
}
