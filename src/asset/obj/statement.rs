//! Splitting OBJ and MTL text into statements, keywords and words.

use std::borrow::Cow;

use crate::asset::text::{decode, is_windows_nan, number, take_line};

/// Takes one statement off `text`, joining continued lines. Also returns the number of lines taken.
pub(super) fn take_statement<'a>(text: &mut &'a [u8]) -> (Cow<'a, str>, u32) {
    let mut line = take_line(text);
    let mut joined = Vec::new();
    let mut lines = 1;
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

/// If a final backslash continues the line, returns the line without it.
fn continued(line: &[u8]) -> Option<&[u8]> {
    let start = line.trim_ascii_end().strip_suffix(b"\\")?;
    // A comment or a name may end in a Windows folder, or in a Shift JIS character whose second
    // byte is a backslash. So only a backslash after a space or among numbers counts.
    let mut values = start.trim_ascii_start().iter().skip_while(|byte| byte.is_ascii_alphabetic());
    let is_numeric = values.all(|byte| b"0123456789+-.,/eE \t".contains(byte));
    let follows_space = start.last().is_none_or(u8::is_ascii_whitespace);
    ((is_numeric || follows_space) && !start.contains(&b'#')).then_some(start)
}

/// Splits a statement into its keyword, in lower case, and the rest.
pub(super) fn split_keyword(statement: &str) -> (Cow<'_, str>, &str) {
    // Concatenated files have byte order marks in the middle; ZBrush ends with a NUL, and DOS with
    // ^Z.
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

/// Parses a word as a finite number.
pub(super) fn finite(word: &str) -> Option<f32> {
    number(word).map(|number| number as f32).filter(|number| number.is_finite())
}

/// A name without the comment after it. The `#` of `Material #25` or `a#b` does not start one.
pub(super) fn without_comment(name: &str) -> &str {
    let comment = find_hash(name, |before, after| {
        before.ends_with(char::is_whitespace) && !after.trim_start().starts_with(char::is_numeric)
    });
    name[..comment.unwrap_or(name.len())].trim_end()
}

/// Finds the first `#` for which `is_comment` holds, given the text before and after it.
fn find_hash(text: &str, is_comment: impl Fn(&str, &str) -> bool) -> Option<usize> {
    memchr::memchr_iter(b'#', text.as_bytes()).find(|&at| is_comment(&text[..at], &text[at + 1..]))
}
