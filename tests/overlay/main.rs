//! Lines, points, text and controls, checked against computed pixels.

mod lines;
mod points;
mod stage;
#[path = "../render/support.rs"]
mod support;
mod text;
