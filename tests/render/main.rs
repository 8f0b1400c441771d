//! Rendering tests. Each draws on the real driver and checks computed pixels, and all of them run
//! on GL, on GLES and in the browser.

mod buffers;
#[cfg(target_arch = "wasm32")]
mod context_loss;
mod contexts;
mod explain;
#[cfg(target_arch = "wasm32")]
mod lost_context;
mod merging;
mod meshes;
mod mistakes;
mod queries;
mod random_calls;
mod random_scenes;
mod state;
mod support;
mod targets;
mod textures;
mod uniforms;
mod unset;
