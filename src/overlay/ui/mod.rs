//! egui, with no window of its own: its input, its passes and its painting.

mod canvas;
mod claim;
mod events;
mod painter;

pub use canvas::Canvas;
pub(crate) use canvas::Requests;
pub(crate) use claim::to_area;
pub(crate) use events::EventTranslator;
