//! Decides what dropped files mean, and loads them while frames go on.

use std::path::{Path, PathBuf};

use mini3d::prelude::*;
use mini3d::{Environment, Progress};

use crate::files::{
    self, COMPANIONS, IMAGES, PANORAMAS, is_any_of, is_height_map, is_model_or_survey,
};
use crate::subject::Subject;

/// A file that is being loaded.
pub struct Loading {
    pub path: PathBuf,
    pub progress: Progress,
    task: Task<Result<Loaded>>,
}

pub enum Loaded {
    Subject(Subject),
    Panorama(Environment),
}

#[derive(Default)]
pub struct Loader {
    /// The models that were opened together, to choose among.
    pub choices: Vec<PathBuf>,
    pub subject: Option<Loading>,
    pub panorama: Option<Loading>,
    /// Why the last load failed.
    pub error: Option<String>,
    /// The model that was tried last. It may lack a file that is dropped later.
    last_model: Option<PathBuf>,
    /// Its error or its warnings, which name the files that it lacks.
    problems: String,
}

impl Loader {
    /// Starts on files that were dropped, picked or named together.
    pub fn open(&mut self, app: &App, paths: &[PathBuf]) {
        let (panoramas, others): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| is_any_of(path, &PANORAMAS));
        if let Some(path) = panoramas.first() {
            self.load_panorama(app, path);
        }
        let choices = choices_in(&others, self.last_model.as_deref(), &self.problems);
        if let Some(first) = choices.first().cloned() {
            self.choices = choices;
            self.load_subject(app, &first);
        }
    }

    pub fn load_subject(&mut self, app: &App, path: &Path) {
        if !is_height_map(path) {
            self.last_model = Some(path.into());
        }
        let progress = Progress::default();
        let subject = Subject::load(app.gl(), path.into(), progress.clone());
        let task = app.spawn(async { subject.await.map(Loaded::Subject) });
        self.subject = Some(Loading { path: path.into(), progress, task });
        self.error = None;
    }

    pub fn load_panorama(&mut self, app: &App, path: &Path) {
        let panorama = Environment::load(&app.gl(), &app.assets(), path);
        let task = app.spawn(async { panorama.await.map(Loaded::Panorama) });
        self.panorama = Some(Loading { path: path.into(), progress: Progress::default(), task });
        self.error = None;
    }

    /// The load to show progress for.
    pub fn current(&self) -> Option<&Loading> {
        self.subject.as_ref().or(self.panorama.as_ref())
    }

    /// What has finished loading since the last call. A failure goes to `error` instead.
    pub fn take_finished(&mut self) -> Vec<(PathBuf, Loaded)> {
        let mut finished = Vec::new();
        for slot in [&mut self.subject, &mut self.panorama] {
            let Some(loading) = slot else { continue };
            let Some(outcome) = loading.task.take() else { continue };
            let path = loading.path.clone();
            *slot = None;
            if self.last_model.as_ref() == Some(&path) {
                self.problems = match &outcome {
                    Ok(Loaded::Subject(subject)) => {
                        subject.warnings().iter().map(|warning| warning.message.as_str()).collect()
                    }
                    Ok(Loaded::Panorama(_)) => String::new(),
                    Err(error) => error.to_string(),
                };
            }
            match outcome {
                Ok(loaded) => finished.push((path, loaded)),
                Err(error) => self.error = Some(files::shorten(&error, &path)),
            }
        }
        finished
    }
}

/// The files to show for `paths`, given the last model and its problems.
fn choices_in(paths: &[PathBuf], last_model: Option<&Path>, problems: &str) -> Vec<PathBuf> {
    let paths_where = |wanted: fn(&Path) -> bool| -> Vec<PathBuf> {
        paths.iter().filter(|path| wanted(path)).cloned().collect()
    };
    let models = paths_where(is_model_or_survey);
    if !models.is_empty() {
        return models;
    }
    // An image is a texture if the last model lacks one of that name, and otherwise a height map.
    let problems = problems.to_lowercase();
    let is_missing = |path: &Path| problems.contains(&files::name(path).to_lowercase());
    let completes_model = |path: &PathBuf| {
        is_any_of(path, &COMPANIONS) || (is_any_of(path, &IMAGES) && is_missing(path))
    };
    if let Some(model) = last_model.filter(|_| paths.iter().any(completes_model)) {
        return vec![model.into()];
    }
    let height_maps = paths_where(is_height_map);
    if height_maps.is_empty() { paths.iter().take(1).cloned().collect() } else { height_maps }
}

#[cfg(test)]
#[test]
fn dropped_files_are_models_or_complete_the_last_one_or_are_height_maps() {
    let paths = |names: &str| names.split_whitespace().map(PathBuf::from).collect::<Vec<_>>();
    for (dropped, last_model, wanted) in [
        ("a.png b.mtl b.OBJ c.glb", Some("old.obj"), "b.OBJ c.glb"),
        ("old.mtl", Some("old.obj"), "old.obj"),
        ("Wood.png", Some("old.obj"), "old.obj"),
        ("hills.png notes.txt", Some("old.obj"), "hills.png"),
        ("wood.png", None, "wood.png"),
        ("unknown", None, "unknown"),
        ("", Some("old.obj"), ""),
    ] {
        let choices = choices_in(&paths(dropped), last_model.map(Path::new), "no maps/wood.PNG");
        assert_eq!(choices, paths(wanted), "{dropped}");
    }
}
