//! A context with no visible window on Windows, where WGL needs a window all the same.

use std::num::NonZeroIsize;
use std::ptr::null;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{
    HandleError, HasWindowHandle, Win32WindowHandle, WindowHandle, WindowsDisplayHandle,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging as win32;
use windows_sys::w;

use super::driver::{Driver, no_driver_error};
use super::surface::{Surface, choose_config};
use crate::error::Result;
use crate::platform::backend::Backend;

pub(super) fn create(backends: &[Backend]) -> Result<Driver> {
    // glutin registers a window class to load WGL's extensions, which threads must not race to do.
    static CREATING: Mutex<()> = Mutex::new(());
    let _guard = CREATING.lock().unwrap_or_else(PoisonError::into_inner);

    let window = HiddenWindow::new().map_err(|error| no_driver_error(backends, error))?;
    let handle = Some(window.0.into());
    let preference = DisplayApiPreference::WglThenEgl(handle);
    // SAFETY: the window lives until it moves into the surface, which owns it from then on.
    let config = unsafe {
        let display = Display::new(WindowsDisplayHandle::new().into(), preference);
        display.and_then(|display| choose_config(&display, handle, false))
    };
    let config = config.map_err(|error| no_driver_error(backends, error))?;
    Rc::new(Surface::new(window, &config, (1, 1), backends)?).driver()
}

struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> std::io::Result<Self> {
        let name = w!("mini3d headless");
        // SAFETY: zero is valid for every field of the class, and the strings are static.
        // Registering again fails harmlessly; any other failure shows as a null window.
        let (instance, window) = unsafe {
            let instance = GetModuleHandleW(null());
            win32::RegisterClassW(&win32::WNDCLASSW {
                style: win32::CS_OWNDC,
                lpfnWndProc: Some(win32::DefWindowProcW),
                hInstance: instance,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            let style = win32::WS_POPUP | win32::WS_CLIPCHILDREN | win32::WS_CLIPSIBLINGS;
            let window =
                win32::CreateWindowExW(0, name, name, style, 0, 0, 1, 1, 0, 0, instance, null());
            (instance, window)
        };
        let window = NonZeroIsize::new(window).ok_or_else(std::io::Error::last_os_error)?;
        let mut handle = Win32WindowHandle::new(window);
        handle.hinstance = NonZeroIsize::new(instance);
        Ok(Self(handle))
    }
}

impl HasWindowHandle for HiddenWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lives as long as `self`.
        Ok(unsafe { WindowHandle::borrow_raw(self.0.into()) })
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this thread made the window, and this is its last use.
        unsafe { win32::DestroyWindow(self.0.hwnd.get()) };
    }
}
