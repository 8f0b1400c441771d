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
}

const UNMASKED_RENDERER: u32 = 0x9246;

impl Capabilities {
    /// # Safety
    /// The context must be current.
    pub(super) unsafe fn query(gl: &glow::Context, backend: Backend) -> Self {
        // glow enables every WebGL extension named here when it wraps the context.
        let has = |name: &str| {
            let mut all = gl.supported_extensions().iter();
            all.any(|extension| extension.trim_start_matches("GL_") == name)
        };
        let core_or = |name| backend == Backend::Gl || has(name);
        // SAFETY: the context is current, and each name is core or behind its extension.
        let limit = |name| unsafe { gl.get_parameter_i32(name) }.max(1) as u32;
        // Chromium and Safari call every device "WebKit WebGL" unless asked in this way.
        let renderer =
            if has("WEBGL_debug_renderer_info") { UNMASKED_RENDERER } else { glow::RENDERER };
        Self {
            backend,
            // SAFETY: the context is current, and the name is core or behind its extension.
            renderer: unsafe { gl.get_parameter_string(renderer) },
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
            max_anisotropy: match has("EXT_texture_filter_anisotropic") {
                true => limit(glow::MAX_TEXTURE_MAX_ANISOTROPY),
                false => 1,
            },
            float_targets: core_or("EXT_color_buffer_float"),
            float32_filtering: core_or("OES_texture_float_linear"),
            float32_blending: core_or("EXT_float_blend"),
        }
    }
}
