//! The frame loop of a screenshot, which has a fixed timestep and no input.

use std::future::poll_fn;
use std::num::NonZeroU32;
use std::task::Poll;

use super::executor::{Executor, FIXED_TIMESTEP};
use crate::error::{Result, fail};
use crate::gpu::Pace;
use crate::platform::yield_now;

/// Parses a number of frames. `name` is the variable or query parameter that `text` came from.
pub(super) fn parse_frame_count(name: &str, text: &str) -> Result<NonZeroU32> {
    match text.trim_ascii().parse() {
        Ok(count) => Ok(count),
        Err(_) => fail!(Context, "{name} is `{text}`; give a whole number, 1 or more"),
    }
}

/// Runs the program until it has drawn `frames` frames, or its last one.
pub(super) async fn draw(executor: &mut Executor, frames: NonZeroU32) -> Result<()> {
    // Waiting for the tasks makes the picture independent of how fast files load.
    let is_idle = |executor: &Executor| executor.is_waiting_for_frame() && !executor.has_tasks();
    for index in 0..frames.get() {
        run_until(executor, is_idle).await?;
        if executor.has_returned() {
            break;
        }
        executor.end_frame();
        executor.explain_if_blank(Pace::Unseen);
        yield_now().await;
        executor.start_frame(f64::from(index) * FIXED_TIMESTEP, FIXED_TIMESTEP, 1.0);
    }
    run_until(executor, Executor::is_waiting_for_frame).await?;
    executor.explain_if_blank(Pace::Screenshot);
    executor.gl.check_errors()
}

/// Ends the program's frame loop, and runs the code after it.
pub(super) async fn finish(executor: &mut Executor) -> Result<()> {
    executor.close();
    run_until(executor, Executor::has_returned).await
}

