//! Image files, and the images of a model.

mod source;

pub use source::{Image, ImageSource};
