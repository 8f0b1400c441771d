//! The three browser engines, and how WebDriver starts each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::process::find_program;
use crate::screen::Screen;
use crate::{root, run, setup};

/// A browser engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Chrome's and Edge's, run headless on SwiftShader.
    Chromium,
    /// Gecko, run on a virtual screen with Mesa.
    Firefox,
    /// Safari's, as WebKitGTK on a virtual screen with Mesa.
    WebKit,
}

impl Engine {
    /// The environment variable that picks the engine for tests.
    pub const VARIABLE: &str = "MINI3D_BROWSER";

    /// The engine that [`Self::VARIABLE`] names, or else Chromium.
    pub fn chosen() -> Result<Self> {
        let Ok(name) = env::var(Self::VARIABLE) else {
            return Ok(Self::Chromium);
        };
        let engines = [Self::Chromium, Self::Firefox, Self::WebKit];
        engines.into_iter().find(|engine| engine.name() == name).with_context(|| {
            format!("{} is `{name}`; use `chromium`, `firefox` or `webkit`", Self::VARIABLE)
        })
    }

    /// The value of [`Self::VARIABLE`] that picks this engine.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
            Self::WebKit => "webkit",
        }
    }

    /// The WebDriver server. Each takes `--port=N`.
    pub fn driver(self) -> Result<PathBuf> {
        match self {
            Self::Chromium => match env::var_os("CHROMEDRIVER") {
                Some(path) => Ok(path.into()),
                None => setup::program("chromedriver", "chromium-driver"),
            },
            Self::Firefox => setup::geckodriver(),
            Self::WebKit => setup::program("WebKitWebDriver", "webkit2gtk-driver"),
        }
    }

    /// The WebDriver capabilities: this engine's part of `webdriver.json`.
    pub fn capabilities(self) -> Result<Value> {
        let all: Value = serde_json::from_slice(&fs::read(root().join("webdriver.json"))?)?;
        let key = self.options_key();
        let mut options = all[key].clone();
        match self {
            Self::Chromium if setup::is_root() => {
                let flags = options["args"].as_array_mut().context("Chromium has no args")?;
                flags.push("--no-sandbox".into());
            }
            Self::Chromium => {}
            Self::Firefox => {
                // Debian's `firefox` is a script, which geckodriver refuses.
                if let Some(binary) = find_program("firefox-esr") {
                    options["binary"] = json!(binary);
                }
            }
            Self::WebKit => {
                let folder = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
                options["binary"] = json!(format!("{folder}/webkit2gtk-4.1/MiniBrowser"));
            }
        }
        Ok(json!({ "timeouts": all["timeouts"], key: options }))
    }

    /// The capability that holds this engine's own options.
    pub fn options_key(self) -> &'static str {
        match self {
            Self::Chromium => "goog:chromeOptions",
            Self::Firefox => "moz:firefoxOptions",
            Self::WebKit => "webkitgtk:browserOptions",
        }
    }

    /// Gives the browser that `command` starts an empty `home`, and a screen if it needs one.
    pub fn isolate(self, command: &mut Command, home: &Path) -> Result<Option<Screen>> {
        if self == Self::Chromium {
            return Ok(None);
        }
        let screen = Screen::start()?;
        screen.host(command).env("HOME", home).env("TMPDIR", home).env("NO_AT_BRIDGE", "1");
        if self == Self::WebKit {
            // WebKitGTK 2.50 now and then computes a wrong value in safe code when it compiles
            // WebAssembly on another thread. Its optimising tier is too slow for the main one.
            command.env("JSC_useConcurrentJIT", "0").env("JSC_useOMGJIT", "0");
        }
        Ok(Some(screen))
    }

    /// Runs a test binary in this engine. `arguments` are the binary and its own arguments.
    pub fn run_tests(self, arguments: &[&str]) -> Result<()> {
        // wasm-bindgen's runner takes its settings from the environment, hence a second process.
        let mut runner = Command::new(env::current_exe()?);
        runner.arg("wasm-bindgen-test-runner").args(arguments);
        let home = tempfile::tempdir()?;
        let _screen = self.isolate(&mut runner, home.path())?;
        if self == Self::Chromium {
            return run(runner.env("CHROMEDRIVER", self.driver()?).env_remove("GECKODRIVER"));
        }
        if self == Self::WebKit {
            println!("This is WebKit, which the runner calls Firefox as it uses the same protocol");
        }
        let capabilities = home.path().join("webdriver.json");
        fs::write(&capabilities, self.capabilities()?.to_string())?;
        runner.env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", capabilities);
        run(runner.env("GECKODRIVER", self.driver()?))
    }
}
