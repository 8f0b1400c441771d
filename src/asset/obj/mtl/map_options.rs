//! The arguments of a statement such as `map_Kd -s 2 2 -clamp on old brick.png`.

use std::ops::Range;
use std::path::PathBuf;

use glam::Vec2;

use super::material::{Channel, Map};
use crate::asset::files::Location;
use crate::asset::obj::statement::{finite, split_word};

/// Returns a map with the options applied, and the file name. The name may contain spaces, and
/// options may come before or after it.
pub fn parse(arguments: &str) -> (Map, &str) {
    let mut map = Map {
        path: PathBuf::new(),
        scale: Vec2::ONE,
        offset: Vec2::ZERO,
        clamp: false,
        bump_scale: 1.0,
        channel: None,
        location: Location::default(),
        named_at: Default::default(),
    };
    // The name runs from the first word that is not an option to the last.
    let mut name: Option<Range<usize>> = None;
    let mut rest = arguments;
    while !rest.is_empty() {
        let start = arguments.len() - rest.len();
        let word = take_word(&mut rest);
        if !apply_option(&mut map, word, &mut rest) {
            let name = name.get_or_insert(start..start);
            name.end = start + word.len();
        }
    }
    (map, &arguments[name.unwrap_or_default()])
}

/// If `word` is an option, takes its values off `rest` and applies them. Returns whether it is one.
fn apply_option(map: &mut Map, word: &str, rest: &mut &str) -> bool {
    match &*word.to_ascii_lowercase() {
        "-s" => map.scale = take_numbers(rest, 3, 1.0),
        "-o" => map.offset = take_numbers(rest, 3, 0.0),
        "-bm" => map.bump_scale = take_numbers(rest, 1, 1.0).x,
        "-clamp" => {
            map.clamp = matches!(&*take_word(rest).to_ascii_lowercase(), "on" | "1" | "true");
        }
        "-imfchan" => map.channel = channel(take_word(rest)).or(map.channel),
        // These options are ignored, but their values are not part of the name.
        "-t" | "-mm" | "-boost" | "-texres" => _ = take_numbers(rest, 3, 0.0),
        "-blendu" | "-blendv" | "-cc" | "-type" | "-colorspace" => _ = take_word(rest),
        _ => return false,
    }
    true
}

fn take_word<'a>(text: &mut &'a str) -> &'a str {
    let (word, rest) = split_word(text);
    *text = rest;
    word
}

/// Takes up to `max_count` numbers, and returns the first two with `default` for a missing one.
fn take_numbers(text: &mut &str, max_count: usize, default: f32) -> Vec2 {
    let mut numbers = [default; 3];
    for number in &mut numbers[..max_count] {
        let (word, rest) = split_word(text);
        let Some(value) = finite(word) else { break };
        *number = value;
        *text = rest;
    }
    Vec2::from_slice(&numbers)
}

fn channel(letter: &str) -> Option<Channel> {
    match &*letter.to_ascii_lowercase() {
        "r" => Some(Channel::Red),
        "g" => Some(Channel::Green),
        "b" => Some(Channel::Blue),
        "m" => Some(Channel::Alpha),
        "l" => Some(Channel::Luminance),
        _ => None,
    }
}
