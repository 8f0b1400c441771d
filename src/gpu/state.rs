//! The fixed-function state of a draw, as plain data. Each enum's value is its GL constant.

use glam::Vec4;

/// How draws are tested, culled and blended. The default is WebGL's: everything off.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let solid = RenderState {
///     depth_test: Some(Compare::Less),
///     cull: Some(Face::Back),
///     ..Default::default()
/// };
/// gl.set_state(RenderState { blend: Some(Blend::ALPHA), depth_write: false, ..solid });
/// assert_eq!(gl.state().cull, Some(Face::Back));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "enable", alias = "disable")]
pub struct RenderState {
    /// Keeps a fragment only if its depth passes this comparison with the stored depth.
    #[doc(alias = "depthFunc")]
    pub depth_test: Option<Compare>,
    /// Whether fragments that pass the depth test store their depth.
    #[doc(alias = "depthMask")]
    pub depth_write: bool,
    /// Leaves out the triangles that show this side to the camera.
    #[doc(alias = "cullFace")]
    pub cull: Option<Face>,
    /// The order of a triangle's corners, seen from its front.
    pub front_face: Winding,
    /// Mixes the shader's colour with the stored one.
    pub blend: Option<Blend>,
    /// Whether red, green, blue and alpha are written.
    #[doc(alias = "colorMask")]
    pub color_write: [bool; 4],
    /// Confines draws, clears and blits to a rectangle.
    pub scissor: Option<Rect>,
    /// Tests and updates the stencil buffer.
    pub stencil: Option<Stencil>,
    /// Adds a small offset to the depth of triangles.
    pub polygon_offset: Option<PolygonOffset>,
    /// Lets alpha choose how many samples a fragment covers.
    pub alpha_to_coverage: bool,
    /// Runs only the vertex shader, as transform feedback often wants. Clears still apply.
    pub rasterizer_discard: bool,
}

impl Default for RenderState {
    fn default() -> Self {
        Self {
            depth_test: None,
            depth_write: true,
            cull: None,
            front_face: Winding::CounterClockwise,
            blend: None,
            color_write: [true; 4],
            scissor: None,
            stencil: None,
            polygon_offset: None,
            alpha_to_coverage: false,
            rasterizer_discard: false,
        }
    }
}

/// A rectangle of pixels, measured from the bottom left as in GL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// The rectangle whose bottom-left corner is at `x`, `y`.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub(super) fn of_size((width, height): (u32, u32)) -> Self {
        Self::new(0, 0, width, height)
    }

    /// The smallest rectangle around two that lie within a texture.
    pub(super) fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        let right = (self.x + self.width as i32).max(other.x + other.width as i32);
        let top = (self.y + self.height as i32).max(other.y + other.height as i32);
        Self::new(x, y, (right - x) as u32, (top - y) as u32)
    }

    pub(super) fn fits(self, (width, height): (u32, u32)) -> bool {
        let fits = |start: i32, length: u32, limit: u32| {
            start >= 0 && start as u64 + u64::from(length) <= u64::from(limit)
        };
        fits(self.x, self.width, width) && fits(self.y, self.height, height)
    }

    /// x, y, width and height, held far enough from overflow for any driver's arithmetic.
    pub(super) fn to_gl(self) -> [i32; 4] {
        const FAR: i32 = 1 << 24;
        let length = |length: u32| length.min(2 * FAR as u32) as i32;
        [self.x.clamp(-FAR, FAR), self.y.clamp(-FAR, FAR), length(self.width), length(self.height)]
    }
}

/// Declares an enum whose values are GL's constants, and searchable by their names.
macro_rules! gl_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $constant:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum $name {
            $(#[doc = concat!("`gl.", stringify!($constant), "`")] $variant = glow::$constant,)+
        }
    };
}

gl_enum! {
    /// How a new value must compare with the stored one to pass.
    Compare {
        Never = NEVER,
        Less = LESS,
        Equal = EQUAL,
        LessEqual = LEQUAL,
        Greater = GREATER,
        NotEqual = NOTEQUAL,
        GreaterEqual = GEQUAL,
        Always = ALWAYS,
    }
}

gl_enum! {
    /// A side of a triangle.
    Face {
        Front = FRONT,
        Back = BACK,
    }
}

gl_enum! {
    /// The order of a triangle's corners on the screen.
    Winding {
        CounterClockwise = CCW,
        Clockwise = CW,
    }
}

