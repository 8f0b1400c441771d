//! Shader programs and their inputs.

mod entry;
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
mod inherit;
mod linked;
mod set;
mod uniform;
mod uniforms;
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
mod watch;

pub use entry::{BlockSource, ProgramEntry, Unit, shape_of};
pub use linked::Linked;
pub use uniform::{BINDINGS_BIT, UniformSet};
pub use uniforms::Values;
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
pub use watch::Watch;
