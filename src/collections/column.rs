/// A value for each handle, kept apart from its record. It grows only as far as it is written, so a column that is
/// not in use costs no memory.
#[derive(Default)]
pub struct Column<T>(Vec<T>);

impl<T: Copy + Default> Column<T> {
    #[inline(always)]
    pub fn get(&self, handle: u32) -> T {
        self.0.get(handle as usize).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn cell(&mut self, handle: u32) -> &mut T {
        let index = handle as usize;
        if index >= self.0.len() {
            self.grow(index);
        }
        &mut self.0[index]
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, index: usize) {
        self.0.resize((index + 1).next_power_of_two().max(16), T::default());
    }
}
