//! A virtual X screen, so that tests open real windows without a display.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::process::{Process, run};

/// A running Xvfb, which stops when dropped.
pub struct Screen {
    display: String,
    _server: Process,
}

impl Screen {
    /// Starts a server on a free display number.
    pub fn start() -> Result<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 2000x1600x24 -nolisten tcp -noreset".split(' '));
        xvfb.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process::start(&mut xvfb).context("Debian's package is xvfb")?;
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().context("no output")?).read_line(&mut number)?;
        Ok(Self { display: format!(":{}", number.trim()), _server: server })
    }

    /// The value of `DISPLAY` that names this screen.
    pub fn display(&self) -> &str {
        &self.display
    }

    /// Makes `command` open its windows here, even on a Wayland desktop.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY")
    }

    /// Runs xdotool, whose input looks to a program like a real mouse and keyboard.
    pub fn xdotool(&self, script: &str) -> Result<()> {
        run(self.host(Command::new("xdotool").args(script.split_whitespace())))
    }
}
