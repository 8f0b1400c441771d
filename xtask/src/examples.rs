//! The examples, as found in `examples/*.rs`.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};

use crate::root;

/// The examples that a newcomer should see first. The rest follow by name.
const FIRST: [&str; 4] = ["color_cube", "textured_lit", "obj_viewer", "terrain"];

/// One example.
pub struct Example {
    /// What `cargo run --example` calls it.
    pub name: String,
    /// The text of its file.
    pub source: String,
}

impl Example {
    /// Every example, in the gallery's order.
    pub fn all() -> Result<Vec<Self>> {
        let mut examples = Vec::new();
        for entry in fs::read_dir(root().join("examples"))? {
            let path = entry?.path();
            if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".rs"))
            {
                let source = fs::read_to_string(&path)?;
                examples.push(Self { name: name.into(), source });
            }
        }
        let rank =
            |name: &str| FIRST.iter().position(|&first| first == name).unwrap_or(FIRST.len());
        examples.sort_by_key(|example| (rank(&example.name), example.name.clone()));
        Ok(examples)
    }

    /// The example called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let examples = Self::all()?;
        let names: Vec<&str> = examples.iter().map(|example| &*example.name).collect();
        let unknown = format!("there is no example `{name}`; try one of: {}", names.join(", "));
        examples.into_iter().find(|example| example.name == name).context(unknown)
    }

    /// The first paragraph of the doc comment.
    pub fn caption(&self) -> String {
        let lines = self.source.lines().map_while(|line| line.strip_prefix("//! "));
        lines.collect::<Vec<_>>().join(" ")
    }

    /// The shader files that the source names, as paths from the repository's root.
    pub fn shaders(&self) -> BTreeSet<&str> {
        let paths =
            self.source.split('"').filter_map(|text| Some(&text[text.find("shaders_glsl/")?..]));
        paths.filter(|path| root().join(path).is_file()).collect()
    }
}
