//! One stage's files.

use std::borrow::Cow;

use super::fault::{Fault, Parsed, Place};
use super::interner::{Interner, t};
use super::lexer::{Token, lex};
use super::limits;
use crate::text::from_utf16;
use crate::{Error, Result};

/// The longest stretch of a line that an error quotes.
const QUOTED_CHARS: usize = 160;

/// One stage's text, with the files that it includes.
#[derive(Clone)]
pub(crate) struct Source {
    /// The stage's own file comes first.
    pub(super) files: Vec<File>,
    /// Each `#include` line that was followed, and the index of the file that it names.
    pub(super) includes: Vec<(Place, usize)>,
}

#[derive(Clone)]
pub(super) struct File {
    pub name: String,
    /// Every line ends in a plain LF.
    pub text: String,
    /// It could not be read, and `text` says why. That matters only if its `#include` is reached.
    pub unreadable: bool,
}

impl File {
    fn new(name: &str, given: &str) -> Self {
        let (mut text, mut after_cr) = (String::new(), 0);
        // C strings end in NUL, and DOS files in Ctrl-Z. Past the limit, the rest does not matter.
        for c in given.trim_end_matches(['\0', '\x1a']).chars() {
            match c {
                _ if text.len() > limits::SOURCE_BYTES => break,
                '\r' => text.push('\n'),
                // However many CRs come before an LF, they end one line.
                '\n' if after_cr > 0 => text.truncate(text.len() + 1 - after_cr),
                _ => text.push(c),
            }
            after_cr = if c == '\r' { after_cr + 1 } else { 0 };
        }
        Self { name: name.into(), text, unreadable: false }
    }
}

impl Source {
    /// The size of the largest file that is worth reading: one at the limit, in UTF-16.
    pub(crate) const MAX_FILE_BYTES: u64 = 2 * limits::SOURCE_BYTES as u64 + 2;

    /// Text that includes nothing. Errors call it `name`.
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { files: vec![File::new(name, text)], includes: Vec::new() }
    }

    /// The text of a file. Encodings other than UTF-16 can differ from UTF-8 only in comments.
    pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
        from_utf16(bytes).map_or_else(|| String::from_utf8_lossy(bytes), Cow::Owned)
    }

    /// Asks `read` once for `path` and once for each file that an `#include` names.
    ///
    /// Only the preprocessor knows which includes count, so it is
    /// [`Program::new`](super::Program::new) that refuses missing files and cycles.
    pub(crate) async fn load(
        path: &str,
        mut read: impl AsyncFnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let mut source = Self { files: Vec::new(), includes: Vec::new() };
        let mut paths = vec![path.to_owned()];
        while let Some(path) = paths.get(source.files.len()) {
            source.files.push(match read(path).await {
                Ok(bytes) => File::new(path, &Self::decode(&bytes)),
                Err(error) if source.files.is_empty() => return Err(error),
                Err(error) => File { unreadable: true, ..File::new(path, &error.to_string()) },
            });
            source.note_includes(&mut paths).map_err(|fault| source.error(&fault))?;
        }
        Ok(source)
    }

    /// The names of the stage's file and of all that it includes.
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// Notes the includes of the last file, and adds those that are new to `paths`.
    fn note_includes(&mut self, paths: &mut Vec<String>) -> Parsed {
        self.check_size()?;
        let index = self.files.len() - 1;
        let (file, mut interner, mut tokens) = (&self.files[index], Interner::new(), Vec::new());
        // The preprocessor reports what is wrong with a file, if it gets there.
        if file.unreadable || lex(&file.text, index, &mut interner, &mut tokens).is_err() {
            return Ok(());
        }
        for line in tokens.windows(4) {
            let &[hash, include, Token { atom, .. }, end] = line else { continue };
            if [hash.atom, include.atom, end.atom]
                == [t!("@directive"), t!("include"), t!("@line-end")]
                && let Some(relative) = unquote(interner.text(atom))
            {
                let path = resolve(&file.name, relative);
                let included = paths.iter().position(|known| *known == path).unwrap_or_else(|| {
                    paths.push(path);
                    paths.len() - 1
                });
                self.includes.push((hash.place, included));
                hash.place.within(self.includes.len(), limits::INCLUDES, "includes in a shader")?;
            }
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> Parsed {
        let bytes = self.files.iter().map(|file| file.text.len()).sum();
        Place::default().within(bytes, limits::SOURCE_BYTES, "bytes in a shader and its includes")
    }

    pub(super) fn error(&self, fault: &Fault) -> Error {
        let message = self.describe(fault.place, &fault.message);
        if fault.past_limit { Error::Limit(message) } else { Error::Shader(message) }
    }

    pub(super) fn line(&self, place: Place) -> Option<&str> {
        self.files[place.file()].text.split('\n').nth(place.line().checked_sub(1)?)
    }

    /// `message` with its file and line before it, and that line quoted below.
    pub(super) fn describe(&self, place: Place, message: &str) -> String {
        let name = &self.files[place.file()].name;
        let Some(line) = self.line(place) else {
            return format!("{name}: {message}");
        };
        let mut text = format!("{name}:{0}: {message}\n  {0} | ", place.line());
        let printable = |&c: &char| c == '\t' || !(c.is_control() || c == '\u{feff}');
        for c in line.trim_ascii().chars().filter(printable).take(QUOTED_CHARS) {
            text.push(c);
        }
        text
    }
}

pub(super) fn unquote(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

/// The file that `includer` means by `relative`, spelled the same way whoever includes it.
fn resolve(includer: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    if !relative.starts_with('/') {
        parts.extend(includer.split(['/', '\\']));
        parts.pop();
    }
    for part in relative.split(['/', '\\']) {
        match (part, parts.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(last)) if !matches!(*last, "" | "." | "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
