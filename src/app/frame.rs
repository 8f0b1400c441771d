//! What a program is told at the start of each frame.

use glam::{UVec2, Vec2};

use crate::gpu::FrameStats;
use crate::input::Input;

/// One frame's time, size and input, from [`App::next_frame`](crate::App::next_frame).
///
/// ```
/// use mini3d::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # unsafe { std::env::set_var("MINI3D_SCREENSHOT", folder.path().join("out.png")) };
/// let config = Config { size: (400, 200), ..Config::new("Walk") };
/// mini3d::run(config, async |mut app| {
///     let mut distance = 0.0;
///     while let Some(frame) = app.next_frame().await {
///         // Multiplying by `delta` gives the same speed at any frame rate.
///         if frame.input().key_down(Key::W) {
///             distance += 2.0 * frame.delta();
///         }
///         app.set_title(format!("{distance:.1} m"));
///         # assert_eq!((frame.index(), frame.aspect()), (0, 2.0));
///     }
///     Ok(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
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
        // The mask makes it wrap to 0 and not to a negative number.
        self.index as i32 & i32::MAX
    }

    /// Seconds since the first frame.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Seconds since the previous frame, or 0 in the first.
    ///
    /// So that nothing jumps after a pause, it is at most 0.25, and at most 1/60 when the loop has
    /// been idle or the window hidden.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// The width and height in physical pixels. Neither is zero.
    #[doc(alias = "drawingBufferWidth")]
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The [`size`](Self::size) as the value of a `vec2` uniform.
    #[doc(alias("u_resolution", "iResolution"))]
    pub fn resolution(&self) -> Vec2 {
        UVec2::from(self.size).as_vec2()
    }

    /// The width divided by the height.
    pub fn aspect(&self) -> f32 {
        self.size.0 as f32 / self.size.1 as f32
    }

    /// Whether the size differs from the previous frame's. It is true in the first frame.
    pub fn resized(&self) -> bool {
        self.resized
    }

    /// Physical pixels per logical pixel.
    #[doc(alias = "devicePixelRatio")]
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The state of the pointer, fingers and keys, and their events since the previous frame.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Counts of the previous frame's draws.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// Whether the browser took the context away and gave it back since the previous frame.
    ///
    /// Shaders, meshes and textures are restored. What the GPU itself wrote, to render targets
    /// or by transform feedback, is cleared and must be drawn again.
    #[doc(alias = "webglcontextrestored")]
    pub fn context_restored(&self) -> bool {
        self.context_restored
    }
}
