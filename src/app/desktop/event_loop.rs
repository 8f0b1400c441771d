//! Drives the frame loop from winit's events.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{self, Wake, Waker};
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::{Window, input};
use crate::app::Config;
use crate::app::program::Start;
use crate::app::window_loop::{View, WindowLoop};
use crate::error::{Error, Result};

pub(super) fn run(event_loop: EventLoop<()>, config: Config, start: Start) -> Result<()> {
    let alarm = Arc::new(Alarm { rung: AtomicBool::new(true), proxy: event_loop.create_proxy() });
    let mut handler = Handler { start: Some((config, start, alarm)), open: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome?;
    ended.map_err(|error| Error::Context(format!("The display went away: {error}")))
}

struct Handler {
    /// Taken when the window opens.
    start: Option<(Config, Start, Arc<Alarm>)>,
    open: Option<Open>,
    outcome: Result<()>,
}

impl Handler {
    /// Does `step` if the window is open, and ends the loop after an error or the program's end.
    fn step(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Open) -> Result<()>) {
        let Some(open) = &mut self.open else { return };
        let outcome = step(open);
        if outcome.is_err() || open.frames.has_ended() {
            self.end(event_loop, outcome);
        }
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        (self.open, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((config, start, alarm)) = self.start.take() else { return };
        match Open::new(event_loop, &config, start, alarm) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.end(event_loop, Err(error)),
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
        if let Some(mut open) = self.open.take() {
            self.outcome = open.close();
        }
    }
}

/// The time between opening the window and closing it.
struct Open {
    frames: WindowLoop,
    alarm: Arc<Alarm>,
    opened: Instant,
    latest_redraw: Option<Instant>,
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        config: &Config,
        start: Start,
        alarm: Arc<Alarm>,
    ) -> Result<Self> {
        let (window, driver) = Window::open(event_loop, config)?;
        let (size, scale) = (window.winit().inner_size().into(), window.winit().scale_factor());
        let view = View { size, scale, hidden: false };
        let mut frames = WindowLoop::new(window, driver, view, config, start)?;
        // Wayland shows no window until it has a picture, and the program may load for a while.
        frames.present()?;
        Ok(Self { frames, alarm, opened: Instant::now(), latest_redraw: None })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let mut view = self.frames.view;
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return self.close(),
            WindowEvent::Resized(size) => view.size = size.into(),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                view.scale = scale_factor;
                view.size = self.frames.window.winit().inner_size().into();
            }
            WindowEvent::Occluded(hidden) => view.hidden = hidden,
            event => {
                let shared = &self.frames.program.shared;
                input::translate(event, view.scale, |event| shared.record(event));
            }
        }
        self.frames.set_view(view);
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let now = *self.latest_redraw.insert(Instant::now());
        self.frames.redraw((now - self.opened).as_secs_f64())?;
        self.advance()?;
        // While a window is dragged by its frame, Windows sends redraws and no `about_to_wait`.
        if cfg!(windows) {
            self.schedule();
        }
        Ok(())
    }

    /// Runs the program, if it was woken.
    fn advance(&mut self) -> Result<()> {
        if !self.alarm.rung.swap(false, Ordering::AcqRel) {
            return Ok(());
        }
        self.frames.advance(&mut task::Context::from_waker(&Waker::from(self.alarm.clone())))
    }

    /// Asks for the next frame if it is due, and says when to look again without an event.
    fn schedule(&mut self) -> Option<Instant> {
        let reload_at = self.frames.window.watch_shaders(&self.frames.program);
        if !self.frames.wants_redraw() {
            return reload_at;
        }
        let wait_until = self.frames.window.hold_back(self.latest_redraw);
        if wait_until.is_none() {
            self.frames.window.winit().request_redraw();
        }
        wait_until.or(reload_at)
    }

    fn close(&mut self) -> Result<()> {
        self.frames.program.close();
        // One turn refuses the frame, and in the next the program runs what follows its loop.
        self.alarm.wake_by_ref();
        self.advance()?;
        self.advance()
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
