//! Parsing MTL files.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::material::{Channel, Map, Material};
use crate::asset::files::Location;
use crate::asset::obj::statement;
use crate::asset::text;
use crate::asset::warning::Report;

/// The line and the arguments of a map, if there is one.
type MapStatement = Option<(u64, String)>;

/// A material as it was written. Its maps are not looked for unless it is used.
#[derive(Clone, Default)]
pub struct Definition {
    pub name: String,
    ambient: Option<Vec3>,
    diffuse: Option<Vec3>,
    specular: Option<Vec3>,
    emissive: Option<Vec3>,
    shininess: Option<f32>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    illumination: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    from_blender: bool,
    diffuse_map: MapStatement,
    specular_map: MapStatement,
    emissive_map: MapStatement,
    alpha_map: MapStatement,
    normal_map: MapStatement,
    bump_map: MapStatement,
}

/// Gives each material of a file to `define`. No fault in an MTL file is worth losing the model for.
pub fn parse(bytes: &[u8], report: &mut Report, mut define: impl FnMut(Definition)) {
    let bytes = text::without_bom(bytes);
    let mut text = &bytes[..];
    let from_blender = text.trim_ascii_start().starts_with(b"# Blender ");
    let (mut current, mut line) = (None, 1);
    while !text.is_empty() {
        let (statement, lines) = statement::take_statement(&mut text);
        let (keyword, rest) = statement::split_keyword(&statement);
        if keyword == "newmtl" {
            let next = Definition { name: rest.into(), from_blender, ..Definition::default() };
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
        let mut words = statement::words(rest).filter(|word| !matches!(*word, "-halo" | "xyz"));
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
            "pr" => self.roughness = Some(finite(words.next()?)?),
            "pm" => self.metallic = Some(finite(words.next()?)?),
            "map_kd" => self.diffuse_map = map(),
            "map_ks" => self.specular_map = map(),
            "map_ke" => self.emissive_map = map(),
            "map_d" | "map_opacity" => self.alpha_map = map(),
            "norm" | "map_norm" | "map_normal" | "map_kn" => self.normal_map = map(),
            "bump" | "map_bump" => self.bump_map = map(),
            _ => {}
        }
        Some(())
    }

    /// The material that was meant. `locate` finds the image that a line names.
    pub fn material(
        &self,
        file: &str,
        mut locate: impl FnMut(u64, &str) -> Option<Location>,
    ) -> Material {
        let mut find = |statement: &MapStatement| {
            let (line, arguments) = statement.as_ref()?;
            let (map, name) = parse_map(arguments);
            let location = locate(*line, name)?;
            Some(Map {
                path: location.path().into(),
                location,
                named_at: (file.into(), *line),
                ..map
            })
        };
        let diffuse_map = find(&self.diffuse_map);
        let specular_map = find(&self.specular_map);
        let emissive_map = find(&self.emissive_map);
        let alpha_map = find(&self.alpha_map);
        let normal_map = find(&self.normal_map).or_else(|| find(&self.bump_map));

        let tint = |color: Option<Vec3>, statement: &MapStatement, map: &Option<Map>| match color {
            // In Blender a map replaces the colour.
            _ if self.from_blender && map.is_some() => Some(Vec3::ONE),
            // Maya and 3ds Max write a black colour beside a map, and mean the map alone.
            None | Some(Vec3::ZERO) if statement.is_some() => Some(Vec3::ONE),
            _ => color,
        };
        // Without the map that says where, the whole surface would shine or glow.
        let masked = |color: Option<Vec3>, statement: &MapStatement, map: &Option<Map>| {
            tint(color, statement, map).filter(|_| statement.is_some() == map.is_some())
        };
        // Unless it writes `Pm`, Blender puts metalness into `Ka`, and says so with `illum`.
        let has_mirror = self.from_blender && matches!(self.illumination, Some(3.0 | 6.0));
        let metallic = self.metallic.or(self.ambient.filter(|_| has_mirror).map(|grey| grey.x));
        let opacity = match (self.dissolve, self.transparency) {
            // Blender writes `d 0` beside an alpha map, and MeshLab `Tr 1` for opaque.
            (Some(0.0), _) if self.alpha_map.is_some() => 1.0,
            (Some(dissolve), _) => dissolve,
            (None, Some(transparency @ ..1.0)) => 1.0 - transparency,
            (None, _) => 1.0,
        };
        let is_matte = self.illumination.is_some_and(|model| model < 2.0);
        let default = Material::default();
        Material {
            name: self.name.clone(),
            ambient: self.ambient.unwrap_or(default.ambient),
            diffuse: tint(self.diffuse, &self.diffuse_map, &diffuse_map).unwrap_or(default.diffuse),
            specular: (masked(self.specular, &self.specular_map, &specular_map)
                .filter(|_| !is_matte))
            .unwrap_or(default.specular),
            emissive: masked(self.emissive, &self.emissive_map, &emissive_map)
                .unwrap_or(default.emissive),
            shininess: self
                .shininess
                .map_or(default.shininess, |exponent| exponent.clamp(1.0, 1000.0)),
            opacity: opacity.clamp(0.0, 1.0),
            roughness: self.roughness.map(|roughness| roughness.clamp(0.0, 1.0)),
            metallic: metallic.unwrap_or(default.metallic).clamp(0.0, 1.0),
            from_blender: self.from_blender,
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
        location: Location::default(),
        named_at: Default::default(),
    };
    let (mut rest, mut name) = (arguments, None);
    while !rest.is_empty() {
        let (word, after) = statement::split_word(rest);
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
    // Takes up to `most` numbers, and returns the first two.
    let mut numbers = |most: usize, default: f32| {
        let mut numbers = [default; 3];
        for number in &mut numbers[..most] {
            let (word, after) = statement::split_word(rest);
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
            (value, rest) = statement::split_word(rest);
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
