//! Explaining a blank frame.
//!
//! A few of each frame's draws are kept. When a picture turns out blank, each is drawn again into
//! a scratch target: first to capture its positions, then with one test after another switched on,
//! until its pixels are lost.

mod clip;
mod diagnose;
mod explainer;
mod explanation;
mod log;
mod picture;
mod probe;
mod uniforms;
mod warnings;

pub use diagnose::{Circumstances, Diagnosis, diagnose};
pub use explainer::Certainty;
pub use explainer::Explainer;
pub use explanation::Explanation;
pub use log::LoggedDraw;
pub use picture::uniform_color;
