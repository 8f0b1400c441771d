//! Making a block's indices absolute, and checking their range.

use std::array;

use crate::asset::obj::parse::{Corner, Elements, StateChange};

/// Numbers of positions, uvs and normals, in the order of a [`Corner`]'s indices.
pub type Counts = [u32; 3];

pub fn add_counts(a: Counts, b: Counts) -> Counts {
    array::from_fn(|attribute| a[attribute] + b[attribute])
}

/// Turns negative indices, which count backwards from their own line, into indices from 1. One that
/// reaches back past the start of the file stays negative.
///
/// `before_block` counts the attributes before this block, and `available` all that are known.
/// Returns whether every index is then in range.
pub fn resolve_indices(elements: &mut Elements, before_block: Counts, available: Counts) -> bool {
    if are_in_range(&elements.corners, available) {
        return true;
    }
    // Going backwards, each change of the counts applies to the corners that are left after it.
    let mut unresolved = &mut elements.corners[..];
    for (offset, change) in elements.changes.iter().rev() {
        if let StateChange::Counts(in_block) = change {
            let (earlier, affected) = unresolved.split_at_mut(offset.corner);
            make_absolute(affected, add_counts(before_block, *in_block));
            unresolved = earlier;
        }
    }
    make_absolute(unresolved, before_block);
    are_in_range(&elements.corners, available)
}

fn make_absolute(corners: &mut [Corner], counts: Counts) {
    for corner in corners {
        for (index, count) in corner.iter_mut().zip(counts) {
            if (-(count as i32)..0).contains(index) {
                *index += count as i32 + 1;
            }
        }
    }
}

/// Whether a corner refers to an attribute that has not been read yet.
pub fn refers_ahead(corners: &[Corner], available: Counts) -> bool {
    let is_ahead = |corner: &Corner| (0..3).any(|i| corner[i] > available[i] as i32);
    corners.iter().any(is_ahead)
}

/// Whether every position index is from 1 to its count, and every other index from 0 to its count.
fn are_in_range(corners: &[Corner], counts: Counts) -> bool {
    // With no branch, and four corners at a time, this compiles to SIMD.
    const LANES: usize = 4 * 3;
    let lowest: [i32; LANES] = array::from_fn(|lane| i32::from(lane % 3 == 0));
    let highest: [i32; LANES] = array::from_fn(|lane| counts[lane % 3] as i32);
    let (groups, rest) = corners.as_flattened().as_chunks::<LANES>();
    let padded_rest = array::from_fn(|lane| *rest.get(lane).unwrap_or(&lowest[lane]));

    // A difference is negative if its index is out of range, and `|` keeps the sign bit.
    let mut signs = [0; LANES];
    for group in groups.iter().chain((!rest.is_empty()).then_some(&padded_rest)) {
        for lane in 0..LANES {
            let index = group[lane];
            signs[lane] |= index.wrapping_sub(lowest[lane]) | highest[lane].wrapping_sub(index);
        }
    }
    signs.iter().all(|&sign| sign >= 0)
}
