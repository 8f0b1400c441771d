//! Turns a driver's info log into an error with the user's files, lines and names.

use super::diagnostic::Line;
use super::names;
use super::preprocess::Language;
use super::program::{Program, TranslatedStage};
use super::source::trim_terminators;
use super::stage::{Dialect, Stage};
use super::token::{self, Role};
use crate::Error;

/// Later errors mostly follow from the first ones.
const MAX_ERRORS: usize = 8;

const VERSION_HINT: &str = "Whatever its `#version`, a shader can count only on the functions and \
    features of GLSL ES 3.00.";

impl Program {
    /// The error for a stage that the driver did not compile.
    pub(crate) fn compile_error(&self, stage: Stage, dialect: Dialect, log: &str) -> Error {
        let stage = self.stage(stage);
        let mut text = String::new();
        let mut errors = 0;
        let mut previous_number = None;
        for (number, message) in log.split('\n').filter_map(parse_error) {
            // One mistake often causes several errors on its line.
            if previous_number == Some(number) {
                continue;
            }
            previous_number = Some(number);
            let line = source_line(stage, number);
            let message = names::demangle(message, stage.source.text_of(line).unwrap_or_default());
            push_line(&mut text, &stage.source.describe(line, &message));
            errors += 1;
            if errors == MAX_ERRORS {
                break;
            }
        }
        if errors == 0 {
            text = format!("{} does not compile: {}", stage.source.name(), demangle_log(log));
        }
        let is_desktop_on_es =
            stage.version.language == Language::Desktop && dialect == Dialect::Es300;
        if stage.version.is_newer || is_desktop_on_es {
            push_line(&mut text, VERSION_HINT);
        }
        Error::Shader(text)
    }

    /// The error for a program that the driver did not link. Such a log has no line numbers, so
    /// this quotes where each stage declares the first name that the log mentions.
    pub(crate) fn link_error(&self, log: &str) -> Error {
        let [vertex, fragment] = self.file_names();
        let mut text = format!("{vertex} and {fragment} do not link: {}", demangle_log(log));
        let words = names::split_words(log);
        let name = words.iter().find_map(|word| word.strip_prefix(names::PREFIX));
        let name = name.and_then(|name| self.interner.get(name));
        for stage in &self.stages {
            let mut names = stage.tokens.iter().filter(|token| token.role == Role::Name);
            if let Some(declaration) = names.find(|token| Some(token.symbol) == name) {
                push_line(&mut text, &stage.source.describe(declaration.line, "declared here"));
            }
        }
        Error::Shader(text)
    }
}

/// The source line that line `number` of the translation was made from.
fn source_line(stage: &TranslatedStage, number: usize) -> Line {
    // Drivers count from 1, and line 1 is the `#version`.
    let tokens = number.checked_sub(2).and_then(|index| token::lines(&stage.tokens).nth(index));
    tokens.map_or(Line::NONE, |tokens| tokens[0].line)
}

fn push_line(text: &mut String, line: &str) {
    if !text.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

/// A whole log with the user's names, for when it has no line numbers to go by.
fn demangle_log(log: &str) -> String {
    match trim_terminators(log).trim_ascii() {
        "" => "the driver gave no reason".into(),
        log => names::demangle(log, ""),
    }
}

/// The line number and the message of an error, in any of these forms:
///
/// ```text
/// 0:12(5): error: text                 Mesa
/// ERROR: 0:12: text                    ANGLE, Apple, Intel, Adreno
/// ERROR: 0:12: error(#143) text        AMD
/// 0(12) : error C1008: text            NVIDIA
/// 0:12: L0002: text                    Mali
/// ```
fn parse_error(line: &str) -> Option<(usize, &str)> {
    let line = trim_terminators(line).trim_ascii();
    let line = line.strip_prefix("ERROR: ").unwrap_or(line);
    let line = line.strip_prefix("0:").or(line.strip_prefix("0("))?;
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let number = line.get(..digits)?.parse().ok()?;

    let mut message = after_first(line, b":")?;
    message = message.strip_prefix("preprocessor ").unwrap_or(message);
    if message.starts_with("warning") {
        return None;
    }
    if let Some(rest) = message.strip_prefix("error") {
        // This skips the vendor's error code.
        message = after_first(rest, b":)").unwrap_or(rest.trim_ascii());
    }
    // Mesa lists the candidates in further errors on the same line, which are not shown.
    Some((number, message.strip_suffix("; candidates are:").unwrap_or(message)))
}

/// The text after the first of any of the `separators`, trimmed.
fn after_first<'a>(text: &'a str, separators: &[u8]) -> Option<&'a str> {
    let index = text.bytes().position(|byte| separators.contains(&byte))?;
    Some(text.get(index + 1..)?.trim_ascii())
}

