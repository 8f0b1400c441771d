//! GL behind a cache, so that nothing is set twice.

use std::ops::Deref;
use std::rc::Rc;

use glam::Vec4;
use glow::HasContext;

use super::{Capabilities, Rect, RenderState, Stencil};
use crate::error::{Result, fail};
use crate::platform::{Backend, Driver};

/// The most bytes in a buffer or a texture: what GL's 32-bit sizes can hold.
pub(super) const MAX_BYTES: usize = i32::MAX as usize;

/// Allocations from this size on are worth a wait for the driver's answer.
const LARGE_BYTES: usize = 64 << 20;

/// How many vertices [`Gl::pace`] lets llvmpipe gather.
const VERTICES_PER_FLUSH: u64 = 16_384;

/// The one call that glow lacks. Desktop GL 3.3 needs it to restart strips.
type RestartIndex = unsafe extern "system" fn(u32);

/// The calls of one context.
///
/// Only code that runs after `Device::activate` may use it. That is what "the context is
/// current" stands on in the safety comments of this folder.
pub(super) struct Gl {
    pub raw: Rc<glow::Context>,
    pub driver: Rc<Driver>,
    pub caps: Capabilities,
    restart_index: Option<RestartIndex>,
    bound: Bound,
    pace: Pace,
}

/// When to flush, so that the driver draws while the program goes on.
enum Pace {
    /// Unless flushing is known to pay: on a tiled GPU it writes the whole target out.
    Never,
    /// NVIDIA starts on its own only after many commands, and a merged run is few.
    FullRuns,
    /// llvmpipe's threads fill nothing until a flush. This counts the vertices since the last.
    Vertices(u64),
}

/// What GL holds. `None` is "unknown", so the next request goes through.
#[derive(Default)]
struct Bound {
    state: Option<RenderState>,
    viewport: Option<Rect>,
    framebuffer: Option<glow::Framebuffer>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    unit: Option<u32>,
    textures: [Option<glow::Texture>; 32],
    blocks: [Option<glow::Buffer>; 24],
    restart: Option<Option<u32>>,
}

/// Stores `wanted` and says whether GL has to be told.
fn changes<T: PartialEq>(cached: &mut Option<T>, wanted: Option<T>) -> bool {
    let changes = wanted.is_none() || *cached != wanted;
    *cached = wanted;
    changes
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.raw
    }
}

