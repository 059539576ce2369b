//! Keeps a long run of quick tasks from freezing the page. The thread is one, so all pools share one slicer.
//!
//! Elapsed time alone cannot tell work from waiting. So after half a slice the host is asked to watch for the event
//! loop's next turn, and tasks are held back only if the other half passes without one.

/// Reading the clock costs as much as a small task, so quick tasks share a reading. At most this many do.
const LONGEST_STRIDE: u32 = 64;
/// The stride grows while one takes less than this part of the slice.
const STRIDES_IN_A_SLICE: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Fresh,
    /// The last slice ran out, so this one is watched from its start.
    Pressed,
    Counting,
    /// The part of the slice that was left when the watch began.
    Watching {
        part_left: f64,
    },
}

pub struct Slicer {
    phase: Phase,
    phase_began: f64,
    last_reading: f64,
    stride: u32,
    /// Starts left before the next reading.
    countdown: u32,
    ran_out: bool,
}

impl Default for Slicer {
    fn default() -> Self {
        Self::new()
    }
}

impl Slicer {
    pub const fn new() -> Self {
        Self { phase: Phase::Fresh, phase_began: 0.0, last_reading: 0.0, stride: 1, countdown: 0, ran_out: false }
    }

    /// The event loop has turned, or nobody is watching for that any more.
    pub fn handle_break(&mut self) {
        let phase = if self.ran_out { Phase::Pressed } else { Phase::Fresh };
        *self = Self { phase, ..Self::new() };
    }

    pub(super) fn read_at_next_start(&mut self) {
        self.countdown = 0;
    }

    /// Whether the slice is over. A start may also be refused because it is unwatched.
    pub fn has_run_out(&self) -> bool {
        self.ran_out
    }

    /// Refuses if the slice is over, or if it needs watching and the pool `is_watching` not yet.
    #[inline(always)]
    pub(super) fn try_start(&mut self, slice: f64, is_watching: bool, clock: &impl Fn() -> f64) -> bool {
        if slice == f64::INFINITY {
            return true;
        }
        if self.countdown == 0 && !self.ran_out {
            self.read(slice, clock());
        }
        let may_start = !self.ran_out && (is_watching || !matches!(self.phase, Phase::Watching { .. }));
        self.countdown -= u32::from(may_start);
        may_start
    }

    #[inline(never)]
    fn read(&mut self, slice: f64, now: f64) {
        let is_timed = matches!(self.phase, Phase::Counting | Phase::Watching { .. });
        let was_quick = is_timed && (now - self.last_reading) * STRIDES_IN_A_SLICE < slice;
        self.stride = if was_quick { (self.stride * 4).min(LONGEST_STRIDE) } else { 1 };
        (self.countdown, self.last_reading) = (self.stride, now);

        let elapsed = now - self.phase_began;
        self.phase = match self.phase {
            Phase::Fresh => Phase::Counting,
            Phase::Pressed => Phase::Watching { part_left: 1.0 },
            Phase::Counting if elapsed >= slice / 2.0 => Phase::Watching { part_left: 0.5 },
            Phase::Counting => return,
            Phase::Watching { part_left } => {
                self.ran_out = elapsed >= slice * part_left;
                return;
            }
        };
        self.phase_began = now;
    }
}
