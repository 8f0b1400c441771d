//! What a device can do.

use glow::HasContext;

use crate::platform::Backend;

/// The limits and optional features of a device. Asking for more than these is an error.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "getParameter", alias = "getExtension")]
pub struct Capabilities {
    /// Which kind of GL this is.
    pub backend: Backend,
    /// The driver's name for the device.
    pub renderer: String,
    /// The longest side of a 2D or array texture, or of a render target.
    pub max_texture_size: u32,
    /// The longest side of a cube map.
    pub max_cube_size: u32,
    /// The longest side of a 3D texture.
    pub max_3d_size: u32,
    /// The most layers in an array texture.
    pub max_array_layers: u32,
    /// The most textures that one shader can sample.
    pub max_samplers: u32,
    /// The most uniform blocks in one shader.
    pub max_uniform_blocks: u32,
    /// The most attributes in one shader. A matrix counts once per column.
    pub max_attributes: u32,
    /// The most colour textures in one render target.
    pub max_color_attachments: u32,
    /// The most samples per pixel.
    pub max_samples: u32,
    /// The highest anisotropy, or 1 without anisotropic filtering.
    pub max_anisotropy: u32,
    /// Whether float textures can be drawn to.
    pub float_targets: bool,
    /// Whether 32-bit float textures can be filtered. 16-bit ones always can.
    pub float32_filtering: bool,
    /// Whether 32-bit float targets can be blended into.
    pub float32_blending: bool,
    /// Whether a [`Query`](crate::Query) can measure time.
    pub timer_queries: bool,
    /// What the start of a [`BufferRange`](crate::BufferRange) must be a multiple of, in bytes.
    pub block_alignment: u32,
    /// The compression schemes that textures can use, a bit each.
    pub(in crate::gpu) compression: u8,
}

/// The families of compressed formats, each of which a device has whole or not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    S3tc,
    S3tcSrgb,
    Rgtc,
    Bptc,
    Etc2,
    Astc,
}

/// What only the library itself needs to know about a device.
pub struct InternalLimits {
    /// The most textures that one stage can sample.
    pub stage_samplers: usize,
    /// How many `vec4`s can pass between the stages.
    pub max_varyings: usize,
    /// Whether the driver can say that a link is done without waiting for it.
    pub parallel_compile: bool,
}

const UNMASKED_RENDERER: u32 = 0x9246;

impl Capabilities {
    /// # Safety
    /// The context must be current.
    pub(super) unsafe fn query(gl: &glow::Context, backend: Backend) -> (Self, InternalLimits) {
        let has = |name| has_extension(gl, name);
        let core_or = |name| backend == Backend::Gl || has(name);
        // SAFETY: the context is current, and each name is core or behind its extension.
        let limit = |name| unsafe { query_limit(gl, name) };
        // SAFETY: the context is current, and each name is core or behind its extension.
        let text = |name| unsafe { gl.get_parameter_string(name) };
        let mut renderer = text(glow::RENDERER);
        // Chromium and Safari give every device this name, unless they are asked in another way.
        if renderer == "WebKit WebGL" && has("WEBGL_debug_renderer_info") {
            renderer = text(UNMASKED_RENDERER);
        }
        let internal_limits = InternalLimits {
            stage_samplers: limit(glow::MAX_TEXTURE_IMAGE_UNITS).min(32) as usize,
            // The least that any device has.
            max_varyings: 15,
            parallel_compile: has("KHR_parallel_shader_compile")
                || has("ARB_parallel_shader_compile"),
        };
        let has_anisotropy = has("EXT_texture_filter_anisotropic");
        let caps = Self {
            backend,
            renderer,
            max_texture_size: limit(glow::MAX_TEXTURE_SIZE).min(limit(glow::MAX_RENDERBUFFER_SIZE)),
            max_cube_size: limit(glow::MAX_CUBE_MAP_TEXTURE_SIZE),
            max_3d_size: limit(glow::MAX_3D_TEXTURE_SIZE),
            max_array_layers: limit(glow::MAX_ARRAY_TEXTURE_LAYERS),
            // The next four are capped so that sets of them fit a word and are quick to reset.
            max_samplers: limit(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS).min(32),
            max_uniform_blocks: limit(glow::MAX_UNIFORM_BUFFER_BINDINGS).min(24),
            max_attributes: limit(glow::MAX_VERTEX_ATTRIBS).min(32),
            max_color_attachments: limit(glow::MAX_DRAW_BUFFERS).min(8),
            max_samples: limit(glow::MAX_SAMPLES),
            max_anisotropy: if has_anisotropy {
                limit(glow::MAX_TEXTURE_MAX_ANISOTROPY)
            } else {
                1
            },
            float_targets: core_or("EXT_color_buffer_float"),
            float32_filtering: core_or("OES_texture_float_linear"),
            float32_blending: core_or("EXT_float_blend"),
            timer_queries: core_or("EXT_disjoint_timer_query")
                || has("EXT_disjoint_timer_query_webgl2"),
            block_alignment: limit(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT),
            compression: compression_bits(gl, backend),
        };
        (caps, internal_limits)
    }

    pub(in crate::gpu) fn has_compression(&self, scheme: Compression) -> bool {
        self.compression >> scheme as u8 & 1 == 1
    }
}

/// Whether the device has an extension. glow enables WebGL's when it wraps the context.
#[inline(never)]
fn has_extension(gl: &glow::Context, name: &str) -> bool {
    // OpenGL's names have a prefix that WebGL's lack.
    let mut extensions = gl.supported_extensions().iter();
    extensions.any(|extension| extension.strip_prefix("GL_").unwrap_or(extension) == name)
}

/// # Safety
/// The context must be current, and know `name`.
#[inline(never)]
unsafe fn query_limit(gl: &glow::Context, name: u32) -> u32 {
    // SAFETY: the caller vouches for the context and the name.
    unsafe { gl.get_parameter_i32(name) }.max(1) as u32
}

/// The compression schemes that the device has, a bit each.
fn compression_bits(gl: &glow::Context, backend: Backend) -> u8 {
    let has = |name| has_extension(gl, name);
    let s3tc = has("EXT_texture_compression_s3tc") || has("WEBGL_compressed_texture_s3tc");
    let s3tc_srgb = (has("EXT_texture_compression_s3tc") && has("EXT_texture_sRGB"))
        || has("EXT_texture_compression_s3tc_srgb")
        || has("WEBGL_compressed_texture_s3tc_srgb");
    let rgtc = backend == Backend::Gl || has("EXT_texture_compression_rgtc");
    let bptc = has("ARB_texture_compression_bptc") || has("EXT_texture_compression_bptc");
    let etc2 = backend == Backend::Gles
        || has("ARB_ES3_compatibility")
        || has("WEBGL_compressed_texture_etc");
    let astc = has("KHR_texture_compression_astc_ldr") || has("WEBGL_compressed_texture_astc");

    let bit = |scheme: Compression, is_supported: bool| u8::from(is_supported) << scheme as u8;
    bit(Compression::S3tc, s3tc)
        | bit(Compression::S3tcSrgb, s3tc_srgb)
        | bit(Compression::Rgtc, rgtc)
        | bit(Compression::Bptc, bptc)
        | bit(Compression::Etc2, etc2)
        | bit(Compression::Astc, astc)
}
