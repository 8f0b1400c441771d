//! One stage's files.

use super::fault::{Fault, Parsed, Place, reject};
use super::lexer::{self, Kind, Lexer, Token};
use super::limits;
use crate::{Error, Result};

/// The longest stretch of a line that an error quotes.
const QUOTED_CHARS: usize = 160;

/// One stage's text, with the files that it includes.
#[derive(Clone)]
pub(crate) struct Source {
    /// The stage's own file comes first.
    pub(super) files: Vec<File>,
}

#[derive(Clone)]
pub(super) struct File {
    pub name: String,
    /// Every line ends in a plain LF.
    pub text: String,
}

impl File {
    fn new(name: String, text: &str) -> Self {
        // C strings end in NUL, and DOS files in Ctrl-Z.
        let text = text.trim_end_matches(['\0', '\x1a']);
        let mut lines = text.split('\r');
        let mut text = String::from(lines.next().unwrap_or_default());
        for line in lines {
            if !line.starts_with('\n') {
                text.push('\n');
            }
            text.push_str(line);
        }
        Self { name, text }
    }
}

impl Source {
    /// Text that includes nothing. Errors call it `name`.
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { files: vec![File::new(name.into(), text)] }
    }

    /// Asks `read` once for `path` and once for each file that an `#include` names.
    ///
    /// Only the preprocessor knows which includes count, so it is
    /// [`Program::new`](super::Program::new) that refuses cycles and chains that are too deep.
    pub(crate) async fn load(
        path: &str,
        mut read: impl AsyncFnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let mut source = Self { files: Vec::new() };
        let mut wanted = vec![(path.to_owned(), None)];
        while let Some((path, included_at)) = wanted.get(source.files.len()).cloned() {
            let bytes = read(&path).await.map_err(|error| match included_at {
                Some(place) => {
                    Error::Shader(source.describe(place, &format!("cannot include {error}")))
                }
                None => error,
            })?;
            source.files.push(File::new(path, &String::from_utf8_lossy(&bytes)));
            source.find_includes(&mut wanted).map_err(|fault| source.error(&fault))?;
        }
        Ok(source)
    }

    /// The names of the stage's file and of all that it includes.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// Adds the new paths that the last file includes.
    fn find_includes(&self, wanted: &mut Vec<(String, Option<Place>)>) -> Parsed {
        self.check_size()?;
        let last = self.files.len() - 1;
        let text = lexer::join_lines(&self.files[last].text);
        let mut lexer = Lexer::new(&text, last as u16);
        while !lexer.is_empty() {
            if let [hash, name, rest @ ..] = &lexer.line()[..]
                && (hash.text, name.text) == ("#", "include")
                && let Ok(path) = self.included_path(hash.place, rest)
                && wanted.iter().all(|(known, _)| *known != path)
            {
                wanted.push((path, Some(hash.place)));
                hash.place.within(wanted.len(), limits::FILES, "files in a shader")?;
            }
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> Parsed {
        let bytes = self.files.iter().map(|file| file.text.len()).sum();
        Place::default().within(bytes, limits::SOURCE_BYTES, "bytes in a shader and its includes")
    }

    /// The file that an `#include` at `place` means.
    pub(super) fn included_path(&self, place: Place, arguments: &[Token]) -> Parsed<String> {
        let &[Token { kind: Kind::Quoted, text, .. }] = arguments else {
            reject!(place, "expected a path in quotes, as in `#include \"light.glsl\"`");
        };
        let relative = &text[1..text.len() - 1];
        let mut parts = Vec::new();
        if !relative.starts_with('/') {
            parts.extend(self.files[usize::from(place.file)].name.split(['/', '\\']));
            parts.pop();
        }
        for part in relative.split(['/', '\\']) {
            match (part, parts.last()) {
                (".", _) | ("", Some(_)) => {}
                ("..", Some(last)) if !matches!(*last, "" | "." | "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        Ok(parts.join("/"))
    }

    pub(super) fn error(&self, fault: &Fault) -> Error {
        let message = self.describe(fault.place, &fault.message);
        if fault.past_limit { Error::Limit(message) } else { Error::Shader(message) }
    }

    pub(super) fn line(&self, place: Place) -> Option<&str> {
        let index = place.line.checked_sub(1)?;
        self.files[usize::from(place.file)].text.split('\n').nth(index as usize)
    }

    /// `message` with its file and line before it, and that line quoted below.
    pub(super) fn describe(&self, place: Place, message: &str) -> String {
        let name = &self.files[usize::from(place.file)].name;
        let Some(line) = self.line(place) else {
            return format!("{name}: {message}");
        };
        let printable = |c: &char| *c == '\t' || !(c.is_control() || *c == '\u{feff}');
        let line: String = line.trim().chars().filter(printable).take(QUOTED_CHARS).collect();
        format!("{name}:{0}: {message}\n  {0} | {line}", place.line)
    }
}
