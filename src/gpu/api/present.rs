//! What the frame loop does with the screen.

use glow::HasContext;

use super::context::{Context, report};
use super::read::read_region;
use crate::error::Result;
use crate::gpu::backend::Filtering;
use crate::gpu::device::Current;
use crate::gpu::state::{Rect, RenderState};
use crate::gpu::stats::FrameStats;
use crate::platform::Backend;

impl Context {
    /// Copies the screen to the window or canvas, with black bars if their shapes differ.
    pub(crate) fn present(&self, width: u32, height: u32, transparent: bool) -> Result<()> {
        self.with_gl(|Current { mut gl, resources, screen, .. }| {
            let screen = &mut resources.framebuffers[screen];
            screen.resolve(&mut gl);
            let from = Rect::of_size(screen.size);
            let to = letterbox(screen.size, (width, height));
            let filtering = if from == to { Filtering::Nearest } else { Filtering::Linear };
            let is_browser = gl.backend() == Backend::WebGl;

            gl.set_plain_state(None);
            gl.set_framebuffers(screen.resolved, None);
            gl.set_srgb_encoding(false);
            // SAFETY: the context is current.
            unsafe {
                gl.clear_color(0.0, 0.0, 0.0, if transparent { 0.0 } else { 1.0 });
                // A browser owes the canvas a clear in each frame. WebKit does not count a blit as
                // drawing, and would do that clear afterwards, over the picture.
                if is_browser || to != Rect::of_size((width, height)) {
                    gl.clear(glow::COLOR_BUFFER_BIT);
                }
                gl.blit_raw(from, to, glow::COLOR_BUFFER_BIT, filtering);
                // A compositor would show the desktop through the alpha of a surface that has one.
                // An opaque canvas has none.
                if !transparent && !is_browser {
                    let color_write = [false, false, false, true];
                    gl.set_state(&RenderState { color_write, ..RenderState::default() });
                    gl.clear(glow::COLOR_BUFFER_BIT);
                }
            }
            gl.set_srgb_encoding(true);
            Ok(())
        })
    }

    /// Chooses whether each frame starts with the last one's picture, or with a clear screen.
    pub(crate) fn set_preserve_screen(&self, preserve: bool) {
        self.device().screen.is_preserved = preserve;
    }

    /// Marks the screen to be cleared before its next use, and returns what the frame cost.
    pub(crate) fn end_frame(&self) -> FrameStats {
        let stats = self.take_stats();
        // An explanation needs the frame's depth after it has been shown.
        let keeps_buffers = self.device().draws.observer.is_some();
        if !self.device().screen.is_preserved {
            report(self.with_gl(|Current { mut gl, resources, screen, .. }| {
                let screen = &mut resources.framebuffers[screen];
                screen.needs_clear = true;
                if !keeps_buffers {
                    screen.invalidate(&mut gl);
                }
                Ok(())
            }));
        }
        stats
    }

    /// What `present` would show, with its alpha as drawn.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn read_screen(&self) -> Result<image::RgbaImage> {
        self.with_gl(|Current { mut gl, resources, screen, .. }| {
            super::read::read_image(&mut gl, &mut resources.framebuffers[screen])
        })
    }

    /// Lets the picture outlive a lost context, for a program that will not draw again.
    pub(crate) fn keep_picture(&self) {
        report(self.with_gl(|Current { mut gl, resources, screen, .. }| {
            if !gl.can_be_lost() {
                return Ok(());
            }
            let screen = &mut resources.framebuffers[screen];
            let pixels = read_region::<u8>(&mut gl, screen, Rect::of_size(screen.size), 0)?;
            resources.textures[screen.first.id].write_level(&mut gl, 0, &pixels)
        }));
    }

    /// Whether a lost context has come back since this was last asked.
    pub(crate) fn take_restored(&self) -> bool {
        let mut device = self.device();
        report(device.enter().map(drop));
        std::mem::take(&mut device.was_restored)
    }
}

/// The largest rectangle of the picture's shape in the middle of the surface.
fn letterbox(picture: (u32, u32), surface: (u32, u32)) -> Rect {
    let [picture, surface] = [picture, surface].map(|size| glam::UVec2::from(size).as_vec2());
    let size = (picture * (surface / picture).min_element()).round();
    let corner = (surface - size) / 2.0;
    Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32)
}
