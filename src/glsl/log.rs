//! Drivers' logs, retold with the user's files, lines and names.

use super::fault::Place;
use super::names;
use super::piece::{self, Role};
use super::preprocess::Version;
use super::program::Program;
use super::stage::{Dialect, Stage};
use crate::Error;

/// Later errors mostly follow from the first ones.
const SHOWN: usize = 8;

const HELD_TO_ES: &str = "Whatever its `#version`, a shader can count only on the functions and features of GLSL ES 3.00.";

impl Program {
    /// The error for a stage that the driver did not compile.
    pub(crate) fn compile_error(&self, stage: Stage, dialect: Dialect, log: &str) -> Error {
        let unit = self.stage(stage);
        let (mut text, mut shown, mut last) = (String::new(), 0, None);
        for (number, message) in log.split('\n').filter_map(parse_error) {
            // One mistake often brings several errors on its line.
            if shown == SHOWN || last.replace(number) == Some(number) {
                continue;
            }
            let line = piece::lines(&unit.pieces).nth(number.wrapping_sub(2));
            let place = line.map_or(Place::default(), |line| line[0].place);
            let message = names::restore(message, unit.source.line(place).unwrap_or_default());
            push_line(&mut text, &unit.source.describe(place, &message));
            shown += 1;
        }
        if text.is_empty() {
            text = format!("{} does not compile: {}", unit.source.files[0].name, retell(log));
        }
        if unit.is_newer || (unit.version == Version::Desktop && dialect == Dialect::Es300) {
            push_line(&mut text, HELD_TO_ES);
        }
        Error::Shader(text)
    }

    /// The error for a program that the driver did not link. Such a log has no line numbers, so
    /// this quotes where each stage declares the first name that it mentions.
    pub(crate) fn link_error(&self, log: &str) -> Error {
        let [vertex, fragment] = self.units.each_ref().map(|unit| &unit.source.files[0].name);
        let mut text = format!("{vertex} and {fragment} do not link: {}", retell(log));
        let name = names::words(log).iter().find_map(|word| word.strip_prefix(names::PREFIX));
        for unit in &self.units {
            let mut pieces = unit.pieces.iter().filter(|piece| piece.role == Role::Name);
            if let Some(first) = pieces.find(|piece| Some(self.interner.text(piece.atom)) == name) {
                push_line(&mut text, &unit.source.describe(first.place, "declared here"));
            }
        }
        Error::Shader(text)
    }
}

fn push_line(text: &mut String, line: &str) {
    if !text.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

/// A log that names no lines.
fn retell(log: &str) -> String {
    match log.trim_end_matches(['\0', '\x1a']).trim_ascii() {
        "" => "the driver gave no reason".into(),
        log => names::restore(log, ""),
    }
}

/// The line number and the text of an error, in any of these forms:
///
/// ```text
/// 0:12(5): error: text                 Mesa
/// ERROR: 0:12: text                    ANGLE, Apple, Intel, Adreno
/// ERROR: 0:12: error(#143) text        AMD
/// 0(12) : error C1008: text            NVIDIA
/// 0:12: L0002: text                    Mali
/// ```
fn parse_error(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_end_matches(['\0', '\x1a']).trim_ascii();
    let line = line.strip_prefix("ERROR: ").unwrap_or(line);
    let rest = line.strip_prefix("0:").or(line.strip_prefix("0("))?;
    let (number, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let mut text = rest.split_once(':')?.1.trim_ascii();
    text = text.strip_prefix("preprocessor ").unwrap_or(text);
    if let Some(coded) = text.strip_prefix("error") {
        let code = coded.bytes().position(|b| b == b':' || b == b')');
        text = coded.split_at(code.map_or(0, |end| end + 1)).1.trim_ascii();
    } else if text.starts_with("warning") {
        return None;
    }
    // Mesa lists them in further errors.
    Some((number.parse().ok()?, text.strip_suffix("; candidates are:").unwrap_or(text)))
}

/// The drivers that cannot be run here, by the form of their logs.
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
