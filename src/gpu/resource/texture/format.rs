//! What a texel is made of, and what each format allows.

use crate::geometry::AttribType;
use crate::glsl::Scalar;
use crate::gpu::backend::{Capabilities, Compression, Quirks};

/// The families of formats. Within one, the rules for filtering and drawing are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Normalized,
    Float16,
    Float32,
    Int,
    Uint,
    Depth,
}

/// A row of the table of formats.
pub(in crate::gpu) struct Layout {
    pub class: Class,
    pub internal: u32,
    pub transfer: u32,
    pub transfer_type: u32,
    /// What the user's pixels are made of.
    pub scalar: AttribType,
    pub channels: usize,
}

macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident: $class:ident $internal:ident $transfer:ident $ty:ident,
        $channels:literal $scalar:ident;)+) => {
        /// How the texels of a texture are stored.
        ///
        /// Pixels are given as `u8` for the 8-bit formats, as `f32` for all float formats, and as
        /// the matching integer for `Ui` and `I`, which need a `usampler` or an `isampler`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TextureFormat {
            $($(#[$doc])* #[doc = concat!("Stored as `gl.", stringify!($internal), "`.")] $name,)+
        }

        impl TextureFormat {
            pub(in crate::gpu) fn layout(self) -> &'static Layout {
                match self {
                    $(Self::$name => &Layout {
                        class: Class::$class,
                        internal: glow::$internal,
                        transfer: glow::$transfer,
                        transfer_type: glow::$ty,
                        scalar: AttribType::$scalar,
                        channels: $channels,
                    },)+
                }
            }
        }
    };
}

