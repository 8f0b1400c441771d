//! The guard through which GL is called, and the cache that sets nothing twice.

use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;

use super::capabilities::{Capabilities, InternalLimits};
use super::connection::{Bound, BoundObjects, Connection};
use super::quirks::{Flush, Quirks};
use crate::error::{Result, fail};
use crate::gpu::state::Rect;
use crate::platform::Backend;

/// The most bytes in a buffer or a texture: what GL's 32-bit sizes can hold.
pub const MAX_BYTES: usize = i32::MAX as usize;

/// Allocations from this size on are worth a wait for the driver's answer.
const LARGE_BYTES: usize = 64 << 20;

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

/// Proof that a context is current. Only through it can `glow` be called.
///
/// No user code runs while one exists, so nothing can make another context current meanwhile.
/// That is what "the context is current" stands on in the safety comments of this folder.
pub struct Gl<'a>(pub(super) &'a mut Connection);

impl Deref for Gl<'_> {
    type Target = glow::Context;

    #[inline]
    fn deref(&self) -> &glow::Context {
        &self.0.raw
    }
}

/// Stores `wanted` and says whether GL has to be told.
#[inline]
fn changes<T: PartialEq>(cached: &mut Option<T>, wanted: Option<T>) -> bool {
    let changes = wanted.is_none() || *cached != wanted;
    *cached = wanted;
    changes
}

impl<'a> Gl<'a> {
    /// Makes the context current. On Linux, even asking whether it is costs a system call.
    pub fn enter(connection: &'a mut Connection) -> Result<Self> {
        connection.check_access()?;
        connection.driver.make_current()?;
        Ok(Self(connection))
    }

    pub fn caps(&self) -> &Capabilities {
        &self.0.caps
    }

    /// Which kind of GL this is. A page knows without asking, and so leaves the others' code out.
    #[inline]
    pub fn backend(&self) -> Backend {
        if cfg!(target_arch = "wasm32") { Backend::WebGl } else { self.0.caps.backend }
    }

    pub fn internal_limits(&self) -> &InternalLimits {
        &self.0.internal_limits
    }

    pub fn quirks(&self) -> &Quirks {
        &self.0.quirks
    }

    pub fn can_be_lost(&self) -> bool {
        self.0.can_be_lost
    }

    pub fn is_lost(&self) -> bool {
        self.0.driver.is_lost()
    }

    /// The `glow` context, for a program's own `unsafe` code. Call [`reset`](Self::reset) afterwards.
    pub fn raw(&self) -> Rc<glow::Context> {
        self.0.raw.clone()
    }

    /// The queries that have begun and not ended, each with its target.
    pub fn running_queries(&mut self) -> &mut Vec<(u32, glow::Query)> {
        &mut self.0.running_queries
    }

    pub fn count_upload(&mut self, bytes: usize) {
        self.0.bytes_uploaded += bytes as u64;
    }

    /// Flushes after a large upload, so that a browser works on it while we make our copy.
    pub fn start_upload(&self, bytes: usize) {
        if bytes >= 1 << 20 && self.can_be_lost() {
            // SAFETY: the context is current.
            unsafe { self.flush() }
        }
    }

    /// Notes that `vertices` were drawn, and flushes a driver that would not start on them.
    #[inline]
    pub fn flush_if_due(&mut self, vertices: u64, queue_was_full: bool) {
        self.0.unflushed_vertices = self.0.unflushed_vertices.saturating_add(vertices);
        let flush = match self.0.quirks.flush {
            Flush::Never => false,
            Flush::FullQueues => queue_was_full,
            Flush::Vertices(limit) => self.0.unflushed_vertices >= limit,
        };
        if flush {
            self.0.unflushed_vertices = 0;
            // SAFETY: the context is current.
            unsafe { self.flush() }
        }
    }

