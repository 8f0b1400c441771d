//! Whether a program's blank frames are explained.

use crate::gpu::{Context, FrameWatch, Pace};
use crate::platform::{MAY_EXPLAIN_UNASKED, explanations_on, set_explanations};

/// Called after each frame, to explain it if it is blank.
pub(super) type AfterFrame = Box<dyn FnMut(Pace)>;

/// Whether the cause of a blank frame is reported. See [`Config::explain`](crate::Config::explain).
// This is not an enum, because only a function pointer lets the linker leave the explanations out
// of a page that does not use them.
#[derive(Clone, Copy, Debug)]
pub struct Explain {
    /// `None` leaves the choice to the kind of build.
    enabled: Option<bool>,
    /// `None` if explanations cannot be on.
    create_hook: Option<fn(&Context, bool) -> AfterFrame>,
}

impl Explain {
    /// In debug builds only.
    pub const AUTO: Self = Self::new(None);
    /// In release builds too.
    pub const ON: Self = Self::new(Some(true));
    /// Never.
    pub const OFF: Self = Self::new(Some(false));

    const fn new(enabled: Option<bool>) -> Self {
        let is_possible = MAY_EXPLAIN_UNASKED || matches!(enabled, Some(true));
        Self { enabled, create_hook: if is_possible { Some(create_hook) } else { None } }
    }

    /// Makes this the process's setting. If explanations are then on, returns the hook for `gl`.
    pub(super) fn apply(self, gl: &Context, transparent: bool) -> Option<AfterFrame> {
        set_explanations(self.enabled);
        let create_hook = self.create_hook?;
        explanations_on().then(|| create_hook(gl, transparent))
    }
}

fn create_hook(gl: &Context, transparent: bool) -> AfterFrame {
    let mut watch = FrameWatch::new(gl, transparent);
    Box::new(move |pace| watch.after_frame(pace))
}

impl PartialEq for Explain {
    fn eq(&self, other: &Self) -> bool {
        self.enabled == other.enabled
    }
}

impl Eq for Explain {}
