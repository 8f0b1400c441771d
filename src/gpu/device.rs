//! The owner of everything in one context, and the order in which work reaches GL.

use super::backend::{Connection, Gl};
use super::draw::{Draw, DrawPath, Event, Observer, Pass, Replay, check_blend};
use super::resource::{AnyId, BufferId, FramebufferId, Owned, ProgramId, Resource, Resources};
use super::state::RenderState;
use super::stats::{FrameStats, MergeBreak};
use crate::error::{Error, Result};
use crate::geometry::Primitive;

pub struct Device {
    pub connection: Connection,
    pub resources: Resources,
    pub draws: DrawPath,
    pub screen: Screen,
    /// Where draws go, if not to the screen.
    pub target: Option<Owned<FramebufferId>>,
    pub state: RenderState,
    /// Whether the target, its viewport or the state may differ from the last command's.
    pub pass_changed: bool,
    pub stats: FrameStats,
    /// Set when a lost context has come back, until the frame loop takes note.
    pub was_restored: bool,
}

/// The screen is a render target of the library's own, which is copied to the window to be shown.
///
/// That gives every platform the same buffers and multisampling, and keeps a half-drawn frame safe
/// while the program awaits something.
#[derive(Default)]
pub struct Screen {
    /// `None` until a host's context has had its first scope.
    pub framebuffer: Option<Owned<FramebufferId>>,
    pub samples: u32,
    /// Whether the picture stays from one frame to the next.
    pub is_preserved: bool,
    /// Whether a host's picture shows through it.
    pub is_transparent: bool,
}

impl Screen {
    pub fn id(&self) -> FramebufferId {
        self.framebuffer.as_ref().map(|framebuffer| framebuffer.id).unwrap_or_default()
    }
}

/// A device whose context is current.
pub struct Current<'a> {
    pub gl: Gl<'a>,
    pub resources: &'a mut Resources,
    pub target: FramebufferId,
    pub screen: FramebufferId,
    pub state: RenderState,
}

/// New contents for a buffer.
#[derive(Clone, Copy)]
pub enum Change {
    /// They replace the old ones, whatever their size.
    Replace,
    /// They overwrite the old ones from this offset on.
    Write(usize),
}

impl Device {
    /// Touches no GL state, so that a host's context can be wrapped outside a scope.
    pub fn new(connection: Connection, screen: Screen) -> Self {
        Self {
            connection,
            resources: Resources::default(),
            draws: DrawPath::default(),
            screen,
            target: None,
            state: RenderState::default(),
            pass_changed: true,
            stats: FrameStats::default(),
            was_restored: false,
        }
    }

    pub fn current_target(&self) -> FramebufferId {
        self.target.as_ref().map_or_else(|| self.screen.id(), |target| target.id)
    }

