//! The heap and the list, beside a plain vector that does the same slowly.

#[allow(dead_code, unused_imports, reason = "they are private to the crate, so they are compiled in here too")]
#[path = "../../../src/collections/mod.rs"]
mod collections;

use crate::for_all;
use collections::{Heap, Links, List, NONE, Places, Rank};
use proptest::{collection::vec, option};

#[test]
fn a_heap_gives_its_members_by_tier_priority_and_order() {
    // The orders cross the point where the counter wraps.
    let first_order = u32::MAX - 50;
    for_all(100, vec((1..40u32, option::weighted(0.8, (0..2u32, -2..3i32))), 0..120), |changes| {
        let (mut heap, mut places, mut members) = (Heap::EMPTY, Places::default(), Vec::new());
        for (age, (handle, urgency)) in (0..).zip(changes) {
            let was_in = members.extract_if(.., |(_, member)| *member == handle).count() > 0;
            if let Some((tier, priority)) = urgency {
                let rank = Rank { tier, priority: priority.into(), order: first_order.wrapping_add(age) };
                heap.set(&mut places, handle, rank);
                members.push(((-i64::from(tier), -priority, age), handle));
            } else {
                assert_eq!(heap.remove(&mut places, handle), was_in);
            }
        }
        members.sort_unstable();
        for (_, handle) in members {
            assert_eq!(heap.first().map(|first| first.1), Some(handle));
            heap.remove(&mut places, handle);
        }
        assert!(heap.is_empty());
    });
}

#[test]
fn a_list_keeps_its_order_whichever_member_leaves() {
    for_all(100, vec(1..40u32, 0..120), |handles| {
        let (mut list, mut links, mut members) = (List::EMPTY, Links::default(), Vec::new());
        for handle in handles {
            if members.extract_if(.., |member| *member == handle).count() > 0 {
                list.remove(&mut links, handle);
            } else {
                list.push(&mut links, handle);
                members.push(handle);
            }
            assert_eq!(list.last, members.last().copied().unwrap_or(NONE));
        }
        let mut next = list.first;
        for member in members {
            assert_eq!(next, member);
            next = links.get(next).next;
        }
        assert_eq!(next, NONE);
    });
}
