//! The GL context itself: what it can do, what is bound in it, and the guard that reaches it.

mod capabilities;
mod connection;
mod copy;
mod gl;
#[cfg(feature = "adopt")]
mod host;
mod link;
mod quirks;
mod render_state;

pub use capabilities::{Capabilities, Compression};
pub use connection::{Access, Connection};
pub use copy::{Blit, Filtering};
pub use gl::{Gl, MAX_BYTES};
#[cfg(feature = "adopt")]
pub use host::HostState;
#[cfg(all(feature = "adopt", not(target_arch = "wasm32")))]
pub use host::identify;
pub use link::{LinkFailure, PendingLink};
pub use quirks::Quirks;
