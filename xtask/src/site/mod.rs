//! The examples as static pages, with their gallery and the manual.

mod html;
mod manual;
mod minify;
mod pages;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cargo;
use crate::examples::Example;
use crate::platform::{Platform, select_program};
use crate::root;

/// Writes the site to `folder`. `build` gives the path of an example's wasm module.
pub fn write(
    examples: &[Example],
    folder: &Path,
    build: impl Fn(&Example) -> Result<PathBuf>,
) -> Result<()> {
    for example in examples {
        let folder = folder.join(&example.name);
        write_bindings(&build(example)?, &example.name, &folder)?;
        if example.source.contains("examples/assets") {
            copy_folder(&root().join("examples/assets"), &folder)?;
        }
        fs::write(folder.join("index.html"), pages::example(example)?)?;
        fs::write(folder.join("source.html"), pages::source(example)?)?;
    }
    fs::write(folder.join("index.html"), pages::gallery(examples)?)?;
    fs::write(folder.join("style.css"), include_str!("../../site/style.css"))?;
    fs::write(folder.join("example.js"), include_str!("../../site/example.js"))?;
    copy_folder(&root().join("docs/images"), &folder.join("images"))?;
    manual::write(examples, &folder.join("manual"))
}

/// Builds `example` as it is published: optimised for size, with only the features that it uses.
pub fn build_small(example: &Example) -> Result<PathBuf> {
    let name = example.name.as_str();
    // A visitor cannot turn on a feature, so the viewers come with the formats that they can use.
    let formats = match name {
        "obj_viewer" => "draco,ktx2,meshopt",
        "terrain" => "tiff",
        _ => "",
    };
    let features = format!("{},{formats}", example.features.join(","));
    let build = format!("build --profile web {} --features={features}", select_program(name));
    cargo::program(&mut Platform::Web.cargo(&build)?, name)
}

/// Writes `folder/index.html`, a page with nothing but the module `wasm`, as `name.js`.
pub fn write_page(wasm: &Path, name: &str, folder: &Path) -> Result<()> {
    write_bindings(wasm, name, folder)?;
    Ok(fs::write(folder.join("index.html"), html::bare_page(name))?)
}

/// Writes `name.js` and `name_bg.wasm`, unless they were already made from this very module.
fn write_bindings(wasm: &Path, name: &str, folder: &Path) -> Result<()> {
    let output = folder.join(format!("{name}_bg.wasm"));
    let built_at = fs::metadata(wasm)?.modified()?;
    if fs::metadata(&output).and_then(|file| file.modified()).is_ok_and(|time| time == built_at) {
        return Ok(());
    }
    let options = "wasm-bindgen --target web --no-typescript --remove-name-section \
                   --remove-producers-section --out-name";
    let options = options.split(' ').chain([name, "--out-dir"]).map(OsStr::new);
    wasm_bindgen_cli::wasm_bindgen::run_cli_with_args(
        options.chain([folder.as_ref(), wasm.as_ref()]),
    )?;
    minify::minify(&output, &folder.join(format!("{name}.js")))?;
    Ok(fs::File::options().write(true).open(output)?.set_modified(built_at)?)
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
