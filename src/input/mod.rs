//! Ordered input events, and their summary for a frame.

mod claim;
mod event;
mod key;
mod summary;
#[cfg(all(test, window))]
mod tests;
#[cfg(window)]
pub(crate) mod tracker;

pub use claim::{Area, Claim};
pub use event::{InputEvent, TouchPhase};
pub use key::{Button, Key, Modifiers};
pub use summary::{Input, Touch};
