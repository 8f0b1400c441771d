//! Making a context and its screen.

use std::rc::Rc;

use super::context::Context;
use super::render_target::picture_options;
use crate::asset::Filter;
use crate::error::{Result, fail};
use crate::gpu::backend::{Connection, Gl};
use crate::gpu::device::{Current, Device, Screen};
use crate::gpu::resource::{
    FramebufferEntry, TextureEntry, TextureFormat, TextureOptions, check_target_size,
};
use crate::platform::{Driver, MAY_EXPLAIN_UNASKED, explanations_on};

impl Context {
    /// A context with no window: RGBA8 with depth and stencil, and no multisampling.
    pub fn headless(width: u32, height: u32) -> Result<Self> {
        let context = Self::on_driver(Rc::new(Driver::headless()?), width, height, 1)?;
        if context.size() != (width, height) {
            let limit = context.capabilities().max_texture_size;
            fail!(Limit, "A screen of {width} × {height} is impossible; sides are 1 to {limit}.");
        }
        if MAY_EXPLAIN_UNASKED && explanations_on() {
            context.set_explaining(true);
        }
        Ok(context)
    }

    pub(crate) fn on_driver(
        driver: Rc<Driver>,
        width: u32,
        height: u32,
        samples: u32,
    ) -> Result<Self> {
        let mut connection = Connection::open(driver)?;
        Gl::enter(&mut connection)?.reset();
        let context =
            Self::from_device(Device::new(connection, Screen { samples, ..Screen::default() }));
        context.resize_screen(width, height)?;
        Ok(context)
    }

    /// Sizes outside what the device allows are clamped. As on a canvas, the picture is lost.
    pub(crate) fn resize_screen(&self, width: u32, height: u32) -> Result<()> {
        let mut device = self.device();
        let samples = device.screen.samples.min(device.connection.caps.max_samples);
        let Current { mut gl, resources, screen, .. } = device.enter()?;
        let largest = gl.caps().max_texture_size;
        let size = (width.clamp(1, largest), height.clamp(1, largest));
        let old = resources.framebuffers.get(screen);
        if old.is_some_and(|old| old.size == size) {
            return Ok(());
        }
        let viewport = old.and_then(|old| old.viewport);

        check_target_size(size, samples)?;
        let options = TextureOptions {
            min_filter: Filter::Linear,
            mag_filter: Filter::Linear,
            ..picture_options()
        };
        let texture = TextureEntry::unchecked(size.into(), TextureFormat::Rgba8, options);
        let texture = resources.add_texture(&mut gl, texture, None)?;
        let mut framebuffer = FramebufferEntry::screen(texture, size, samples);
        framebuffer.viewport = viewport;
        device.screen.framebuffer = Some(resources.add_framebuffer(&mut gl, framebuffer)?);
        if let Some(observer) = &mut device.draws.observer {
            observer.start_frame();
        }
        // This deletes the old one.
        device.enter().map(drop)
    }
}
