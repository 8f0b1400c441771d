//! Drivers' logs, retold with the user's files, lines and names.

use super::fault::Place;
use super::{Source, names};

/// Later errors mostly follow from the first ones.
const SHOWN: usize = 8;

/// `lines` gives the origin of each line that the driver saw.
pub fn explain_compile(log: &str, source: &Source, lines: &[Place]) -> String {
    let errors: Vec<String> = log
        .split(['\n', '\0'])
        .filter_map(parse_error)
        .take(SHOWN)
        .map(|(number, message)| {
            let place = lines.get(number.wrapping_sub(1)).copied().unwrap_or_default();
            source.describe(place, &names::restore(message, source.line(place).unwrap_or_default()))
        })
        .collect();
    if errors.is_empty() {
        return source.describe(Place::default(), &format!("does not compile: {}", retell(log)));
    }
    errors.join("\n")
}

/// A log that names no lines.
pub fn retell(log: &str) -> String {
    match log.trim_matches(|c: char| c <= ' ') {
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
    let is_digit = |c: char| c.is_ascii_digit();
    let line = line.trim();
    let rest =
        line.strip_prefix("ERROR: ").unwrap_or(line).strip_prefix('0')?.strip_prefix([':', '('])?;
    let (number, rest) = rest.split_at(rest.find(|c| !is_digit(c))?);
    let mut text = rest.split_once(':')?.1.trim_start();
    text = text.strip_prefix("preprocessor ").unwrap_or(text);
    if text.starts_with("warning") {
        return None;
    }
    if let Some(coded) = text.strip_prefix("error") {
        text = coded.split_once([':', ')']).map_or(coded, |(_, text)| text);
    }
    Some((number.parse().ok()?, text.trim_start()))
}
