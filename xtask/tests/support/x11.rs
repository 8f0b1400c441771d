//! A program's window on an X server of its own.

use std::io::Read;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, MapState, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use xtask::screen::Screen;
use xtask::wine::Wine;

use super::{Probe, Process, until};

/// The screen that a window is on, with the Wine session that it belongs to.
enum Host {
    Linux(Screen),
    Wine(Wine),
}

impl Host {
    fn screen(&self) -> &Screen {
        match self {
            Self::Linux(screen) => screen,
            Self::Wine(wine) => wine.screen(),
        }
    }
}

pub struct Window {
    id: u32,
    connection: RustConnection,
    program: Process,
    host: Host,
}

impl Window {
    /// Starts Xvfb, and `program` on it.
    pub fn open(program: &mut Command) -> Result<Self> {
        Self::open_on(Host::Linux(Screen::start()?), program)
    }

    /// Starts `program`, which [`Wine::command`] made.
    pub fn open_in_wine(wine: Wine, program: &mut Command) -> Result<Self> {
        Self::open_on(Host::Wine(wine), program)
    }

    fn open_on(host: Host, program: &mut Command) -> Result<Self> {
        let (connection, screen) = x11rb::connect(Some(host.screen().display()))?;
        let program = Process::start(host.screen().host(program).stdout(Stdio::piped()))?;
        let root = connection.setup().roots[screen].root;
        let shown = || {
            for id in connection.query_tree(root)?.reply()?.children {
                if connection.get_window_attributes(id)?.reply()?.map_state == MapState::VIEWABLE {
                    return Ok(id);
                }
            }
            Ok(0)
        };
        let id = until(shown, |&id| id != 0).context("no window opened")?;
        Ok(Self { id, connection, program, host })
    }

    /// The value of `DISPLAY` that names the server.
    pub fn display(&self) -> &str {
        self.host.screen().display()
    }

    /// Runs xdotool, with `$W` standing for the window.
    pub fn xdotool(&self, script: &str) -> Result<()> {
        self.host.screen().xdotool(&script.replace("$W", &self.id.to_string()))
    }

    /// Does what a window manager does to minimise a window, or to bring it back.
    pub fn set_minimised(&self, minimised: bool) -> Result<()> {
        let hidden = [self.atom("_NET_WM_STATE_HIDDEN")?];
        let states = &hidden[..usize::from(minimised)];
        let property = self.atom("_NET_WM_STATE")?;
        self.connection
            .change_property32(PropMode::REPLACE, self.id, property, AtomEnum::ATOM, states)?
            .check()?;
        self.xdotool(if minimised { "windowunmap $W" } else { "windowmap $W" })
    }

    /// Does what a desktop does when the user picks another scale.
    pub fn set_scale(&self, scale: f32) -> Result<()> {
        let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
        let text = format!("Xft.dpi:\t{}\n", scale * 96.0);
        // winit reads the root's value, but with no settings daemon hears only of its own window's.
        for window in [self.connection.setup().roots[0].root, self.id] {
            self.connection
                .change_property8(PropMode::REPLACE, window, name, kind, text.as_bytes())?
                .check()?;
        }
        Ok(())
    }

    /// The processor time that the program has used, in clock ticks of 10 ms.
    pub fn cpu_ticks(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.program.0.id()))?;
        let user_and_system = status.split(' ').skip(13).take(2);
        Ok(user_and_system.map(str::parse::<u64>).sum::<Result<_, _>>()?)
    }

    /// Presses the close button, checks that the program ends well, and returns what it printed.
    pub fn close(self) -> Result<String> {
        let data = [self.atom("WM_DELETE_WINDOW")?, 0, 0, 0, 0];
        let message = ClientMessageEvent::new(32, self.id, self.atom("WM_PROTOCOLS")?, data);
        self.connection.send_event(false, self.id, EventMask::NO_EVENT, message)?.check()?;
        self.ended()
    }

    /// Checks that the program ends well, and returns what it printed.
    pub fn ended(mut self) -> Result<String> {
        let program = &mut self.program.0;
        let status = until(|| program.try_wait()?.context("running"), |_| true)?;
        ensure!(status.success(), "the program ended with {status}");
        let mut printed = String::new();
        program.stdout.take().context("no output")?.read_to_string(&mut printed)?;
        Ok(printed)
    }

    fn atom(&self, name: &str) -> Result<u32> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }
}

impl Probe for Window {
    fn title(&self) -> Result<String> {
        let name = self.atom("_NET_WM_NAME")?;
        let property =
            self.connection.get_property(false, self.id, name, AtomEnum::ANY, 0, 1024)?;
        Ok(String::from_utf8(property.reply()?.value)?)
    }

    fn picture(&self) -> Result<RgbaImage> {
        let size = self.connection.get_geometry(self.id)?.reply()?;
        read_pixels(&self.connection, self.id, (0, 0), (size.width, size.height))
    }
}

/// The part of `screen` that has this `corner` and `size`.
pub fn screen_picture(screen: &Screen, corner: (i16, i16), size: (u16, u16)) -> Result<RgbaImage> {
    let (connection, number) = x11rb::connect(Some(screen.display()))?;
    read_pixels(&connection, connection.setup().roots[number].root, corner, size)
}

fn read_pixels(
    connection: &RustConnection,
    window: u32,
    (x, y): (i16, i16),
    (width, height): (u16, u16),
) -> Result<RgbaImage> {
    let image = connection.get_image(ImageFormat::Z_PIXMAP, window, x, y, width, height, !0)?;
    let mut pixels = image.reply()?.data;
    for pixel in pixels.chunks_exact_mut(4) {
        pixel.swap(0, 2);
        pixel[3] = u8::MAX;
    }
    RgbaImage::from_raw(width.into(), height.into(), pixels).context("not 32 bits per pixel")
}
