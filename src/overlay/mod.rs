//! Lines, points and text over a scene, drawn with the library's public API.
//!
//! `recorder` holds the `Overlay`, which collects a frame's `segments` (lines and points) and
//! `labels` (text and rectangles). Both are drawn as `quads`, by vertex pulling. `ui` runs egui and
//! paints its output.

#[cfg(feature = "text")]
mod atlas;
#[cfg(feature = "text")]
mod font;
#[cfg(feature = "text")]
mod labels;
#[cfg(feature = "text")]
mod layout;
mod point_cloud;
mod quads;
mod recorder;
mod segments;
mod shapes;
mod stroke;
#[cfg(feature = "text")]
mod text_style;
#[cfg(feature = "egui")]
pub(crate) mod ui;
mod view;

#[cfg(feature = "text")]
pub use font::Font;
pub use point_cloud::PointCloud;
pub use recorder::Overlay;
pub use shapes::Grid;
pub use stroke::Stroke;
#[cfg(feature = "text")]
pub use text_style::TextStyle;
#[cfg(feature = "egui")]
pub use ui::Canvas;
pub use view::OverlayPoint;
