//! The end of an attempt, and whether another may follow.

use crate::host::Host;
use crate::ledger::{Batch, Caller, Debt, Run, State};
use wasm_task_pool::sched::{Command, Ending, Failure, HoldReason, Replay, Verdict};

/// The reason that a timed-out attempt is aborted with.
const TIMED_OUT: u32 = 9999;

impl Host {
    pub fn succeed(&mut self, run: usize) {
        if self.pass_to_next_item(run) {
            return;
        }
        let (handle, clock) = (self.ledger.handle_of(run), self.clock());
        if !self.ledger.runs[run].is_abandoned {
            self.ledger.decide_all(run, Ending::Succeeded);
        }
        self.ledger.end_attempt(run);
        let first = self.scheduler.succeed_express(handle, &clock).or_else(|| {
            self.scheduler.succeed(handle, &clock);
            self.scheduler.poll(&mut self.slicer, &clock)
        });
        self.drain(first);
    }

    /// A feed with a source that answers at once offers its next item in the place of the one that has succeeded.
    fn pass_to_next_item(&mut self, run: usize) -> bool {
        let (leader, clock) = (self.ledger.runs[run].leader, self.clock());
        let Caller { handle, batch: Some(batch), policy, urgency, .. } = self.ledger.callers[leader] else {
            return false;
        };
        let Batch { handle: feed_handle, feed: Some(ref mut feed), is_over: false, .. } = self.ledger.batches[batch]
        else {
            return false;
        };
        // The shell cancels an item only with its whole feed.
        let is_cancelled_alone = self.ledger.runs[run].is_abandoned && !feed.is_closed;
        if is_cancelled_alone || feed.source.is_async || !self.scheduler.wants_next_item(feed_handle) {
            return false;
        }
        assert!(feed.may_be_pulled(), "an item is read ahead only if the buffer has room for it");
        let has_spare = feed.pulled < feed.source.items.into();
        if !has_spare || !self.scheduler.pass_to_next_item(feed_handle, &mut self.slicer, &clock) {
            return false;
        }
        feed.pulled += 1;
        assert!(!self.ledger.has_item_on_the_way(batch), "a feed's items start in order");
        self.ledger.decide_all(run, Ending::Succeeded);
        self.ledger.end_attempt(run);
        assert_eq!(self.ledger.callers[leader].debt, Debt::Owed { ending: Ending::Succeeded, attempts: 1 });
        self.ledger.callers[leader].debt = Debt::Told;
        self.ledger.callers.push(Caller {
            handle,
            debt: Debt::Pending,
            run: None,
            batch: Some(batch),
            urgency,
            policy,
        });
        self.ledger.open_run(self.ledger.callers.len() - 1, None);
        assert!(self.ledger.batches.iter().enumerate().all(|(other, _)| other == batch || !self.is_hungry(other)));
        self.start(handle, handle, 1);
        true
    }

    pub fn fail(&mut self, run: usize, failure: Failure) {
        let is_heard = !self.ledger.runs[run].is_abandoned;
        let expected = self.expects_retry(run, &failure);
        let group = self.ledger.runs[run].policy.group;
        let waiting = self.scheduler.waiting();
        self.scheduler.fail(self.ledger.handle_of(run), &failure, self.ledger.now);
        if is_heard {
            self.ledger.groups[group as usize].is_troubled |=
                matches!(failure.verdict, Verdict::Throttled | Verdict::Down);
            let is_retried = self.scheduler.waiting() > waiting;
            assert!(
                expected.is_none_or(|expected| expected == is_retried),
                "retried only if safe and within its count"
            );
            self.follow_giving_up(group, waiting);
            self.follow_failure(run, failure.verdict, is_retried);
        }
        self.ledger.end_attempt(run);
        self.poll_and_drain();
    }

