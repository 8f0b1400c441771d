//! Everything that calls GL. Each part uses only those above it.
//!
//! | Part | Job |
//! |---|---|
//! | `state`, `stats` | Plain data. |
//! | `backend` | The context, its state cache, and the guard through which GL is called. |
//! | `resource` | Buffers, textures, programs and framebuffers, and how each is made again. |
//! | `draw` | Recording, planning and executing draws. |
//! | `device` | The owner of all those for one context. |
//! | `api` | The public types, which are handles into a device. |

mod api;
mod backend;
mod device;
mod draw;
mod resource;
mod state;
mod stats;

#[cfg(feature = "adopt")]
pub use api::AdoptOptions;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use api::unpremultiply;
pub use api::{
    Attachment, BlitOptions, Buffer, BufferRange, Context, DrawOptions, Mesh, Query, QueryKind,
    QueryResult, Readback, RenderTarget, Shader, Texture, UniformValue,
};
pub(crate) use api::{FrameWatch, Pace};
pub use backend::Capabilities;
pub use draw::Explanation;
pub use resource::{ClearOptions, TargetOptions, TextureFormat, TextureKind, TextureOptions};
pub use state::{
    Blend, BlendFactor, BlendFunction, BlendOp, Compare, Face, PolygonOffset, Rect, RenderState,
    Stencil, StencilOp, StencilOps, Winding,
};
pub use stats::{FrameStats, MergeBreak};
