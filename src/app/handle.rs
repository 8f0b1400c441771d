//! `App`, which `run` passes to a program.

use std::cell::RefCell;
use std::fmt;
use std::future::poll_fn;
use std::path::Path;
use std::task::Poll;

use super::frame::Frame;
use super::redraw::RedrawHandle;
use super::shared::NextFrame;
use super::task::Task;
use super::window::Window;
use crate::error::Result;
use crate::gpu::Context;
use crate::platform::Assets;

/// Gives a program its context, window, files and frames. [`run`](crate::run) passes it in.
///
/// ```
/// use mini3d::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # unsafe { std::env::set_var("MINI3D_SCREENSHOT", folder.path().join("out.png")) };
/// mini3d::run(Config::new("Blue"), async |mut app: App| {
///     let gl = app.gl();
///     while let Some(frame) = app.next_frame().await {
///         if frame.input().key_pressed(Key::Escape) {
///             app.quit();
///         }
///         gl.clear(vec4(0.0, 0.0, 1.0, 1.0));
///         # assert_eq!(gl.read_pixels()?[(0, 0)].0, [0, 0, 255, 255]);
///     }
///     Ok(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
pub struct App {
    pub(super) gl: Context,
    pub(super) assets: Assets,
    pub(super) window: Window,
}

impl App {
    /// The context that draws to the window.
    #[doc(alias = "getContext")]
    pub fn gl(&self) -> Context {
        self.gl.clone()
    }

    /// The window or canvas: its cursor, pointer lock, fullscreen and file picker.
    pub fn window(&self) -> Window {
        self.window.clone()
    }

    /// Shows what has been drawn and waits for the next frame. `None` means that there are no
    /// more: the window is closing, or the frame of [`Redraw::Once`](crate::Redraw::Once) is over.
    #[doc(alias = "requestAnimationFrame")]
    pub async fn next_frame(&mut self) -> Option<Frame> {
        let shared = &self.window.shared;
        shared.picture_ready.set(true);
        let _reset = ResetOnDrop(&shared.next_frame);
        poll_fn(|context| {
            let waiting = NextFrame::Waiting(context.waker().clone());
            match shared.next_frame.replace(waiting) {
                NextFrame::Answered(frame) => Poll::Ready(frame),
                _ => Poll::Pending,
            }
        })
        .await
    }

    /// Starts loading a file from the assets folder. Await the task for the bytes.
    /// [`Assets::load`] says which paths work, and when it fails.
    #[doc(alias("fetch", "loadAsset"))]
    pub fn load(&self, path: impl AsRef<Path>) -> Task<Result<Vec<u8>>> {
        self.spawn(self.assets.load(path))
    }

    /// The assets folder, which functions such as [`Shader::load`](crate::Shader::load) take.
    pub fn assets(&self) -> Assets {
        self.assets.clone()
    }

    /// Runs `future` on this thread while frames continue. When it ends, an on-demand loop draws a
    /// frame.
    ///
    /// While taking a screenshot, every task finishes before each frame, so that the picture does
    /// not depend on the speed of the disk or the network.
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> Task<T> {
        let (task, work) = Task::new(future);
        self.window.shared.spawn(work);
        task
    }

    /// Changes the title of the window or the page.
    pub fn set_title(&self, title: impl Into<String>) {
        if let Some(native) = &self.window.native {
            native.set_title(&title.into());
        }
    }

    /// Asks an on-demand loop for one more frame.
    pub fn request_redraw(&self) {
        self.window.shared.redraw.request_redraw();
    }

    /// A handle with which another thread, or a page's callback, can ask for a frame.
    pub fn redraw_handle(&self) -> RedrawHandle {
        self.window.shared.redraw.clone()
    }

    /// Closes the window. [`next_frame`](Self::next_frame) returns `None` from now on.
    #[doc(alias("exit", "close"))]
    pub fn quit(&self) {
        self.window.shared.closing.set(true);
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").finish_non_exhaustive()
    }
}

/// Marks the program as outside `next_frame` when the call ends, also if it is dropped unfinished.
struct ResetOnDrop<'a>(&'a RefCell<NextFrame>);

impl Drop for ResetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.replace(NextFrame::NotAsked);
    }
}
