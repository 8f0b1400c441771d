//! The limits on an image's size, and allocation that fails with an error.

use bytemuck::Pod;

use crate::error::{Error, Result, fail};

/// The longest side of an image: that of the largest texture on today's GPUs.
pub(super) const MAX_SIDE: u32 = 32_768;

/// The most bytes in one image's pixels.
pub(super) const MAX_BYTES: u64 = i32::MAX as u64;

pub(super) fn check_limits((width, height): (u32, u32), bytes: u64, max_side: u32) -> Result<()> {
    let max_side = max_side.min(MAX_SIDE);
    if width.max(height) > max_side || bytes > MAX_BYTES {
        fail!(
            Limit,
            "The image is {width} × {height}, and the limit is {max_side} a side and 2 GiB; \
             scale it down."
        );
    }
    Ok(())
}

/// Allocates `count` zeroed channel values.
pub(super) fn allocate<T: Pod>(count: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| no_memory(count as u64 * size_of::<T>() as u64))
}

/// Checks that `bytes` can be allocated, before calling a crate that would abort if they cannot.
pub(super) fn check_memory(bytes: u64) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let wanted = usize::try_from(bytes).unwrap_or(usize::MAX);
    trial.try_reserve_exact(wanted).map_err(|_| no_memory(bytes))?;
    // The optimiser removes an allocation that nothing uses.
    std::hint::black_box(&mut trial);
    Ok(())
}

fn no_memory(bytes: u64) -> Error {
    let mebibytes = bytes >> 20;
    Error::Limit(format!("There is no memory for this image's {mebibytes} MiB; scale it down."))
}
