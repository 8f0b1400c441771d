//! The programs of `docs/course.md`, and the pictures that it shows for them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use image::imageops::{FilterType, blur, crop_imm, resize};
use serde_json::Value;
use xtask::platform::{IN_SUITE, Platform};
use xtask::{WASM, output, root, run};

/// One numbered section of the course.
pub struct Step {
    text: String,
}

impl Step {
    pub fn all() -> Result<Vec<Self>> {
        let course = fs::read_to_string(root().join("docs/course.md"))?;
        let is_numbered = |section: &&str| section.starts_with(|first: char| first.is_numeric());
        let sections = course.split("\n## ").filter(is_numbered);
        Ok(sections.map(|text| Self { text: text.into() }).collect())
    }

    /// The name of the step's picture in `docs/images`, without its extension.
    pub fn name(&self) -> Result<&str> {
        self.between("](images/", ".jpg)")
    }

    /// The code block that is marked with `language`.
    pub fn listing(&self, language: &str) -> Result<&str> {
        self.between(&format!("```{language}\n"), "```")
    }

    fn between(&self, start: &str, end: &str) -> Result<&str> {
        let (_, rest) = self.text.split_once(start).with_context(|| format!("no {start}"))?;
        Ok(rest.split_once(end).with_context(|| format!("no {end}"))?.0)
    }

    /// Compiles the step's program in `folder`, beside a copy of the examples' assets.
    ///
    /// This calls rustc, because a new crate would build the library once more.
    pub fn build(&self, platform: Platform, folder: &Path) -> Result<PathBuf> {
        run(Command::new("cp").arg("-r").arg(root().join("examples/assets")).arg(folder))?;
        let source = folder.join("main.rs");
        fs::write(&source, self.listing("rust,no_run")?)?;

        let mut rustc = Command::new("rustc");
        rustc.current_dir(root()).args(["--edition=2024", "--deny=warnings"]).arg(source);
        rustc.args(library_options(platform)?);
        let mut program = folder.join("hello");
        if platform == Platform::Web {
            rustc.args(["--target", WASM]);
            program.set_extension("wasm");
        }
        run(rustc.arg("-o").arg(&program))?;
        Ok(program)
    }

    /// Fails unless `drawn` looks like the step's picture, which is a smaller JPEG. The first
    /// `skipped_rows` of that picture are not compared.
    ///
    /// `drawn` is also saved, so that it can replace the picture when a program changes.
    pub fn expect_picture(&self, drawn: &RgbaImage, skipped_rows: u32) -> Result<()> {
        let name = self.name()?;
        let saved = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        drawn.save(&saved)?;
        let shown = image::open(root().join(format!("docs/images/{name}.jpg")))?.into_rgba8();
        let drawn = resize(drawn, shown.width(), shown.height(), FilterType::Triangle);
        let compared_part = |picture: &RgbaImage| {
            let (width, height) = picture.dimensions();
            let part = crop_imm(picture, 0, skipped_rows, width, height - skipped_rows);
            // The blur hides JPEG's artefacts.
            blur(&part.to_image(), 2.0)
        };
        let fraction = super::difference(&compared_part(&drawn), &compared_part(&shown));
        ensure!(fraction < 0.02, "{fraction} of {name}.jpg differs from {}", saved.display());
        Ok(())
    }
}

/// Builds the library, and returns the options with which rustc finds it and its dependencies.
fn library_options(platform: Platform) -> Result<Vec<String>> {
    let mut build = if env::var_os(IN_SUITE).is_some() {
        // A test among the targets keeps the dev-dependencies' features, as in the suite.
        platform.suite("build --lib --test probe")?
    } else {
        platform.cargo("build --lib")?
    };
    let mut options = Vec::new();
    for line in output(build.arg("--message-format=json-render-diagnostics"))?.lines() {
        let message: Value = serde_json::from_str(line)?;
        let Some(file) = message["filenames"][0].as_str() else { continue };
        let folder = Path::new(file).parent().context("a file has no folder")?;
        let option = if message["target"]["name"] == "mini3d" {
            format!("--extern=mini3d={file}")
        } else {
            format!("-Ldependency={}", folder.display())
        };
        if !options.contains(&option) {
            options.push(option);
        }
    }
    Ok(options)
}
