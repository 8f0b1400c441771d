//! Lines, points, text and controls, checked against computed pixels.

#[cfg(feature = "egui")]
mod canvas;
#[cfg(target_arch = "wasm32")]
#[path = "../render/context_loss.rs"]
mod context_loss;
mod lines;
#[cfg(target_arch = "wasm32")]
mod lost_context;
mod points;
mod stage;
#[path = "../render/support.rs"]
mod support;
mod text;
