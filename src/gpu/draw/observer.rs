//! How explanations watch the draw path. They are behind a trait, so that a program without them
//! carries none of their code.

use std::any::Any;

use super::inputs::VertexInputs;
use super::queue::Queue;
use crate::gpu::backend::Gl;
use crate::gpu::resource::{AnyId, ClearOptions, FramebufferId, Resources};
use crate::gpu::state::Rect;

/// What it takes to draw a command again.
pub struct Replay<'a, 'gl> {
    pub gl: &'a mut Gl<'gl>,
    pub resources: &'a mut Resources,
    pub inputs: &'a mut VertexInputs,
}

/// Something other than a draw that happened to a target.
pub enum Event<'a> {
    /// A clear that no scissor rectangle confined.
    Cleared(ClearOptions),
    /// A blit from this source.
    Blitted(FramebufferId),
    /// The program read these bytes from a rectangle of its first texture.
    Read(Rect, &'a [u8]),
}

pub trait Observer: Any {
    /// The queue has been executed.
    fn sent(&mut self, replay: &mut Replay, queue: &Queue);

    fn event(&mut self, replay: &mut Replay, target: FramebufferId, event: Event);

    /// Whether it still needs a resource that nobody owns. If so, `release` gives it back later.
    fn postpone_deletion(&mut self, id: AnyId) -> bool;

    fn release(&mut self) -> Option<AnyId>;

    /// Forgets the draws so far.
    fn start_frame(&mut self);
}
