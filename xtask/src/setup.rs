//! Gets the Rust targets and system packages that the other commands need.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::find_program;
use crate::{output, run};

/// The context of an error which means that this machine lacks a tool, not that a test failed.
#[derive(Debug)]
pub struct Unavailable(pub String);

impl std::fmt::Display for Unavailable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Finds the program `name`, or names the Debian `package` that has it.
pub fn program(name: &str, package: &str) -> Result<PathBuf> {
    find_program(name).context(Unavailable(format!("no {name} on PATH (Debian: {package})")))
}

/// Finds geckodriver. Debian 12 has none, so it comes from conda-forge if need be.
pub fn geckodriver() -> Result<PathBuf> {
    if let Some(path) = find_program("geckodriver") {
        return Ok(path);
    }
    let folder = conda_package("geckodriver");
    let folder =
        folder.context(Unavailable("no geckodriver on PATH, nor from micromamba".into()))?;
    Ok(folder.join("geckodriver"))
}

/// Installs a conda-forge `package` in the user's cache, and returns the folder of its programs.
fn conda_package(package: &str) -> Result<PathBuf> {
    let home = env::home_dir().context("no home folder")?;
    let cache = env::var_os("XDG_CACHE_HOME").map_or(home.join(".cache"), PathBuf::from);
    let prefix = cache.join("mini3d").join(package.replace('=', "-"));
    if !prefix.join("bin").is_dir() {
        let options = ["create", "--quiet", "--yes", "--channel", "conda-forge", package];
        run(Command::new("micromamba").args(options).arg("--prefix").arg(&prefix))?;
    }
    Ok(prefix.join("bin"))
}

/// Adds the standard library of `target`, if the toolchain lacks it.
pub fn target(target: &str) -> Result<()> {
    let folder = output(Command::new("rustc").args(["--print=target-libdir", "--target", target]))?;
    if Path::new(folder.trim()).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", target]))
        .context(Unavailable(format!("rustup cannot add {target}; .ci/run shows another way")))
}

/// The folder with `cargo` and `rustc` of the Rust `version`, from rustup or else conda-forge.
pub fn toolchain(version: &str) -> Result<PathBuf> {
    let rustup = |arguments: String| output(Command::new("rustup").args(arguments.split(' ')));
    let from_rustup = || {
        rustup(format!("toolchain install {version} --profile minimal --no-self-update"))?;
        let cargo = rustup(format!("which cargo --toolchain {version}"))?;
        Ok(Path::new(cargo.trim()).with_file_name(""))
    };
    let folder =
        from_rustup().or_else(|_: anyhow::Error| conda_package(&format!("rust={version}")));
    folder.context(Unavailable(format!("neither rustup nor micromamba gives Rust {version}")))
}

/// Installs Mesa, Xvfb, the browsers and Wine on Debian, or says how. Other systems are left alone.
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
    if !is_root() {
        println!("Some steps need more packages: sudo apt-get install {}", missing.join(" "));
        return Ok(());
    }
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