impl Gl {
    /// # Safety
    /// The driver's context must be current, and `load` must give its functions.
    #[cfg(not(target_arch = "wasm32"))]
    pub unsafe fn from_loader(
        driver: Rc<Driver>,
        mut load: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void,
    ) -> Self {
        // SAFETY: the caller vouches for the loader; a null pointer becomes `None`.
        unsafe {
            let restart_index = match driver.backend() {
                Backend::Gl => {
                    let address = load(c"glPrimitiveRestartIndex");
                    std::mem::transmute::<*const std::ffi::c_void, Option<RestartIndex>>(address)
                }
                _ => None,
            };
            let raw = Rc::new(glow::Context::from_loader_function_cstr(load));
            let caps = Capabilities::query(&raw, driver.backend());
            Self::new(raw, driver, caps, restart_index)
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(driver: Rc<Driver>) -> Result<Self> {
        driver.make_current()?;
        // SAFETY: the context was just made current, and these are its own functions.
        Ok(unsafe { Self::from_loader(driver.clone(), |name| driver.proc_address(name)) })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn load(driver: Rc<Driver>) -> Result<Self> {
        if driver.is_lost() {
            fail!(Context, "The WebGL context is lost; try again once it is restored.");
        }
        let raw = Rc::new(glow::Context::from_webgl2_context(driver.webgl().clone()));
        // SAFETY: a WebGL context is always current.
        let caps = unsafe { Capabilities::query(&raw, Backend::WebGl) };
        Ok(Self::new(raw, driver, caps, None))
    }

    fn new(
        raw: Rc<glow::Context>,
        driver: Rc<Driver>,
        caps: Capabilities,
        restart_index: Option<RestartIndex>,
    ) -> Self {
        let pace = match &caps.renderer {
            name if name.contains("llvmpipe") => Pace::Vertices(0),
            name if name.starts_with("NVIDIA") => Pace::FullRuns,
            _ => Pace::Never,
        };
        Self { raw, driver, caps, restart_index, bound: Bound::default(), pace }
    }

    /// Notes that a run of `vertices` was drawn, and whether it was a full one.
    pub fn pace(&mut self, vertices: u64, full: bool) {
        let flush = match &mut self.pace {
            Pace::Never => false,
            Pace::FullRuns => full,
            Pace::Vertices(unflushed) => {
                let total = unflushed.saturating_add(vertices);
                *unflushed = if total < VERTICES_PER_FLUSH { total } else { 0 };
                total >= VERTICES_PER_FLUSH
            }
        };
        if flush {
            // SAFETY: the context is current.
            unsafe { self.flush() }
        }
    }

    /// Whether the context can be lost, so that resources must keep their data.
    pub fn can_be_lost(&self) -> bool {
        cfg!(target_arch = "wasm32")
    }

    /// A new object, or `None` while the context is lost, when every call is ignored anyway.
    pub fn created<T>(&self, object: Result<T, String>) -> Result<Option<T>> {
        match object {
            Ok(object) => Ok(Some(object)),
            Err(_) if self.driver.is_lost() => Ok(None),
            Err(cause) => fail!(Context, "The GL driver made no object: {cause}"),
        }
    }

    /// Reports a large allocation that the driver could not make.
    pub fn check_allocation(&self, bytes: usize) -> Result<()> {
        // SAFETY: the context is current.
        if bytes >= LARGE_BYTES && unsafe { self.get_error() } == glow::OUT_OF_MEMORY {
            fail!(Limit, "The GL driver has no room for {} MiB more.", bytes >> 20);
        }
        Ok(())
    }

    /// Forgets which objects are bound. A deleted object's name can come back as another's.
    pub fn forget_objects(&mut self) {
        let Bound { state, viewport, restart, .. } = self.bound;
        self.bound = Bound { state, viewport, restart, ..Bound::default() };
    }

    /// Gives GL WebGL's defaults for all that the library never sets, after others have used it.
    pub fn reset(&mut self) {
        self.bound = Bound::default();
        // SAFETY: the context is current, and each name exists on the back end it is used for.
        unsafe {
            for (name, value) in PIXEL_STORE {
                self.pixel_store_i32(name, value);
            }
            for &(name, value) in self.pixel_store_extras() {
                self.pixel_store_i32(name, value);
            }
            for &(switch, on) in self.fixed_switches() {
                self.switch(switch, on);
            }
            for unit in 0..self.caps.max_samplers {
                self.bind_sampler(unit, None);
            }
            self.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            self.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            self.disable(glow::SAMPLE_COVERAGE);
            if self.caps.backend == Backend::Gl {
                self.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            }
        }
        self.set_depth_range(0.0, 1.0);
    }

    pub fn set_depth_range(&self, near: f32, far: f32) {
        // SAFETY: the context is current, and each back end has the call that it is given.
        unsafe {
            match self.caps.backend {
                Backend::Gl => self.depth_range_f64(near.into(), far.into()),
                _ => self.depth_range_f32(near, far),
            }
        }
    }

    /// Must be on for sRGB textures, and off for a window, which may be sRGB without being asked.
    pub fn set_srgb_encoding(&self, on: bool) {
        if self.caps.backend == Backend::Gl {
            self.switch(glow::FRAMEBUFFER_SRGB, on);
        }
    }

    /// The switches that make this back end behave as WebGL does.
    pub fn fixed_switches(&self) -> &'static [(u32, bool)] {
        match self.caps.backend {
            Backend::Gl => &[
                (glow::PROGRAM_POINT_SIZE, true),
                (glow::TEXTURE_CUBE_MAP_SEAMLESS, true),
                (glow::MULTISAMPLE, true),
                (glow::FRAMEBUFFER_SRGB, true),
                (glow::PRIMITIVE_RESTART, false),
                (glow::DEPTH_CLAMP, false),
                (glow::COLOR_LOGIC_OP, false),
            ],
            Backend::Gles => &[(glow::PRIMITIVE_RESTART_FIXED_INDEX, true)],
            Backend::WebGl => &[],
        }
    }

    pub fn pixel_store_extras(&self) -> &'static [(u32, i32)] {
        const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;
        const UNPACK_PREMULTIPLY_ALPHA_WEBGL: u32 = 0x9241;
        match self.caps.backend {
            Backend::WebGl => &[(UNPACK_FLIP_Y_WEBGL, 0), (UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0)],
            _ => &[],
        }
    }

    pub fn switch(&self, name: u32, on: bool) {
        // SAFETY: the context is current.
        unsafe { if on { self.enable(name) } else { self.disable(name) } }
    }

    pub fn set_framebuffer(&mut self, framebuffer: Option<glow::Framebuffer>) {
        if changes(&mut self.bound.framebuffer, framebuffer) {
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.bind_framebuffer(glow::FRAMEBUFFER, framebuffer) }
        }
    }

