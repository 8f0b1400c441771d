//! The lexer, which cuts text into tokens and drops comments and white space.

use super::diagnostic::{Line, ParseResult, bail};
use super::interner::{Interner, TokenKind, sym};
use super::token::Token;

/// Appends the tokens of a file whose lines end in a plain LF.
///
/// White space matters only in directives, so it is replaced there by markers. A directive stands
/// between `@directive` and `@line-end`. The `(` of `#define NAME(`, which differs from that of
/// `#define NAME (`, becomes `@parameters`.
pub fn lex(
    text: &str,
    file: usize,
    interner: &mut Interner,
    tokens: &mut Vec<Token>,
) -> ParseResult {
    let text = splice_lines(text);
    let mut rest = text.as_str();
    let mut line = Line::first_of(file);
    let mut line_start = tokens.len();
    let mut follows_space = false;
    while let Some(first) = rest.chars().next() {
        let bytes = rest.as_bytes();
        let on_this_line = &tokens[line_start..];
        let in_directive = on_this_line.first().is_some_and(|it| it.symbol == sym!("@directive"));
        let (len, symbol) = match bytes {
            [b'\n', ..] => (1, in_directive.then_some(sym!("@line-end"))),
            [b'/', b'/', ..] => (bytes.iter().take_while(|&&byte| byte != b'\n').count(), None),
            [b'/', b'*', inside @ ..] => match inside.windows(2).position(|two| two == b"*/") {
                Some(inside_len) => (inside_len + "/**/".len(), None),
                None => bail!(line, "this comment has no `*/`"),
            },
            _ if is_space(first) => (first.len_utf8(), None),
            [b'#', ..] if on_this_line.is_empty() => (1, Some(sym!("@directive"))),
            [b'(', ..] if in_directive && !follows_space && ends_in_macro_name(on_this_line) => {
                (1, Some(sym!("@parameters")))
            }
            _ => {
                let len = token_len(rest).max(first.len_utf8());
                (len, rest.get(..len).map(|token| interner.intern(token)))
            }
        };
        if let Some(symbol) = symbol {
            tokens.push(Token::new(symbol, line));
        }
        if first == '\n' {
            line_start = tokens.len();
        }
        for &byte in bytes.iter().take(len) {
            if byte == b'\n' {
                line.advance();
            }
        }
        follows_space = symbol.is_none();
        rest = rest.get(len..).unwrap_or_default();
    }
    Ok(())
}

/// Whether a directive's tokens so far are `#define NAME`.
fn ends_in_macro_name(directive: &[Token]) -> bool {
    matches!(directive, [_hash, Token { symbol: sym!("define"), .. }, _name])
}

/// Joins each line that ends in a backslash to the next. The line breaks that this removes are
/// added after the joined line, so that later lines keep their numbers.
fn splice_lines(text: &str) -> String {
    let mut spliced = String::with_capacity(text.len() + 2);
    let mut removed_breaks = 0;
    // The extra line ends the last one, even if that has a backslash.
    for line in text.split('\n').chain([""]) {
        let continued = line.strip_suffix('\\');
        spliced.push_str(continued.unwrap_or(line));
        removed_breaks += 1;
        if continued.is_none() {
            for _ in 0..removed_breaks {
                spliced.push('\n');
            }
            removed_breaks = 0;
        }
    }
    spliced
}

/// Besides GLSL's own white space, this accepts the no-break, zero-width and full-width spaces that
/// come along when code is copied from a web page.
fn is_space(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\x0b' | '\x0c' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{3000}' | '\u{feff}'
    )
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length in bytes of the token that `text` starts with.
fn token_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    match TokenKind::of(text) {
        TokenKind::Word => bytes.iter().take_while(|&&byte| is_word_byte(byte)).count(),
        TokenKind::Number => number_len(bytes),
        TokenKind::Punctuator | TokenKind::Invalid => match bytes {
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
            [first, b'=', ..] if b"+-*/%<>=!&|^".contains(first) => 2,
            [first, second, ..] if first == second && b"+-<>&|^#".contains(first) => 2,
            // The path of an `#include`.
            [b'"', inside @ ..] => match inside.iter().position(|&it| it == b'"' || it == b'\n') {
                Some(inside_len) if inside[inside_len] == b'"' => inside_len + 2,
                _ => 1,
            },
            _ => 1,
        },
    }
}

/// As in C's preprocessor, a number takes in every letter, digit and point that follows, and the
/// sign of an exponent. Whether it is well formed is checked later.
fn number_len(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &&[u8]| match **pair {
        [b'e' | b'E', b'+' | b'-'] => !is_hex,
        _ => is_word_byte(pair[1]) || pair[1] == b'.',
    };
    1 + bytes.windows(2).take_while(continues).count()
}
