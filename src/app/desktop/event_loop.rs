//! Drives the frame loop from winit's events.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{self, Wake, Waker};
use std::time::{Duration, Instant};

use glam::DVec2;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::frame_limiter::FrameLimiter;
use super::input;
use super::window::NativeWindow;
use crate::app::config::Config;
use crate::app::executor::ProgramFn;
use crate::app::shared::Shared;
use crate::app::window_loop::WindowLoop;
use crate::app::window_state::WindowState;
use crate::error::{Error, Result};

/// How often to check the things that send no event: a minimised window, and shader files.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// How long a program has to return to `next_frame` after its window was closed.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

pub(super) fn run(event_loop: EventLoop<()>, config: Config, program: ProgramFn) -> Result<()> {
    let waker = LoopWaker { woken: AtomicBool::new(true), proxy: event_loop.create_proxy() };
    let launch = Launch { config, program, waker: Arc::new(waker) };
    let mut handler = Handler { launch: Some(launch), window: None, outcome: Ok(()) };
    let loop_outcome = event_loop.run_app(&mut handler);
    handler.outcome?;
    loop_outcome.map_err(|error| Error::Context(format!("The display went away: {error}")))
}

/// What is needed to open the window, which winit allows only once its loop is running.
struct Launch {
    config: Config,
    program: ProgramFn,
    waker: Arc<LoopWaker>,
}

/// Receives winit's events.
struct Handler {
    /// `Some` until the window opens.
    launch: Option<Launch>,
    /// `Some` from then until the program ends.
    window: Option<OpenWindow>,
    outcome: Result<()>,
}

