//! Shaders and their inputs.

mod program;
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
mod reload;
mod value;

pub use program::Shader;
pub use value::UniformValue;
