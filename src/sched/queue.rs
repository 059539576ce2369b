//! Which run is next. Each group orders its own runs, and the groups that may start one are ordered by their best
//! run and then by turn. So a full or held group is passed over without a look at its runs.

use super::strain::Strain;
use super::task::{Run, Urgency};
use super::{COMMON_GROUP, Command, GroupId, NONE, Scheduler, TaskId};
use crate::collections::{Heap, List, Places, Rank, Table};

#[derive(Default)]
pub struct Group {
    /// Runs of plain urgency that came in order: the usual case, at O(1).
    line: List,
    ranked: Heap,
    pub parked: List,
    pub slots_taken: u64,
    pub running: u32,
    turn: u32,
    /// The runs and callers that name it. The common group is not counted.
    users: u32,
    pub strain: Strain,
}

impl Group {
    /// A group that had nothing waiting lines up where its new run would.
    fn claim_turn(&mut self, order: u32) {
        if self.line.is_empty() && self.ranked.is_empty() {
            self.turn = order;
        }
    }
}

pub struct Queue {
    pub groups: Table<Group>,
    ranked_places: Places,
    /// The named groups that may start a run. The common group stays out, so a pool without groups never uses this.
    ready: Heap,
    ready_places: Places,
}

impl Queue {
    pub fn new() -> Self {
        let mut groups = Table::default();
        groups.insert(Group::default());
        Self { groups, ranked_places: Places::default(), ready: Heap::EMPTY, ready_places: Places::default() }
    }
}

/// A run heavier than the limit fits alone.
pub fn fits(weight: u32, taken: u64, limit: u64) -> bool {
    taken == 0 || taken + u64::from(weight) <= limit
}

impl Scheduler {
    /// A handle for a new group name. Submit a task in it before polling.
    pub fn open_group(&mut self) -> GroupId {
        self.queue.groups.insert(Group::default())
    }

    #[inline(always)]
    pub(super) fn use_group(&mut self, group: GroupId) {
        if group != COMMON_GROUP {
            self.queue.groups[group].users += 1;
        }
    }

    #[inline(always)]
    pub(super) fn stop_using_group(&mut self, group: GroupId) {
        if group != COMMON_GROUP {
            self.queue.groups[group].users -= 1;
            self.offer_to_forget_group(group);
        }
    }

    pub(super) fn offer_to_forget_group(&mut self, group: GroupId) {
        if self.is_group_spent(group) {
            self.announce(Command::ForgetGroup(group));
        }
    }

    pub(super) fn is_group_spent(&self, id: GroupId) -> bool {
        id != COMMON_GROUP && self.queue.groups.get(id).is_some_and(|group| group.users == 0 && group.strain.is_calm())
    }

    /// Puts a run whose state is `Queued` or `Returning` in line. It keeps its order, so a retry is at the front.
    pub(super) fn enqueue(&mut self, run: TaskId) {
        let (task, detail) = (&self.tasks[run], self.tasks.detail(run));
        let (id, order) = (detail.policy.group, task.order);
        let group = &mut self.queue.groups[id];
        // Only a retry may take its group ahead of the turn that it has just had. Ages, since the counter wraps.
        let is_retry = task.started && task.run == Run::Queued;
        if is_retry || self.counter.wrapping_sub(order) < self.counter.wrapping_sub(group.turn) {
            group.claim_turn(order);
        }
        let urgency =
            if task.run == Run::Returning { Urgency { depth: u32::MAX, ..detail.urgency } } else { detail.urgency };
        let in_order = group.line.is_empty() || Rank::is_earlier(self.tasks[group.line.last].order, order);
        if in_order && urgency == Urgency::PLAIN {
            group.line.push(&mut self.tasks, run);
        } else {
            group.ranked.set(&mut self.queue.ranked_places, run, urgency.rank(order));
        }
        self.review_group(id);
    }

    /// Queues a task that has no options and has just been submitted.
    #[inline(always)]
    pub(super) fn join_common_line(&mut self, run: TaskId) {
        self.tasks[run].run = Run::Queued;
        let group = &mut self.queue.groups[COMMON_GROUP];
        group.claim_turn(self.counter);
        group.line.push(&mut self.tasks, run);
    }

    /// A run that has waited behind another with its id comes out of order, and is ranked.
    #[inline(always)]
    pub(super) fn is_common_line_next(&self) -> bool {
        let group = &self.queue.groups[COMMON_GROUP];
        !group.line.is_empty() && group.ranked.is_empty()
    }

