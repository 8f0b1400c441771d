//! The fast path through usual `v`, `vt`, `vn` and `f` lines, eight bytes at a time (SWAR).
//!
//! Each function takes text and gives back what is left of it, or `None` at anything unusual,
//! the last bytes of a block included. The general parser then reads that line.

use super::element::Corner;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

const SIGNED_POWERS: [[f64; 9]; 2] = [
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8],
    [-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8],
];

#[inline(always)]
fn word(text: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(text[at..at + 8].try_into().unwrap_or([0; 8]))
}

/// The eight bytes at `at`, with each digit turned into its value.
#[inline(always)]
fn digits(text: &[u8], at: usize) -> u64 {
    word(text, at) ^ (EACH_BYTE * b'0' as u64)
}

/// Sets the top bit of the first byte that is not a digit's value, and of none before it.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80)
}

/// How many bytes come before the first marked one, from 0 to 8.
#[inline(always)]
fn count_until(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// Keeps the first 1 to 8 digits, and puts zeros in front of them.
#[inline(always)]
fn align(digits: u64, count: usize) -> u64 {
    digits << (64 - 8 * count)
}

/// The number that eight digits spell: first pairs, then fours, then all eight.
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

/// What follows the end of the line, if that comes next.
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
    // Found apart from the digits, so that the processor can start on the next number at once.
    let blanks = word(window, 6).wrapping_sub(EACH_BYTE * 0x21) & (EACH_BYTE * 0x80);
    let end = 6 + count_until(Some(blanks).filter(|&blanks| blanks != 0)?);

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
    let scale = POWERS_OF_TEN[fraction_count];
    // Two integers that are exact as `f64` divide to the nearest `f64`.
    let size = (whole * scale + value(fraction)) as i64 as f64
        / SIGNED_POWERS[usize::from(is_negative)][fraction_count];
    Some((size, &text[end..]))
}

fn any_number(text: &[u8]) -> Option<(f64, &[u8])> {
    let start = Some(skip_blanks(text)).filter(|start| start.len() < text.len())?;
    let (number, length) = fast_float2::parse_partial(start).ok()?;
    Some((number, &start[length..]))
}

/// An index of up to eight digits.
#[inline(always)]
fn index(text: &[u8]) -> Option<(i32, &[u8])> {
    let window = text.first_chunk::<9>()?;
    let unsigned = |at: usize| {
        let digits = digits(window, at);
        let count = Some(count_until(non_digits(digits))).filter(|&count| count != 0)?;
        Some((value(align(digits, count)) as i32, &text[at + count..]))
    };
    if window[0] == b'-' { unsigned(1).map(|(index, rest)| (-index, rest)) } else { unsigned(0) }
}

/// A corner such as `123/456/789`. Guessing that the indices are equally long lets the processor
/// read all three at once.
#[inline(always)]
fn even_corner(text: &[u8]) -> Option<(Corner, &[u8])> {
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
            [b' ', b'-'..=b'9', ..] => &text[1..],
            _ => match line_end(text) {
                Some(rest) => return Some(rest),
                None => Some(skip_blanks(text)).filter(|start| start.len() < text.len())?,
            },
        };
        let (next, rest) = match even_corner(start) {
            Some(even) => even,
            None => corner(start)?,
        };
        corners.push(next);
        text = rest;
    }
}
