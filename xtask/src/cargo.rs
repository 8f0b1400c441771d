//! Calling cargo.

use std::collections::HashMap;
use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{output, root};

/// Cargo, in the repository's root, with the space-separated `arguments`.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root()).args(arguments.split_whitespace());
    command
}

/// Runs a `cargo build`, and returns the path of each program by its name.
pub fn programs(build: &mut Command) -> Result<HashMap<String, PathBuf>> {
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let program = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let name = message["target"]["name"].as_str()?;
        Some((name.to_owned(), message["executable"].as_str()?.into()))
    };
    Ok(messages.lines().filter_map(program).collect())
}

/// Runs a `cargo build` of one program, and returns its path.
pub fn program(build: &mut Command) -> Result<PathBuf> {
    let program = programs(build)?.into_values().next();
    program.with_context(|| format!("{build:?} built no program"))
}

/// Where cargo builds, which need not be `target`.
pub fn target_folder() -> Result<PathBuf> {
    let metadata = output(&mut cargo("metadata --no-deps --format-version 1"))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let folder = metadata["target_directory"].as_str();
    Ok(folder.context("cargo names no target folder")?.into())
}
