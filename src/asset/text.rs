//! Lines, names and numbers as text formats spell them.

use std::borrow::Cow;

use crate::text::from_utf16;

/// What Windows-1252 has from 0x80 to 0x9F. Elsewhere it is Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

/// UTF-8, or else Windows-1252, which keeps different names different whatever they were written in.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let character = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), Cow::from)
}

/// A file without its byte order mark, as UTF-8 if that mark was UTF-16's.
pub(super) fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match from_utf16(bytes) {
        Some(text) => text.into_bytes().into(),
        None => bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).into(),
    }
}

/// Takes one line off `text`, without its LF, CRLF or CR.
pub(super) fn take_line<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    *text = match rest {
        [b'\r', b'\n', rest @ ..] | [b'\r', b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
        [] => rest,
    };
    line
}

/// Takes one word off a line.
#[inline]
pub(super) fn take_word<'a>(line: &mut &'a [u8]) -> Option<&'a [u8]> {
    // Control characters count as spaces: some files end in NUL or ^Z.
    let start = &line[line.iter().position(|&byte| byte > b' ')?..];
    let word;
    (word, *line) =
        start.split_at(start.iter().position(|&byte| byte <= b' ').unwrap_or(start.len()));
    Some(word)
}

/// [`number`] for a word that is still bytes. The error is the cause for a message.
#[inline]
pub(super) fn parse_number(word: &[u8]) -> Result<f64, String> {
    fast_float2::parse(word).or_else(|_| {
        let word = decode(word);
        number(&word).ok_or_else(|| format!("{} is not a number", quote(&word)))
    })
}

/// Whether this follows the `#` in one of Visual C's `1.#IND00`, `1.#INF00` and `1.#QNAN0`.
pub(super) fn is_windows_nan(after_hash: &str) -> bool {
    ["IND", "INF", "QNAN", "SNAN"].iter().any(|name| after_hash.starts_with(name))
}

/// Reads a number, with a decimal point or comma. Every spelling of "not a number" gives NaN.
pub(super) fn number(word: &str) -> Option<f64> {
    let word = word.strip_suffix(',').unwrap_or(word);
    fast_float2::parse(word).ok().or_else(|| {
        let is_nan = word.split_once('#').is_some_and(|(_, after)| is_windows_nan(after))
            || word.trim_start_matches(['-', '+']).starts_with("nan(");
        if is_nan { Some(f64::NAN) } else { fast_float2::parse(word.replace(',', ".")).ok() }
    })
}

/// A file's own text, made short and printable for a message.
pub(super) fn quote(text: &str) -> String {
    const LONGEST: usize = 120;
    let printable = |c: char| {
        if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }
    };
    let start: String = text.chars().take(LONGEST).map(printable).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{start}{more}`")
}