    #[inline(always)]
    pub(super) fn pop_common_line(&mut self) -> TaskId {
        let line = &mut self.queue.groups[COMMON_GROUP].line;
        let run = line.first;
        line.remove(&mut self.tasks, run);
        self.end_turn(COMMON_GROUP);
        run
    }

    /// Takes a run out of line. The caller reviews the group.
    pub(super) fn dequeue(&mut self, run: TaskId, group: GroupId) {
        let group = &mut self.queue.groups[group];
        if group.ranked.is_empty() || !group.ranked.remove(&mut self.queue.ranked_places, run) {
            group.line.remove(&mut self.tasks, run);
        }
    }

    /// Sends the group to the back of the groups of its priority.
    #[inline(always)]
    pub(super) fn end_turn(&mut self, group: GroupId) {
        self.queue.groups[group].turn = self.next_order();
    }

    /// The group's best run, whether or not it may start.
    pub(super) fn head_of(&self, group: &Group) -> Option<(Rank, TaskId)> {
        let best_ranked = group.ranked.first().copied();
        if group.line.is_empty() {
            return best_ranked;
        }
        let rank = Urgency::PLAIN.rank(self.tasks[group.line.first].order);
        best_ranked.filter(|best| best.0.precedes(&rank)).or(Some((rank, group.line.first)))
    }

    /// The group's best run, ranked by the group's turn, if the group may start it.
    fn offer_of(&self, group: GroupId) -> Option<(Rank, TaskId)> {
        let group = &self.queue.groups[group];
        let (rank, run) = self.head_of(group)?;
        let admitted = group.strain.admits(group.running) || self.tasks[run].run == Run::Returning;
        let has_room = fits(self.tasks.detail(run).policy.weight, group.slots_taken, self.options.group_limit);
        (admitted && has_room).then_some((Rank { order: group.turn, ..rank }, run))
    }

    /// To be called after any change to what the group holds or may do.
    #[inline(always)]
    pub(super) fn review_group(&mut self, group: GroupId) {
        if group != COMMON_GROUP {
            self.review_named_group(group);
        }
    }

    #[inline(never)]
    fn review_named_group(&mut self, group: GroupId) {
        match self.offer_of(group) {
            Some((rank, _)) => self.queue.ready.set(&mut self.queue.ready_places, group, rank),
            None => _ = self.queue.ready.remove(&mut self.queue.ready_places, group),
        }
    }

    pub(super) fn review_every_group(&mut self) {
        for group in self.queue.groups.handles() {
            if self.queue.groups.get(group).is_some() {
                self.review_group(group);
            }
        }
    }

    /// The run that gets the next free slots, or [`NONE`].
    pub(super) fn next_in_line(&self) -> TaskId {
        let common = self.offer_of(COMMON_GROUP);
        let best = match self.queue.ready.first() {
            Some((rank, group)) if common.is_none_or(|common| rank.precedes(&common.0)) => {
                self.head_of(&self.queue.groups[*group])
            }
            _ => common,
        };
        best.map_or(NONE, |(_, run)| run)
    }

    /// Gives a run that is in no line or list the state `Queued` or `Parked`, and the place that goes with it.
    pub(super) fn place(&mut self, run: TaskId, state: Run) {
        self.tasks[run].run = state;
        if state == Run::Parked {
            let group = self.tasks.detail(run).policy.group;
            self.queue.groups[group].parked.push(&mut self.tasks, run);
        } else {
            self.enqueue(run);
        }
    }

    /// Takes a `Queued`, `Returning` or `Parked` run out of its place, and returns that state.
    pub(super) fn displace(&mut self, run: TaskId) -> Run {
        let (state, group) = (self.tasks[run].run, self.tasks.detail(run).policy.group);
        if state == Run::Parked {
            self.queue.groups[group].parked.remove(&mut self.tasks, run);
        } else {
            self.dequeue(run, group);
            self.review_group(group);
        }
        state
    }

    pub(super) fn unpark(&mut self, run: TaskId) {
        self.displace(run);
        self.place(run, Run::Queued);
    }

    #[inline(always)]
    pub(super) fn stop_waiting(&mut self) {
        self.waiting -= 1;
        if self.waiting < self.room_wanted {
            self.room_wanted = 0;
            self.announce(Command::Room);
        }
    }
}
