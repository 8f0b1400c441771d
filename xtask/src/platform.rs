//! The builds of the tests and examples: one for each platform, which every step reuses.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::cargo::{self, add_clippy, cargo};
use crate::{VIEWER, WASM, WINDOWS, setup};

/// Set by `cargo xtask test`, so that the tests in `xtask/tests` take programs from its builds.
pub const IN_SUITE: &str = "MINI3D_IN_SUITE";

/// A platform that programs are run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Platform {
    /// This machine.
    Desktop,
    /// A browser.
    Web,
    /// Windows, under Wine.
    Windows,
}

impl Platform {
    /// Holds more options for cargo, for programs that are built outside `cargo xtask test`.
    const OPTIONS_VARIABLE: &str = "MINI3D_BUILD_OPTIONS";

    /// Cargo's name for the platform, unless it is this machine.
    fn target(self) -> Option<&'static str> {
        match self {
            Self::Desktop => None,
            Self::Web => Some(WASM),
            Self::Windows => Some(WINDOWS),
        }
    }

    /// Cargo's `subcommand` on this platform's build of the whole suite.
    ///
    /// Cargo unifies features across the packages that it is given, so any other selection would
    /// build the dependencies again.
    pub fn suite(self, subcommand: &str) -> Result<Command> {
        const EVERYTHING: &str = "--workspace --exclude xtask --exclude bench-* --all-features";
        let selection = match self {
            Self::Desktop => EVERYTHING.into(),
            Self::Web => format!("{EVERYTHING} --exclude mini3d-egui-host"),
            // This is also the one run with the default features.
            Self::Windows => String::new(),
        };
        let mut command = self.cargo(&format!("{subcommand} --profile xtask {selection}"))?;
        // The `clippy` step covers the desktop.
        if self != Self::Desktop {
            add_clippy(&mut command);
        }
        Ok(command)
    }

    /// Builds a program as tests run it, with at least `features`, and returns its path.
    pub fn build_program(self, name: &str, features: &[String]) -> Result<PathBuf> {
        let subcommand =
            format!("build {} --features={}", select_program(name), features.join(","));
        let mut build = if env::var_os(IN_SUITE).is_some() {
            // A test among the targets keeps the dev-dependencies' features, as in the suite.
            self.suite(&format!("{subcommand} --test probe"))?
        } else {
            let options = env::var(Self::OPTIONS_VARIABLE).unwrap_or_default();
            self.cargo(&format!("{subcommand} {options}"))?
        };
        cargo::program(&mut build, name)
    }

    /// Cargo with `arguments` for this platform's target, which is installed if need be.
    pub fn cargo(self, arguments: &str) -> Result<Command> {
        let Some(target) = self.target() else {
            return Ok(cargo(arguments));
        };
        setup::target(target)?;
        Ok(cargo(&format!("{arguments} --target {target}")))
    }
}

/// Cargo's options that pick the program `name`: the viewer, a probe or an example.
pub fn select_program(name: &str) -> String {
    match name {
        VIEWER => format!("--package {name} --bin {name}"),
        _ if name.ends_with("probe") => format!("--test {name}"),
        _ => format!("--example {name}"),
    }
}
