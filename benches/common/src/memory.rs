//! The peak memory of this process, which only Linux reports.

use std::fs;

/// The most memory that has been resident at one time.
pub fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}

/// Lowers the peak to the memory that is resident now, and returns that in bytes.
pub fn reset_peak() -> Option<u64> {
    // proc(5) defines this value.
    const RESET_PEAK: &str = "5";
    fs::write("/proc/self/clear_refs", RESET_PEAK).ok()?;
    peak_bytes()
}
