//! What tests and examples are built for, and with which options.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::cargo::{self, cargo};
use crate::wine::WINDOWS;
use crate::{WASM, setup};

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
    /// Holds more options for cargo, so that the tests in `xtask/tests` reuse an earlier build.
    pub const OPTIONS_VARIABLE: &str = "MINI3D_BUILD_OPTIONS";

    /// Cargo's name for the platform, unless it is this machine.
    pub fn target(self) -> Option<&'static str> {
        match self {
            Self::Desktop => None,
            Self::Web => Some(WASM),
            Self::Windows => Some(WINDOWS),
        }
    }

    /// Builds the example `name`, or the probe, and returns its path.
    pub fn build_program(self, name: &str) -> Result<PathBuf> {
        let kind = if name == "probe" { "--test" } else { "--example" };
        let options = env::var(Self::OPTIONS_VARIABLE).unwrap_or_default();
        let mut build = cargo(&format!("build {kind} {name} {options}"));
        if let Some(target) = self.target() {
            setup::target(target)?;
            build.args(["--target", target]);
        }
        cargo::program(&mut build)
    }
}
