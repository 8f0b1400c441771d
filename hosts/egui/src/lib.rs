//! mini3d inside egui's paint callback: [`attach`] once, then add a [`shape`] to each frame.
//!
//! egui and mini3d use different versions of `glow`. They share only the GL context.

mod scene;

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::sync::Arc;

use eframe::{egui, egui_glow};
use mini3d::{AdoptOptions, Context, Result};

pub use scene::{Scene, Settings};

thread_local! {
    // A paint callback must be `Send`, and nothing of GL's is. It runs on this thread, though.
    static GUEST: RefCell<Option<(Context, Scene)>> = const { RefCell::new(None) };
}

/// Adopts egui's GL context and makes the scene in it.
///
/// # Safety
/// `loader` must give that context's functions. The context must be current now, and whenever this
/// thread calls [`paint`] or [`detach`].
pub unsafe fn attach(
    loader: impl FnMut(&CStr) -> *const c_void,
    options: AdoptOptions,
) -> Result<()> {
    // SAFETY: the caller promises the same.
    let gl = unsafe { Context::adopt(loader, options) }?;
    let scene = gl.scope(|| Scene::new(&gl))?;
    GUEST.set(Some((gl, scene)));
    Ok(())
}

/// A shape that shows the scene in `rect`. egui layers and clips it like any other.
pub fn shape(rect: egui::Rect, settings: Settings) -> egui::Shape {
    let callback = egui_glow::CallbackFn::new(move |_, _| {
        if let Err(error) = paint(settings) {
            eprintln!("{error}");
        }
    });
    egui::PaintCallback { rect, callback: Arc::new(callback) }.into()
}

/// Draws the scene into the viewport and scissor rectangle that egui has set.
pub fn paint(settings: Settings) -> Result<()> {
    GUEST.with_borrow_mut(|guest| {
        let (gl, scene) = guest.as_mut().ok_or("Call `attach` before painting.")?;
        gl.scope(|| scene.draw(gl, settings))
    })
}

/// Deletes all that mini3d made in egui's context.
pub fn detach() -> Result<()> {
    GUEST.take().map_or(Ok(()), |(gl, _)| gl.detach())
}
