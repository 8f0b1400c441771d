//! Reading the lines, words and numbers of text formats.

use std::borrow::Cow;

use crate::text::from_utf16;

/// The characters of Windows-1252 from 0x80 to 0x9F. Elsewhere it is the same as Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

/// Decodes UTF-8, or else Windows-1252. That accepts every byte, so two different names stay
/// different whatever their real encoding is.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let character = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), Cow::from)
}

/// Removes a file's byte order mark. If that mark is UTF-16's, the text is converted to UTF-8.
pub(super) fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match from_utf16(bytes) {
        Some(text) => text.into_bytes().into(),
        None => bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).into(),
    }
}

/// Takes one line off `text`, without its LF, CRLF or CR. CRCRLF, which comes from converting a
/// file twice, also counts as one line end.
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
    let text = &line[line.iter().position(|&byte| byte > b' ')?..];
    let length = text.iter().position(|&byte| byte <= b' ').unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    *line = rest;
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
    if let Ok(number) = fast_float2::parse(word) {
        return Some(number);
    }
    let is_nan = word.split_once('#').is_some_and(|(_, after)| is_windows_nan(after))
        || word.trim_start_matches(['-', '+']).starts_with("nan(");
    if is_nan { Some(f64::NAN) } else { fast_float2::parse(word.replace(',', ".")).ok() }
}

/// Quotes text from a file for a message, shortened and without control characters.
pub(super) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let printable = |c: char| {
        if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }
    };
    let start: String = text.chars().take(MAX_CHARS).map(printable).collect();
    let ellipsis = if text.chars().nth(MAX_CHARS).is_some() { "…" } else { "" };
    format!("`{start}{ellipsis}`")
}
