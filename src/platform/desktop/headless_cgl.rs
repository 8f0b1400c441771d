//! A context with no window on macOS.
//!
//! This calls CGL directly. glutin goes through AppKit and waits for the main thread, which
//! never answers under `cargo test`.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

use glutin::api::cgl::display::Display;
use glutin::prelude::*;
use raw_window_handle::AppKitDisplayHandle;

use super::driver::{Driver, NativeContext, make_current_error, no_driver_error};
use crate::error::Result;
use crate::platform::backend::Backend;

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile: 4.1, or 3.3 on old Macs.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

pub(super) fn create(backends: &[Backend]) -> Result<Driver> {
    if !backends.contains(&Backend::Gl) {
        return Err(no_driver_error(backends, "CGL does not offer it"));
    }
    // SAFETY: an AppKit display handle holds no pointer.
    let display = unsafe { Display::new(AppKitDisplayHandle::new().into()) }
        .map_err(|error| no_driver_error(backends, error))?;
    let attributes =
        [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
    let mut format = null_mut();
    let mut screens = 0;
    let mut context = null_mut();
    // SAFETY: the list ends in 0, the outputs are live, and only a real format is used.
    let status = unsafe {
        let mut status = cgl::CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens);
        if !format.is_null() {
            status = cgl::CGLCreateContext(format, null_mut(), &mut context);
            cgl::CGLDestroyPixelFormat(format);
        }
        status
    };
    if context.is_null() {
        return Err(no_driver_error(backends, format!("CGL status {status}")));
    }
    Driver::owned(Backend::Gl, Rc::new(Windowless { context, display }))
}

struct Windowless {
    context: cgl::CGLContextObj,
    display: Display,
}

impl NativeContext for Windowless {
    fn make_current(&self) -> Result<()> {
        // SAFETY: the context lives until `drop`, and never leaves this thread.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.context {
                return Ok(());
            }
            match cgl::CGLSetCurrentContext(self.context) {
                cgl::kCGLNoError => Ok(()),
                status => Err(make_current_error(format!("CGL status {status}"))),
            }
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

impl Drop for Windowless {
    fn drop(&mut self) {
        // SAFETY: this is the context's last use.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.context {
                cgl::CGLSetCurrentContext(null_mut());
            }
            cgl::CGLDestroyContext(self.context);
        }
    }
}
