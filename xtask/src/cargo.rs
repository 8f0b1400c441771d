//! Calling cargo.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::output;
use crate::root;

/// Cargo, in the repository's root, with the space-separated `arguments`.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root()).args(arguments.split_whitespace());
    command
}

/// Has `build` run Clippy on the workspace's own packages, where `cargo clippy` would go through
/// every dependency once more. Lints only warn, so that the programs are still there to test.
pub fn add_clippy(build: &mut Command) -> &mut Command {
    build.args(["--config", "build.rustc-workspace-wrapper='clippy-driver'"]);
    build.env("CLIPPY_ARGS", "--cap-lints=warn")
}

/// Runs a `cargo build`, and returns the path of its program `name`.
pub fn program(build: &mut Command, name: &str) -> Result<PathBuf> {
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let mut named = parse(&messages).filter(|message| message["target"]["name"] == name);
    let path = named.find_map(|message| message["executable"].as_str().map(Into::into));
    path.with_context(|| format!("{build:?} did not build {name}"))
}

/// Runs `build`, and fails if it warns.
pub fn build_without_warnings(build: &mut Command) -> Result<()> {
    crate::run(build)?;
    // With nothing left to build, cargo repeats the warnings that it has stored.
    let messages = output(build.args(["--quiet", "--message-format=json"]))?;
    let warnings = parse(&messages).filter(|message| message["message"]["level"] == "warning");
    ensure!(warnings.count() == 0, "the build has warnings");
    Ok(())
}

/// What `cargo metadata` says of the workspace's own packages.
pub fn metadata() -> Result<Value> {
    Ok(serde_json::from_str(&output(&mut cargo("metadata --no-deps --format-version 1"))?)?)
}

/// The library's entry in [`metadata`].
pub fn library_package() -> Result<Value> {
    let metadata = metadata()?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    packages.find(|package| package["name"] == "mini3d").cloned().context("no mini3d package")
}

/// Where cargo builds, which need not be `target`.
pub fn target_folder() -> Result<PathBuf> {
    let metadata = metadata()?;
    Ok(metadata["target_directory"].as_str().context("cargo names no target folder")?.into())
}

fn parse(messages: &str) -> impl Iterator<Item = Value> {
    messages.lines().filter_map(|line| serde_json::from_str(line).ok())
}
