//! How a window or canvas stands on its display.

#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// In physical pixels. The screen takes this size at the start of a frame.
    pub size: (u32, u32),
    /// Physical pixels per logical pixel.
    pub scale: f64,
    /// Covered, or scrolled out of sight.
    pub hidden: bool,
}

impl View {
    pub fn has_area(self) -> bool {
        self.size.0 > 0 && self.size.1 > 0
    }
}
