//! What `cargo xtask` does, in a library so that its window and browser tests share it.

pub mod cargo;
pub mod examples;
pub mod server;
pub mod setup;
pub mod site;
pub mod steps;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The target that browsers run.
pub const WASM: &str = "wasm32-unknown-unknown";

/// Cargo's options for the `hot-reload` feature, whose two tests need no optimised library.
pub const HOT_RELOAD: &str =
    "--features hot-reload --config profile.dev.package.mini3d.opt-level=0";

/// The root of the repository.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is a folder of the repository")
}

/// Runs `command` to its end, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Like [`run`], and returns what `command` printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(std::process::Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
