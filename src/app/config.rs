//! How a program's window or canvas is set up.

use std::path::PathBuf;

use super::explain::Explain;
use crate::error::{Result, fail};

/// The settings of [`run`](crate::run). New fields are not a breaking change, so end a literal
/// with `..Config::new(title)`.
///
/// ```
/// use mini3d::prelude::*;
///
/// let config = Config { size: (400, 400), redraw: Redraw::OnDemand, ..Config::new("Cube") };
/// assert_eq!(config.samples, 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The title of the window, or of a page that the canvas fills.
    pub title: String,
    /// The window's first size in logical pixels, from 1 to 16,384 a side. The default is
    /// 800 × 600. On a page, CSS decides.
    pub size: (u32, u32),
    /// Samples per pixel, for smooth edges. The default is 4, and 1 turns multisampling off.
    #[doc(alias("antialias", "msaa"))]
    pub samples: u32,
    /// When a new frame is drawn. The default is [`Redraw::Continuous`].
    pub redraw: Redraw,
    /// Whether frames are limited to the display's refresh rate. They are by default, and always
    /// in a browser.
    pub vsync: bool,
    /// Whether the desktop or page shows through the picture, whose alpha is then taken as
    /// premultiplied. The default is false.
    #[doc(alias = "alpha")]
    pub transparent: bool,
    /// Whether each frame starts with the previous picture. By default it starts cleared, and it
    /// always does after a resize.
    #[doc(alias = "preserveDrawingBuffer")]
    pub preserve_frame: bool,
    /// The folder that [`App::load`](crate::App::load) reads from. The default is the working
    /// directory. In a browser it is always the page's folder.
    pub assets: PathBuf,
    /// The id of the `<canvas>` to draw on. By default a new canvas fills the page. The desktop
    /// ignores this.
    pub canvas: Option<String>,
    /// Whether the wheel over a canvas goes to the program, as it does by default. Otherwise it
    /// scrolls the page. The program still gets a trackpad's pinch and the wheel with Control.
    pub capture_wheel: bool,
    /// Whether the cause of a blank frame is reported. By default it is in debug builds. On the
    /// desktop, the variable `MINI3D_EXPLAIN` overrides this.
    pub explain: Explain,
}

/// When [`App::next_frame`](crate::App::next_frame) gives a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Redraw {
    /// Again and again, while the window is visible.
    #[default]
    Continuous,
    /// At the start, after input, a resize, a finished task or a request, and while a key is
    /// held. In between, the program uses no CPU.
    OnDemand,
    /// Once. The picture stays until the window closes.
    Once,
}

impl Config {
    /// The default settings, with this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: (800, 600),
            samples: 4,
            redraw: Redraw::default(),
            vsync: true,
            transparent: false,
            preserve_frame: false,
            assets: PathBuf::new(),
            canvas: None,
            capture_wheel: true,
            explain: Explain::AUTO,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        const MAX_SIDE: u32 = 16_384;
        let (width, height) = self.size;
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            fail!(
                Limit,
                "Config::size is {width} × {height}; each side must be from 1 to {MAX_SIDE}"
            );
        }
        Ok(())
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new("mini3d")
    }
}
