//! A limit on the memory that a file decodes to. Without one, compression, sparse accessors and
//! shared data would let a small file ask for any amount.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Result, fail};
use crate::platform::Assets;

/// Any file may decode to this many bytes.
const BASE_BYTES: u64 = 256 << 20;
/// Each byte of the file and of its buffers adds this many to that.
const EXPANSION: u64 = 500;

pub struct Budget {
    limit: u64,
    spent: AtomicU64,
}

impl Budget {
    pub fn for_input(bytes: u64) -> Self {
        let limit = (BASE_BYTES + EXPANSION * bytes).min(Assets::MAX_FILE_BYTES);
        Self { limit, spent: AtomicU64::new(0) }
    }

    /// Accounts for `count` values of `size` bytes each.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(size as u64).min(self.limit + 1);
        let spent_before = self.spent.fetch_add(bytes, Ordering::Relaxed);
        if spent_before + bytes > self.limit {
            let limit = self.limit >> 20;
            fail!(Limit, "the model decodes to more than {limit} MiB, the limit for its size");
        }
        Ok(())
    }

    /// An empty list with room for `count` values.
    pub fn allocate<T>(&self, count: usize) -> Result<Vec<T>> {
        self.spend(count, size_of::<T>())?;
        let mut values = Vec::new();
        if values.try_reserve_exact(count).is_err() {
            fail!(Limit, "there is no memory for {count} more values");
        }
        Ok(values)
    }

    #[cfg(feature = "draco")]
    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent.load(Ordering::Relaxed))
    }
}
