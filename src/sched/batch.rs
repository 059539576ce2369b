//! Callers that complete or are cancelled together: a batch, the items of a map or stream, or a task's children.

use super::feed::{Appetite, Feed};
use super::{BatchId, Command, Ending, NONE, Scheduler, TaskId};
use crate::collections::{Links, List, Table};

#[derive(Default)]
pub struct Batch {
    /// The callers that have not settled.
    pub members: List,
    /// The callers that the host has not been told of.
    untold: u32,
    stops_on_error: bool,
    /// A [`Command::Complete`] is in the outbox.
    completing: bool,
    pub feed: Option<Feed>,
    /// Above 0 for children. They have no collector in the host, so nothing announces their end.
    depth: u32,
    pub parent: TaskId,
}

#[derive(Default)]
pub struct Batches {
    pub table: Table<Batch>,
    member_links: Links,
    /// The feeds that want an item as soon as a slot opens.
    pub hungry: List,
    pub hungry_links: Links,
    /// The feeds that are neither closed nor waiting for their consumer.
    pub active_feeds: u32,
}

impl Batches {
    pub fn insert_children(&mut self, parent: TaskId, depth: u32) -> BatchId {
        self.table.insert(Batch { parent, depth, ..Batch::default() })
    }
}

impl Scheduler {
    /// Submit the members before polling. More may follow until [`Command::Complete`].
    pub fn open_batch(&mut self, stops_on_error: bool) -> BatchId {
        let batch = self.insert_batch(stops_on_error, None);
        self.offer_to_complete(batch);
        batch
    }

    pub(super) fn insert_batch(&mut self, stops_on_error: bool, feed: Option<Feed>) -> BatchId {
        self.busy = true;
        self.batches.table.insert(Batch { stops_on_error, feed, ..Batch::default() })
    }

    pub(super) fn depth_in(&self, batch: BatchId) -> u32 {
        if batch == NONE { 0 } else { self.batches.table[batch].depth }
    }

    pub(super) fn join_batch(&mut self, id: BatchId, caller: TaskId) {
        let batch = &mut self.batches.table[id];
        batch.members.push(&mut self.batches.member_links, caller);
        batch.untold += 1;
    }

    pub(super) fn leave_batch(&mut self, caller: TaskId, ending: Ending) {
        let task = &self.tasks[caller];
        let id = task.batch;
        let batch = &mut self.batches.table[id];
        batch.members.remove(&mut self.batches.member_links, caller);
        if batch.feed.is_some() && !task.started {
            match ending {
                Ending::Cancelled(reason) => self.interrupt_feed(id, reason),
                _ => self.want_next_item(id),
            }
        }
    }

    /// Counts a settlement that is going out. Returns whether the host must defer it.
    pub(super) fn count_delivery(&mut self, id: BatchId, ending: Ending, clock: &impl Fn() -> f64) -> bool {
        if !matches!(ending, Ending::Succeeded | Ending::Cancelled(_)) && self.batches.table[id].stops_on_error {
            self.cancel_batch(id, NONE, clock());
        }
        let batch = &mut self.batches.table[id];
        batch.untold -= 1;
        if batch.untold > 0 {
            return false;
        }
        if batch.depth == 0 {
            self.offer_to_complete(id);
            return false;
        }
        let parent = batch.parent;
        self.batches.table.remove(id);
        parent != NONE && self.handle_last_child(parent, ending)
    }

    /// Whether it really is complete is decided when the command is polled: the last callback may extend the batch.
    pub(super) fn offer_to_complete(&mut self, id: BatchId) {
        let batch = &mut self.batches.table[id];
        if !batch.completing && batch.is_complete() {
            batch.completing = true;
            self.announce(Command::Complete(id));
        }
    }

    pub(super) fn try_to_complete(&mut self, id: BatchId) -> bool {
        let batch = &mut self.batches.table[id];
        batch.completing = false;
        let is_complete = batch.is_complete();
        if is_complete {
            self.batches.table.remove(id);
        }
        is_complete
    }
}

impl Batch {
    fn is_complete(&self) -> bool {
        self.untold == 0 && self.feed.as_ref().is_none_or(|feed| feed.appetite == Appetite::Closed)
    }
}
