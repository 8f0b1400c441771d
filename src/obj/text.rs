//! Lines, names and numbers as OBJ and MTL files spell them.

use std::borrow::Cow;

/// UTF-8, or else Latin-1, which keeps different names different whatever they were written in.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::from)
}

/// Takes one line off `text`, without its LF, CRLF or CR.
fn take_line<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    *text = match rest {
        [b'\r', b'\n', rest @ ..] | [b'\r', b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
        [] => rest,
    };
    line
}

/// Takes one statement off `text`, joining continued lines. Also gives the number of lines taken.
pub(super) fn take_statement<'a>(text: &mut &'a [u8]) -> (Cow<'a, str>, u32) {
    // A comment may well end in a Windows folder, and does not go on.
    fn continued(line: &[u8]) -> Option<&[u8]> {
        line.trim_ascii_end().strip_suffix(b"\\").filter(|start| !start.contains(&b'#'))
    }
    let mut line = take_line(text);
    let (mut joined, mut lines) = (Vec::new(), 1);
    while let Some(start) = continued(line) {
        joined.extend_from_slice(start.trim_ascii_end());
        joined.push(b' ');
        line = take_line(text).trim_ascii_start();
        lines += 1;
    }
    if lines == 1 {
        return (decode(line), 1);
    }
    joined.extend_from_slice(line);
    (decode(&joined).into_owned().into(), lines)
}

/// Splits a statement into its keyword, in lower case, and the rest.
pub(super) fn split_keyword(statement: &str) -> (Cow<'_, str>, &str) {
    // Joined files have byte order marks in the middle; ZBrush ends with a NUL, and DOS with ^Z.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\0' | '\x1A');
    let (keyword, rest) = split_word(statement.trim_matches(is_padding));
    if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) {
        (keyword.to_ascii_lowercase().into(), rest)
    } else {
        (keyword.into(), rest)
    }
}

/// Splits off the first word of trimmed text.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The words of a list of numbers, up to a comment.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = match find_hash(text, |_, after| !is_windows_nan(after)) {
        Some(comment) => &text[..comment],
        None => text,
    };
    text.split_whitespace()
}

/// A name without the comment after it. The `#` of `Material #25` or `a#b` starts none.
pub(super) fn without_comment(name: &str) -> &str {
    let comment = find_hash(name, |before, after| {
        before.ends_with(char::is_whitespace) && !after.trim_start().starts_with(char::is_numeric)
    });
    name[..comment.unwrap_or(name.len())].trim_end()
}

fn find_hash(text: &str, is_comment: impl Fn(&str, &str) -> bool) -> Option<usize> {
    memchr::memchr_iter(b'#', text.as_bytes()).find(|&at| is_comment(&text[..at], &text[at + 1..]))
}

/// Whether this follows the `#` in one of Visual C's `1.#IND00`, `1.#INF00` and `1.#QNAN0`.
fn is_windows_nan(after_hash: &str) -> bool {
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
