//! What the tests of whole programs share.

#![allow(dead_code, reason = "each test file uses a part")]

pub mod browser;
pub mod course;
pub mod gallery;
pub mod page;
pub mod x11;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::fmt::Debug;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use image::RgbaImage;
use xtask::examples::Example;
pub use xtask::platform::Platform;
pub use xtask::process::Process;

pub const GREEN: [u8; 4] = [0, 255, 0, 255];

/// The faces of `color_cube`.
pub const FRONT: [u8; 4] = [51, 153, 255, 255];
pub const RIGHT: [u8; 4] = [255, 102, 102, 255];
pub const TOP: [u8; 4] = [255, 204, 51, 255];
pub const LEFT: [u8; 4] = [51, 204, 153, 255];

/// An example or the probe, built for the desktop and [`alone`].
pub fn program(name: &str) -> Command {
    alone(built(name, Platform::Desktop).expect("the program builds"))
}

/// The path of an example or the probe, which is built on first use.
pub fn built(name: &str, platform: Platform) -> Result<PathBuf> {
    type Paths = HashMap<(String, Platform), PathBuf>;
    static PATHS: LazyLock<Mutex<Paths>> = LazyLock::new(Mutex::default);

    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(match paths.entry((name.into(), platform)) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => {
            let features =
                if name == "probe" { Vec::new() } else { Example::named(name)?.features };
            entry.insert(platform.build_program(name, &features)?).clone()
        }
    })
}

/// The program at `path`, with no display and no settings.
pub fn alone(path: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(path);
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "MINI3D_BACKEND"] {
        command.env_remove(variable);
    }
    command.current_dir(std::env::temp_dir());
    command
}

/// Frame number `frames` of a program that runs off-screen.
pub fn screenshot(command: &mut Command, frames: u32) -> Result<RgbaImage> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("frame.png");
    xtask::run(command.env("MINI3D_SCREENSHOT", &path).env("MINI3D_FRAMES", frames.to_string()))?;
    Ok(image::open(path)?.into())
}

/// What a program that must fail, and not by a panic, said.
pub fn error_message(command: &mut Command) -> Result<String> {
    let Output { status, stderr, .. } = command.output()?;
    let text = String::from_utf8(stderr)?;
    assert_eq!(status.code(), Some(1), "{text}");
    Ok(text)
}

/// Looks again and again until it sees what is `wanted`, for a minute at most.
pub fn until<T: Debug>(look: impl FnMut() -> Result<T>, wanted: impl Fn(&T) -> bool) -> Result<T> {
    until_within(60, look, wanted)
}

/// Like [`until`], for some `seconds` at most.
pub fn until_within<T: Debug>(
    seconds: u64,
    mut look: impl FnMut() -> Result<T>,
    wanted: impl Fn(&T) -> bool,
) -> Result<T> {
    let start = Instant::now();
    loop {
        match look() {
            Ok(seen) if wanted(&seen) => return Ok(seen),
            seen if start.elapsed() > Duration::from_secs(seconds) => {
                bail!("still {:.500}", format!("{seen:?}"))
            }
            _ => std::thread::sleep(Duration::from_millis(50)),
        }
    }
}

/// Waits until `look` gives `expected`.
pub fn until_equal<T: Debug + PartialEq>(
    look: impl FnMut() -> Result<T>,
    expected: T,
) -> Result<()> {
    use anyhow::Context;
    let seen = until(look, |seen| *seen == expected);
    seen.map(drop).with_context(|| format!("expected {expected:?}"))
}

/// Something that the probe runs in, and reports through the title of.
pub trait Probe {
    fn title(&self) -> Result<String>;
    fn picture(&self) -> Result<RgbaImage>;

    fn value(&self, name: &str) -> Result<String> {
        let title = self.title()?;
        let value = title.split(';').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.map(Into::into).ok_or_else(|| anyhow::anyhow!("no {name} in the title `{title}`"))
    }

    fn expect(&self, name: &str, value: &str) -> Result<()> {
        until_equal(|| self.value(name), value.to_owned())
    }

    /// How many frames are drawn in the next half second.
    fn frames_in_a_while(&self) -> Result<u32> {
        let before: u32 = self.value("frames")?.parse()?;
        std::thread::sleep(Duration::from_millis(500));
        Ok(self.value("frames")?.parse::<u32>()? - before)
    }

    /// Waits until the picture is `size` and, its background aside, shows just `colours`.
    fn expect_colours(&self, size: (u32, u32), colours: &[[u8; 4]]) -> Result<()> {
        let look = || self.picture().map(|picture| (picture.dimensions(), main_colours(&picture)));
        until_equal(look, (size, colours.iter().copied().collect()))
    }
}

/// The colours that cover a hundredth of the picture or more, leaving out the nearly black,
/// such as the site's background.
pub fn main_colours(picture: &RgbaImage) -> BTreeSet<[u8; 4]> {
    let mut counts = HashMap::<_, u32>::new();
    for pixel in picture.pixels().filter(|pixel| pixel.0[..3].iter().any(|&channel| channel > 40)) {
        *counts.entry(pixel.0).or_default() += 1;
    }
    counts.retain(|_, count| *count * 100 >= picture.width() * picture.height());
    counts.into_keys().collect()
}

/// The fraction of pixels in which a channel differs by more than 8/255.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8)
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / a.pixels().len() as f64
}
