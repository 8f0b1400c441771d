//! Parsing MTL files.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::material::{Channel, Map, Material};
use super::text;
use crate::asset::warning::Report;
use crate::text::from_utf16;

/// A material as it was written. Its maps are not looked for unless it is used.
#[derive(Clone, Default)]
pub(super) struct Definition {
    pub name: String,
    ambient: Option<Vec3>,
    diffuse: Option<Vec3>,
    specular: Option<Vec3>,
    emissive: Option<Vec3>,
    shininess: Option<f32>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    illumination: Option<f32>,
    /// The line and arguments of the diffuse, specular, emissive, alpha, normal and bump maps.
    maps: [Option<(u64, String)>; 6],
}

/// Gives each material of a file to `define`. No fault in an MTL file is worth losing the model for.
pub(super) fn parse(bytes: &[u8], report: &mut Report, mut define: impl FnMut(Definition)) {
    let utf16 = from_utf16(bytes);
    let mut text = utf16.as_ref().map_or(bytes, String::as_bytes);
    let (mut current, mut line) = (None, 1);
    while !text.is_empty() {
        let (statement, lines) = text::take_statement(&mut text);
        let (keyword, rest) = text::split_keyword(&statement);
        if keyword == "newmtl" {
            let next = Definition { name: rest.into(), ..Definition::default() };
            current.replace(next).map(&mut define);
        } else if let Some(definition) = &mut current
            && definition.set(&keyword, rest, line).is_none()
        {
            report.warn(line, &format!("`{keyword}` needs finite numbers; it is ignored"));
        }
        line += u64::from(lines);
    }
    current.map(define);
}

impl Definition {
    /// Applies a statement, or gives `None` if its values are unreadable. Unknown ones are ignored.
    fn set(&mut self, keyword: &str, rest: &str, line: u64) -> Option<()> {
        let mut words = text::words(rest).filter(|word| !matches!(*word, "-halo" | "xyz"));
        let map = || Some((line, rest.to_owned())).filter(|_| !rest.is_empty());
        match keyword {
            "ka" => self.ambient = Some(reflectance(color(words)?)),
            "kd" => self.diffuse = Some(reflectance(color(words)?)),
            "ks" => self.specular = Some(reflectance(color(words)?)),
            "ke" => self.emissive = Some(color(words)?),
            "ns" => self.shininess = Some(finite(words.next()?)?),
            "d" => self.dissolve = Some(finite(words.next()?)?),
            "tr" => self.transparency = Some(finite(words.next()?)?),
            "illum" => self.illumination = Some(finite(words.next()?)?),
            "map_kd" => self.maps[0] = map(),
            "map_ks" => self.maps[1] = map(),
            "map_ke" => self.maps[2] = map(),
            "map_d" | "map_opacity" => self.maps[3] = map(),
            "norm" | "map_norm" | "map_normal" | "map_kn" => self.maps[4] = map(),
            "bump" | "map_bump" => self.maps[5] = map(),
            _ => {}
        }
        Some(())
    }

    /// The material that was meant. `locate` gives the paths of the image that a line names.
    pub fn material(
        &self,
        file: &str,
        mut locate: impl FnMut(u64, &str) -> Vec<PathBuf>,
    ) -> Material {
        let mut map = |slot: usize| {
            let (line, arguments) = self.maps[slot].as_ref()?;
            let (mut map, name) = parse_map(arguments);
            let mut paths = locate(*line, name).into_iter();
            (map.path, map.other_paths) = (paths.next()?, paths.collect());
            Some(Map { named_at: (file.into(), *line), ..map })
        };
        let [diffuse_map, specular_map, emissive_map, alpha_map] = [0, 1, 2, 3].map(&mut map);
        let normal_map = map(4).or_else(|| map(5));

        // Maya and 3ds Max write a black colour beside a map, and mean the map alone.
        let tint = |color: Option<Vec3>, slot: usize| match color {
            None | Some(Vec3::ZERO) if self.maps[slot].is_some() => Some(Vec3::ONE),
            _ => color,
        };
        // Without the map that says where, the whole surface would shine or glow.
        let masked = |color: Option<Vec3>, slot: usize, map: &Option<Map>| {
            tint(color, slot).filter(|_| self.maps[slot].is_some() == map.is_some())
        };
        let opacity = match (self.dissolve, self.transparency) {
            // Blender writes `d 0` beside an alpha map, and MeshLab `Tr 1` for opaque.
            (Some(0.0), _) if self.maps[3].is_some() => 1.0,
            (Some(dissolve), _) => dissolve,
            (None, Some(transparency @ ..1.0)) => 1.0 - transparency,
            (None, _) => 1.0,
        };
        let is_matte = self.illumination.is_some_and(|model| model < 2.0);
        let default = Material::default();
        Material {
            name: self.name.clone(),
            ambient: self.ambient.unwrap_or(default.ambient),
            diffuse: tint(self.diffuse, 0).unwrap_or(default.diffuse),
            specular: (masked(self.specular, 1, &specular_map).filter(|_| !is_matte))
                .unwrap_or(default.specular),
            emissive: masked(self.emissive, 2, &emissive_map).unwrap_or(default.emissive),
            shininess: self
                .shininess
                .map_or(default.shininess, |exponent| exponent.clamp(1.0, 1000.0)),
            opacity: opacity.clamp(0.0, 1.0),
            diffuse_map,
            specular_map,
            emissive_map,
            normal_map,
            alpha_map,
        }
    }
}

