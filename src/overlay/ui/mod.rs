//! egui, with no window of its own: its input, its passes and its painting.

mod canvas;
mod claim;
#[cfg(window)]
mod events;
mod painter;

pub use canvas::Canvas;
pub(crate) use canvas::Requests;
pub(crate) use claim::to_area;
#[cfg(window)]
pub(crate) use events::EventTranslator;
