//! Text to tokens.

use super::fault::{Parsed, Place, reject};
use super::interner::{Atom, Interner, Kind, t};

#[derive(Clone, Copy)]
pub struct Token {
    pub atom: Atom,
    pub place: Place,
    /// It was met within the macro of its own name, and is never expanded again.
    pub spent: bool,
}

impl Token {
    pub fn new(atom: Atom, place: Place) -> Self {
        Self { atom, place, spent: false }
    }
}

/// Appends the tokens of a file whose lines end in a plain LF.
///
/// A directive stands between `@directive` and `@line-end`, and the bracket that opens a macro's
/// parameters is `@parameters`. Nothing else is left of lines and spaces.
pub fn lex(text: &str, file: usize, interner: &mut Interner, tokens: &mut Vec<Token>) -> Parsed {
    let text = join_lines(text);
    let (mut rest, mut place) = (&text[..], Place::first_line(file));
    let (mut line_start, mut spaced) = (tokens.len(), false);
    while let Some(first) = rest.chars().next() {
        let (bytes, line) = (rest.as_bytes(), &tokens[line_start..]);
        let in_directive = line.first().is_some_and(|token| token.atom == t!("@directive"));
        let (len, atom) = match bytes {
            [b'\n', ..] => (1, in_directive.then_some(t!("@line-end"))),
            [b'/', b'/', ..] => (bytes.iter().take_while(|&&b| b != b'\n').count(), None),
            [b'/', b'*', inside @ ..] => match inside.windows(2).position(|two| two == b"*/") {
                Some(end) => (end + 4, None),
                None => reject!(place, "this comment has no `*/`"),
            },
            _ if is_space(first) => (first.len_utf8(), None),
            [b'#', ..] if line.is_empty() => (1, Some(t!("@directive"))),
            [b'(', ..]
                if in_directive && !spaced && line.len() == 3 && line[1].atom == t!("define") =>
            {
                (1, Some(t!("@parameters")))
            }
            _ => {
                let len = token_len(rest).max(first.len_utf8());
                (len, Some(interner.intern(rest.split_at(len).0)))
            }
        };
        if let Some(atom) = atom {
            tokens.push(Token::new(atom, place));
        }
        if first == '\n' {
            line_start = tokens.len();
        }
        bytes.iter().take(len).filter(|&&b| b == b'\n').for_each(|_| place.advance());
        (rest, spaced) = (rest.split_at(len).1, atom.is_none());
    }
    Ok(())
}

/// Joins each line that ends in a backslash to the next. Empty lines after them keep the count.
fn join_lines(text: &str) -> String {
    let (mut joined, mut owed) = (String::with_capacity(text.len() + 2), 0);
    for line in text.split('\n').chain([""]) {
        let continued = line.strip_suffix('\\');
        joined.push_str(continued.unwrap_or(line));
        owed += 1;
        while continued.is_none() && owed > 0 {
            joined.push('\n');
            owed -= 1;
        }
    }
    joined
}

/// Code copied from a web page brings no-break, zero-width and full-width spaces along.
fn is_space(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\x0b' | '\x0c' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{3000}' | '\u{feff}'
    )
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn token_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    match (Kind::of(text), bytes) {
        (Kind::Word, _) => bytes.iter().take_while(|&&b| is_word_byte(b)).count(),
        (Kind::Number, _) => {
            let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
            let continues = |pair: &&[u8]| match **pair {
                [b'e' | b'E', b'+' | b'-'] => !is_hex,
                _ => is_word_byte(pair[1]) || pair[1] == b'.',
            };
            1 + bytes.windows(2).take_while(continues).count()
        }
        (_, [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..]) => 3,
        (_, [a, b'=', ..]) if b"+-*/%<>=!&|^".contains(a) => 2,
        (_, [a, b, ..]) if a == b && b"+-<>&|^#".contains(a) => 2,
        // An include's path.
        (_, [b'"', inside @ ..]) => match inside.iter().position(|&b| b == b'"' || b == b'\n') {
            Some(end) if inside[end] == b'"' => end + 2,
            _ => 1,
        },
        _ => 1,
    }
}
