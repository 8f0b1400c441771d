//! Lines, points and text over a scene, drawn with the library's public API.
//!
//! `recorder` records what the user asks for, as `segments` and `labels`. Both are drawn as `quads`
//! whose vertex shader reads its data from a texture. `ui` runs and paints egui.

mod atlas;
mod font;
mod labels;
mod layout;
mod point_cloud;
mod quads;
mod recorder;
mod segments;
mod shapes;
mod style;
#[cfg(feature = "egui")]
pub(crate) mod ui;
mod view;

pub use font::Font;
pub use point_cloud::PointCloud;
pub use recorder::Overlay;
pub use shapes::Grid;
pub use style::{Stroke, TextStyle};
#[cfg(feature = "egui")]
pub use ui::Canvas;
pub use view::OverlayPoint;
