//! Whether a program's blank frames are explained.

use crate::gpu::{Context, FrameWatch, Pace};
use crate::platform::{MAY_EXPLAIN_UNASKED, choose_explanations, explanations_on};

/// What is called after each frame.
pub(super) type Watch = Box<dyn FnMut(Pace)>;

/// Whether a blank frame explains itself. See [`Config::explain`](crate::Config::explain).
// The function comes with the choice, so that a page that does not explain leaves its code out.
#[derive(Clone, Copy, Debug)]
pub struct Explain {
    choice: Option<bool>,
    watch: Option<fn(&Context, bool) -> Watch>,
}

impl Explain {
    /// In debug builds only.
    pub const AUTO: Self = Self::new(None);
    /// In release builds too.
    pub const ON: Self = Self::new(Some(true));
    /// Never.
    pub const OFF: Self = Self::new(Some(false));

    const fn new(choice: Option<bool>) -> Self {
        let is_possible = MAY_EXPLAIN_UNASKED || matches!(choice, Some(true));
        Self { choice, watch: if is_possible { Some(watch) } else { None } }
    }

    pub(super) fn start(self, gl: &Context, transparent: bool) -> Option<Watch> {
        choose_explanations(self.choice);
        let watch = self.watch.filter(|_| explanations_on())?;
        Some(watch(gl, transparent))
    }
}

fn watch(gl: &Context, transparent: bool) -> Watch {
    let mut watch = FrameWatch::new(gl, transparent);
    Box::new(move |pace| watch.after_frame(pace))
}

impl PartialEq for Explain {
    fn eq(&self, other: &Self) -> bool {
        self.choice == other.choice
    }
}

impl Eq for Explain {}