    pub fn expire(&mut self, run: usize) {
        let Run { deadline, is_abandoned, attempts, policy, .. } = self.ledger.runs[run];
        assert!(deadline <= self.ledger.now && !is_abandoned, "a timeout is neither early nor repeated");
        // The user's `when`.
        self.run_user_code();
        // A probe's timeout may end its group's patience. With no retry to be had, it fails either way.
        let is_out = self.ledger.groups[policy.group as usize].hold == Some(HoldReason::Outage);
        let choice = if is_out && self.options.patience.is_finite() { 0 } else { run + attempts as usize };
        let consent = [Some(false), None, Some(true), None][choice % 4];
        let (handle, failure) = (self.ledger.handle_of(run), Failure { consent, ..Verdict::TimedOut.into() });
        let has_retry_left = self.scheduler.retryable_attempt(handle, Verdict::TimedOut).is_some();
        let is_retried = self.expects_retry(run, &failure).unwrap_or(has_retry_left);
        self.scheduler.time_out(handle, consent, TIMED_OUT, self.ledger.now);
        if !self.ledger.runs[run].is_abandoned {
            self.follow_giving_up(policy.group, self.ledger.count(State::Waiting));
            self.follow_failure(run, Verdict::TimedOut, is_retried);
            self.ledger.abandon(run, TIMED_OUT);
        }
    }

    /// `None` if that is up to a group under strain.
    fn expects_retry(&self, index: usize, failure: &Failure) -> Option<bool> {
        let Run { policy, spent: (least, most), attempts, is_abandoned, .. } = self.ledger.runs[index];
        let is_troubled = self.ledger.groups[policy.group as usize].is_troubled;
        let has_retry_left = match failure.verdict {
            _ if is_abandoned || policy.replay == Replay::Never => Some(false),
            Verdict::Throttled => Some(true),
            Verdict::Down if is_troubled && most >= policy.retries => None,
            _ => (most < policy.retries || least >= policy.retries).then_some(most < policy.retries),
        };
        let asks_when = self.scheduler.retryable_attempt(self.ledger.handle_of(index), failure.verdict);
        assert!(has_retry_left.is_none_or(|is_left| asks_when == is_left.then_some(attempts)), "`when` has its say");

        let is_safe = match failure.verdict {
            Verdict::Throttled | Verdict::Unapplied => true,
            Verdict::Failed | Verdict::Down | Verdict::TimedOut => policy.replay == Replay::Always,
            _ => false,
        };
        let is_hopeless = failure.retry_after.is_some_and(|wait| wait > self.options.patience);
        let may_give_up =
            self.options.patience.is_finite() && matches!(failure.verdict, Verdict::Throttled | Verdict::Down);
        if !failure.consent.unwrap_or(is_safe) || is_hopeless {
            return Some(false);
        }
        has_retry_left.filter(|&is_left| !is_left || !may_give_up)
    }

    fn follow_failure(&mut self, index: usize, verdict: Verdict, is_retried: bool) {
        if !is_retried {
            return self.ledger.decide_all(index, Ending::Failed);
        }
        let (handle, run) = (self.ledger.handle_of(index), &mut self.ledger.runs[index]);
        // The delay is checked when it is announced.
        self.ledger.owed.push(Command::Retry { run: handle, attempt: run.attempts, delay: 0.0 });
        let group = &mut self.ledger.groups[run.policy.group as usize];
        group.has_retried = true;
        run.may_have_made_way |= group.is_troubled && self.options.patience.is_finite();
        run.back_off = Some((self.ledger.now, self.ledger.now));
        run.spent.0 += u32::from(!matches!(verdict, Verdict::Throttled | Verdict::Down));
        run.spent.1 += u32::from(verdict != Verdict::Throttled);
    }

    pub fn check_retry_delay(&mut self, run: usize, delay: f64) {
        let Run { policy, spent: (spent, _), back_off, .. } = &mut self.ledger.runs[run];
        let Some((earliest, latest)) = back_off else { return };
        *latest += delay;
        if !self.ledger.groups[policy.group as usize].is_troubled {
            let full = (policy.delay * f64::from(1 << (*spent - 1))).min(policy.max_delay);
            assert!((full / 2.0..=full).contains(&delay), "the delay doubles, with jitter");
            *earliest = *latest;
        }
        if delay == 0.0 {
            *back_off = None;
        }
    }

    fn follow_giving_up(&mut self, group: u32, waiting_before: u32) {
        if self.scheduler.waiting() >= waiting_before {
            return;
        }
        let handle = self.ledger.groups[group as usize].handle;
        assert!(self.ledger.groups[group as usize].is_troubled && self.options.patience.is_finite());
        for run in self.ledger.runs_where(|run| run.policy.group == group && run.state == State::Waiting) {
            self.ledger.decide_all(run, Ending::GivenUp(handle));
            self.ledger.stop_waiting(run, State::Over);
        }
    }
}
