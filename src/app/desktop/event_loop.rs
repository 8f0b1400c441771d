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

use super::input;
use super::native::NativeWindow;
use super::pacing::Pacer;
use crate::app::config::Config;
use crate::app::program::Start;
use crate::app::shared::Shared;
use crate::app::view::View;
use crate::app::window_loop::WindowLoop;
use crate::error::{Error, Result};

/// How often to look at what sends no event: a minimised window, and shader files.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// How long a program whose window was closed has to come back to `next_frame`.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

pub(super) fn run(event_loop: EventLoop<()>, config: Config, start: Start) -> Result<()> {
    let waker = LoopWaker { woken: AtomicBool::new(true), proxy: event_loop.create_proxy() };
    let launch = Launch { config, start, waker: Arc::new(waker) };
    let mut handler = Handler { launch: Some(launch), open: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome?;
    ended.map_err(|error| Error::Context(format!("The display went away: {error}")))
}

/// What opening the window needs.
struct Launch {
    config: Config,
    start: Start,
    waker: Arc<LoopWaker>,
}

struct Handler {
    launch: Option<Launch>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

impl Handler {
    /// Does `step` if the window is open, and ends the loop after an error or the program's end.
    fn step(
        &mut self,
        event_loop: &ActiveEventLoop,
        step: impl FnOnce(&mut OpenWindow) -> Result<()>,
    ) {
        let Some(open) = &mut self.open else { return };
        let outcome = step(open);
        if outcome.is_err() || open.frames.has_ended() {
            self.end(event_loop, outcome);
        }
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.open = None;
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(event_loop, launch) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.end(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, |open| open.handle(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(open) = &self.open
        {
            open.frames.native.record_mouse_motion(DVec2::from(delta).as_vec2());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(open) = &mut self.open {
            open.keep_drawing_in_modal_loop();
        }
    }

    // The program runs here and not in `user_event`, where a task that keeps waking itself would
    // starve the window's events.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, |open| {
            open.advance()?;
            let flow = open.schedule().map_or(ControlFlow::Wait, ControlFlow::WaitUntil);
            event_loop.set_control_flow(flow);
            Ok(())
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Quitting from the macOS menu ends the process after this, with no `CloseRequested`.
        if let Some(mut open) = self.open.take() {
            self.outcome = open.close();
        }
    }
}

/// The state from opening the window to the program's end.
struct OpenWindow {
    frames: WindowLoop,
    waker: Arc<LoopWaker>,
    opened: Instant,
    /// `None` without vsync.
    pacer: Option<Pacer>,
    /// When to drop a program that is still awaiting something else after its window was closed.
    cancel_at: Option<Instant>,
    is_hidden: bool,
    #[cfg(feature = "hot-reload")]
    reload_at: Instant,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, Launch { config, start, waker }: Launch) -> Result<Self> {
        let shared = Rc::new(Shared::new());
        let (native, driver) = NativeWindow::open(event_loop, &config, &shared)?;
        let window = native.winit();
        let view =
            View { size: window.inner_size().into(), scale: window.scale_factor(), hidden: false };
        let pacer = config.vsync.then(|| Pacer::new(window));
        let frames = WindowLoop::new(Rc::new(native), shared, driver, view, &config, start)?;
        // Wayland shows no window until it has a picture, and the program may load for a while.
        frames.present()?;
        Ok(Self {
            frames,
            waker,
            opened: Instant::now(),
            pacer,
            cancel_at: None,
            is_hidden: false,
            #[cfg(feature = "hot-reload")]
            reload_at: Instant::now(),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let mut view = self.frames.view;
        let native = &self.frames.native;
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => return self.close(),
            WindowEvent::Destroyed => {
                self.is_hidden = true;
                return self.close();
            }
            WindowEvent::Resized(size) => view.size = size.into(),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                view.scale = scale_factor;
                view.size = native.winit().inner_size().into();
            }
            WindowEvent::Occluded(hidden) => view.hidden = hidden,
            WindowEvent::Moved(_) => {
                if let Some(pacer) = &mut self.pacer {
                    pacer.follow_monitor(native.winit());
                }
            }
            event => input::record(event, view.scale, native, &self.frames.program.shared),
        }
        self.frames.set_view(view);
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let now = Instant::now();
        if let Some(pacer) = &mut self.pacer {
            pacer.start_frame(now);
        }
        self.frames.start_frame((now - self.opened).as_secs_f64())?;
        self.advance()?;
        self.keep_drawing_in_modal_loop();
        Ok(())
    }

    /// While the user holds a window's title bar or edge, Windows runs a loop of its own, which
    /// has no `about_to_wait` and no timers. Each frame must then ask for the next.
    fn keep_drawing_in_modal_loop(&mut self) {
        if !cfg!(windows) || !self.frames.wants_redraw() || self.frames.native.is_minimised() {
            return;
        }
        // After a swap that waited for the display, no time is left to sleep.
        if let Some(pacer) = &self.pacer {
            std::thread::sleep(pacer.due().saturating_duration_since(Instant::now()));
        }
        self.frames.native.winit().request_redraw();
    }

    /// Runs the program, if it was woken.
    fn advance(&mut self) -> Result<()> {
        if !self.waker.woken.swap(false, Ordering::AcqRel) {
            return Ok(());
        }
        let waker = Waker::from(self.waker.clone());
        self.frames.advance(&mut task::Context::from_waker(&waker))
    }

    /// Does what is due, and says when to look again if no event comes.
    fn schedule(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.frames.is_closing() {
            return self.schedule_end(now);
        }
        let deadlines = [self.watch_shaders(now), self.run_timer(now), self.schedule_frame(now)];
        deadlines.into_iter().flatten().min()
    }

    fn schedule_frame(&mut self, now: Instant) -> Option<Instant> {
        if !self.frames.wants_redraw() {
            return None;
        }
        if let Some(pacer) = &self.pacer
            && now < pacer.due()
        {
            return Some(pacer.due());
        }
        if self.frames.native.is_minimised() {
            return Some(now + POLL_INTERVAL);
        }
        self.frames.native.winit().request_redraw();
        None
    }

    fn run_timer(&self, now: Instant) -> Option<Instant> {
        let redraw_at = &self.frames.native.redraw_at;
        if redraw_at.get()? <= now {
            redraw_at.set(None);
            self.frames.program.shared.redraw.request_redraw();
        }
        redraw_at.get()
    }

    /// Asks for a frame if a shader file changed.
    #[cfg(feature = "hot-reload")]
    fn watch_shaders(&mut self, now: Instant) -> Option<Instant> {
        if self.reload_at <= now {
            self.reload_at = now + POLL_INTERVAL;
            if self.frames.program.gl.poll_reloads() {
                self.frames.program.shared.redraw.request_redraw();
            }
        }
        Some(self.reload_at)
    }

    #[cfg(not(feature = "hot-reload"))]
    fn watch_shaders(&mut self, _: Instant) -> Option<Instant> {
        None
    }

    fn close(&mut self) -> Result<()> {
        self.frames.program.close();
        self.cancel_at.get_or_insert(Instant::now() + GRACE_PERIOD);
        // One poll refuses the frame, and in the next the program runs what follows its loop.
        self.waker.wake_by_ref();
        self.advance()?;
        self.advance()
    }

    /// Hides the window of a program that is not done yet. What follows its frame loop may be
    /// saving something and is waited for, but an await before that is cancelled.
    fn schedule_end(&mut self, now: Instant) -> Option<Instant> {
        if !self.is_hidden {
            self.is_hidden = true;
            self.frames.native.set_pointer_lock(false);
            self.frames.native.winit().set_visible(false);
        }
        if self.frames.program.knows_of_closing {
            return None;
        }
        if self.cancel_at? <= now {
            self.frames.program.cancel();
        }
        self.cancel_at
    }
}

/// Wakes the event loop, from any thread, when a future can go on.
struct LoopWaker {
    woken: AtomicBool,
    proxy: EventLoopProxy<()>,
}

impl Wake for LoopWaker {
    fn wake(self: Arc<Self>) {
        if !self.woken.swap(true, Ordering::AcqRel) {
            // This fails only when the loop has ended.
            _ = self.proxy.send_event(());
        }
    }
}