formats! {
    R8: Normalized R8 RED UNSIGNED_BYTE, 1 U8;
    Rg8: Normalized RG8 RG UNSIGNED_BYTE, 2 U8;
    Rgb8: Normalized RGB8 RGB UNSIGNED_BYTE, 3 U8;
    Rgba8: Normalized RGBA8 RGBA UNSIGNED_BYTE, 4 U8;
    /// Decoded from sRGB when sampled, and encoded when drawn to.
    Srgba8: Normalized SRGB8_ALPHA8 RGBA UNSIGNED_BYTE, 4 U8;
    /// One byte, sampled as (l, l, l, 1).
    Luminance: Normalized RGBA8 RGBA UNSIGNED_BYTE, 1 U8;
    /// One byte, sampled as (0, 0, 0, a).
    Alpha: Normalized RGBA8 RGBA UNSIGNED_BYTE, 1 U8;
    /// Two bytes, sampled as (l, l, l, a).
    LuminanceAlpha: Normalized RGBA8 RGBA UNSIGNED_BYTE, 2 U8;
    R16F: Float16 R16F RED FLOAT, 1 F32;
    Rg16F: Float16 RG16F RG FLOAT, 2 F32;
    Rgb16F: Float16 RGB16F RGB FLOAT, 3 F32;
    Rgba16F: Float16 RGBA16F RGBA FLOAT, 4 F32;
    R32F: Float32 R32F RED FLOAT, 1 F32;
    Rg32F: Float32 RG32F RG FLOAT, 2 F32;
    Rgb32F: Float32 RGB32F RGB FLOAT, 3 F32;
    Rgba32F: Float32 RGBA32F RGBA FLOAT, 4 F32;
    R8Ui: Uint R8UI RED_INTEGER UNSIGNED_BYTE, 1 U8;
    Rg8Ui: Uint RG8UI RG_INTEGER UNSIGNED_BYTE, 2 U8;
    Rgba8Ui: Uint RGBA8UI RGBA_INTEGER UNSIGNED_BYTE, 4 U8;
    R16Ui: Uint R16UI RED_INTEGER UNSIGNED_SHORT, 1 U16;
    Rg16Ui: Uint RG16UI RG_INTEGER UNSIGNED_SHORT, 2 U16;
    Rgba16Ui: Uint RGBA16UI RGBA_INTEGER UNSIGNED_SHORT, 4 U16;
    R32Ui: Uint R32UI RED_INTEGER UNSIGNED_INT, 1 U32;
    Rg32Ui: Uint RG32UI RG_INTEGER UNSIGNED_INT, 2 U32;
    Rgba32Ui: Uint RGBA32UI RGBA_INTEGER UNSIGNED_INT, 4 U32;
    R8I: Int R8I RED_INTEGER BYTE, 1 I8;
    Rg8I: Int RG8I RG_INTEGER BYTE, 2 I8;
    Rgba8I: Int RGBA8I RGBA_INTEGER BYTE, 4 I8;
    R16I: Int R16I RED_INTEGER SHORT, 1 I16;
    Rg16I: Int RG16I RG_INTEGER SHORT, 2 I16;
    Rgba16I: Int RGBA16I RGBA_INTEGER SHORT, 4 I16;
    R32I: Int R32I RED_INTEGER INT, 1 I32;
    Rg32I: Int RG32I RG_INTEGER INT, 2 I32;
    Rgba32I: Int RGBA32I RGBA_INTEGER INT, 4 I32;
    Depth16: Depth DEPTH_COMPONENT16 DEPTH_COMPONENT UNSIGNED_SHORT, 1 U16;
    Depth24: Depth DEPTH_COMPONENT24 DEPTH_COMPONENT UNSIGNED_INT, 1 U32;
    Depth32F: Depth DEPTH_COMPONENT32F DEPTH_COMPONENT FLOAT, 1 F32;
    Depth24Stencil8: Depth DEPTH24_STENCIL8 DEPTH_STENCIL UNSIGNED_INT_24_8, 1 U32;
    /// Compressed colour with one bit of alpha, also called DXT1.
    Bc1: Normalized COMPRESSED_RGBA_S3TC_DXT1_EXT NONE NONE, 4 U8;
    /// `Bc1`, decoded from sRGB.
    Bc1Srgb: Normalized COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT NONE NONE, 4 U8;
    /// Compressed colour with four bits of alpha, also called DXT3.
    Bc2: Normalized COMPRESSED_RGBA_S3TC_DXT3_EXT NONE NONE, 4 U8;
    /// `Bc2`, decoded from sRGB.
    Bc2Srgb: Normalized COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT NONE NONE, 4 U8;
    /// Compressed colour with smooth alpha, also called DXT5.
    Bc3: Normalized COMPRESSED_RGBA_S3TC_DXT5_EXT NONE NONE, 4 U8;
    /// `Bc3`, decoded from sRGB.
    Bc3Srgb: Normalized COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT NONE NONE, 4 U8;
    /// One compressed channel.
    Bc4: Normalized COMPRESSED_RED_RGTC1 NONE NONE, 4 U8;
    /// Two compressed channels, as for normal maps.
    Bc5: Normalized COMPRESSED_RG_RGTC2 NONE NONE, 4 U8;
    /// The best compressed colour and alpha on desktop GPUs.
    Bc7: Normalized COMPRESSED_RGBA_BPTC_UNORM NONE NONE, 4 U8;
    /// `Bc7`, decoded from sRGB.
    Bc7Srgb: Normalized COMPRESSED_SRGB_ALPHA_BPTC_UNORM NONE NONE, 4 U8;
    /// Compressed colour for phones. It reads ETC1 too.
    Etc2Rgb: Normalized COMPRESSED_RGB8_ETC2 NONE NONE, 4 U8;
    /// `Etc2Rgb`, decoded from sRGB.
    Etc2Srgb: Normalized COMPRESSED_SRGB8_ETC2 NONE NONE, 4 U8;
    /// Compressed colour and alpha for phones.
    Etc2Rgba: Normalized COMPRESSED_RGBA8_ETC2_EAC NONE NONE, 4 U8;
    /// `Etc2Rgba`, decoded from sRGB.
    Etc2Srgba: Normalized COMPRESSED_SRGB8_ALPHA8_ETC2_EAC NONE NONE, 4 U8;
    /// The best compressed colour and alpha on phones.
    Astc4x4: Normalized COMPRESSED_RGBA_ASTC_4x4_KHR NONE NONE, 4 U8;
    /// `Astc4x4`, decoded from sRGB.
    Astc4x4Srgb: Normalized COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR NONE NONE, 4 U8;
}