/// Polls until `condition` holds or the program has returned.
fn run_until(
    executor: &mut Executor,
    condition: fn(&Executor) -> bool,
) -> impl Future<Output = Result<()>> {
    poll_fn(move |context| {
        executor.poll(context)?;
        let is_done = condition(executor) || executor.has_returned();
        if is_done { Poll::Ready(Ok(())) } else { Poll::Pending }
    })
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use futures_util::FutureExt;
    use glam::{Vec4, vec2};

    use super::*;
    use crate::app::{App, Config, Redraw, Window};
    use crate::error::Error;
    use crate::platform::{Driver, block_on};

    /// Runs `function` to its end, and returns the red of frame number `frames`.
    fn red(
        redraw: Redraw,
        frames: u32,
        function: impl AsyncFnOnce(App) -> Result<()> + 'static,
    ) -> Result<u8> {
        red_with(Config { redraw, ..Config::default() }, frames, function)
    }

    fn red_with(
        config: Config,
        frames: u32,
        function: impl AsyncFnOnce(App) -> Result<()> + 'static,
    ) -> Result<u8> {
        let config = Config { assets: env!("CARGO_MANIFEST_DIR").into(), ..config };
        let program = Box::new(|app| async { function(app).await }.boxed_local());
        let window = Window::headless();
        let mut executor = Executor::new(Driver::headless()?, (8, 4), window, &config, program)?;
        block_on(draw(&mut executor, parse_frame_count("frames", &frames.to_string())?))?;
        let red = executor.gl.read_screen()?[(0, 0)][0];
        block_on(finish(&mut executor))?;
        Ok(red)
    }

    fn paint(app: &App, red: u64) {
        app.gl().clear(Vec4::X * red as f32 / 255.0);
    }

    async fn count_frames(mut app: App) -> Result<()> {
        while let Some(frame) = app.next_frame().await {
            let first = frame.index() == 0;
            assert!((frame.time() - frame.index() as f32 / 60.0).abs() < 1e-6);
            assert_eq!(frame.delta(), if first { 0.0 } else { FIXED_TIMESTEP as f32 });
            assert_eq!((frame.size(), frame.scale(), frame.resized()), ((8, 4), 1.0, first));
            assert_eq!(frame.resolution(), vec2(8.0, 4.0));
            assert_eq!(frame.number() as u64, frame.index());
            assert_eq!(app.gl().read_pixels()?[(0, 0)].0, [0; 4], "a frame starts cleared");
            paint(&app, frame.index() + 1);
        }
        Ok(())
    }

    #[test]
    fn frames_follow_the_fixed_clock_and_never_wait_for_input() -> Result<()> {
        assert_eq!(red(Redraw::Continuous, 1, count_frames)?, 1);
        assert_eq!(red(Redraw::OnDemand, 30, count_frames)?, 30);
        assert_eq!(red(Redraw::Once, 30, count_frames)?, 1);
        Ok(())
    }

    #[test]
    fn the_last_picture_outlives_a_return_a_quit_and_frames_that_draw_nothing() -> Result<()> {
        let returns = async |app| {
            paint(&app, 7);
            Ok(())
        };
        let idles = async |mut app| {
            paint(&app, 7);
            while app.next_frame().await.is_some() {}
            Ok(())
        };
        let quits = async |mut app: App| {
            while app.next_frame().await.is_some() {
                paint(&app, 7);
                app.quit();
            }
            Ok(())
        };
        assert_eq!(red(Redraw::Continuous, 5, returns)?, 7);
        assert_eq!(red(Redraw::Continuous, 5, idles)?, 7);
        assert_eq!(red(Redraw::Continuous, 5, quits)?, 7);
        Ok(())
    }

    #[test]
    fn a_frame_waits_for_tasks_but_not_for_dropped_ones() -> Result<()> {
        let function = async |mut app: App| {
            drop(app.spawn(std::future::pending::<()>()));
            let mut loads: Vec<_> = (0..200).map(|_| app.load("Cargo.toml")).collect();
            app.next_frame().await;
            paint(&app, loads.iter_mut().filter_map(|load| load.take()?.ok()).count() as u64);
            assert!(loads[0].take().is_none());
            app.load("Cargo.toml").await.map(drop)
        };
        assert_eq!(red(Redraw::Continuous, 1, function)?, 200);
        Ok(())
    }

    #[test]
    fn a_preserved_frame_starts_with_the_one_before() -> Result<()> {
        let add_one = async |mut app: App| {
            while app.next_frame().await.is_some() {
                let before = app.gl().read_pixels()?[(0, 0)][0];
                paint(&app, u64::from(before) + 1);
            }
            Ok(())
        };
        assert_eq!(red_with(Config { preserve_frame: true, ..Config::default() }, 5, add_one)?, 5);
        assert_eq!(red_with(Config::default(), 5, add_one)?, 1);
        Ok(())
    }

    #[test]
    fn dropping_a_task_drops_its_work_before_the_next_frame() -> Result<()> {
        let function = async |mut app: App| {
            let resource = Rc::new(());
            let held = resource.clone();
            let task = app.spawn(async move {
                let _held = held;
                std::future::pending::<()>().await;
            });
            yield_now().await;
            paint(&app, Rc::strong_count(&resource) as u64);
            drop(task);
            app.next_frame().await;
            assert_eq!(Rc::strong_count(&resource), 1);
            Ok(())
        };
        assert_eq!(red(Redraw::Continuous, 1, function)?, 2);
        Ok(())
    }

    #[test]
    fn the_code_after_the_loop_runs_and_can_fail() {
        let function = async |mut app: App| {
            while app.next_frame().await.is_some() {}
            app.load("absent").await.map(drop)
        };
        assert!(matches!(red(Redraw::Continuous, 2, function), Err(Error::File { .. })));
    }

    #[test]
    fn a_program_that_ignores_the_end_is_stopped() -> Result<()> {
        let frames = Rc::new(Cell::new(0));
        let seen = frames.clone();
        red(Redraw::Continuous, 3, async move |mut app| {
            loop {
                let given = app.next_frame().await.is_some();
                seen.set(seen.get() + u32::from(given));
            }
        })?;
        assert_eq!((frames.get(), Rc::strong_count(&frames)), (3, 1));
        Ok(())
    }
}
