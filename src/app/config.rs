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
    /// The first size of the window in logical pixels: 800 × 600. On a page, CSS decides.
    pub size: (u32, u32),
    /// Samples per pixel: 4, as in WebGL. 1 turns multisampling off.
    #[doc(alias("antialias", "msaa"))]
    pub samples: u32,
    /// When there is a new frame.
    pub redraw: Redraw,
    /// Whether frames keep to the display's rate: true. In a browser they always do.
    pub vsync: bool,
    /// Whether the desktop or page shows through the picture's (premultiplied) alpha: false.
    #[doc(alias = "alpha")]
    pub transparent: bool,
    /// Whether a frame starts with the picture of the frame before, and not cleared: false.
    /// A change of size still clears it.
    #[doc(alias = "preserveDrawingBuffer")]
    pub preserve_frame: bool,
    /// Where [`App::load`](crate::App::load) looks: the working directory. In a browser it is
    /// always the page's folder.
    pub assets: PathBuf,
    /// The id of the `<canvas>` to draw on. By default a new one fills the page.
    pub canvas: Option<String>,
    /// Whether the wheel over a canvas goes to the program: true. With false it scrolls the page,
    /// and the program still gets a trackpad's pinch and the wheel with Control.
    pub capture_wheel: bool,
    /// Whether a blank frame explains itself: in debug builds. `MINI3D_EXPLAIN` overrides this.
    pub explain: Explain,
}

/// When [`App::next_frame`](crate::App::next_frame) gives a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Redraw {
    /// All the time, while the window can be seen.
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
        const LARGEST: u32 = 16_384;
        let (width, height) = self.size;
        if width.min(height) == 0 || width.max(height) > LARGEST {
            fail!(
                Limit,
                "Config::size is {width} × {height}; each side must be from 1 to {LARGEST}"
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
