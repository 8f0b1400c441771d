//! What a program is told at the start of each frame.

use glam::{UVec2, Vec2};

use crate::gpu::FrameStats;
use crate::input::Input;

/// One frame's time, size and input, from [`App::next_frame`](crate::App::next_frame).
#[derive(Clone, Debug)]
pub struct Frame {
    pub(super) index: u64,
    pub(super) time: f32,
    pub(super) delta: f32,
    pub(super) size: (u32, u32),
    pub(super) resized: bool,
    pub(super) scale: f32,
    pub(super) input: Input,
    pub(super) stats: FrameStats,
    pub(super) context_restored: bool,
}

impl Frame {
    /// How many frames came before this one.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// The [`index`](Self::index) as the value of an `int` uniform, such as Shadertoy's `iFrame`.
    #[doc(alias("iFrame", "u_frame"))]
    pub fn number(&self) -> i32 {
        self.index as i32 & i32::MAX
    }

    /// Seconds since the first frame.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Seconds since the frame before: 0 at first, and at most 0.25, so that nothing leaps after
    /// a pause. An on-demand loop that was idle counts one frame at 60 Hz.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// Width and height in physical pixels, never zero.
    #[doc(alias = "drawingBufferWidth")]
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The [`size`](Self::size) as the value of a `vec2` uniform.
    #[doc(alias("u_resolution", "iResolution"))]
    pub fn resolution(&self) -> Vec2 {
        UVec2::from(self.size).as_vec2()
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size.0 as f32 / self.size.1 as f32
    }

    /// Whether the size differs from the frame before. True for the first frame.
    pub fn resized(&self) -> bool {
        self.resized
    }

    /// Physical pixels per logical pixel.
    #[doc(alias = "devicePixelRatio")]
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The pointer, fingers and keys.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// What the frame before this one drew.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// Whether the browser took the context away and gave it back since the frame before.
    ///
    /// Shaders, meshes and textures are as they were. What the GPU itself wrote, to render
    /// targets and by transform feedback, is cleared and must be drawn again.
    #[doc(alias = "webglcontextrestored")]
    pub fn context_restored(&self) -> bool {
        self.context_restored
    }
}
