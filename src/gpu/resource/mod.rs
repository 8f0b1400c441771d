//! What the GPU holds for a program: buffers, textures, programs and framebuffers.
//!
//! Each entry knows enough to make its GL objects again. None knows of queued draws.

mod buffer;
mod framebuffer;
mod ownership;
mod program;
mod sampler;
mod store;
mod table;
mod texture;

pub use buffer::{BufferEntry, Transfer, read_bound};
pub use framebuffer::{
    AttachedImage, ClearOptions, FramebufferEntry, TargetOptions, check_target_size,
    select_read_buffer,
};
pub use ownership::{AnyId, BufferId, ExtraId, FramebufferId, Owned, ProgramId, TextureId};
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
pub use program::Watch;
pub use program::{
    BINDINGS_BIT, BlockSource, Linked, ProgramEntry, UniformSet, Unit, Values, shape_of,
};
pub use sampler::SamplerId;
pub use store::Resources;
pub use table::{Extra, Resource, Table};
pub use texture::{Class, TextureEntry, TextureFormat, TextureKind, TextureOptions, unpack};
