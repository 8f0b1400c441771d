//! Everything that calls GL.
//!
//! The public types are handles into one `Device`, which owns the GL objects and enough about
//! each to make it again. Draws wait in the device's queue, and everything else reaches GL
//! through `Device::sync`, which makes the context current and sends the queue first.

mod adopt;
mod buffer;
mod capabilities;
mod context;
mod device;
mod draw;
mod gl;
mod handle;
mod mesh;
mod shader;
mod shared;
mod state;
mod stats;
mod target;
mod texture;

pub use adopt::AdoptOptions;
pub use buffer::Buffer;
pub use capabilities::Capabilities;
pub use context::Context;
pub use draw::DrawOptions;
pub use mesh::Mesh;
pub use shader::{Shader, UniformValue};
pub use state::{
    Blend, BlendFactor, BlendFunction, BlendOp, Compare, Face, PolygonOffset, Rect, RenderState,
    Stencil, StencilOp, StencilOps, Winding,
};
pub use stats::{FrameStats, MergeBreak};
pub use target::{Attachment, BlitOptions, ClearOptions, RenderTarget, TargetOptions};
pub use texture::{
    Filter, Mipmaps, Texture, TextureFormat, TextureKind, TextureOptions, Wrap, decode_image,
};
#[allow(unused_imports)]
pub(crate) use target::unpremultiply;
