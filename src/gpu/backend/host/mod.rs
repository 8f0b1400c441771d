//! Saving and restoring the GL state of a program whose context has been adopted.

#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod bindings;
mod slot;
mod state;

#[cfg(not(target_arch = "wasm32"))]
pub use bindings::identify;
pub use state::HostState;
