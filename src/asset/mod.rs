//! Reading models, images and height maps into plain data, with no GL context.
//!
//! A model's load starts in `load`. That opens an `input`, detects its `format`, and runs that
//! format's reader as a `job`. The reader finds buffers and textures through `files`, and `finish`
//! completes the `model` that it returns.

#[cfg(feature = "models")]
mod colors;
#[cfg(feature = "models")]
mod files;
#[cfg(feature = "models")]
mod finish;
#[cfg(feature = "models")]
mod format;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "terrain")]
mod height_map;
mod image;
#[cfg(feature = "models")]
mod input;
#[cfg(feature = "models")]
mod job;
#[cfg(feature = "models")]
mod load;
#[cfg(feature = "models")]
mod model;
#[cfg(feature = "models")]
mod normals;
#[cfg(feature = "models")]
pub(crate) mod obj;
#[cfg(feature = "models")]
mod options;
#[cfg(feature = "models")]
mod ply;
#[cfg(feature = "models")]
mod polygon;
#[cfg(feature = "models")]
mod positions;
mod progress;
mod sampling;
#[cfg(feature = "models")]
mod stl;
#[cfg(feature = "models")]
mod text;
pub(crate) mod warning;

pub use self::image::decode_image;
#[cfg(feature = "models")]
pub use self::image::{Image, ImageSource};
pub(crate) use self::image::{decode_at_most, into_rgba8};
#[cfg(feature = "terrain")]
pub use height_map::{HeightEncoding, HeightMap, HeightMapOptions, NoData};
#[cfg(feature = "models")]
pub use model::{
    AlphaMode, Clip, Interpolation, Material, ModelData, MorphTarget, Node, NodeCamera, NodeLens,
    NodeLight, NodeLightKind, Part, Skin, TextureMap, Track, TrackProperty,
};
#[cfg(feature = "models")]
pub use options::LoadOptions;
pub use progress::Progress;
pub use sampling::{Filter, Mipmaps, Wrap};
pub use warning::Warning;