gl_enum! {
    /// What a colour is multiplied by in blending. `Src` is the shader's, `Dst` the stored one.
    BlendFactor {
        Zero = ZERO,
        One = ONE,
        SrcColor = SRC_COLOR,
        OneMinusSrcColor = ONE_MINUS_SRC_COLOR,
        SrcAlpha = SRC_ALPHA,
        OneMinusSrcAlpha = ONE_MINUS_SRC_ALPHA,
        DstColor = DST_COLOR,
        OneMinusDstColor = ONE_MINUS_DST_COLOR,
        DstAlpha = DST_ALPHA,
        OneMinusDstAlpha = ONE_MINUS_DST_ALPHA,
        ConstantColor = CONSTANT_COLOR,
        OneMinusConstantColor = ONE_MINUS_CONSTANT_COLOR,
        ConstantAlpha = CONSTANT_ALPHA,
        OneMinusConstantAlpha = ONE_MINUS_CONSTANT_ALPHA,
        SrcAlphaSaturate = SRC_ALPHA_SATURATE,
    }
}

gl_enum! {
    /// How the two multiplied colours are combined.
    #[doc(alias = "blendEquation")]
    BlendOp {
        Add = FUNC_ADD,
        Subtract = FUNC_SUBTRACT,
        ReverseSubtract = FUNC_REVERSE_SUBTRACT,
        Min = MIN,
        Max = MAX,
    }
}

gl_enum! {
    /// What happens to a stored stencil value.
    StencilOp {
        Keep = KEEP,
        Zero = ZERO,
        Replace = REPLACE,
        Increment = INCR,
        IncrementWrap = INCR_WRAP,
        Decrement = DECR,
        DecrementWrap = DECR_WRAP,
        Invert = INVERT,
    }
}

/// The blend of some channels: `op(src × the shader's value, dst × the stored value)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct BlendFunction {
    pub src: BlendFactor,
    pub dst: BlendFactor,
    pub op: BlendOp,
}

impl BlendFunction {
    /// A function with these factors that adds the two products.
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        Self { src, dst, op: BlendOp::Add }
    }
}

/// How a shader's colour is mixed with the stored one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "blendFuncSeparate")]
pub struct Blend {
    /// How red, green and blue are mixed.
    pub color: BlendFunction,
    /// How alpha is mixed.
    pub alpha: BlendFunction,
    /// The colour of the `Constant` factors, from 0 to 1.
    #[doc(alias = "blendColor")]
    pub constant: Vec4,
}

impl Blend {
    /// Ordinary transparency. What was opaque stays opaque.
    pub const ALPHA: Self = Self {
        color: BlendFunction::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha),
        ..Self::PREMULTIPLIED
    };
    /// Transparency for colours that are already multiplied by their alpha.
    pub const PREMULTIPLIED: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    /// Adds the shader's colour to the stored one, as light adds up.
    pub const ADD: Self = Self::new(BlendFactor::One, BlendFactor::One);

    /// The same factors for colour and alpha.
    #[doc(alias = "blendFunc")]
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        let function = BlendFunction::new(src, dst);
        Self { color: function, alpha: function, constant: Vec4::ZERO }
    }

    /// The same blend with another operation, for colour and alpha.
    #[must_use]
    pub const fn with_op(mut self, op: BlendOp) -> Self {
        (self.color.op, self.alpha.op) = (op, op);
        self
    }
}

/// The stencil test. The default passes everything and changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "stencilFunc", alias = "stencilMask")]
pub struct Stencil {
    /// How `reference` must compare with the stored value.
    pub compare: Compare,
    /// The value to compare, and the one that [`StencilOp::Replace`] writes.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
    /// What happens to the stored value.
    pub ops: StencilOps,
    /// What happens for back faces, if that differs.
    pub back_ops: Option<StencilOps>,
}

impl Default for Stencil {
    fn default() -> Self {
        Self {
            compare: Compare::Always,
            reference: 0,
            read_mask: u8::MAX,
            write_mask: u8::MAX,
            ops: StencilOps::default(),
            back_ops: None,
        }
    }
}

/// What happens to a stored stencil value after each outcome of the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "stencilOp")]
pub struct StencilOps {
    /// What happens if the stencil test fails.
    pub fail: StencilOp,
    /// What happens if the stencil test passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// What happens if both tests pass.
    pub pass: StencilOp,
}

impl Default for StencilOps {
    fn default() -> Self {
        Self { fail: StencilOp::Keep, depth_fail: StencilOp::Keep, pass: StencilOp::Keep }
    }
}

/// What is added to a triangle's depth, to keep it clear of another in the same plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PolygonOffset {
    /// This is multiplied by how steeply the triangle's depth changes across the screen.
    pub factor: f32,
    /// This is multiplied by the smallest step of the depth buffer.
    pub units: f32,
}