impl Handler {
    /// Calls `action` if the window is open. Exits if that fails or the program has ended.
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        action: impl FnOnce(&mut OpenWindow) -> Result<()>,
    ) {
        let Some(window) = &mut self.window else { return };
        let outcome = action(window);
        if outcome.is_err() || window.frame_loop.has_ended() {
            self.exit(event_loop, outcome);
        }
    }

    fn exit(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.window = None;
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(event_loop, launch) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.exit(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |window| window.handle(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(window) = &self.window
        {
            window.frame_loop.native.record_raw_motion(DVec2::from(delta).as_vec2());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(window) = &mut self.window {
            window.keep_drawing_in_modal_loop();
        }
    }

    // The program runs here and not in `user_event`, where a task that keeps waking itself would
    // starve the window's events.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |window| {
            window.advance_if_woken()?;
            event_loop.set_control_flow(match window.run_timers() {
                Some(deadline) => ControlFlow::WaitUntil(deadline),
                None => ControlFlow::Wait,
            });
            Ok(())
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Quitting from the macOS menu ends the process after this, with no `CloseRequested`.
        if let Some(mut window) = self.window.take() {
            self.outcome = window.close();
        }
    }
}

/// The state from opening the window to the program's end.
struct OpenWindow {
    frame_loop: WindowLoop,
    waker: Arc<LoopWaker>,
    opened_at: Instant,
    /// `None` without vsync.
    limiter: Option<FrameLimiter>,
    /// The end of the grace period, once the window has been closed.
    cancel_at: Option<Instant>,
    /// Whether the window is off the screen for good, because it is closing.
    is_withdrawn: bool,
    #[cfg(feature = "hot-reload")]
    check_shaders_at: Instant,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let Launch { config, program, waker } = launch;
        let shared = Rc::new(Shared::new());
        let (native, driver) = NativeWindow::open(event_loop, &config, &shared)?;
        let window = native.winit();
        let size = window.inner_size().into();
        let state = WindowState { size, scale: window.scale_factor(), hidden: false };
        let limiter = config.vsync.then(|| FrameLimiter::new(window));
        let frame_loop = WindowLoop::new(Rc::new(native), shared, driver, state, &config, program)?;
        // Wayland shows no window until it has a picture, and the program may load for a while.
        frame_loop.present()?;
        Ok(Self {
            frame_loop,
            waker,
            opened_at: Instant::now(),
            limiter,
            cancel_at: None,
            is_withdrawn: false,
            #[cfg(feature = "hot-reload")]
            check_shaders_at: Instant::now(),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let mut state = self.frame_loop.state;
        let native = &self.frame_loop.native;
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => return self.close(),
            WindowEvent::Destroyed => {
                self.is_withdrawn = true;
                return self.close();
            }
            WindowEvent::Resized(size) => state.size = size.into(),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                state.scale = scale_factor;
                state.size = native.winit().inner_size().into();
            }
            WindowEvent::Occluded(hidden) => state.hidden = hidden,
            WindowEvent::Moved(_) => {
                if let Some(limiter) = &mut self.limiter {
                    limiter.update_rate(native.winit());
                }
            }
            event => input::record(event, state.scale, native, &self.frame_loop.executor.shared),
        }
        self.frame_loop.set_state(state);
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let now = Instant::now();
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        self.frame_loop.start_frame((now - self.opened_at).as_secs_f64())?;
        self.advance_if_woken()?;
        self.keep_drawing_in_modal_loop();
        Ok(())
    }

    /// While the user holds a window's title bar or edge, Windows runs a loop of its own, which
    /// has no `about_to_wait` and no timers. Each frame must then ask for the next.
    fn keep_drawing_in_modal_loop(&mut self) {
        if !cfg!(windows) {
            return;
        }
        if !self.frame_loop.needs_frame() || self.frame_loop.native.is_minimized() {
            return;
        }
        // If the swap waited for vsync, the deadline has passed and this does not sleep.
        if let Some(limiter) = &self.limiter {
            std::thread::sleep(limiter.deadline().saturating_duration_since(Instant::now()));
        }
        self.frame_loop.native.winit().request_redraw();
    }

    fn advance_if_woken(&mut self) -> Result<()> {
        let was_woken = self.waker.woken.swap(false, Ordering::AcqRel);
        if !was_woken {
            return Ok(());
        }
        let waker = Waker::from(self.waker.clone());
        self.frame_loop.advance(&mut task::Context::from_waker(&waker))
    }

    /// Does whatever is due. Like each of its steps, it returns when it must be called again.
    fn run_timers(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.frame_loop.is_closing() {
            return self.continue_closing(now);
        }
        // The first two can request a frame, so they come before the third.
        let shader_check = self.reload_shaders(now);
        let delayed_redraw = self.run_redraw_timer(now);
        let next_frame = self.schedule_frame(now);
        [shader_check, delayed_redraw, next_frame].into_iter().flatten().min()
    }

    /// Asks winit for a frame if one is needed and its time has come.
    fn schedule_frame(&mut self, now: Instant) -> Option<Instant> {
        if !self.frame_loop.needs_frame() {
            return None;
        }
        if let Some(limiter) = &self.limiter
            && now < limiter.deadline()
        {
            return Some(limiter.deadline());
        }
        if self.frame_loop.native.is_minimized() {
            return Some(now + POLL_INTERVAL);
        }
        self.frame_loop.native.winit().request_redraw();
        None
    }

    /// Carries out `Window::request_redraw_after`.
    fn run_redraw_timer(&self, now: Instant) -> Option<Instant> {
        let redraw_at = &self.frame_loop.native.redraw_at;
        let deadline = redraw_at.get()?;
        if now < deadline {
            return Some(deadline);
        }
        redraw_at.set(None);
        self.frame_loop.request_redraw();
        None
    }

    /// Reloads the shaders whose files have changed, and then requests a frame.
    #[cfg(feature = "hot-reload")]
    fn reload_shaders(&mut self, now: Instant) -> Option<Instant> {
        if self.check_shaders_at <= now {
            self.check_shaders_at = now + POLL_INTERVAL;
            if self.frame_loop.executor.gl.poll_reloads() {
                self.frame_loop.request_redraw();
            }
        }
        Some(self.check_shaders_at)
    }

    #[cfg(not(feature = "hot-reload"))]
    fn reload_shaders(&mut self, _: Instant) -> Option<Instant> {
        None
    }

    fn close(&mut self) -> Result<()> {
        self.frame_loop.executor.close();
        self.cancel_at.get_or_insert(Instant::now() + GRACE_PERIOD);
        // The first poll refuses the frame. In the second, the program runs what follows its loop.
        self.waker.wake_by_ref();
        self.advance_if_woken()?;
        self.advance_if_woken()
    }

    /// Hides the closed window of a program that has not ended yet.
    ///
    /// The code after the frame loop may be saving something, so it is waited for. A program that
    /// has not reached that code within the grace period is cancelled.
    fn continue_closing(&mut self, now: Instant) -> Option<Instant> {
        if !self.is_withdrawn {
            self.is_withdrawn = true;
            self.frame_loop.native.set_pointer_lock(false);
            self.frame_loop.native.winit().set_visible(false);
        }
        if self.frame_loop.executor.has_reported_close {
            return None;
        }
        let deadline = self.cancel_at?;
        if deadline <= now {
            self.frame_loop.executor.cancel();
        }
        Some(deadline)
    }
}

/// Wakes the event loop, from any thread, when a future can make progress.
struct LoopWaker {
    woken: AtomicBool,
    proxy: EventLoopProxy<()>,
}

impl Wake for LoopWaker {
    fn wake(self: Arc<Self>) {
        let was_woken = self.woken.swap(true, Ordering::AcqRel);
        if !was_woken {
            // This fails only when the loop has ended.
            _ = self.proxy.send_event(());
        }
    }
}
