//! Cutting a file into blocks of whole statements, which parse independently of each other.

use std::io::{self, Cursor, Read};

use super::text;

/// Small enough that a block and what is parsed from it stay in a core's own cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// The longest statement, with its continuation lines.
pub(super) const MAX_STATEMENT_BYTES: usize = 16 << 20;

pub(super) struct Blocks<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// The start of a statement that did not end in the last block.
    carried: Vec<u8>,
    total: u64,
    left: u64,
}

impl<'a> Blocks<'a> {
    /// Reads at most `length` bytes from `reader`.
    pub fn new(reader: impl Read + Send + 'a, length: u64) -> Self {
        Self { reader: Box::new(reader), carried: Vec::new(), total: length, left: length }
    }

    pub fn is_finished(&self) -> bool {
        self.left == 0
    }

    pub fn fraction_read(&self) -> f32 {
        1.0 - self.left as f32 / self.total.max(1) as f32
    }

    /// Reads the next block into `buffer`, which is only ever grown so that it can be used again.
    /// Gives `None` at a statement that is past the limit.
    pub fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> io::Result<Option<&'b [u8]>> {
        let is_first = self.left == self.total;
        let mut filled = self.carried.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        loop {
            // Doubling keeps a long statement from being searched over and over.
            filled = self.fill(buffer, filled, BLOCK_BYTES.max(filled) as u64)?;
            if is_first && text::from_utf16(&buffer[..filled.min(2)]).is_some() {
                filled = self.fill(buffer, filled, self.left)?;
                let utf8 = text::from_utf16(&buffer[..filled]).unwrap_or_default();
                let length = utf8.len() as u64;
                (*self, *buffer) = (Self::new(Cursor::new(utf8), length), Vec::new());
                return self.next(buffer);
            }
            let end = if self.is_finished() { Some(filled) } else { last_end(&buffer[..filled]) };
            if let Some(end) = end {
                self.carried.clear();
                self.carried.extend_from_slice(&buffer[end..filled]);
                return Ok(Some(&buffer[..end]));
            }
            if filled >= MAX_STATEMENT_BYTES {
                self.left = 0;
                return Ok(None);
            }
        }
    }

    /// Reads up to `more` bytes to `buffer[filled..]`, and gives where they end.
    fn fill(&mut self, buffer: &mut Vec<u8>, filled: usize, more: u64) -> io::Result<usize> {
        let more = more.min(self.left);
        let end = filled + more as usize;
        buffer.resize(buffer.len().max(end), 0);
        self.left -= more;
        self.reader.read_exact(&mut buffer[filled..end])?;
        Ok(end)
    }
}

/// Where the last statement that is surely complete ends.
fn last_end(text: &[u8]) -> Option<usize> {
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
