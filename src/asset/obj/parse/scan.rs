//! The fast path through common `v`, `vt`, `vn` and `f` lines.
//!
//! It uses SWAR ("SIMD within a register"): eight bytes of text are loaded into a `u64`, first byte
//! lowest, and integer arithmetic works on all of them at once.
//!
//! Each parser takes text, and returns a value and the rest of the text. It returns `None` at
//! anything unusual, which includes the last bytes of a block. The general parser then reads that
//! line.

use super::element::Corner;

/// Multiplying a byte by this repeats it in all eight bytes.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = EACH_BYTE * 0x80;

const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The same powers and their negatives, so that a number gets its sign with no branch.
const SIGNED_POWERS: [[f64; 9]; 2] = [
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8],
    [-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8],
];

/// The eight bytes at `at`.
#[inline(always)]
fn load(text: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(text[at..at + 8].try_into().unwrap_or([0; 8]))
}

/// The eight bytes at `at`, with each digit turned into its value.
#[inline(always)]
fn digits(text: &[u8], at: usize) -> u64 {
    load(text, at) ^ (EACH_BYTE * b'0' as u64)
}

/// Sets the top bit of the first byte that is not a digit's value, and of none before it.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    // The addition carries into the top bit of any value from 10 up.
    (digits.wrapping_add(EACH_BYTE * (0x80 - 10)) | digits) & TOP_BITS
}

/// Sets the top bit of the first space or control character, and of no ASCII byte before it.
#[inline(always)]
fn blanks(bytes: u64) -> u64 {
    bytes.wrapping_sub(EACH_BYTE * (b' ' as u64 + 1)) & TOP_BITS
}

/// How many bytes come before the first one whose top bit is set, from 0 to 8.
#[inline(always)]
fn count_until(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// Keeps the first `count` digits, from 1 to 8, and pads them with leading zeros.
#[inline(always)]
fn align(digits: u64, count: usize) -> u64 {
    digits << (64 - 8 * count)
}

/// The number that eight digits spell. Each multiplication joins neighbours: first into pairs,
/// then into fours, then into all eight.
#[inline(always)]
fn value(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}

#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

/// Skips one or more blanks, or returns `None` if there are none.
#[inline(always)]
fn skip_separator(text: &[u8]) -> Option<&[u8]> {
    let rest = skip_blanks(text);
    (rest.len() < text.len()).then_some(rest)
}

/// If the line ends here, apart from blanks, returns the text after it.
#[inline(always)]
pub fn line_end(text: &[u8]) -> Option<&[u8]> {
    if let [b'\n', rest @ ..] = text {
        return Some(rest);
    }
    match skip_blanks(text) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// `N` numbers, each after a blank.
#[inline(always)]
pub fn numbers<const N: usize>(mut text: &[u8]) -> Option<([f64; N], &[u8])> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        (*number, text) = decimal(text).or_else(|| any_number(text))?;
    }
    Some((numbers, text))
}

/// A space and a number of 5 to 12 characters, such as `-12.345678`.
#[inline(always)]
fn decimal(text: &[u8]) -> Option<(f64, &[u8])> {
    let window = text.first_chunk::<24>().filter(|window| window[0] == b' ')?;
    // The end is found independently of the digits, so that the processor can start on the next
    // number at once.
    const EARLIEST_END: usize = 6;
    let blanks = blanks(load(window, EARLIEST_END));
    if blanks == 0 {
        return None;
    }
    let end = EARLIEST_END + count_until(blanks);

    let is_negative = window[1] == b'-';
    let start = 1 + usize::from(is_negative);
    let whole = digits(window, start);
    let whole_count = count_until(non_digits(whole));
    let point = start + whole_count;
    let fraction_count = end.wrapping_sub(point + 1);
    if whole_count == 0 || window[point] != b'.' || !(1..=8).contains(&fraction_count) {
        return None;
    }
    let fraction = align(digits(window, point + 1), fraction_count);
    if non_digits(fraction) != 0 {
        return None;
    }
    let whole = if whole_count == 1 { whole & 0xFF } else { value(align(whole, whole_count)) };
    let mantissa = whole * POWERS_OF_TEN[fraction_count] + value(fraction);
    let divisor = SIGNED_POWERS[usize::from(is_negative)][fraction_count];
    // Both are exact as `f64`, so their quotient is correctly rounded (Clinger's fast path).
    // Converting from `i64` takes fewer instructions than from `u64`.
    Some((mantissa as i64 as f64 / divisor, &text[end..]))
}

/// Blanks and a number of any form.
fn any_number(text: &[u8]) -> Option<(f64, &[u8])> {
    let start = skip_separator(text)?;
    let (number, length) = fast_float2::parse_partial(start).ok()?;
    Some((number, &start[length..]))
}

/// An index of up to eight digits.
#[inline(always)]
fn index(text: &[u8]) -> Option<(i32, &[u8])> {
    let window = text.first_chunk::<9>()?;
    let unsigned = |at: usize| {
        let digits = digits(window, at);
        let count = count_until(non_digits(digits));
        if count == 0 {
            return None;
        }
        Some((value(align(digits, count)) as i32, &text[at + count..]))
    };
    if window[0] == b'-' { unsigned(1).map(|(index, rest)| (-index, rest)) } else { unsigned(0) }
}

/// A corner whose three indices are equally long, such as `123/456/789`. Assuming that they are
/// lets the processor read all three at once.
#[inline(always)]
fn equal_length_corner(text: &[u8]) -> Option<(Corner, &[u8])> {
    let window = text.first_chunk::<32>()?;
    let position = digits(window, 0);
    let count = count_until(non_digits(position));
    let end = 3 * count + 2;
    if count == 0 || window[count] != b'/' || window[2 * count + 1] != b'/' || window[end] > b' ' {
        return None;
    }
    let position = align(position, count);
    let uv = align(digits(window, count + 1), count);
    let normal = align(digits(window, 2 * count + 2), count);
    let corner = if position == uv && position == normal {
        [value(position) as i32; 3]
    } else if non_digits(uv) | non_digits(normal) == 0 {
        [value(position) as i32, value(uv) as i32, value(normal) as i32]
    } else {
        return None;
    };
    Some((corner, &text[end..]))
}

/// A corner of any of the four forms.
#[inline(always)]
fn corner(text: &[u8]) -> Option<(Corner, &[u8])> {
    let (position, text) = index(text)?;
    let (uv, text) = match text {
        [b'/', b'/', ..] => (0, &text[1..]),
        [b'/', rest @ ..] => index(rest)?,
        _ => return Some(([position, 0, 0], text)),
    };
    let (normal, text) = match text {
        [b'/', rest @ ..] => index(rest)?,
        _ => (0, text),
    };
    Some(([position, uv, normal], text))
}

/// The corners of a face, each after a blank, and the end of the line.
#[inline(always)]
pub fn corners<'a>(mut text: &'a [u8], corners: &mut Vec<Corner>) -> Option<&'a [u8]> {
    loop {
        let start = match text {
            // This range has the minus sign and the digits.
            [b' ', b'-'..=b'9', ..] => &text[1..],
            _ => match line_end(text) {
                Some(rest) => return Some(rest),
                None => skip_separator(text)?,
            },
        };
        let (next, rest) = match equal_length_corner(start) {
            Some(found) => found,
            None => corner(start)?,
        };
        corners.push(next);
        text = rest;
    }
}
