//! Parsing MTL files.

use glam::Vec3;

use super::map_options;
use super::material::{Map, Material};
use crate::asset::files::Location;
use crate::asset::obj::statement::{self, finite};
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

/// Calls `define` with each material of a file. Every fault is only a warning, because no fault in
/// an MTL file is worth losing the model for.
pub fn parse(bytes: &[u8], report: &mut Report, mut define: impl FnMut(Definition)) {
    let bytes = text::without_bom(bytes);
    let mut text = &bytes[..];
    let from_blender = text.trim_ascii_start().starts_with(b"# Blender ");
    let mut current = None;
    let mut line = 1;
    while !text.is_empty() {
        let (statement, lines) = statement::take_statement(&mut text);
        let (keyword, rest) = statement::split_keyword(&statement);
        if keyword == "newmtl" {
            let next = Definition { name: rest.into(), from_blender, ..Definition::default() };
            if let Some(finished) = current.replace(next) {
                define(finished);
            }
        } else if let Some(definition) = &mut current
            && definition.set(&keyword, rest, line).is_none()
        {
            report.warn(line, &format!("`{keyword}` needs finite numbers; it is ignored"));
        }
        line += u64::from(lines);
    }
    if let Some(finished) = current {
        define(finished);
    }
}

impl Definition {
    /// Applies a statement, or returns `None` if its values are unreadable. Unknown ones are
    /// ignored.
    fn set(&mut self, keyword: &str, rest: &str, line: u64) -> Option<()> {
        let mut words = statement::words(rest).filter(|word| !matches!(*word, "-halo" | "xyz"));
        let map = || (!rest.is_empty()).then(|| (line, rest.to_owned()));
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

    /// Interprets the definition, allowing for the habits of exporters.
    /// `locate` finds the image that a line names.
    pub fn material(
        &self,
        file: &str,
        mut locate: impl FnMut(u64, &str) -> Option<Location>,
    ) -> Material {
        let mut find = |statement: &MapStatement| {
            let (line, arguments) = statement.as_ref()?;
            let (map, name) = map_options::parse(arguments);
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

        let default = Material::default();
        let diffuse = self.color_with_map(self.diffuse, &self.diffuse_map, &diffuse_map);
        let mut specular = self.masked_color(self.specular, &self.specular_map, &specular_map);
        let emissive = self.masked_color(self.emissive, &self.emissive_map, &emissive_map);
        // Illumination models 0 and 1 have no highlight.
        if self.illumination.is_some_and(|model| model < 2.0) {
            specular = None;
        }
        Material {
            name: self.name.clone(),
            ambient: self.ambient.unwrap_or(default.ambient),
            diffuse: diffuse.unwrap_or(default.diffuse),
            specular: specular.unwrap_or(default.specular),
            emissive: emissive.unwrap_or(default.emissive),
            shininess: self.shininess.unwrap_or(default.shininess).clamp(1.0, 1000.0),
            opacity: self.opacity().clamp(0.0, 1.0),
            roughness: self.roughness.map(|roughness| roughness.clamp(0.0, 1.0)),
            metallic: self.metalness().unwrap_or(default.metallic).clamp(0.0, 1.0),
            from_blender: self.from_blender,
            diffuse_map,
            specular_map,
            emissive_map,
            normal_map,
            alpha_map,
        }
    }

    /// The colour that multiplies a map. `found` is the map, if its image exists.
    fn color_with_map(
        &self,
        color: Option<Vec3>,
        statement: &MapStatement,
        found: &Option<Map>,
    ) -> Option<Vec3> {
        match color {
            // In Blender a map replaces the colour.
            _ if self.from_blender && found.is_some() => Some(Vec3::ONE),
            // Maya and 3ds Max write a black colour beside a map, and mean the map alone.
            None | Some(Vec3::ZERO) if statement.is_some() => Some(Vec3::ONE),
            _ => color,
        }
    }

    /// Like `color_with_map`, but `None` if the image is missing. Without the map that masks it,
    /// the colour would make the whole surface shine or glow.
    fn masked_color(
        &self,
        color: Option<Vec3>,
        statement: &MapStatement,
        found: &Option<Map>,
    ) -> Option<Vec3> {
        if statement.is_some() && found.is_none() {
            return None;
        }
        self.color_with_map(color, statement, found)
    }

    fn opacity(&self) -> f32 {
        match (self.dissolve, self.transparency) {
            // Blender writes `d 0` beside an alpha map, and MeshLab `Tr 1` for opaque.
            (Some(0.0), _) if self.alpha_map.is_some() => 1.0,
            (Some(dissolve), _) => dissolve,
            (None, Some(transparency @ ..1.0)) => 1.0 - transparency,
            (None, _) => 1.0,
        }
    }

    fn metalness(&self) -> Option<f32> {
        // Unless it writes `Pm`, Blender puts metalness into `Ka`, and chooses one of the
        // illumination models that reflect.
        let is_in_ambient = self.from_blender && matches!(self.illumination, Some(3.0 | 6.0));
        if self.metallic.is_none() && is_in_ambient {
            return self.ambient.map(|grey| grey.x);
        }
        self.metallic
    }
}

/// One number stands for a grey.
fn color<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Vec3> {
    let red = finite(words.next()?)?;
    let mut next = || words.next().map_or(Some(red), finite);
    Some(Vec3::new(red, next()?, next()?).max(Vec3::ZERO))
}

/// No surface reflects several times the light that it gets, so such whole numbers must be bytes.
fn reflectance(color: Vec3) -> Vec3 {
    if color.max_element() > 2.0 && color == color.round() { color / 255.0 } else { color }
}
