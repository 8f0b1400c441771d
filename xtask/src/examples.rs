//! The examples, and what their leading doc comments say about them.
//!
//! Such a comment has some paragraphs, the first of which is the gallery's caption. It may end
//! with the line `Controls:` and a list, such as "- `W`: show the wireframe".

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{VIEWER, cargo, root};

/// The examples that a newcomer should see first. The rest follow by name.
const FIRST: [&str; 5] = ["color_cube", "textured_lit", "obj_viewer", "terrain", VIEWER];

/// One example, or the viewer.
pub struct Example {
    /// What `cargo run --example` calls it.
    pub name: String,
    /// The text of its file.
    pub source: String,
    /// The Cargo features that it needs.
    pub features: Vec<String>,
}

/// One line of an example's list of controls.
#[derive(Debug, PartialEq, Eq)]
pub struct Control {
    /// What the user does. Keys stand in backticks.
    pub input: String,
    /// What happens then.
    pub effect: String,
}

impl Example {
    /// Every example, in the gallery's order.
    pub fn all() -> Result<Vec<Self>> {
        let package = cargo::library_package()?;
        let targets = package["targets"].as_array().into_iter().flatten();
        let examples = targets.filter(|target| target["kind"][0] == "example");
        let mut examples = examples.map(Self::from_target).collect::<Result<Vec<_>>>()?;
        examples.push(Self {
            name: VIEWER.into(),
            source: fs::read_to_string(root().join("viewer/src/main.rs"))?,
            features: Vec::new(),
        });
        let rank =
            |name: &str| FIRST.iter().position(|&first| first == name).unwrap_or(FIRST.len());
        examples.sort_by_key(|example| (rank(&example.name), example.name.clone()));
        Ok(examples)
    }

    fn from_target(target: &Value) -> Result<Self> {
        let features: Option<Vec<String>> =
            serde_json::from_value(target["required-features"].clone())?;
        let features = features.unwrap_or_default();
        Ok(Self {
            name: target["name"].as_str().context("an example has no name")?.into(),
            source: fs::read_to_string(target["src_path"].as_str().context("no source")?)?,
            features,
        })
    }

    /// The example called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let examples = Self::all()?;
        let names: Vec<&str> = examples.iter().map(|example| &*example.name).collect();
        let unknown = format!("there is no example `{name}`; try one of: {}", names.join(", "));
        examples.into_iter().find(|example| example.name == name).context(unknown)
    }

    /// The command that runs it on the desktop.
    pub fn command(&self) -> String {
        if self.name == VIEWER {
            return format!("cargo install --locked --path viewer\n{VIEWER} model.glb");
        }
        match self.features.join(",").as_str() {
            "" => format!("cargo run --example {}", self.name),
            features => format!("cargo run --example {} --features {features}", self.name),
        }
    }

    /// The first paragraph of the doc comment, in Markdown.
    pub fn caption(&self) -> String {
        self.description().split("\n\n").next().unwrap_or_default().into()
    }

    /// The doc comment up to its controls, in Markdown.
    pub fn description(&self) -> String {
        self.doc_lines().take_while(|&line| line != "Controls:").collect::<Vec<_>>().join("\n")
    }

    /// The list that follows `Controls:`.
    pub fn controls(&self) -> Result<Vec<Control>> {
        let list: Vec<&str> = self.doc_lines().skip_while(|&line| line != "Controls:").collect();
        let control = |item: &str| {
            let (input, effect) = item.split_once(": ").with_context(|| {
                format!("{}: the control `{item}` is not `- INPUT: EFFECT`", self.name)
            })?;
            Ok(Control { input: input.into(), effect: effect.trim().into() })
        };
        list.join("\n").split("\n- ").skip(1).map(control).collect()
    }

    fn doc_lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.source.lines().map_while(|line| line.strip_prefix("//!"));
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    /// The Rust files that the page runs, each with its path from the repository's root.
    pub fn rust_files(&self) -> Result<Vec<(String, String)>> {
        if self.name != VIEWER {
            return Ok(vec![(format!("examples/{}.rs", self.name), self.source.clone())]);
        }
        let mut files = Vec::new();
        for entry in fs::read_dir(root().join("viewer/src"))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                let path = format!("viewer/src/{}", entry.file_name().display());
                files.push((path, fs::read_to_string(entry.path())?));
            }
        }
        files.sort_by_key(|(path, _)| (!path.ends_with("/main.rs"), path.clone()));
        Ok(files)
    }

    /// The shader files that the source names, as paths from the repository's root.
    pub fn shaders(&self) -> BTreeSet<&str> {
        let paths =
            self.source.split('"').filter_map(|text| Some(&text[text.find("shaders_glsl/")?..]));
        paths.filter(|path| root().join(path).is_file()).collect()
    }
}
