//! The examples as static pages, and their gallery.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use html_escape::encode_double_quoted_attribute as escape;

use crate::cargo::{self, cargo};
use crate::examples::Example;
use crate::{WASM, root, run, setup};

/// The frame that each example's picture shows.
pub const PICTURE_FRAME: u32 = 40;

/// Where the site goes.
pub fn folder() -> Result<PathBuf> {
    Ok(cargo::target_folder()?.join("site"))
}

/// Writes the whole site afresh, and returns its folder.
pub fn write() -> Result<PathBuf> {
    let (site, examples) = (folder()?, Example::all()?);
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    write_pages(&examples, &site)?;
    let programs = build(&examples, "")?;
    let mut cards = String::new();
    for example in &examples {
        let folder = site.join(&example.name);
        run(Command::new(&programs[&example.name])
            .env("MINI3D_SCREENSHOT", folder.join("picture.png"))
            .env("MINI3D_FRAMES", PICTURE_FRAME.to_string()))?;
        fs::write(folder.join("source.html"), source_page(example)?)?;
        cards += &about(example, include_str!("../site/card.html"));
    }
    let gallery = include_str!("../site/gallery.html").replace("{cards}", &cards);
    fs::write(site.join("index.html"), gallery)?;
    fs::write(site.join("style.css"), include_str!("../site/style.css"))?;
    Ok(site)
}

/// Builds `examples` for the browser, each into its own folder of `site`.
pub fn write_pages(examples: &[Example], site: &Path) -> Result<()> {
    setup::target(WASM)?;
    let programs = build(examples, &format!("--profile web --target {WASM}"))?;
    for example in examples {
        let folder = site.join(&example.name);
        write_page(&programs[&example.name], &example.name, &folder)?;
        if example.source.contains("examples/assets") {
            copy_folder(&root().join("examples/assets"), &folder)?;
        }
    }
    Ok(())
}

/// Writes `folder/index.html`, which runs the module `wasm` as `name.js`.
pub fn write_page(wasm: &Path, name: &str, folder: &Path) -> Result<()> {
    let options = "wasm-bindgen --target web --no-typescript --remove-name-section \
                   --remove-producers-section --out-name";
    let options = options.split(' ').chain([name, "--out-dir"]).map(OsStr::new);
    wasm_bindgen_cli::wasm_bindgen::run_cli_with_args(
        options.chain([folder.as_ref(), wasm.as_ref()]),
    )?;
    let page = include_str!("../site/example.html").replace("{name}", &escape(name));
    Ok(fs::write(folder.join("index.html"), page)?)
}

fn build(examples: &[Example], options: &str) -> Result<HashMap<String, PathBuf>> {
    let names = examples.iter().flat_map(|example| ["--example", &example.name]);
    cargo::programs(cargo(&format!("build {options}")).args(names))
}

fn source_page(example: &Example) -> Result<String> {
    let mut files = listing(&format!("examples/{}.rs", example.name), &example.source);
    for path in example.shaders() {
        files += &listing(path, &fs::read_to_string(root().join(path))?);
    }
    Ok(about(example, include_str!("../site/source.html")).replace("{files}", &files))
}

/// Fills in the example's name and caption.
fn about(example: &Example, template: &str) -> String {
    let caption = example.caption();
    let spans = caption.split('`').enumerate().map(|(index, text)| match index % 2 {
        0 => escape(text).into_owned(),
        _ => format!("<code>{}</code>", escape(text)),
    });
    let page = template.replace("{name}", &escape(&example.name));
    page.replace("{caption}", &spans.collect::<String>())
}

/// A file under its name, with its comments dimmed.
fn listing(path: &str, text: &str) -> String {
    let lines = text.lines().map(|line| {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        format!("{}<i>{}</i>\n", escape(code), escape(comment)).replace("<i></i>", "")
    });
    format!("<h2>{}</h2>\n<pre>{}</pre>\n", escape(path), lines.collect::<String>())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
