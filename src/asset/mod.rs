//! Files to plain data, with no context.

mod image;
mod load;
mod model;
mod options;
mod progress;
pub(crate) mod warning;

pub(crate) use self::image::{decode_at_most, into_rgba8};
pub use self::image::{Image, ImageSource};
pub use model::{
    AlphaMode, Clip, Interpolation, Material, ModelData, MorphTarget, Node, NodeCamera, NodeLens,
    NodeLight, NodeLightKind, Part, Skin, TextureMap, Track, TrackProperty,
};
pub use options::LoadOptions;
pub use progress::Progress;
pub use warning::Warning;
