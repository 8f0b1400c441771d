//! Cutting a file into blocks of whole statements, which parse independently of each other.

use std::io::{self, Read};

use crate::text::from_utf16;

/// The usual size of a block. It is small enough that a block and what is parsed from it stay in a
/// core's own cache.
pub const BLOCK_BYTES: usize = 256 << 10;

/// The longest statement, with its continuation lines.
pub const MAX_STATEMENT_BYTES: usize = 16 << 20;

pub struct Blocks<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// The start of a statement that did not end in the last block.
    carried: Vec<u8>,
    /// The byte order mark of a UTF-16 file.
    utf16_bom: Option<[u8; 2]>,
    total_bytes: u64,
    bytes_left: u64,
}

impl<'a> Blocks<'a> {
    /// Reads at most `length` bytes from `reader`.
    pub fn new(reader: impl Read + Send + 'a, length: u64) -> Self {
        Self {
            reader: Box::new(reader),
            carried: Vec::new(),
            utf16_bom: None,
            total_bytes: length,
            bytes_left: length,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.bytes_left == 0
    }

    pub fn fraction_read(&self) -> f32 {
        1.0 - self.bytes_left as f32 / self.total_bytes.max(1) as f32
    }

    /// Reads the next block into `buffer`, which only ever grows, so that it can be reused.
    /// Returns `None` at a statement that is longer than the limit.
    pub fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> io::Result<Option<&'b [u8]>> {
        let mut filled = self.carried.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        loop {
            // Doubling keeps a long statement from being searched over and over.
            // An even number of bytes keeps UTF-16's code units whole.
            let more = BLOCK_BYTES.max(filled).next_multiple_of(2);
            filled = self.fill(buffer, filled, more)?;
            let end = if self.is_finished() {
                Some(filled)
            } else {
                last_statement_end(&buffer[..filled])
            };
            if let Some(end) = end {
                self.carried.clear();
                self.carried.extend_from_slice(&buffer[end..filled]);
                return Ok(Some(&buffer[..end]));
            }
            if filled >= MAX_STATEMENT_BYTES {
                self.bytes_left = 0;
                return Ok(None);
            }
        }
    }

    /// Adds up to `more` bytes of the file to `buffer[..filled]` as UTF-8, and returns their end.
    fn fill(&mut self, buffer: &mut Vec<u8>, filled: usize, more: usize) -> io::Result<usize> {
        let is_first = self.bytes_left == self.total_bytes;
        let mut end = self.read(buffer, filled, more)?;
        if is_first {
            let first_two = buffer[..end].first_chunk::<2>();
            self.utf16_bom = first_two.filter(|bytes| from_utf16(*bytes).is_some()).copied();
        }
        let Some(bom) = self.utf16_bom else { return Ok(end) };
        // The two halves of a surrogate pair must stay in one block.
        let is_little_endian = bom[0] == 0xFF;
        let last_high_byte = if is_little_endian { end - 1 } else { end.saturating_sub(2) };
        let ends_in_high_surrogate = (0xD8..0xDC).contains(&buffer[last_high_byte]);
        if ends_in_high_surrogate {
            end = self.read(buffer, end, 2)?;
        }
        let text = from_utf16(&[&bom, &buffer[filled..end]].concat()).unwrap_or_default();
        buffer.splice(filled.., text.bytes());
        Ok(buffer.len())
    }

    fn read(&mut self, buffer: &mut Vec<u8>, filled: usize, more: usize) -> io::Result<usize> {
        let more = self.bytes_left.min(more as u64);
        let end = filled + more as usize;
        buffer.resize(buffer.len().max(end), 0);
        self.bytes_left -= more;
        self.reader.read_exact(&mut buffer[filled..end])?;
        Ok(end)
    }
}

/// The end of the last statement that is certainly complete.
fn last_statement_end(text: &[u8]) -> Option<usize> {
    // The LF of a final CR may be yet to come.
    let mut text = &text[..text.iter().rposition(|&byte| byte != b'\r')? + 1];
    loop {
        let end = memchr::memrchr2(b'\n', b'\r', text)?;
        text = text[..end].trim_ascii_end();
        if !text.ends_with(b"\\") {
            return Some(end + 1);
        }
    }
}
