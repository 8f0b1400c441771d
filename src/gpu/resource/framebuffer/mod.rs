//! The GL side of the screen and of render targets.

mod entry;
mod options;

pub use entry::{AttachedImage, FramebufferEntry, check_target_size, select_read_buffer};
pub use options::{ClearOptions, TargetOptions};
