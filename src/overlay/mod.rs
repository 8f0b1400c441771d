//! Lines, points and text over a scene, drawn with the library's public API.
//!
//! `canvas` records what the user asks for, as `segments` and `labels`. Both are drawn as `quads`
//! whose vertex shader reads its data from a texture.

mod atlas;
mod canvas;
mod font;
mod labels;
mod layout;
mod point_cloud;
mod quads;
mod segments;
mod shapes;
mod style;
mod view;

pub use canvas::Overlay;
pub use font::Font;
pub use point_cloud::PointCloud;
pub use shapes::Grid;
pub use style::{Stroke, TextStyle};
pub use view::OverlayPoint;
