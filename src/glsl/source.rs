//! The text of one stage: its own file and those that it includes.

use std::borrow::Cow;

use super::diagnostic::{Diagnostic, Line, ParseResult};
use super::interner::{Interner, sym};
use super::lexer::lex;
use super::limits;
use crate::text::from_utf16;
use crate::{Error, Result};

/// How many characters of a line an error quotes at most.
const QUOTED_CHARS: usize = 160;

/// One stage's text, with the files that it includes.
#[derive(Clone)]
pub(crate) struct Source {
    /// The stage's own file comes first.
    pub(super) files: Vec<File>,
    includes: Vec<Include>,
}

#[derive(Clone)]
pub(super) struct File {
    pub name: String,
    /// Every line ends in a plain LF.
    pub text: String,
    /// Whether reading it failed, in which case `text` says why. That is an error only if the
    /// preprocessor reaches its `#include`.
    pub is_unreadable: bool,
}

/// An `#include` line, and the index of the file that it names.
#[derive(Clone, Copy)]
struct Include {
    line: Line,
    file: usize,
}

impl File {
    fn new(name: &str, text: &str) -> Self {
        let text = normalize_line_ends(trim_terminators(text));
        Self { name: name.into(), text, is_unreadable: false }
    }
}

impl Source {
    /// The size of the largest file that is worth reading: one at the limit, in UTF-16 with a byte
    /// order mark.
    pub(crate) const MAX_FILE_BYTES: u64 = 2 * limits::SOURCE_BYTES as u64 + 2;

    /// A source that includes nothing. Errors call it `name`.
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { files: vec![File::new(name, text)], includes: Vec::new() }
    }

    /// The text of a file. Whatever is not UTF-16 is read as UTF-8: GLSL code is ASCII, so other
    /// encodings can differ only in comments.
    pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
        match from_utf16(bytes) {
            Some(text) => Cow::Owned(text),
            None => String::from_utf8_lossy(bytes),
        }
    }

    /// Calls `read` once for `path` and once for each file that an `#include` names.
    ///
    /// An `#include` may be in a branch of an `#if` that is never taken. So a missing file or a
    /// cycle is not an error here, but in [`Program::new`](super::Program::new).
    pub(crate) async fn load(
        path: &str,
        mut read: impl AsyncFnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let mut source = Self { files: Vec::new(), includes: Vec::new() };
        // This is a breadth-first search. The paths past the last file are still to be read.
        let mut paths = vec![path.to_owned()];
        while let Some(path) = paths.get(source.files.len()) {
            let file = match read(path).await {
                Ok(bytes) => File::new(path, &Self::decode(&bytes)),
                Err(error) if source.files.is_empty() => return Err(error),
                Err(error) => File { is_unreadable: true, ..File::new(path, &error.to_string()) },
            };
            source.files.push(file);
            source.scan_includes(&mut paths).map_err(|diagnostic| source.error(&diagnostic))?;
        }
        Ok(source)
    }

    /// The names of the stage's file and of all that it includes.
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// The name of the stage's own file.
    pub(super) fn name(&self) -> &str {
        &self.files[0].name
    }

    /// The index of the file that the `#include` on `line` names, if the source was loaded.
    pub(super) fn included_at(&self, line: Line) -> Option<usize> {
        self.includes.iter().find(|include| include.line == line).map(|include| include.file)
    }

    /// Records the includes of the last file, and adds those that are new to `paths`.
    fn scan_includes(&mut self, paths: &mut Vec<String>) -> ParseResult {
        self.check_size()?;
        let index = self.files.len() - 1;
        let file = &self.files[index];
        let mut interner = Interner::with_known_symbols();
        let mut tokens = Vec::new();
        // The preprocessor reports what is wrong with a file, if it gets there.
        if file.is_unreadable || lex(&file.text, index, &mut interner, &mut tokens).is_err() {
            return Ok(());
        }
        for window in tokens.windows(4) {
            let &[hash, directive, quoted_path, end] = window else { continue };
            let is_include = hash.symbol == sym!("@directive")
                && directive.symbol == sym!("include")
                && end.symbol == sym!("@line-end");
            if is_include && let Some(relative) = unquote(interner.text(quoted_path.symbol)) {
                let path = resolve(&file.name, relative);
                let included = paths.iter().position(|known| *known == path).unwrap_or(paths.len());
                if included == paths.len() {
                    paths.push(path);
                }
                let line = hash.line;
                self.includes.push(Include { line, file: included });
                line.check_limit(self.includes.len(), limits::INCLUDES, "includes in a shader")?;
            }
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> ParseResult {
        let bytes = self.files.iter().map(|file| file.text.len()).sum();
        Line::NONE.check_limit(bytes, limits::SOURCE_BYTES, "bytes in a shader and its includes")
    }

    /// The library's error for a diagnostic in this source.
    pub(super) fn error(&self, diagnostic: &Diagnostic) -> Error {
        let message = self.describe(diagnostic.line, &diagnostic.message);
        if diagnostic.is_over_limit { Error::Limit(message) } else { Error::Shader(message) }
    }

    pub(super) fn text_of(&self, line: Line) -> Option<&str> {
        let index = line.number().checked_sub(1)?;
        self.files[line.file()].text.split('\n').nth(index)
    }

    /// `message` with the file's name and the line's number before it, and the line quoted below.
    pub(super) fn describe(&self, line: Line, message: &str) -> String {
        let name = &self.files[line.file()].name;
        let Some(text) = self.text_of(line) else {
            return format!("{name}: {message}");
        };
        let number = line.number();
        let mut description = format!("{name}:{number}: {message}\n  {number} | ");
        let is_printable = |&c: &char| c == '\t' || !(c.is_control() || c == '\u{feff}');
        for c in text.trim_ascii().chars().filter(is_printable).take(QUOTED_CHARS) {
            description.push(c);
        }
        description
    }
}

/// Removes the NUL that ends a C string, and the Ctrl-Z that ends a DOS file.
pub(super) fn trim_terminators(text: &str) -> &str {
    let terminators = text.bytes().rev().take_while(|byte| matches!(byte, b'\0' | b'\x1a')).count();
    text.get(..text.len() - terminators).unwrap_or_default()
}

/// Makes every line end in a plain LF. It stops once the text is over the size limit.
fn normalize_line_ends(text: &str) -> String {
    let mut normalized = String::new();
    let mut crs_in_a_row = 0;
    for c in text.chars() {
        if normalized.len() > limits::SOURCE_BYTES {
            break;
        }
        match c {
            '\r' => normalized.push('\n'),
            // However many CRs come before an LF, they end one line.
            '\n' if crs_in_a_row > 0 => normalized.truncate(normalized.len() - (crs_in_a_row - 1)),
            _ => normalized.push(c),
        }
        crs_in_a_row = if c == '\r' { crs_in_a_row + 1 } else { 0 };
    }
    normalized
}

pub(super) fn unquote(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

/// The path of the file that `includer` means by `relative`. It is normalised, so that a file has
/// the same path whichever file includes it.
fn resolve(includer: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    if !relative.starts_with('/') {
        parts.extend(includer.split(['/', '\\']));
        parts.pop();
    }
    for part in relative.split(['/', '\\']) {
        match (part, parts.last()) {
            // An empty first part is the root, and stays.
            (".", _) | ("", Some(_)) => {}
            ("..", Some(last)) if !matches!(*last, "" | "." | "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
