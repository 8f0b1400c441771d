//! Gets the Rust targets and system packages that the other commands need.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{output, run};

/// Adds the standard library of `target`, if the toolchain lacks it.
pub fn target(target: &str) -> Result<()> {
    let folder = output(Command::new("rustc").args(["--print=target-libdir", "--target", target]))?;
    if Path::new(folder.trim()).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", target]))
        .with_context(|| format!("cannot get the target {target}; .ci/run shows another way"))
}

/// Installs Mesa, Xvfb and Chromium on Debian, or says how. Other systems are left alone.
pub fn debian_packages() -> Result<()> {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    if !release.lines().any(|line| line == "ID=debian") {
        return Ok(());
    }
    let packages = include_str!("../debian-packages.txt").lines();
    let missing: Vec<&str> = packages.filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(is_root(), "the tests need some packages: sudo apt-get install {}", missing.join(" "));
    run(Command::new("apt-get").arg("update"))?;
    run(Command::new("apt-get")
        .args(["install", "--yes", "--no-install-recommends"])
        .args(missing)
        .env("DEBIAN_FRONTEND", "noninteractive"))
}

fn is_installed(package: &str) -> bool {
    let query = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status}", package])
        .output();
    query.is_ok_and(|answer| answer.stdout.starts_with(b"installed"))
}

/// Whether this process runs as root.
pub fn is_root() -> bool {
    cfg!(unix) && output(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}
