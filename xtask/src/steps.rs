//! The steps of `cargo xtask test`.
//!
//! Building takes most of the time, so each target has one set of features, and together the
//! targets cover all of them, the default ones and none. `features` only checks each one alone.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, add_clippy, build_without_warnings, cargo};
use crate::engine::Engine;
use crate::platform::{IN_SUITE, Platform};
use crate::setup::{self, Unavailable};
use crate::wine::Wine;
use crate::{WASM, root, run};

/// A step's name, and what it does.
type Step = (&'static str, fn() -> Result<()>);

const STEPS: &[Step] = &[
    ("fmt", || run(&mut cargo("fmt --all --check"))),
    ("clippy", || {
        clippy(&format!("{WITH_BENCHES} --all-targets"))?;
        build_without_warnings(add_clippy(&mut cargo(&format!("test --no-run {XTASK_TESTS}"))))
    }),
    ("doc", || {
        let mut doc = cargo(&format!("doc --profile xtask {WITH_BENCHES} --lib --no-deps"));
        run(doc.env("RUSTDOCFLAGS", "-D warnings"))
    }),
    ("cross", || {
        // The formats' benchmark starts processes, so it is for the desktop alone.
        let in_browsers = ["draw", "models", "obj", "overlay", "terrain"];
        let packages = in_browsers.map(|name| format!("--package bench-{name}")).join(" ");
        clippy_for(WASM, &format!("{packages} --all-targets"))?;
        clippy_for("x86_64-pc-windows-msvc", "--no-default-features")?;
        clippy_for("aarch64-apple-darwin", "")
    }),
    ("features", check_each_feature),
    ("msrv", check_oldest_rust),
    ("build", || run(&mut Platform::Desktop.suite("test --no-run")?)),
    ("gl", || test(Platform::Desktop.suite("test --no-fail-fast")?.env("MINI3D_BACKEND", "gl"))),
    ("gles", || test(Platform::Desktop.suite(RUN_TESTS)?.env("MINI3D_BACKEND", "gles"))),
    ("real-obj", || test_real_files("MINI3D_REAL_OBJ", "real_files")),
    ("real-models", || test_real_files("MINI3D_REAL_MODELS", "real_models")),
    ("window", || {
        setup::program("Xvfb", "xvfb")?;
        test(&mut xtask_tests(&desktop_test_files()?))
    }),
    ("build-web", || build_without_warnings(&mut Platform::Web.suite("test --no-run")?)),
    ("chromium", || test_in_browser(Engine::Chromium)),
    ("firefox", || test_in_browser(Engine::Firefox)),
    ("webkit", || test_in_browser(Engine::WebKit)),
    ("site", || test_in_chromium("site")),
    ("size", || test(&mut xtask_tests(&["size"]))),
    ("install", || test_in_chromium("install")),
    ("build-windows", || {
        Wine::require()?;
        build_without_warnings(&mut Platform::Windows.suite("test --no-run")?)
    }),
    ("wine", || {
        let library = test(Wine::start()?.host_cargo(&mut Platform::Windows.suite(RUN_TESTS)?));
        let windows = Wine::require().and_then(|()| test(&mut xtask_tests(&["wine"])));
        library.and(windows)
    }),
];

/// Steps that name the same packages get the same features of dependencies, and check them once.
const WITH_BENCHES: &str = "--workspace --exclude xtask --all-features";
const XTASK_TESTS: &str = "--package xtask --profile xtask";
/// Leaves out the doc tests, which `gl` runs.
const RUN_TESTS: &str = "test --tests --no-fail-fast";

/// The files in `xtask/tests` that each browser engine runs.
const IN_EVERY_ENGINE: [&str; 4] = ["canvas", "examples", "gui", "input"];

/// The names of the steps, for the help text.
pub fn names() -> String {
    STEPS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

/// Runs the steps named, or else all of them, and prints how each went and how long it took.
///
/// One that fails does not stop the rest. One that this machine cannot run is reported as
/// skipped, which counts as a failure only if it was asked for by name.
pub fn run_steps(wanted: &[&str]) -> Result<()> {
    let find = |name: &&str| {
        let step = STEPS.iter().find(|(step, _)| step == name);
        step.with_context(|| format!("`{name}` is not one of: {}", names()))
    };
    let steps: Vec<&Step> = match wanted {
        [] => STEPS.iter().collect(),
        _ => wanted.iter().map(find).collect::<Result<_>>()?,
    };
    setup::debian_packages()?;

    let mut summary = String::new();
    let mut passed = true;
    let start = Instant::now();
    for (name, step) in steps {
        println!("\n=== {name}");
        let start = Instant::now();
        let outcome = step().inspect_err(|error| eprintln!("error: {error:#}"));
        let verdict = match outcome.as_ref().map_err(|error| error.downcast_ref()) {
            Ok(()) => "ok".into(),
            Err(Some(Unavailable(reason))) => {
                passed &= wanted.is_empty();
                format!("SKIPPED: {reason}")
            }
            Err(None) => {
                passed = false;
                "FAILED".into()
            }
        };
        let line = format!("{name:14}{:5} s  {verdict}\n", start.elapsed().as_secs());
        print!("--- {line}");
        summary += &line;
    }
    println!("\n{summary}{:14}{:5} s", "total", start.elapsed().as_secs());
    ensure!(passed, "some steps did not pass");
    Ok(())
}

fn clippy(arguments: &str) -> Result<()> {
    run(&mut cargo(&format!("clippy --keep-going --profile xtask {arguments} -- --deny warnings")))
}

fn clippy_for(target: &str, arguments: &str) -> Result<()> {
    setup::target(target)?;
    clippy(&format!("--target {target} {arguments}"))
}

/// Checks that the library compiles, without warnings, with no feature and with each one alone.
fn check_each_feature() -> Result<()> {
    let package = cargo::library_package()?;
    let features = package["features"].as_object().context("Cargo.toml has no features")?;
    let readme = fs::read_to_string(root().join("README.md"))?;
    let mut checks = vec![(Platform::Desktop, ""), (Platform::Web, ""), (Platform::Web, "models")];
    for feature in features.keys().filter(|feature| *feature != "default") {
        ensure!(readme.contains(&format!("`{feature}`")), "the README does not name `{feature}`");
        checks.push((Platform::Desktop, feature));
    }

    // A check keeps one core busy, so two run at once. Each locks its target folder.
    let target = cargo::target_folder()?;
    let (first_half, second_half) = checks.split_at(checks.len() / 2);
    thread::scope(|scope| {
        let first = scope.spawn(|| check_features(first_half, &target.join("features")));
        let second = check_features(second_half, &target);
        first.join().expect("a check does not panic").and(second)
    })
}

fn check_features(checks: &[(Platform, &str)], target_folder: &Path) -> Result<()> {
    for (platform, feature) in checks {
        let options = format!("--profile xtask --no-default-features --features={feature}");
        let mut check = platform.cargo(&format!("check --lib {options}"))?;
        build_without_warnings(check.arg("--target-dir").arg(target_folder))?;
    }
    Ok(())
}

/// Checks the library and the examples with the Rust version that Cargo.toml and the README name.
fn check_oldest_rust() -> Result<()> {
    let package = cargo::library_package()?;
    let version = package["rust_version"].as_str().context("Cargo.toml has no rust-version")?;
    let readme = fs::read_to_string(root().join("README.md"))?;
    ensure!(readme.contains(&format!("Rust {version}")), "the README does not name Rust {version}");

    let toolchain = setup::toolchain(version)?;
    let mut check = Command::new(toolchain.join("cargo"));
    check.args(["check", "--locked", "--lib", "--examples", "--profile", "xtask"]);
    run(check.current_dir(root()).env("RUSTC", toolchain.join("rustc")))
}

/// Runs the ignored test `name` on the public files in the folder that `variable` names.
fn test_real_files(variable: &str, name: &str) -> Result<()> {
    env::var_os(variable).context(Unavailable(format!("set {variable} to a folder of models")))?;
    test(Platform::Desktop.suite(RUN_TESTS)?.args(["--", "--ignored", name]))
}

/// The files in `xtask/tests` that no other step runs, so that a new one is never left out.
fn desktop_test_files() -> Result<Vec<String>> {
    let has_own_step = ["install", "site", "size", "wine"];
    let mut names = Vec::new();
    for entry in fs::read_dir(root().join("xtask/tests"))? {
        let file = entry?.file_name();
        if let Some(name) = file.to_str().and_then(|file| file.strip_suffix(".rs"))
            && !has_own_step.contains(&name)
            && !IN_EVERY_ENGINE.contains(&name)
        {
            names.push(name.into());
        }
    }
    Ok(names)
}

/// Runs the library's tests, the probe's pages and the examples in `engine`.
fn test_in_browser(engine: Engine) -> Result<()> {
    engine.driver()?;
    let library = test(Platform::Web.suite(RUN_TESTS)?.env(Engine::VARIABLE, engine.name()));
    let mut pages = xtask_tests(&IN_EVERY_ENGINE);
    library.and(test(pages.env(Engine::VARIABLE, engine.name())))
}

fn test_in_chromium(name: &str) -> Result<()> {
    Engine::Chromium.driver()?;
    test(xtask_tests(&[name]).env(Engine::VARIABLE, Engine::Chromium.name()))
}

/// Runs tests with Mesa held to the lowest versions that the library supports.
fn test(command: &mut Command) -> Result<()> {
    run(command.envs([
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_GLSL_VERSION_OVERRIDE", "330"),
        ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
    ]))
}

/// Some of the files in `xtask/tests`, which use whole programs from outside.
fn xtask_tests(names: &[impl AsRef<str>]) -> Command {
    let mut command = cargo(&format!("test {XTASK_TESTS} --no-fail-fast"));
    command.args(names.iter().flat_map(|name| ["--test", name.as_ref()])).env(IN_SUITE, "1");
    command
}
