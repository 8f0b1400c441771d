//! Runs Windows builds under Wine.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::screen::Screen;
use crate::{WINDOWS, cargo, root, run, setup};

/// A Wine session on a screen of its own, with its prefix in the target folder.
pub struct Wine {
    prefix: PathBuf,
    screen: Screen,
    /// A prefix serves one screen at a time, so other sessions wait for this lock.
    _turn: MutexGuard<'static, ()>,
}

impl Wine {
    /// Checks that Windows programs can be built and run here.
    pub fn require() -> Result<()> {
        setup::program("wine", "wine")?;
        setup::program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")?;
        setup::target(WINDOWS)
    }

    /// Starts a session, making the prefix if this is the first.
    pub fn start() -> Result<Self> {
        Self::require()?;
        let prefix = cargo::target_folder()?.join("wine");
        fs::create_dir_all(&prefix)?;
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let wine = Self { prefix, screen: Screen::start()?, _turn: turn };

        // Without this, Wine shuts down and boots again between one program and the next.
        run(wine.host(Command::new("wineserver").arg("--persistent=60")))?;
        // Wine's services keep the streams of the first program open, so it gets none.
        let mut boot = wine.command("wineboot");
        run(boot.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?;

        let library = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let source = root().join("xtask/bcryptprimitives.c");
            let mut compile = Command::new("x86_64-w64-mingw32-gcc");
            run(compile.args(["-shared", "-o"]).arg(library).arg(source))?;
        }
        Ok(wine)
    }

    /// The screen that this session's windows are on.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// A command that runs the Windows `program`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("wine");
        self.host(&mut command).arg(program);
        command
    }

    /// Has `cargo` run what it builds for Windows in this session.
    pub fn host_cargo<'a>(&self, cargo: &'a mut Command) -> &'a mut Command {
        // The runner is not in .cargo/config.toml, where it would apply on Windows too.
        self.host(cargo).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine")
    }

    fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        self.screen.host(command).env("WINEPREFIX", &self.prefix).envs([
            ("WINEDEBUG", "-all"),
            // No offer to install .NET or a browser, and no entries in the desktop's menu.
            ("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe="),
            // Wine reads file names in the locale's encoding.
            ("LC_ALL", "C.UTF-8"),
        ])
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        // These end the programs of this prefix alone.
        for option in ["--kill", "--wait"] {
            _ = self.host(Command::new("wineserver").arg(option)).status();
        }
    }
}
