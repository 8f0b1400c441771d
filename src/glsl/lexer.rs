//! Text to tokens.

use std::borrow::Cow;

use super::fault::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// An operator or punctuation.
    Symbol,
    /// An include's path, with its quotes.
    Quoted,
    /// A character that GLSL does not have, or a comment with no end.
    Stray,
    Newline,
    End,
    /// Never lexed: the preprocessor's mark behind a macro's replacement.
    MacroEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub place: Place,
    pub kind: Kind,
    /// Space or a comment comes before it.
    pub spaced: bool,
    /// It was met within the macro of its own name, and is never expanded again.
    pub spent: bool,
}

impl Token<'_> {
    pub fn mark(kind: Kind, place: Place) -> Self {
        Self { text: "", place, kind, spaced: true, spent: false }
    }
}

/// Stands for a continued line: it counts as a line, but ends nothing. Sources hold no other CR.
const CONTINUED: char = '\r';

/// Removes each backslash at the end of a line, as the [`Lexer`] expects.
pub fn join_lines(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut joined = String::with_capacity(text.len());
    let mut owed = 0;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '\\' && chars.as_str().starts_with('\n') {
            chars.next();
            owed += 1;
            continue;
        }
        // A token may run across the join, so the line is counted at the next gap.
        let after_gap = joined.ends_with([' ', '\t', '\n', ';', ',']);
        if after_gap || c.is_ascii_whitespace() {
            joined.extend(std::iter::repeat_n(CONTINUED, std::mem::take(&mut owed)));
        }
        joined.push(c);
    }
    joined.into()
}

pub struct Lexer<'a> {
    rest: &'a str,
    pub place: Place,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, file: u16) -> Self {
        Self { rest: text, place: Place { file, line: 1 } }
    }

    pub fn token(&mut self) -> Token<'a> {
        let before = self.rest.len();
        self.skip_space();
        let (spaced, place) = (self.rest.len() < before, self.place);
        let bytes = self.rest.as_bytes();
        let (kind, len) = match bytes {
            [] => (Kind::End, 0),
            [b'\n', ..] => {
                self.place.line += 1;
                (Kind::Newline, 1)
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_len(bytes)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (Kind::Word, bytes.iter().take_while(|&&b| is_word_byte(b)).count())
            }
            [b'/', b'*', ..] => (Kind::Stray, bytes.len()),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Kind::Symbol, 3),
            [a, b, ..]
                if (a == b && b"+-<>&|^#".contains(a))
                    || (*b == b'=' && b"+-*/%<>=!&|^".contains(a)) =>
            {
                (Kind::Symbol, 2)
            }
            [
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'.' | b',' | b';' | b':' | b'?' | b'#'
                | b'~',
                ..,
            ]
            | [
                b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^',
                ..,
            ] => (Kind::Symbol, 1),
            [b'"', inside @ ..] => match inside.iter().position(|b| b"\"\n\r".contains(b)) {
                Some(end) if inside[end] == b'"' => (Kind::Quoted, end + 2),
                _ => (Kind::Stray, 1),
            },
            _ => (Kind::Stray, self.rest.chars().next().map_or(0, char::len_utf8)),
        };
        let text;
        (text, self.rest) = self.rest.split_at(len);
        Token { text, place, kind, spaced, spent: false }
    }

    /// The tokens up to the end of the line.
    pub fn line(&mut self) -> Vec<Token<'a>> {
        std::iter::repeat_with(|| self.token())
            .take_while(|token| !matches!(token.kind, Kind::Newline | Kind::End))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    fn skip_space(&mut self) {
        loop {
            let bytes = self.rest.as_bytes();
            let len = match bytes {
                [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => 1,
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(bytes.len()),
                [b'/', b'*', inside @ ..] => match inside.windows(2).position(|w| w == b"*/") {
                    Some(end) => end + 4,
                    None => return,
                },
                // Code copied from a web page brings no-break and zero-width spaces along.
                [0x80..=0xff, ..] => match self.rest.chars().next() {
                    Some(c) if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') => {
                        c.len_utf8()
                    }
                    _ => return,
                },
                _ => return,
            };
            self.place.line +=
                bytes[..len].iter().filter(|b| matches!(b, b'\n' | b'\r')).count() as u32;
            self.rest = &self.rest[len..];
        }
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn number_len(bytes: &[u8]) -> usize {
    let hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &&[u8]| match **pair {
        [b'e' | b'E', b'+' | b'-'] => !hex,
        _ => is_word_byte(pair[1]) || pair[1] == b'.',
    };
    1 + bytes.windows(2).take_while(continues).count()
}
