//! Reading the MTL files that an OBJ file names, and looking up the materials that it uses.

use std::mem;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{self, Definition};
use super::material::Material;
use super::names;
use crate::asset::files::{self, Files, folder_of};
use crate::asset::job::Job;
use crate::asset::obj::statement::without_comment;
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::Result;

/// The most bytes in all of a model's MTL files together.
const MAX_BYTES: u64 = 64 << 20;
/// The most names of MTL files that are looked for.
const MAX_NAMES: usize = 10_000;

/// The MTL files of one OBJ file.
struct Libraries<'a, 'f> {
    files: &'a Files<'f>,
    job: &'a Job,
    report: &'a mut Report,
    /// The names that were looked for, and whether they were found.
    names: FxHashMap<String, bool>,
    /// The files that were read.
    places: Vec<files::Place>,
    bytes_left: u64,
    /// The names in use, with and without their comments. No other definition is kept.
    wanted: FxHashSet<&'a str>,
    /// The definition for each wanted name, after the index of its file in `places`.
    definitions: FxHashMap<String, (usize, Definition)>,
}

/// Loads the `used` materials from the files that the `mtllib` `statements` name. Each item of both
/// lists has its line.
///
/// Returns the materials, and for each used name the index of its material. That is `None` for a
/// name that stands for no material.
pub async fn load(
    path: &Path,
    statements: &[(u64, String)],
    used: &[(u64, String)],
    files: &Files<'_>,
    job: &Job,
    report: &mut Report,
) -> (Vec<Material>, Vec<Option<usize>>) {
    let mut libraries = Libraries {
        files,
        job,
        report,
        names: FxHashMap::default(),
        places: Vec::new(),
        bytes_left: MAX_BYTES,
        wanted: used.iter().flat_map(|(_, name)| [name, without_comment(name)]).collect(),
        definitions: FxHashMap::default(),
    };
    let mut is_complete = true;
    for (line, names) in statements {
        is_complete &= libraries.read_statement(*line, names).await;
    }
    if let Some(&(line, _)) = used.first()
        && libraries.places.is_empty()
    {
        libraries.read_namesake(path, line).await;
    }

    let mut materials = Vec::new();
    let mut indices = Vec::new();
    // Two names that differ only in a comment are one material.
    let mut known = FxHashMap::default();
    for (line, name) in used {
        let name = libraries.defined_name(name);
        let index = *known.entry(name).or_insert_with(|| {
            materials.push(libraries.material(*line, name, is_complete)?);
            Some(materials.len() - 1)
        });
        indices.push(index);
    }
    if let Some((line, _)) = used.first()
        && !indices.contains(&None)
        && materials.iter().all(|material| material.opacity == 0.0)
    {
        report.warn(*line, "every material is invisible (`d 0`); they are made opaque");
        for material in &mut materials {
            material.opacity = 1.0;
        }
    }
    (materials, indices)
}

impl Libraries<'_, '_> {
    /// Reads the files of one `mtllib` statement, and returns whether all were there.
    async fn read_statement(&mut self, line: u64, names: &str) -> bool {
        // The arguments may be one name with spaces, which is tried first, or several names.
        let error = match self.read(names).await {
            Ok(found) => return found,
            Err(error) => error,
        };
        let mut errors = Vec::new();
        let mut any_found = false;
        for name in names::split_libraries(names) {
            match self.read(&name).await {
                Ok(found) => any_found |= found,
                Err(error) => errors.push((name, error)),
            }
        }
        if !any_found {
            errors = vec![(names.into(), error)];
        }
        for (name, error) in &errors {
            let message =
                format!("cannot read {} ({error}); its materials get default values", quote(name));
            self.report.warn(line, &message.replace(char::is_control, "\u{FFFD}"));
        }
        errors.is_empty()
    }

    /// Tries the MTL file that has the OBJ file's own name. The two are often renamed together,
    /// which leaves the old name in the `mtllib` statement.
    async fn read_namesake(&mut self, obj_path: &Path, line: u64) {
        let Some(stem) = obj_path.file_stem() else { return };
        let name = format!("{}.mtl", stem.display());
        if let Ok(true) = self.read(&name).await {
            let message = format!("materials are taken from {}, beside this file", quote(&name));
            self.report.warn(line, &message);
        }
    }

    /// Reads one MTL file. For a name that has failed before, it returns `false` instead of
    /// repeating the error.
    async fn read(&mut self, name: &str) -> Result<bool> {
        if let Some(&found) = self.names.get(name) {
            return Ok(found);
        }
        if self.names.len() == MAX_NAMES {
            self.report.warn(1, &format!("MTL files past the limit of {MAX_NAMES} are ignored"));
            return Ok(false);
        }
        let candidates = names::candidates(name, &[""]);
        let file = match self.files.locate(&candidates) {
            Ok(location) => location.read(self.bytes_left, self.job).await,
            Err(error) => Err(error),
        };
        self.names.insert(name.into(), file.is_ok());
        let files::Contents { place, bytes } = file?;
        self.bytes_left -= bytes.len() as u64;

        // Meanwhile, warnings name the MTL file.
        let obj_file = mem::replace(&mut self.report.file, place.path.display().to_string());
        definition::parse(&bytes, self.report, |definition| {
            // The first definition wins, and a whole name wins over one that lost its comment.
            for name in [&definition.name, without_comment(&definition.name)] {
                let is_better =
                    |(_, old): &(usize, Definition)| old.name != name && definition.name == name;
                if self.wanted.contains(name) && self.definitions.get(name).is_none_or(is_better) {
                    self.definitions.insert(name.into(), (self.places.len(), definition.clone()));
                }
            }
        });
        self.report.file = obj_file;
        self.places.push(place);
        Ok(true)
    }

    /// `name` without its comment, if only that is defined.
    fn defined_name<'n>(&self, name: &'n str) -> &'n str {
        let names = [name, without_comment(name)];
        names.into_iter().find(|&name| self.definitions.contains_key(name)).unwrap_or(name)
    }

    /// Returns `None` for a name that stands for no material. `is_complete` says whether all MTL
    /// files were found.
    fn material(&mut self, line: u64, name: &str, is_complete: bool) -> Option<Material> {
        let Some((file, definition)) = self.definitions.get(name) else {
            // Blender and MeshLab write these for "no material".
            if matches!(name, "" | "None" | "(null)") {
                return None;
            }
            // A missing file has had its own warning.
            if is_complete {
                let message =
                    format!("no MTL file defines {}; it gets default values", quote(name));
                self.report.warn(line, &message);
            }
            return Some(Material { name: name.into(), ..Material::default() });
        };
        let library = &self.places[*file];
        let file_name = library.path.display().to_string();
        let material = definition.material(&file_name, |line, image| {
            let candidates = names::image_candidates(image, &[folder_of(&library.name), ""]);
            let message = match self.files.locate(&candidates) {
                Ok(location) => return Some(location),
                Err(error) => files::texture_left_out(image, &error),
            };
            self.report.warnings.add(&file_name, line, &message, 1);
            None
        });
        Some(Material { name: name.into(), ..material })
    }
}
