use core::ops::{Index, IndexMut};
use slab::Slab;

/// A slab addressed by handle.
pub struct Table<T>(Slab<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Slab::new())
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, value: T) -> u32 {
        self.0.insert(value) as u32 + 1
    }

    pub fn remove(&mut self, handle: u32) {
        self.0.try_remove(handle as usize - 1);
    }

    pub fn get(&self, handle: u32) -> Option<&T> {
        self.0.get(handle as usize - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Every handle in use is in this range. It borrows nothing, so the table may change during a walk.
    pub fn handles(&self) -> core::ops::Range<u32> {
        1..self.0.capacity() as u32 + 1
    }
}

// Inlined at every use, these checks would be a twentieth of the module. Browsers inline them where they are hot.
impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline(never)]
    fn index(&self, handle: u32) -> &T {
        self.0.get((handle as usize).wrapping_sub(1)).unwrap()
    }
}

impl<T> IndexMut<u32> for Table<T> {
    #[inline(never)]
    fn index_mut(&mut self, handle: u32) -> &mut T {
        self.0.get_mut((handle as usize).wrapping_sub(1)).unwrap()
    }
}
