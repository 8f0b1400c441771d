//! The frame loop of a window or canvas, driven by winit's events.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{self, Wake, Waker};

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::host::Window;
use super::program::{Program, Start, TICK};
use super::{Config, events};
use crate::error::{Error, Result};

/// The longest step of time that a frame reports, in seconds.
const LONGEST_DELTA: f64 = 0.25;

pub(super) struct WindowLoop {
    /// Taken when the window opens.
    start: Option<(Config, Start)>,
    open: Option<Open>,
    alarm: Arc<Alarm>,
    /// Hears of the error that ended the loop.
    on_error: Box<dyn Fn(Error)>,
}

impl WindowLoop {
    pub(super) fn new(
        event_loop: &EventLoop<()>,
        config: Config,
        start: Start,
        on_error: impl Fn(Error) + 'static,
    ) -> Self {
        Self {
            start: Some((config, start)),
            open: None,
            alarm: Arc::new(Alarm {
                rung: AtomicBool::new(true),
                proxy: event_loop.create_proxy(),
            }),
            on_error: Box::new(on_error),
        }
    }

    /// Does `step` if the window is open, and ends the loop after an error or the program's end.
    fn step(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Open) -> Result<()>) {
        let Some(open) = &mut self.open else { return };
        match step(open) {
            Ok(()) if !(open.is_closing() && open.program.has_returned()) => return,
            Ok(()) => {}
            Err(error) => (self.on_error)(error),
        }
        self.open = None;
        event_loop.exit();
    }
}

impl ApplicationHandler for WindowLoop {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((config, start)) = self.start.take() else {
            return;
        };
        match Open::new(event_loop, &config, start, self.alarm.clone()) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                (self.on_error)(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, |open| open.handle(event));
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
        if let Some(mut open) = self.open.take()
            && let Err(error) = open.close()
        {
            (self.on_error)(error);
        }
    }
}

/// A program in its window.
struct Open {
    program: Program,
    window: Window,
    alarm: Arc<Alarm>,
    /// The window's size in physical pixels, which the screen takes at the start of a frame.
    size: (u32, u32),
    scale: f64,
    occluded: bool,
    /// When the first frame and the latest one began.
    clock: Option<(Instant, Instant)>,
    /// The loop has had nothing to draw since the latest frame.
    rested: bool,
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        config: &Config,
        start: Start,
        alarm: Arc<Alarm>,
    ) -> Result<Self> {
        let (mut window, driver) = Window::open(event_loop, config)?;
        let size = window.measure(window.winit().inner_size());
        let program = Program::new(driver, (size.0.max(1), size.1.max(1)), config, start)?;
        window.connect(&program.shared);
        Ok(Self {
            scale: window.winit().scale_factor(),
            program,
            window,
            alarm,
            size,
            occluded: false,
            clock: None,
            rested: false,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return self.close(),
            WindowEvent::Resized(size) => self.size = self.window.measure(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale = scale_factor;
                self.size = self.window.measure(self.window.winit().inner_size());
            }
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            // Nobody is left to read the input.
            _ if self.program.has_returned() => return Ok(()),
            event => {
                events::translate(event, self.scale, |event| self.program.shared.record(event));
                return Ok(());
            }
        }
        self.program.shared.request_redraw();
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        if !self.has_area() || self.is_closing() {
            return Ok(());
        }
        // A program that is awaiting something else has drawn half a picture, so it is asked later.
        let busy = !self.program.is_waiting() && !self.program.has_returned();
        self.program.shared.redraw_requested.set(busy);
        if self.program.has_returned() {
            return self.window.present(&self.program.gl, self.size);
        }
        if !busy {
            self.program.gl.resize_screen(self.size.0, self.size.1)?;
            let (time, delta) = self.tick();
            self.program.start_frame(time, delta, self.scale);
        }
        self.advance()
    }

    /// The seconds since the first frame, and since the latest.
    fn tick(&mut self) -> (f64, f64) {
        let now = Instant::now();
        let (first, latest) = self.clock.unwrap_or((now, now));
        self.clock = Some((first, now));
        let longest = if std::mem::take(&mut self.rested) { TICK } else { LONGEST_DELTA };
        let since = |then| now.duration_since(then).as_secs_f64();
        (since(first), since(latest).min(longest))
    }

    /// Runs the program if it was woken, and shows the picture if it finished one.
    fn advance(&mut self) -> Result<()> {
        if !self.alarm.rung.swap(false, Ordering::AcqRel) {
            return Ok(());
        }
        let waker = Waker::from(self.alarm.clone());
        self.program.poll(&mut task::Context::from_waker(&waker))?;
        if self.is_closing() {
            return Ok(());
        }
        if let Some(title) = self.program.shared.title.take() {
            self.window.set_title(&title);
        }
        if self.program.shared.picture_ready.take() {
            if self.has_area() {
                self.window.present(&self.program.gl, self.size)?;
            }
            self.program.end_frame();
        }
        Ok(())
    }

    /// Asks for the next frame if it is due, and says when to look again without an event.
    fn schedule(&mut self) -> Option<Instant> {
        let reload_at = self.window.watch_shaders(&self.program);
        if !self.program.wants_redraw() || self.occluded || !self.has_area() {
            self.rested |= self.program.is_waiting();
            return reload_at;
        }
        let wait_until = self.window.hold_back(self.clock.map(|(_, latest)| latest));
        if wait_until.is_none() {
            self.window.winit().request_redraw();
        }
        wait_until.or(reload_at)
    }

    fn close(&mut self) -> Result<()> {
        self.program.close();
        // One turn refuses the frame, and in the next the program runs what follows its loop.
        self.alarm.wake_by_ref();
        self.advance()?;
        self.advance()
    }

    fn is_closing(&self) -> bool {
        self.program.shared.closing.get()
    }

    fn has_area(&self) -> bool {
        self.size.0 > 0 && self.size.1 > 0
    }
}

/// Wakes the event loop, from any thread, when a future can go on.
struct Alarm {
    rung: AtomicBool,
    proxy: EventLoopProxy<()>,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        if !self.rung.swap(true, Ordering::AcqRel) {
            // This fails only when the loop has ended.
            _ = self.proxy.send_event(());
        }
    }
}
