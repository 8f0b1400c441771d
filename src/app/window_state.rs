//! The size and visibility of a window or canvas.

#[derive(Clone, Copy, PartialEq)]
pub(super) struct WindowState {
    /// In physical pixels. The screen takes this size at the start of a frame.
    pub size: (u32, u32),
    /// Physical pixels per logical pixel.
    pub scale: f64,
    /// Whether it is covered, or scrolled out of view.
    pub hidden: bool,
}

impl WindowState {
    pub fn has_area(self) -> bool {
        self.size.0 > 0 && self.size.1 > 0
    }
}