    /// A new object, or `None` while the context is lost, when every call is ignored anyway.
    pub fn created<T>(&self, object: Result<T, String>) -> Result<Option<T>> {
        #[cfg(test)]
        if let Some(left) = self.0.fail_after.get() {
            self.0.fail_after.set(left.checked_sub(1));
            if left == 0 {
                fail!(Context, "The GL driver made no object: the test said so.");
            }
        }
        match object {
            Ok(object) => Ok(Some(object)),
            Err(_) if self.is_lost() => Ok(None),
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
        let objects = &mut self.0.bound.objects;
        *objects = BoundObjects { samplers: objects.samplers, ..BoundObjects::default() };
    }

    /// Deletes the objects that were made for the library's own work.
    pub fn delete_helpers(&mut self) {
        let helpers = std::mem::take(&mut self.0.helpers);
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            if let Some(vertex_array) = helpers.vertex_array {
                self.delete_vertex_array(vertex_array);
            }
            if let Some(program) = helpers.copy_program {
                self.delete_program(program);
            }
            for framebuffer in helpers.framebuffers.into_iter().flatten() {
                self.delete_framebuffer(framebuffer);
            }
        }
    }

    /// Gives GL WebGL's defaults for all that the library never sets, after others have used it.
    pub fn reset(&mut self) {
        self.0.bound = Bound::default();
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
            for unit in 0..self.caps().max_samplers {
                self.bind_sampler(unit, None);
            }
            self.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            self.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            self.disable(glow::SAMPLE_COVERAGE);
            if self.backend() == Backend::Gl {
                self.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            }
        }
        self.set_depth_range(0.0, 1.0);
    }

    pub fn set_depth_range(&self, near: f32, far: f32) {
        // SAFETY: the context is current, and each back end has the call that it is given.
        unsafe {
            match self.backend() {
                Backend::Gl => self.depth_range_f64(near.into(), far.into()),
                _ => self.depth_range_f32(near, far),
            }
        }
    }

    /// Must be on for sRGB textures, and off for a window, which may be sRGB without being asked.
    pub fn set_srgb_encoding(&self, on: bool) {
        if self.backend() == Backend::Gl {
            self.switch(glow::FRAMEBUFFER_SRGB, on);
        }
    }

    /// The switches that make this back end behave as WebGL does.
    pub fn fixed_switches(&self) -> &'static [(u32, bool)] {
        match self.backend() {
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
        match self.backend() {
            Backend::WebGl => &[(UNPACK_FLIP_Y_WEBGL, 0), (UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0)],
            _ => &[],
        }
    }

    pub fn switch(&self, name: u32, on: bool) {
        // SAFETY: the context is current.
        unsafe { if on { self.enable(name) } else { self.disable(name) } }
    }

    pub fn set_framebuffer(&mut self, framebuffer: Option<glow::Framebuffer>) {
        if changes(&mut self.0.bound.objects.framebuffer, framebuffer) {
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
        self.0.bound.objects.framebuffer = None;
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            self.bind_framebuffer(glow::READ_FRAMEBUFFER, from);
            self.bind_framebuffer(glow::DRAW_FRAMEBUFFER, to);
        }
    }

    #[inline]
    pub fn set_program(&mut self, program: Option<glow::Program>) {
        if changes(&mut self.0.bound.objects.program, program) {
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.use_program(program) }
        }
    }

    #[inline]
    pub fn set_vertex_array(&mut self, vertex_array: Option<glow::VertexArray>) {
        if changes(&mut self.0.bound.objects.vertex_array, vertex_array) {
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.bind_vertex_array(vertex_array) }
        }
    }

    /// Binds a vertex array that belongs to no mesh.
    pub fn set_spare_vertex_array(&mut self) -> Result<()> {
        if self.0.helpers.vertex_array.is_none() {
            // SAFETY: the context is current.
            self.0.helpers.vertex_array = self.created(unsafe { self.create_vertex_array() })?;
        }
        self.set_vertex_array(self.0.helpers.vertex_array);
        Ok(())
    }

    #[inline]
    pub fn set_texture(&mut self, unit: u32, target: u32, texture: Option<glow::Texture>) {
        if changes(&mut self.0.bound.objects.textures[unit as usize], texture) {
            self.set_unit(unit);
            // SAFETY: the context is current, and the object is its own.
            unsafe { self.bind_texture(target, texture) }
        }
    }

    /// Binds a sampler object to a unit. With `None`, the texture's own options apply.
    #[inline]
    pub fn set_sampler(&mut self, unit: u32, sampler: Option<glow::Sampler>) {
        let units_with_samplers = &mut self.0.bound.objects.samplers;
        let bit = 1 << unit;
        if sampler.is_some() {
            *units_with_samplers |= bit;
        } else if *units_with_samplers & bit != 0 {
            *units_with_samplers &= !bit;
        } else {
            return;
        }
        // SAFETY: the context is current, and the object is its own.
        unsafe { self.bind_sampler(unit, sampler) }
    }

    /// Binds a texture so that the next calls on `target` change it.
    pub fn edit_texture(&mut self, target: u32, texture: Option<glow::Texture>) {
        self.set_unit(0);
        self.set_texture(0, target, texture);
    }

    #[inline]
    fn set_unit(&mut self, unit: u32) {
        if changes(&mut self.0.bound.objects.unit, Some(unit)) {
            // SAFETY: the context is current, and linking kept units within its limit.
            unsafe { self.active_texture(glow::TEXTURE0 + unit) }
        }
    }

    /// Binds `len` bytes of a buffer, from `offset` on, for a uniform block.
    pub fn set_block(&mut self, binding: u32, buffer: Option<glow::Buffer>, offset: u32, len: u32) {
        let range = buffer.map(|buffer| (buffer, offset, len));
        if changes(&mut self.0.bound.objects.blocks[binding as usize], range) {
            let target = glow::UNIFORM_BUFFER;
            // SAFETY: the context is current, and linking kept bindings within its limit.
            unsafe {
                match buffer {
                    Some(_) => {
                        self.bind_buffer_range(target, binding, buffer, offset as i32, len as i32)
                    }
                    None => self.bind_buffer_base(target, binding, None),
                }
            }
        }
    }

    /// Unbinds a buffer everywhere outside vertex arrays, as WebGL demands before a capture.
    pub fn release_buffer(&mut self, buffer: Option<glow::Buffer>) {
        for binding in 0..self.caps().max_uniform_blocks {
            let bound = self.0.bound.objects.blocks[binding as usize];
            if bound.is_none_or(|(bound, ..)| Some(bound) == buffer) {
                self.set_block(binding, None, 0, 0);
            }
        }
        for target in [glow::ARRAY_BUFFER, glow::UNIFORM_BUFFER] {
            // SAFETY: the context is current.
            unsafe { self.bind_buffer(target, None) }
        }
    }

    pub fn set_viewport(&mut self, viewport: Rect) {
        if changes(&mut self.0.bound.viewport, Some(viewport)) {
            let [x, y, width, height] = viewport.to_gl();
            // SAFETY: the context is current, and the size is not negative.
            unsafe { self.viewport(x, y, width, height) }
        }
    }

    /// Sets the index that restarts a strip. ES and WebGL always use the type's top value.
    #[inline]
    pub fn set_restart(&mut self, index: Option<u32>) {
        if self.0.restart_index.is_some() && changes(&mut self.0.bound.restart, Some(index)) {
            self.switch(glow::PRIMITIVE_RESTART, index.is_some());
            self.set_restart_index(index.unwrap_or(0));
        }
    }

    pub(super) fn set_restart_index(&self, index: u32) {
        if let Some(restart_index) = self.0.restart_index {
            // SAFETY: the context is current, and the function was loaded for it.
            unsafe { restart_index(index) }
        }
    }

    /// Chooses the provoking vertex, from which `flat` varyings come: the first, or WebGL's last.
    ///
    /// Browsers offer the choice on Metal and Direct3D, which otherwise rewrite the indices or add
    /// a geometry shader.
    pub fn set_first_vertex_provokes(&self, _first: bool) {
        #[cfg(target_arch = "wasm32")]
        if self.supported_extensions().contains("WEBGL_provoking_vertex") {
            use wasm_bindgen::prelude::*;

            #[wasm_bindgen]
            extern "C" {
                type ProvokingVertex;
                #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
                fn set(this: &ProvokingVertex, convention: u32);
            }
            if let Ok(Some(extension)) =
                self.0.driver.webgl().get_extension("WEBGL_provoking_vertex")
            {
                let convention = if _first {
                    glow::FIRST_VERTEX_CONVENTION
                } else {
                    glow::LAST_VERTEX_CONVENTION
                };
                extension.unchecked_ref::<ProvokingVertex>().set(convention);
            }
        }
    }
}
