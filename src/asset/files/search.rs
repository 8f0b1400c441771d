//! Choosing among the names that a file may have.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::folder::Folder;
use super::location::{Contents, Location, Place, read_all};
use super::names::{candidates, levels_up, outside};
use crate::asset::image::{Image, ImageSource};
use crate::asset::job::Job;
use crate::asset::text::quote;
use crate::asset::warning::{Report, cause};
use crate::error::{Error, Result};

/// The caller's own source of files, by paths that are relative to the model.
pub type ReadFile<'a> = &'a mut dyn FnMut(&Path) -> Option<Vec<u8>>;

/// Where the files that a model names come from.
pub enum Files<'a> {
    Folder(Folder),
    Caller(RefCell<Caller<'a>>),
}

pub struct Caller<'a> {
    read_file: ReadFile<'a>,
    /// What `read_file` has returned, so that it is asked for each name only once.
    answers: FxHashMap<String, Option<Arc<Vec<u8>>>>,
}

impl<'a> Files<'a> {
    pub fn beside(model: &Path, assets: Option<&Path>) -> Self {
        Self::Folder(Folder::new(model, assets))
    }

    pub fn from_caller(read_file: ReadFile<'a>) -> Self {
        Self::Caller(RefCell::new(Caller { read_file, answers: FxHashMap::default() }))
    }

    /// Looks for the first of `candidates` that exists. If none can, the error is the first one's.
    pub fn locate(&self, candidates: &[String]) -> Result<Location> {
        // A search of the disk finds only files that exist, so its first result is final.
        let is_search = matches!(self, Self::Folder(_)) && Folder::IS_SEARCHABLE;
        let mut places = Vec::new();
        let mut first_error = None;
        for name in candidates {
            match self.path_of(name) {
                Ok(path) => places.push(Place { name: name.clone(), path }),
                Err(error) => _ = first_error.get_or_insert(error),
            }
            if is_search && !places.is_empty() {
                return Ok(Location::Places { places, refusal: None });
            }
        }
        let Some(likeliest) = places.first() else {
            return Err(first_error.unwrap_or_else(|| Error::other("that is not a file's name")));
        };
        let Self::Caller(caller) = self else {
            return Ok(Location::Places { places, refusal: first_error.as_ref().map(cause) });
        };
        for place in &places {
            if let Some(contents) = caller.borrow_mut().ask(place) {
                return Ok(Location::Given(contents));
            }
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok(Location::NotGiven(likeliest.path.clone())),
        }
    }

    /// The path for one candidate, if it is allowed.
    fn path_of(&self, name: &str) -> Result<PathBuf> {
        match self {
            Self::Folder(folder) => folder.locate(name),
            Self::Caller(_) if levels_up(name) > 1 => Err(outside(name, false)),
            Self::Caller(_) => Ok(name.into()),
        }
    }

    /// Reads image files, each once. Returns the images, and for each name the index of its image.
    /// A name that cannot be read gets `None` and a warning.
    pub(in crate::asset) async fn read_images(
        &self,
        names: &[String],
        report: &mut Report,
        job: &Job,
    ) -> (Vec<Image>, Vec<Option<usize>>) {
        let mut found = Vec::new();
        let mut locations = Vec::new();
        for (index, name) in names.iter().enumerate() {
            match self.locate(&candidates(&[name], &[""])) {
                Ok(location) => {
                    found.push(index);
                    locations.push(location);
                }
                Err(error) => report.warn(0, &texture_left_out(name, &error)),
            }
        }
        let (files, file_indices) = read_all(&locations, job).await;
        let mut images = Vec::new();
        let mut image_of_file = vec![None; files.len()];
        let mut image_of_name = vec![None; names.len()];
        for (index, file) in found.into_iter().zip(file_indices) {
            match &files[file] {
                Ok(Contents { place, bytes }) => {
                    if image_of_file[file].is_none() {
                        image_of_file[file] = Some(images.len());
                        let source = ImageSource::Bytes(bytes[..].into());
                        images.push(Image { name: place.path.display().to_string(), source });
                    }
                    image_of_name[index] = image_of_file[file];
                }
                Err(error) => report.warn(0, &texture_left_out(&names[index], error)),
            }
        }
        (images, image_of_name)
    }
}

impl Caller<'_> {
    fn ask(&mut self, place: &Place) -> Option<Contents> {
        let entry = self.answers.entry(place.name.clone());
        let answer = entry.or_insert_with(|| (self.read_file)(&place.path).map(Arc::new));
        Some(Contents { place: place.clone(), bytes: answer.clone()? })
    }
}

/// The warning for a texture that could not be found or read.
pub fn texture_left_out(name: &str, error: &Error) -> String {
    let name = quote(name);
    match error {
        Error::File { source, .. } if source.kind() == ErrorKind::NotFound => {
            format!("cannot find the texture {name}; it is left out")
        }
        _ => format!("the texture {name} cannot be loaded ({}); it is left out", cause(error)),
    }
}