/// These use each vendor's log format, since most of their drivers cannot run in the tests.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::glsl::Source;

    const FRAGMENT: &str =
        "// Two lines that\n\n// the driver never sees.\nuniform sampler2D texture;
        void main() {
            gl_FragColor = texture2D(texture);
        }";
    const QUOTE: &str = "\n  6 | gl_FragColor = texture2D(texture);";

    fn program() -> Program {
        let vertex = Source::new("a.vert", "\nuniform sampler2D texture;\nvoid main() {}");
        Program::new(&vertex, &Source::new("a.frag", FRAGMENT)).unwrap()
    }

    /// `{N}` in the log stands for the driver's number for line 6.
    fn explain(log: &str) -> String {
        let text = program().translate(Stage::Fragment, Dialect::Gl330, &Default::default());
        let number = 1 + text.lines().position(|line| line.contains("texture (")).unwrap();
        let log = log.replace("{N}", &number.to_string());
        program().compile_error(Stage::Fragment, Dialect::Gl330, &log).to_string()
    }

    #[test]
    fn each_vendors_log_leads_to_the_users_line_and_names() {
        let logs = [
            (
                "0:{N}(17): error: no function `texture(m3dutexture)'; candidates are:\n\
              0:{N}(17): error:    vec4 texture(sampler2D, vec2)\n",
                "no function `texture2D(texture)'",
            ),
            (
                "WARNING: 0:2: 'x' : unused\nERROR: 0:{N}: 'texture' : no matching function\n\0",
                "'texture2D' : no matching function",
            ),
            (
                "0(2) : warning C7050: \"m3dux\" might be used before being initialized\n\
              0({N}) : error C1008: undefined variable \"m3dutexture\"\n",
                "undefined variable \"texture\"",
            ),
            (
                "Fragment shader failed to compile with the following errors:\r\n\
              ERROR: 0:{N}: error(#160) Cannot convert to: m3dFragColor\r\n\
              ERROR: error(#273) 1 compilation errors.  No code generated\r\n",
                "Cannot convert to: gl_FragColor",
            ),
            (
                "ERROR: 0:{N}: Use of undeclared identifier 'm3du_m3dupart'\n",
                "Use of undeclared identifier '_.part'",
            ),
            (
                "0:{N}: L0002: Undeclared variable 'm3dutexture'\n",
                "L0002: Undeclared variable 'texture'",
            ),
        ];
        for (log, message) in logs {
            assert_eq!(explain(log), format!("a.frag:6: {message}{QUOTE}"));
        }
    }

    #[test]
    fn a_log_with_no_known_line_is_still_shown() {
        assert_eq!(explain("Too many m3dulights\n"), "a.frag does not compile: Too many lights");
        assert_eq!(explain("\0"), "a.frag does not compile: the driver gave no reason");
        assert_eq!(explain("ERROR: 0:999: too long"), "a.frag: too long");
        assert_eq!(explain("ERROR: 0:0: too long"), "a.frag: too long");
    }

    #[test]
    fn a_link_error_quotes_both_declarations() {
        assert_eq!(
            program().link_error("error: `m3dutexture' differs\n").to_string(),
            "a.vert and a.frag do not link: error: `texture' differs\n\
             a.vert:2: declared here\n  2 | uniform sampler2D texture;\n\
             a.frag:4: declared here\n  4 | uniform sampler2D texture;"
        );
    }
}
