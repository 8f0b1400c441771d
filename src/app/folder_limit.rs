//! How much of a dropped or picked folder is listed.

use crate::platform::warn;

const MOST_ENTRIES: usize = 20_000;

/// Whether a listing must stop at entry number `count`, of which the user is then warned.
pub(super) fn is_passed(count: usize) -> bool {
    let is_passed = count > MOST_ENTRIES;
    if is_passed {
        warn("The folder holds more than 20,000 files and folders. The rest are left out.");
    }
    is_passed
}
