//! The fast way through usual `v`, `vt`, `vn` and `f` lines, eight bytes at a time.
//!
//! Each function takes text and gives back what is left of it, or `None` at anything unusual,
//! the last bytes of a block included. The general parser then reads that line.

use super::chunk::Corner;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [u64; 9] = [
    1,
    10,
    100,
    1_000,
    10_000,
    100_000,
    1_000_000,
    10_000_000,
    100_000_000,
];

/// The eight bytes at `at` as digit values, and how many of them are digits before one is not.
#[inline(always)]
fn digits(text: &[u8], at: usize) -> (u64, usize) {
    let bytes = text[at..at + 8].try_into().unwrap_or([0; 8]);
    let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * b'0' as u64);
    let above_nine = (values.wrapping_add(EACH_BYTE * 0x76) | values) & (EACH_BYTE * 0x80);
    (values, above_nine.trailing_zeros() as usize / 8)
}

/// The number that the first 1 to 8 digit values spell: pairs, then fours, then all eight.
#[inline(always)]
fn value(values: u64, count: usize) -> u64 {
    let aligned = values << (64 - 8 * count);
    let pairs = (aligned.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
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
pub(super) fn line_end(text: &[u8]) -> Option<&[u8]> {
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
pub(super) fn numbers<const N: usize>(mut text: &[u8]) -> Option<([f64; N], &[u8])> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        (*number, text) = decimal(text).or_else(|| any_number(text))?;
    }
    Some((numbers, text))
}

/// A space and a number such as `-12.345678`. Two exact integers divide to the nearest `f64`.
#[inline(always)]
fn decimal(text: &[u8]) -> Option<(f64, &[u8])> {
    let window = text
        .first_chunk::<32>()
        .filter(|window| window[0] == b' ')?;
    let is_negative = window[1] == b'-';
    let start = 1 + usize::from(is_negative);
    let (whole, whole_count) = digits(window, start);
    let point = start + whole_count;
    let (fraction, fraction_count) = digits(window, point + 1);
    let end = point + 1 + fraction_count;
    if !(1..8).contains(&whole_count)
        || window[point] != b'.'
        || fraction_count == 0
        || window[end] > b' '
    {
        return None;
    }
    let scale = POWERS_OF_TEN[fraction_count];
    let size = (value(whole, whole_count) * scale + value(fraction, fraction_count)) as i64 as f64
        / scale as i64 as f64;
    Some((
        f64::from_bits(size.to_bits() | u64::from(is_negative) << 63),
        &text[end..],
    ))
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
    match digits(window, 0) {
        (values, count @ 1..) => Some((value(values, count) as i32, &text[count..])),
        _ => match digits(window, 1) {
            (values, count @ 1..) if window[0] == b'-' => {
                Some((-(value(values, count) as i32), &text[1 + count..]))
            }
            _ => None,
        },
    }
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
pub(super) fn corners<'a>(mut text: &'a [u8], corners: &mut Vec<Corner>) -> Option<&'a [u8]> {
    loop {
        let start = match text {
            [b' ', b'-'..=b'9', ..] => &text[1..],
            _ => match line_end(text) {
                Some(rest) => return Some(rest),
                None => Some(skip_blanks(text)).filter(|start| start.len() < text.len())?,
            },
        };
        let (next, rest) = corner(start)?;
        corners.push(next);
        text = rest;
    }
}
