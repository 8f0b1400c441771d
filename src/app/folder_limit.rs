//! The limit on listing a dropped or picked folder, which could be a whole disk.

use crate::platform::warn;

const MAX_ENTRIES: usize = 20_000;

/// Counts the files and folders of one listing.
#[derive(Default)]
pub(super) struct EntryCounter(usize);

impl EntryCounter {
    /// Counts one more entry. Past the limit, it warns the user and returns false.
    pub fn try_add(&mut self) -> bool {
        if self.0 == MAX_ENTRIES {
            warn("The folder holds more than 20,000 files and folders. The rest are left out.");
            return false;
        }
        self.0 += 1;
        true
    }
}
