//! Text files as Windows saves them.

/// The text of a file that starts with a UTF-16 byte order mark.
///
/// `encoding_rs` would do this, and add 125 kB of compressed tables to every page.
pub(crate) fn from_utf16(bytes: &[u8]) -> Option<String> {
    let (mark, units) = bytes.as_chunks::<2>().0.split_first()?;
    let unit = match mark {
        [0xFF, 0xFE] => u16::from_le_bytes,
        [0xFE, 0xFF] => u16::from_be_bytes,
        _ => return None,
    };
    Some(String::from_utf16_lossy(&units.iter().copied().map(unit).collect::<Vec<_>>()))
}
