//! Input events in order, and the `Input` that sums them up for one frame.

mod claim;
mod event;
mod key;
mod state;
#[cfg(all(test, window))]
mod tests;
#[cfg(window)]
pub(crate) mod tracker;

pub use claim::{Area, Claim};
pub use event::{InputEvent, TouchPhase};
pub use key::{Button, Key, Modifiers};
pub use state::{Input, Touch};
