//! The gallery, and the two pages of each example.

use std::fs;

use anyhow::{Context, Result, bail};

use super::html::{self, escape, fill, markdown};
use crate::examples::{Control, Example};
use crate::{cargo, root};

/// The front page: how to install, and a card for each example.
pub fn gallery(examples: &[Example]) -> Result<String> {
    let card = |example: &Example| {
        let name = escape(&example.name);
        let caption = markdown(&example.caption());
        fill(include_str!("../../site/card.html"), &[("name", &name), ("caption", &caption)])
    };
    let cards: String = examples.iter().map(card).collect();
    let package = cargo::library_package()?;
    let rust = package["rust_version"].as_str().context("Cargo.toml has no rust-version")?;
    let body = fill(include_str!("../../site/gallery.html"), &[("cards", &cards), ("rust", rust)]);
    Ok(html::page("mini3d examples", "", "front", &body))
}

/// The page that runs `example`.
pub fn example(example: &Example) -> Result<String> {
    let rows = example.controls()?.iter().map(control_row).collect::<Result<String>>();
    let rows = rows.with_context(|| format!("in {}", example.name))?;
    let controls = if rows.is_empty() {
        String::new()
    } else {
        format!("<h2>Controls</h2>\n<dl>\n{rows}</dl>")
    };
    let command = example.command();
    let values = [
        ("name", &*escape(&example.name)),
        ("controls", &controls),
        ("description", &markdown(&example.description())),
        ("command", &escape(&command)),
    ];
    let body = fill(include_str!("../../site/example.html"), &values);
    Ok(html::page(&example.name, "../", "example", &body))
}

/// The page with the Rust files of `example` and its shaders.
pub fn source(example: &Example) -> Result<String> {
    let listing = |path: &str, text: &str| {
        format!("<h2>{}</h2>\n<pre>{}</pre>\n", escape(path), html::code(text))
    };
    let mut files = String::new();
    for (path, text) in example.rust_files()? {
        files += &listing(&path, &text);
    }
    for path in example.shaders() {
        files += &listing(path, &fs::read_to_string(root().join(path))?);
    }
    let values = [("name", &*escape(&example.name)), ("files", &files)];
    let body = fill(include_str!("../../site/source.html"), &values);
    Ok(html::page(&format!("{}: source", example.name), "../", "source", &body))
}

/// A control, with a button for each key and a file picker in place of a drop.
fn control_row(control: &Control) -> Result<String> {
    let mut input = String::new();
    for (index, text) in control.input.split('`').enumerate() {
        let is_key = index % 2 == 1;
        input += &if is_key { key_button(text)? } else { escape(text).into_owned() };
    }
    if control.input.starts_with("Drop") {
        input += " or <button class=\"open\">Open files</button>";
    }
    Ok(format!("<div><dt>{input}</dt><dd>{}</dd></div>\n", markdown(&control.effect)))
}

/// A button that carries the `code` and `key` of a `KeyboardEvent`, as on a US keyboard.
fn key_button(name: &str) -> Result<String> {
    let (code, key) = match name.as_bytes() {
        [b'A'..=b'Z'] => (format!("Key{name}"), name.to_lowercase()),
        [b'0'..=b'9'] => (format!("Digit{name}"), name.into()),
        b"Left" | b"Right" | b"Up" | b"Down" => (format!("Arrow{name}"), format!("Arrow{name}")),
        b"Enter" | b"Escape" | b"Tab" | b"Home" | b"Backspace" => (name.into(), name.into()),
        b"Shift" => ("ShiftLeft".into(), name.into()),
        b"Space" => (name.into(), " ".into()),
        b"+" => ("Equal".into(), name.into()),
        b"-" => ("Minus".into(), name.into()),
        b"[" => ("BracketLeft".into(), name.into()),
        b"]" => ("BracketRight".into(), name.into()),
        _ => bail!("the controls name the key `{name}`, for which `key_button` has no button"),
    };
    Ok(format!("<button data-code=\"{code}\" data-key=\"{key}\">{name}</button>"))
}
