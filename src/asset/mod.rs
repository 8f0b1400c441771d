//! Files to plain data, with no context.

mod colors;
mod files;
mod finish;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod height_map;
mod image;
mod input;
mod job;
mod load;
mod model;
mod normals;
pub(crate) mod obj;
mod options;
mod ply;
mod polygon;
mod positions;
mod progress;
mod sampling;
mod stl;
mod text;
pub(crate) mod warning;

pub use self::image::{Image, ImageSource, decode_image};
pub(crate) use self::image::{decode_at_most, into_rgba8};
pub use height_map::{HeightEncoding, HeightMap, HeightMapOptions, NoData};
pub use model::{
    AlphaMode, Clip, Interpolation, Material, ModelData, MorphTarget, Node, NodeCamera, NodeLens,
    NodeLight, NodeLightKind, Part, Skin, TextureMap, Track, TrackProperty,
};
pub use options::LoadOptions;
pub use progress::Progress;
pub use sampling::{Filter, Mipmaps, Wrap};
pub use warning::Warning;