impl TextureFormat {
    pub(in crate::gpu) fn class(self) -> Class {
        self.layout().class
    }

    /// For a compressed format, its scheme and the bytes in a block of 4 × 4 texels.
    pub(in crate::gpu) fn compression(self) -> Option<(Compression, u64)> {
        Some(match self {
            Self::Bc1 => (Compression::S3tc, 8),
            Self::Bc2 | Self::Bc3 => (Compression::S3tc, 16),
            Self::Bc1Srgb => (Compression::S3tcSrgb, 8),
            Self::Bc2Srgb | Self::Bc3Srgb => (Compression::S3tcSrgb, 16),
            Self::Bc4 => (Compression::Rgtc, 8),
            Self::Bc5 => (Compression::Rgtc, 16),
            Self::Bc7 | Self::Bc7Srgb => (Compression::Bptc, 16),
            Self::Etc2Rgb | Self::Etc2Srgb => (Compression::Etc2, 8),
            Self::Etc2Rgba | Self::Etc2Srgba => (Compression::Etc2, 16),
            Self::Astc4x4 | Self::Astc4x4Srgb => (Compression::Astc, 16),
            _ => return None,
        })
    }

    /// Whether a device can sample this format. Only compressed formats differ between devices.
    pub fn is_supported(self, capabilities: &Capabilities) -> bool {
        self.compression().is_none_or(|(scheme, _)| capabilities.has_compression(scheme))
    }

    /// The format that GL is asked for in its place.
    pub(in crate::gpu) fn stored_as(self, quirks: &Quirks) -> Self {
        if self == Self::Depth16 && quirks.widens_depth16 { Self::Depth24 } else { self }
    }

    /// The size of width × height × layers texels as they are handed to GL.
    pub(super) fn bytes_of(self, extent: [u32; 3]) -> u64 {
        let [width, height, layers] = extent.map(u64::from);
        match self.compression() {
            Some((_, block)) => width.div_ceil(4) * height.div_ceil(4) * layers * block,
            None => width * height * layers * self.transfer_bytes() as u64,
        }
    }

    /// What a shader reads from this format, and must write to it.
    pub(in crate::gpu) fn shader_scalar(self) -> Scalar {
        match self.class() {
            Class::Int => Scalar::Int,
            Class::Uint => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// Desktop GL lacks these three and WebGL2 cannot swizzle, so they are expanded to RGBA.
    pub(super) fn is_expanded(self) -> bool {
        matches!(self, Self::Luminance | Self::Alpha | Self::LuminanceAlpha)
    }

    /// The size of a texel as it is handed to GL.
    pub(super) fn transfer_bytes(self) -> usize {
        if self.is_expanded() { 4 } else { self.layout().channels * self.layout().scalar.bytes() }
    }

    /// Four bytes of a new texture: zero, or the far plane for depth, as in a browser.
    pub(super) fn blank(self) -> u32 {
        match self {
            Self::Depth16 | Self::Depth24 => u32::MAX,
            Self::Depth24Stencil8 => u32::MAX << 8,
            Self::Depth32F => 1f32.to_bits(),
            _ => 0,
        }
    }

    /// Why this format cannot be drawn to, if it cannot.
    pub(in crate::gpu) fn not_drawable(self, caps: &Capabilities) -> Option<&'static str> {
        match self.class() {
            _ if self.compression().is_some() => Some("it is compressed; use Rgba8"),
            _ if self.is_expanded() => Some("WebGL allows it only for sampling; use R8 or Rgba8"),
            Class::Float16 | Class::Float32 if self.layout().channels == 3 => {
                Some("WebGL allows it only for sampling; use the RGBA format")
            }
            Class::Float16 | Class::Float32 if !caps.float_targets => {
                Some("this device lacks `Capabilities::float_targets`; use Rgba8")
            }
            _ => None,
        }
    }
}
