//! Containers that remove any member in O(1) or O(log n). They hold handles, so one copy of their code serves
//! many uses.

mod column;
mod heap;
mod list;
mod table;

pub use column::Column;
pub use heap::{Heap, Places, Rank};
pub use list::{Link, LinkStore, Links, List};
pub use table::Table;

/// Handles count from 1, which leaves 0 for "none" on both sides of the JavaScript boundary.
pub const NONE: u32 = 0;
