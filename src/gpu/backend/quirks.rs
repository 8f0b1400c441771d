//! Everything that the library does differently for one driver or another, in one table.

use crate::platform::Backend;

/// When to flush, so that the driver draws while the program goes on.
#[derive(Clone, Copy, PartialEq)]
pub enum Flush {
    /// Unless flushing is known to pay: on a tiled GPU it writes the whole target out.
    Never,
    /// After each full queue. NVIDIA starts on its own only after many calls, and merged ones are few.
    FullQueues,
    /// After this many vertices. llvmpipe's threads fill no pixels until a flush.
    Vertices(u64),
}

#[derive(Clone, Copy)]
pub struct Quirks {
    pub flush: Flush,
    /// The most indices in a draw that merges with other meshes. Each must be sent every frame.
    pub largest_mixed_draw: u32,
    /// The most indices in a draw that merges with draws of the same mesh.
    pub largest_repeated_draw: u32,
    /// How many draw calls cost as much as compiling a small shader.
    pub calls_per_compile: u32,
    /// The most textures that one sampler of a merged batch chooses from.
    pub max_slots: usize,
    /// Whether instances cost more than repeated indices.
    pub slow_instancing: bool,
    /// Whether a normalised attribute is multiplied by a reciprocal, which rounds unlike a division.
    pub normalizes_by_reciprocal: bool,
    /// Whether signed normalised attributes follow the rule before GL 4.2, which has no zero.
    pub old_signed_normalization: bool,
    /// Whether blits and mipmaps treat sRGB texels as linear, as GL before 4.4 may.
    pub copies_skip_srgb: bool,
    /// Whether 16-bit depth must be stored in 24 bits. Firefox does so to renderbuffers alone, and
    /// then cannot resolve one into a texture.
    pub widens_depth16: bool,
}

impl Quirks {
    pub fn of(backend: Backend, renderer: &str) -> Self {
        let is_browser = backend == Backend::WebGl;
        let mut quirks = Self {
            flush: Flush::Never,
            // A browser checks each call and hands it to another process.
            largest_mixed_draw: if is_browser { 768 } else { 192 },
            largest_repeated_draw: 3072,
            calls_per_compile: if is_browser { 8192 } else { 32_768 },
            max_slots: 16,
            slow_instancing: false,
            normalizes_by_reciprocal: false,
            old_signed_normalization: cfg!(target_os = "macos"),
            copies_skip_srgb: cfg!(target_os = "macos"),
            widens_depth16: is_browser,
        };
        if renderer.contains("llvmpipe") {
            quirks.flush = Flush::Vertices(16_384);
            quirks.largest_mixed_draw = 768;
            quirks.largest_repeated_draw = 768;
            quirks.calls_per_compile = quirks.calls_per_compile.min(16_384);
            quirks.normalizes_by_reciprocal = true;
            quirks.slow_instancing = true;
            // It runs both sides of every branch.
            quirks.max_slots = 8;
        } else if renderer.contains("SwiftShader") {
            quirks.largest_mixed_draw = 384;
            quirks.largest_repeated_draw = 384;
            quirks.slow_instancing = true;
            quirks.normalizes_by_reciprocal = true;
        } else if renderer.starts_with("NVIDIA") {
            quirks.flush = Flush::FullQueues;
        } else if renderer.contains("Direct3D") {
            // HLSL's compiler runs both sides of a branch that samples with derivatives.
            quirks.max_slots = 4;
        }
        quirks
    }
}
