use super::Column;

/// A place in line: the higher `tier` goes first, then the higher `priority`, then the earlier `order`.
#[derive(Clone, Copy, PartialEq)]
pub struct Rank {
    pub tier: u32,
    pub priority: f64,
    pub order: u32,
}

impl Rank {
    pub fn precedes(&self, other: &Self) -> bool {
        if self.tier != other.tier {
            self.tier > other.tier
        } else if self.priority != other.priority {
            self.priority > other.priority
        } else {
            Self::is_earlier(self.order, other.order)
        }
    }

    /// Orders come from a counter that wraps.
    pub fn is_earlier(order: u32, than: u32) -> bool {
        (order.wrapping_sub(than) as i32) < 0
    }
}

/// Where each handle is in a family of heaps, counting from 1. A handle is in at most one heap of the family.
#[derive(Default)]
pub struct Places(Column<u32>);

impl Places {
    fn index_of(&self, handle: u32) -> Option<usize> {
        (self.0.get(handle) as usize).checked_sub(1)
    }
}

/// A binary heap of handles. Unlike the standard one it can move or remove any member.
#[derive(Default)]
pub struct Heap(Vec<(Rank, u32)>);

impl Heap {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self) -> Option<&(Rank, u32)> {
        self.0.first()
    }

    /// Adds `handle`, or moves it if it is already in.
    pub fn set(&mut self, places: &mut Places, handle: u32, rank: Rank) {
        let index = places.index_of(handle).unwrap_or_else(|| {
            self.0.push((rank, handle));
            self.0.len() - 1
        });
        self.sift(places, index, (rank, handle));
    }

    /// Returns whether `handle` was in.
    pub fn remove(&mut self, places: &mut Places, handle: u32) -> bool {
        let Some(index) = places.index_of(handle) else { return false };
        *places.0.cell(handle) = 0;
        if let Some(last) = self.0.pop()
            && last.1 != handle
        {
            self.sift(places, index, last);
        }
        true
    }

    /// Fills the hole at `index` with `node`, moving the hole up or down to where the node belongs.
    fn sift(&mut self, places: &mut Places, mut index: usize, node: (Rank, u32)) {
        let nodes = &mut self.0[..];
        loop {
            let parent = index.saturating_sub(1) / 2;
            let mut child = 2 * index + 1;
            if child + 1 < nodes.len() && nodes[child + 1].0.precedes(&nodes[child].0) {
                child += 1;
            }
            let from = if index > 0 && node.0.precedes(&nodes[parent].0) {
                parent
            } else if child < nodes.len() && nodes[child].0.precedes(&node.0) {
                child
            } else {
                break;
            };
            nodes[index] = nodes[from];
            *places.0.cell(nodes[index].1) = index as u32 + 1;
            index = from;
        }
        nodes[index] = node;
        *places.0.cell(node.1) = index as u32 + 1;
    }
}