    /// Binds the two ends of a blit.
    pub fn set_framebuffers(
        &mut self,
        from: Option<glow::Framebuffer>,
        to: Option<glow::Framebuffer>,
    ) {
        self.bound.framebuffer = None;
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            self.bind_framebuffer(glow::READ_FRAMEBUFFER, from);
            self.bind_framebuffer(glow::DRAW_FRAMEBUFFER, to);
        }
    }

    pub fn set_program(&mut self, program: Option<glow::Program>) {
        if changes(&mut self.bound.program, program) {
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.use_program(program) }
        }
    }

    pub fn set_vertex_array(&mut self, vertex_array: Option<glow::VertexArray>) {
        if changes(&mut self.bound.vertex_array, vertex_array) {
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.bind_vertex_array(vertex_array) }
        }
    }

    pub fn set_texture(&mut self, unit: u32, target: u32, texture: Option<glow::Texture>) {
        if changes(&mut self.bound.textures[unit as usize], texture) {
            self.set_unit(unit);
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.bind_texture(target, texture) }
        }
    }

    /// Binds a texture so that the next calls on `target` change it.
    pub fn edit_texture(&mut self, target: u32, texture: Option<glow::Texture>) {
        self.set_unit(0);
        self.set_texture(0, target, texture);
    }

    fn set_unit(&mut self, unit: u32) {
        if changes(&mut self.bound.unit, Some(unit)) {
            // SAFETY: the context is current, and linking kept units within its limit.
            unsafe { self.active_texture(glow::TEXTURE0 + unit) }
        }
    }

    pub fn set_block(&mut self, binding: u32, buffer: Option<glow::Buffer>) {
        if changes(&mut self.bound.blocks[binding as usize], buffer) {
            // SAFETY: the context is current, and linking kept bindings within its limit.
            unsafe { self.bind_buffer_base(glow::UNIFORM_BUFFER, binding, buffer) }
        }
    }

    /// Unbinds a buffer everywhere outside vertex arrays, as WebGL demands before a capture.
    pub fn release_buffer(&mut self, buffer: Option<glow::Buffer>) {
        for binding in 0..self.caps.max_uniform_blocks {
            if self.bound.blocks[binding as usize].is_none_or(|bound| Some(bound) == buffer) {
                self.set_block(binding, None);
            }
        }
        for target in [glow::ARRAY_BUFFER, glow::UNIFORM_BUFFER] {
            // SAFETY: the context is current.
            unsafe { self.bind_buffer(target, None) }
        }
    }

    pub fn set_viewport(&mut self, viewport: Rect) {
        if changes(&mut self.bound.viewport, Some(viewport)) {
            let [x, y, width, height] = viewport.to_gl();
            // SAFETY: the context is current, and the size is not negative.
            unsafe { self.viewport(x, y, width, height) }
        }
    }

    /// Sets the index that restarts a strip. ES and WebGL always use the type's top value.
    pub fn set_restart(&mut self, index: Option<u32>) {
        if self.restart_index.is_some() && changes(&mut self.bound.restart, Some(index)) {
            self.switch(glow::PRIMITIVE_RESTART, index.is_some());
            self.set_restart_index(index.unwrap_or(0));
        }
    }

    pub fn set_restart_index(&self, index: u32) {
        // SAFETY: the context is current, and the function was loaded for it.
        self.restart_index.inspect(|restart_index| unsafe { restart_index(index) });
    }

    pub fn set_state(&mut self, new: &RenderState) {
        if self.bound.state.as_ref() == Some(new) {
            return;
        }
        let old = self.bound.state.replace(*new);
        macro_rules! differs {
            ($field:ident) => {
                old.as_ref().is_none_or(|old| old.$field != new.$field)
            };
        }
        // Switches a test on or off if it differs, and gives its settings if they must be sent.
        macro_rules! switched {
            ($field:ident, $name:ident) => {
                if differs!($field) {
                    self.switch(glow::$name, new.$field.is_some());
                    new.$field
                } else {
                    None
                }
            };
        }
        // SAFETY: the context is current, and each enum's value is a constant that its call takes.
        unsafe {
            if let Some(compare) = switched!(depth_test, DEPTH_TEST) {
                self.depth_func(compare as u32);
            }
            if differs!(depth_write) {
                self.depth_mask(new.depth_write);
            }
            if let Some(face) = switched!(cull, CULL_FACE) {
                self.cull_face(face as u32);
            }
            if differs!(front_face) {
                self.front_face(new.front_face as u32);
            }
            if let Some(blend) = switched!(blend, BLEND) {
                let (color, alpha) = (blend.color, blend.alpha);
                let [a, b, c, d] = [color.src, color.dst, alpha.src, alpha.dst].map(|f| f as u32);
                self.blend_func_separate(a, b, c, d);
                self.blend_equation_separate(color.op as u32, alpha.op as u32);
                let [r, g, b, a] = blend.constant.clamp(Vec4::ZERO, Vec4::ONE).to_array();
                self.blend_color(r, g, b, a);
            }
            if differs!(color_write) {
                let [r, g, b, a] = new.color_write;
                self.color_mask(r, g, b, a);
            }
            if let Some(rect) = switched!(scissor, SCISSOR_TEST) {
                let [x, y, width, height] = rect.to_gl();
                self.scissor(x, y, width, height);
            }
            if differs!(stencil) {
                self.switch(glow::STENCIL_TEST, new.stencil.is_some());
                // Sent even with the test off, because the write mask also governs clears.
                self.send_stencil(new.stencil.unwrap_or_default());
            }
            if let Some(offset) = switched!(polygon_offset, POLYGON_OFFSET_FILL) {
                self.polygon_offset(offset.factor, offset.units);
            }
            if differs!(alpha_to_coverage) {
                self.switch(glow::SAMPLE_ALPHA_TO_COVERAGE, new.alpha_to_coverage);
            }
            if differs!(rasterizer_discard) {
                self.switch(glow::RASTERIZER_DISCARD, new.rasterizer_discard);
            }
        }
    }

    /// The state for clears and blits: nothing stands in their way but `scissor`.
    pub fn set_plain_state(&mut self, scissor: Option<Rect>) {
        self.set_state(&RenderState { scissor, ..RenderState::default() });
    }

    fn send_stencil(&self, stencil: Stencil) {
        let Stencil { compare, reference, read_mask, write_mask, ops, back_ops } = stencil;
        // SAFETY: the context is current, and each enum's value is a constant that its call takes.
        unsafe {
            self.stencil_func(compare as u32, reference.into(), read_mask.into());
            self.stencil_mask(write_mask.into());
            for (face, ops) in [(glow::FRONT, ops), (glow::BACK, back_ops.unwrap_or(ops))] {
                let [fail, depth_fail, pass] = [ops.fail, ops.depth_fail, ops.pass];
                self.stencil_op_separate(face, fail as u32, depth_fail as u32, pass as u32);
            }
        }
    }
}

/// Pixels are tightly packed in both directions. The sizes of their slices count on it.
pub(super) const PIXEL_STORE: [(u32, i32); 10] = [
    (glow::UNPACK_ALIGNMENT, 1),
    (glow::UNPACK_ROW_LENGTH, 0),
    (glow::UNPACK_IMAGE_HEIGHT, 0),
    (glow::UNPACK_SKIP_PIXELS, 0),
    (glow::UNPACK_SKIP_ROWS, 0),
    (glow::UNPACK_SKIP_IMAGES, 0),
    (glow::PACK_ALIGNMENT, 1),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_PIXELS, 0),
    (glow::PACK_SKIP_ROWS, 0),
];