fn finite(word: &str) -> Option<f32> {
    text::number(word).map(|number| number as f32).filter(|number| number.is_finite())
}

/// One number stands for a grey.
fn color<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Vec3> {
    let red = finite(words.next()?)?;
    let mut next = || words.next().map_or(Some(red), finite);
    Some(Vec3::new(red, next()?, next()?).max(Vec3::ZERO))
}

/// No surface gives back several times the light that it gets, so such whole numbers are bytes.
fn reflectance(color: Vec3) -> Vec3 {
    if color.max_element() > 2.0 && color == color.round() { color / 255.0 } else { color }
}

/// Splits a map's arguments into its options and its file name, which may come before some of them.
fn parse_map(arguments: &str) -> (Map, &str) {
    let mut map = Map {
        path: PathBuf::new(),
        scale: Vec2::ONE,
        offset: Vec2::ZERO,
        clamp: false,
        bump_scale: 1.0,
        channel: None,
        other_paths: Vec::new(),
        named_at: Default::default(),
    };
    let (mut rest, mut name) = (arguments, None);
    while !rest.is_empty() {
        let (word, after) = text::split_word(rest);
        match apply_option(&mut map, word, after) {
            Some(after) => rest = after,
            None => {
                let at = arguments.len() - rest.len();
                name.get_or_insert(at..at).end = at + word.len();
                rest = after;
            }
        }
    }
    (map, &arguments[name.unwrap_or_default()])
}

/// If `word` is an option, applies it and gives what follows its values in `rest`.
fn apply_option<'a>(map: &mut Map, word: &str, mut rest: &'a str) -> Option<&'a str> {
    // Takes up to `most` numbers, and gives the first two.
    let mut numbers = |most: usize, default: f32| {
        let mut numbers = [default; 3];
        for number in &mut numbers[..most] {
            let (word, after) = text::split_word(rest);
            let Some(value) = finite(word) else { break };
            (*number, rest) = (value, after);
        }
        Vec2::from_slice(&numbers)
    };
    match &*word.strip_prefix('-')?.to_ascii_lowercase() {
        "s" => map.scale = numbers(3, 1.0),
        "o" => map.offset = numbers(3, 0.0),
        "bm" => map.bump_scale = numbers(1, 1.0).x,
        "t" | "mm" | "boost" | "texres" => _ = numbers(3, 0.0),
        option @ ("clamp" | "imfchan" | "blendu" | "blendv" | "cc" | "type" | "colorspace") => {
            let value;
            (value, rest) = text::split_word(rest);
            match (option, &*value.to_ascii_lowercase()) {
                ("clamp", value) => map.clamp = matches!(value, "on" | "1" | "true"),
                ("imfchan", "r") => map.channel = Some(Channel::Red),
                ("imfchan", "g") => map.channel = Some(Channel::Green),
                ("imfchan", "b") => map.channel = Some(Channel::Blue),
                ("imfchan", "m") => map.channel = Some(Channel::Alpha),
                ("imfchan", "l") => map.channel = Some(Channel::Luminance),
                _ => {}
            }
        }
        _ => return None,
    }
    Some(rest)
}