    /// Makes the context current and sends the queue, for work that could observe or change a draw.
    pub fn enter(&mut self) -> Result<Current<'_>> {
        self.send_queue(MergeBreak::Sync)
    }

    /// Makes the context current and leaves the queue waiting, for making a new resource.
    pub fn enter_beside_queue(&mut self) -> Result<Current<'_>> {
        // The new resource may need the memory of those that wait to be deleted.
        if self.resources.unowned.count() > 0 {
            return self.enter();
        }
        self.restore_if_needed()?;
        let (target, screen) = (self.current_target(), self.screen.id());
        let gl = Gl::enter(&mut self.connection)?;
        Ok(Current { gl, resources: &mut self.resources, target, screen, state: self.state })
    }

    /// Sends the queue, whose last command is followed by `end`, and deletes what nobody owns.
    pub fn send_queue(&mut self, end: MergeBreak) -> Result<Current<'_>> {
        self.restore_if_needed()?;
        let (target, screen) = (self.current_target(), self.screen.id());
        let Self { connection, resources, draws, stats, .. } = self;
        let mut gl = Gl::enter(connection)?;
        if resources.is_incomplete {
            // The error was given when the context came back.
            resources.restore_missing(&mut gl).ok();
            draws.inputs.delete_objects(&mut gl);
        }
        self.pass_changed = true;
        if draws.queue.is_empty() {
            // A draw that was refused may have left its pass behind.
            draws.queue.clear();
        } else {
            draws.send(&mut gl, resources, end, stats)?;
        }
        resources.leave_target(&mut gl, target);
        draws.delete_unowned(&mut gl, resources);
        Ok(Current { gl, resources, target, screen, state: self.state })
    }

    /// Checks a draw and queues it.
    #[inline]
    pub fn draw(&mut self, draw: &Draw) -> Result<()> {
        self.record(draw)?;
        self.send_queue_if_full()
    }

    #[inline]
    pub fn record(&mut self, draw: &Draw) -> Result<()> {
        self.restore_if_needed()?;
        let program = &self.resources.programs[draw.sources.program];
        let lacks_point_size =
            draw.call.primitive == Primitive::Points && !program.writes_point_size;
        if program.linked.is_none() || lacks_point_size {
            self.relink_for(draw)?;
            // While the context is lost there is no picture to get wrong.
            if self.resources.programs[draw.sources.program].linked.is_none() {
                return Ok(());
            }
        }
        if self.pass_changed {
            self.start_pass()?;
        }
        self.draws.record(draw, &mut self.resources, &self.connection.quirks)
    }

    fn start_pass(&mut self) -> Result<()> {
        let target = self.current_target();
        let framebuffer = &self.resources.framebuffers[target];
        check_blend(&self.state, framebuffer, &self.connection.caps)?;
        self.draws.queue.set_pass(Pass {
            target,
            viewport: framebuffer.viewport(),
            state: self.state,
        });
        self.pass_changed = false;
        Ok(())
    }

    #[cold]
    fn relink_for(&mut self, draw: &Draw) -> Result<()> {
        if self.connection.driver.is_lost() {
            return Ok(());
        }
        let id = draw.sources.program;
        let Current { mut gl, resources, .. } = self.enter_to_change_program(id)?;
        let program = &mut resources.programs[id];
        program.writes_point_size |= draw.call.primitive == Primitive::Points;
        let linked = program.create(&mut gl, &());
        let was_linked = program.linked.is_some();
        self.stats.programs_linked += 1;
        match linked {
            Err(error) if !was_linked => Err(Error::Shader(format!(
                "The shader did not link when the lost context came back. {error}"
            ))),
            result => result,
        }
    }

    /// Like `enter`, and deletes the vertex arrays and the variant that were made from a program.
    pub fn enter_to_change_program(&mut self, id: ProgramId) -> Result<Current<'_>> {
        self.enter()?;
        self.draws.remove_with(&mut Gl::enter(&mut self.connection)?, AnyId::Program(id));
        self.enter_beside_queue()
    }

    /// Gives GL new contents for a buffer. Small ones are streamed: they wait their turn among the
    /// queued draws, and send nothing. The caller updates the buffer's copy.
    pub fn change_buffer(&mut self, id: BufferId, change: Change, bytes: &[u8]) -> Result<()> {
        self.restore_if_needed()?;
        let buffer = &self.resources.buffers[id];
        let len = match change {
            Change::Replace => bytes.len(),
            // Nothing is written, but the offset must still lie in the buffer.
            Change::Write(offset) if bytes.is_empty() => {
                return buffer.stage_write(offset, 0).map(drop);
            }
            Change::Write(_) => buffer.len,
        };
        let is_new = buffer.object.is_none();
        let streams =
            !is_new && self.draws.can_stream(buffer, bytes.len(), len, &self.connection.quirks);
        let stage = |resources: &mut Resources| match change {
            Change::Replace => resources.buffers[id].stage_replacement(bytes.len()),
            Change::Write(offset) => resources.buffers[id].stage_write(offset, bytes.len()),
        };
        if streams {
            let transfer = stage(&mut self.resources)?;
            self.draws.queue.stream(id, self.resources.buffers[id].is_block, transfer, bytes);
        } else {
            let Current { mut gl, resources, .. } =
                if is_new { self.enter_beside_queue()? } else { self.enter()? };
            let transfer = stage(resources)?;
            resources.buffers[id].send(&mut gl, transfer, bytes)?;
            gl.start_upload(bytes.len());
        }
        self.draws.inputs.touch(id);
        Ok(())
    }

    #[inline]
    pub fn send_queue_if_full(&mut self) -> Result<()> {
        if self.draws.queue.is_full() {
            self.send_queue(MergeBreak::Full)?;
        }
        Ok(())
    }

    /// Tells the observer what happened to the current target. The queue must have been sent.
    pub fn notify(&mut self, event: Event) {
        let target = self.current_target();
        self.observe(|observer, replay| observer.event(replay, target, event));
    }

    /// Lets the observer, if there is one, look at things. The queue must have been sent.
    pub fn observe<T>(
        &mut self,
        look: impl FnOnce(&mut dyn Observer, &mut Replay) -> T,
    ) -> Option<T> {
        let DrawPath { observer, inputs, .. } = &mut self.draws;
        let observer = observer.as_deref_mut()?;
        // What it uploads is not the program's work.
        let bytes_uploaded = self.connection.bytes_uploaded;
        let mut gl = Gl::enter(&mut self.connection).ok()?;
        let seen =
            look(observer, &mut Replay { gl: &mut gl, resources: &mut self.resources, inputs });
        self.draws.delete_unowned(&mut gl, &mut self.resources);
        self.connection.bytes_uploaded = bytes_uploaded;
        Some(seen)
    }

    /// Deletes every GL object, for a context that lives on without this device.
    pub fn delete_objects(&mut self) -> Result<()> {
        self.enter()?;
        let mut gl = Gl::enter(&mut self.connection)?;
        self.draws.delete_objects(&mut gl);
        self.resources.delete_objects(&gl);
        gl.delete_helpers();
        Ok(())
    }

    #[inline]
    fn restore_if_needed(&mut self) -> Result<()> {
        self.connection.check_access()?;
        if self.connection.was_restored() { self.restore() } else { Ok(()) }
    }

    /// Makes everything again in a WebGL context that has come back empty.
    #[cold]
    fn restore(&mut self) -> Result<()> {
        if self.connection.reopen().is_err() {
            // Lost again already: calls stay harmless, and the next restoration comes back here.
            return Ok(());
        }
        self.was_restored = true;
        self.pass_changed = true;
        self.draws.forget_objects();
        let mut gl = Gl::enter(&mut self.connection)?;
        gl.reset();
        self.resources.restore(&mut gl)
    }
}
