//! Finds the input files, and chooses where the picture of each one goes.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mini3d::Result;
use walkdir::WalkDir;

use super::arguments::Arguments;
use crate::files::{IMAGES, is_any_of, is_model_or_survey};

pub struct Input {
    pub path: PathBuf,
    /// Its path within the folder that was named, or else its name.
    relative: PathBuf,
}

#[derive(Default)]
pub struct Inputs {
    pub files: Vec<Input>,
    /// What was wrong with the folders.
    pub problems: Vec<String>,
}

pub struct Job {
    pub input: PathBuf,
    pub output: Option<Output>,
}

pub struct Output {
    pub path: PathBuf,
    /// Whether the user has allowed a file that is already there to be replaced.
    pub may_replace: bool,
}

/// The files that were named, and the models in and below the folders.
pub fn find_inputs(paths: &[PathBuf]) -> Inputs {
    let mut inputs = Inputs::default();
    for path in paths {
        if path.is_dir() {
            inputs.add_folder(path);
        } else {
            let relative = path.file_name().unwrap_or_default().into();
            inputs.files.push(Input { path: path.clone(), relative });
        }
    }
    inputs
}

impl Inputs {
    fn add_folder(&mut self, folder: &Path) {
        let files_before = self.files.len();
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        for entry in entries {
            match entry.map(|entry| entry.into_path()) {
                Ok(path) if is_model_or_survey(&path) && !path.is_dir() => {
                    let relative = path.strip_prefix(folder).unwrap_or(&path).into();
                    self.files.push(Input { path, relative });
                }
                Ok(_) => {}
                Err(error) => self.problems.push(error.to_string()),
            }
        }
        if self.files.len() == files_before {
            let folder = folder.display();
            self.problems.push(format!("{folder} has no models; name height maps one by one."));
        }
    }
}

/// Pairs each input with the path of its picture, if `--screenshot` asks for pictures.
pub fn plan(inputs: Vec<Input>, arguments: &Arguments) -> Result<Vec<Job>> {
    let outputs = match &arguments.screenshot {
        None => Vec::new(),
        Some(out) if is_any_of(out, &IMAGES) && !out.is_dir() => {
            vec![one_picture(out, inputs.len(), arguments.transparent)?]
        }
        Some(folder) => pictures_in_folder(folder, &inputs, arguments.overwrite)?,
    };
    let named = arguments.files.iter().chain(&arguments.environment);
    let images = named.filter(|path| is_any_of(path, &IMAGES));
    check_inputs_are_safe(images, &outputs)?;

    let mut outputs = outputs.into_iter();
    Ok(inputs.into_iter().map(|input| Job { input: input.path, output: outputs.next() }).collect())
}

fn one_picture(path: &Path, inputs: usize, transparent: bool) -> Result<Output> {
    let name = path.display();
    if inputs > 1 {
        return Err(format!(
            "There are {inputs} files, so --screenshot needs a folder, and not {name}."
        )
        .into());
    }
    let formats: &[&str] = if transparent { &["png"] } else { &["png", "jpg", "jpeg"] };
    if !is_any_of(path, formats) {
        return Err(format!(
            "{name} must end in .png, or in .jpg for a picture that is not transparent."
        )
        .into());
    }
    Ok(Output { path: path.into(), may_replace: true })
}

/// `chair.obj` gives `chair.obj.png`, since `chair.png` may be its texture.
fn pictures_in_folder(folder: &Path, inputs: &[Input], may_replace: bool) -> Result<Vec<Output>> {
    if folder.exists() && !folder.is_dir() {
        return Err(format!(
            "--screenshot takes a picture or a folder, and not {}.",
            folder.display()
        )
        .into());
    }
    let mut taken = HashSet::new();
    let mut outputs = Vec::new();
    for input in inputs {
        let with_suffix = |suffix: &str| {
            let mut name = OsString::from(&input.relative);
            name.push(suffix);
            folder.join(name)
        };
        let mut path = with_suffix(".png");
        let mut number = 1;
        // Names are compared in lower case, because many file systems ignore case.
        while !taken.insert(path.to_string_lossy().to_lowercase()) {
            number += 1;
            path = with_suffix(&format!("-{number}.png"));
        }
        outputs.push(Output { path, may_replace });
    }
    Ok(outputs)
}

/// A height map or a panorama is an image too, so an output could overwrite one.
fn check_inputs_are_safe<'a>(
    images: impl Iterator<Item = &'a PathBuf>,
    outputs: &[Output],
) -> Result<()> {
    let images: HashSet<PathBuf> = images.filter_map(|path| path.canonicalize().ok()).collect();
    for Output { path, .. } in outputs {
        if path.canonicalize().is_ok_and(|path| images.contains(&path)) {
            return Err(
                format!("{} is an input, and will not be overwritten.", path.display()).into()
            );
        }
    }
    Ok(())
}
