//! The numbers after the header, as text or in binary.

use super::header::Scalar;
use crate::asset::text;

/// A source of numbers, row by row. An error is the cause for a message.
pub trait Values {
    fn start_row(&mut self) -> Result<(), String>;
    fn next(&mut self, scalar: Scalar) -> Result<f64, String>;
    fn end_row(&mut self) -> Result<(), String>;
    /// How many bytes are left.
    fn left(&self) -> usize;
    /// The fewest bytes that a number of this type takes.
    fn min_size(scalar: Scalar) -> usize;
    /// The line of the current row, or 0 if there are no lines.
    fn line(&self) -> u64;
}

const CUT_SHORT: &str = "the file is cut short";

pub struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    /// The next bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        let (&(mut bytes), rest) = self.0.split_first_chunk().ok_or(CUT_SHORT)?;
        self.0 = rest;
        if BIG_ENDIAN {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<const BIG_ENDIAN: bool> Values for Binary<'_, BIG_ENDIAN> {
    fn start_row(&mut self) -> Result<(), String> {
        Ok(())
    }

    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64, String> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    fn end_row(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn left(&self) -> usize {
        self.0.len()
    }

    fn min_size(scalar: Scalar) -> usize {
        scalar.size()
    }

    fn line(&self) -> u64 {
        0
    }
}

/// The numbers of a text file, in which each row is a line.
pub struct Text<'a> {
    /// The lines after the current one.
    pub rest: &'a [u8],
    pub line: u64,
    /// What is left of the current line.
    pub row: &'a [u8],
}

impl Values for Text<'_> {
    fn start_row(&mut self) -> Result<(), String> {
        loop {
            if self.rest.is_empty() {
                return Err(CUT_SHORT.into());
            }
            self.line += 1;
            self.row = text::take_line(&mut self.rest).trim_ascii_start();
            if !self.row.is_empty() && !self.row.starts_with(b"comment") {
                return Ok(());
            }
        }
    }

    #[inline]
    fn next(&mut self, _: Scalar) -> Result<f64, String> {
        let word = text::take_word(&mut self.row);
        text::parse_number(word.ok_or("it has fewer numbers than the header declares")?)
    }

    /// Extra numbers are an error. They usually mean that a count in the header is wrong, so that
    /// the rows of one table are being read as those of another.
    fn end_row(&mut self) -> Result<(), String> {
        match text::take_word(&mut self.row) {
            Some(word) if !word.starts_with(b"#") => {
                Err("it has more numbers than the header declares".into())
            }
            _ => Ok(()),
        }
    }

    fn left(&self) -> usize {
        self.rest.len() + self.row.len()
    }

    fn min_size(_: Scalar) -> usize {
        1
    }

    fn line(&self) -> u64 {
        self.line
    }
}
