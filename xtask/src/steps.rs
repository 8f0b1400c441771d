//! The steps of `cargo xtask test`.

use std::env;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cargo::cargo;
use crate::{HOT_RELOAD, WASM, root, setup};

/// A step's name, and what it does.
type Step = (&'static str, fn() -> Result<()>);

const STEPS: [Step; 13] = [
    ("fmt", || {
        crate::run(&mut cargo("fmt --all --check"))?;
        crate::run(&mut in_egui_host("fmt --check"))
    }),
    ("clippy", || {
        let everything = format!("{WITH_BENCHES} --all-features --all-targets");
        for selection in [&*everything, "--no-default-features"] {
            clippy(selection)?;
            clippy_for(WASM, selection)?;
        }
        crate::run(linting(&mut cargo("build --package xtask --profile xtask --all-targets")))
    }),
    ("doc", || {
        let mut doc = cargo(&format!("doc {WITH_BENCHES} --lib --no-deps --all-features"));
        crate::run(doc.env("RUSTDOCFLAGS", "-D warnings"))
    }),
    ("cross", || {
        clippy_for("x86_64-pc-windows-msvc", "--all-features")?;
        clippy_for("aarch64-apple-darwin", "")
    }),
    ("gl", || test(cargo("test --no-fail-fast").env("MINI3D_BACKEND", "gl"))),
    ("gles", || test(cargo("test --no-fail-fast").env("MINI3D_BACKEND", "gles"))),
    ("hot-reload", || test(&mut cargo(&format!("test --test hot_reload {HOT_RELOAD}")))),
    ("real-obj", || {
        ensure!(has_real_obj(), "set MINI3D_REAL_OBJ to a folder of models");
        test(&mut cargo("test --test obj -- --ignored real_files"))
    }),
    ("wasm", || {
        setup::target(WASM)?;
        test(cargo("test --no-fail-fast --tests --target").arg(WASM))
    }),
    ("window", || outside_test("--test screenshots --test window")),
    ("site", || outside_test("--test site --test canvas")),
    ("install", || outside_test("--test install")),
    ("egui", || test(linting(&mut in_egui_host("test")))),
];

/// Steps that name the same packages get the same features of dependencies, and check them once.
const WITH_BENCHES: &str = "--workspace --exclude xtask";

/// The names of the steps, for the help text.
pub fn names() -> String {
    STEPS.map(|(name, _)| name).join(" ")
}

/// Runs the steps named, or else all of them. One that fails does not stop the rest.
pub fn run(wanted: &[&str]) -> Result<()> {
    let mut steps = Vec::new();
    for name in wanted {
        let step = STEPS.into_iter().find(|(step, _)| step == name);
        steps.push(step.with_context(|| format!("`{name}` is not one of: {}", names()))?);
    }
    if wanted.is_empty() {
        steps.extend(STEPS.into_iter().filter(|&(name, _)| name != "real-obj" || has_real_obj()));
    }

    let (mut summary, mut passed, start) = (String::new(), true, Instant::now());
    for (name, step) in steps {
        println!("\n=== {name}");
        let start = Instant::now();
        let outcome = step().inspect_err(|error| eprintln!("error: {error:#}"));
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("\n{name:12}{verdict:8}{:4} s", start.elapsed().as_secs());
        passed &= outcome.is_ok();
    }
    println!("{summary}\n{:20}{:4} s", "total", start.elapsed().as_secs());
    ensure!(passed, "some steps failed");
    Ok(())
}

fn has_real_obj() -> bool {
    env::var_os("MINI3D_REAL_OBJ").is_some()
}

fn clippy(arguments: &str) -> Result<()> {
    crate::run(&mut cargo(&format!("clippy {arguments} -- --deny warnings")))
}

fn clippy_for(target: &str, arguments: &str) -> Result<()> {
    setup::target(target)?;
    clippy(&format!("--target {target} {arguments}"))
}

/// Has a build lint its own package. `cargo clippy` would go through every dependency once more.
fn linting(build: &mut Command) -> &mut Command {
    build.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings")
}

/// The host is a workspace of its own.
fn in_egui_host(arguments: &str) -> Command {
    let mut command = cargo(arguments);
    command.current_dir(root().join("hosts/egui"));
    command
}

/// Runs tests with Mesa held to the lowest versions that the library supports.
fn test(command: &mut Command) -> Result<()> {
    setup::debian_packages()?;
    crate::run(command.envs([
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_GLSL_VERSION_OVERRIDE", "330"),
        ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
    ]))
}

/// The tests in `xtask/tests`, which use whole programs from outside.
fn outside_test(which: &str) -> Result<()> {
    test(&mut cargo(&format!("test --package xtask --profile xtask --no-fail-fast {which}")))
}
