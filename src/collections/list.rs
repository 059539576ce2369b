use super::{Column, NONE};

#[derive(Clone, Copy, Default)]
pub struct Link {
    previous: u32,
    pub next: u32,
}

/// Holds the links of a family of lists. A handle is in at most one list of the family.
pub trait LinkStore {
    fn link(&mut self, handle: u32) -> &mut Link;
}

pub type Links = Column<Link>;

impl LinkStore for Links {
    #[inline(always)]
    fn link(&mut self, handle: u32) -> &mut Link {
        self.cell(handle)
    }
}

/// A doubly linked list of handles.
#[derive(Clone, Copy, Default)]
pub struct List {
    pub first: u32,
    pub last: u32,
}

impl List {
    pub const EMPTY: Self = Self { first: NONE, last: NONE };

    pub fn is_empty(&self) -> bool {
        self.first == NONE
    }

    pub fn push(&mut self, links: &mut impl LinkStore, handle: u32) {
        *links.link(handle) = Link { previous: self.last, next: NONE };
        match self.last {
            NONE => self.first = handle,
            last => links.link(last).next = handle,
        }
        self.last = handle;
    }

    pub fn remove(&mut self, links: &mut impl LinkStore, handle: u32) {
        let Link { previous, next } = *links.link(handle);
        match previous {
            NONE => self.first = next,
            _ => links.link(previous).next = next,
        }
        match next {
            NONE => self.last = previous,
            _ => links.link(next).previous = previous,
        }
    }
}
