//! The owner of every GL object of one context.

use glow::HasContext;
use slotmap::SlotMap;

use super::adopt::Guest;
use super::buffer::BufferEntry;
use super::draw::Queue;
use super::gl::Gl;
use super::handle::{BufferId, Owned, ProgramId, Resource, TargetId, TextureId, Unowned};
use super::shader::ProgramEntry;
use super::target::{Screen, TargetEntry};
use super::texture::TextureEntry;
use super::{FrameStats, MergeBreak, RenderState};
use crate::error::{Result, fail};

pub(super) struct Device {
    pub gl: Gl,
    pub buffers: SlotMap<BufferId, BufferEntry>,
    pub textures: SlotMap<TextureId, TextureEntry>,
    pub programs: SlotMap<ProgramId, ProgramEntry>,
    pub targets: SlotMap<TargetId, TargetEntry>,
    pub unowned: Unowned,
    pub screen: Screen,
    /// Where draws go, if not to the screen.
    pub target: Option<Owned<TargetId>>,
    pub state: RenderState,
    pub queue: Queue,
    pub stats: FrameStats,
    /// Present if the context is a host's.
    pub guest: Option<Guest>,
    /// Set when a lost context has come back, until the frame loop takes note.
    pub restored: bool,
    restorations: u32,
    /// For the calls that need some vertex array bound and must not disturb a mesh's.
    spare_vertex_array: Option<glow::VertexArray>,
}

impl Device {
    /// Touches no GL state, so that a host's context can be wrapped outside a scope.
    pub fn new(gl: Gl, samples: u32, guest: Option<Guest>) -> Self {
        let (mut buffers, unowned) = (SlotMap::with_key(), Unowned::default());
        Self {
            queue: Queue::new(buffers.insert(BufferEntry::default())),
            screen: Screen::new(samples),
            restorations: gl.driver.restorations(),
            gl,
            buffers,
            textures: SlotMap::with_key(),
            programs: SlotMap::with_key(),
            targets: SlotMap::with_key(),
            unowned,
            target: None,
            state: RenderState::default(),
            stats: FrameStats::default(),
            guest,
            restored: false,
            spare_vertex_array: None,
        }
    }

    /// Makes it safe to call GL.
    pub fn activate(&mut self) -> Result<()> {
        self.revive()?;
        self.gl.driver.make_current()
    }

    /// The part of `activate` that checking a draw needs. The rest can cost a system call.
    #[inline]
    pub fn revive(&mut self) -> Result<()> {
        if self.guest.as_ref().is_some_and(|guest| !guest.in_scope) {
            fail!(Context, "This context is a host's; use it only inside `Context::scope`.");
        }
        if self.gl.can_be_lost() && self.gl.driver.restorations() != self.restorations {
            self.restore()?;
        }
        Ok(())
    }

    /// The way in for whatever could observe or change a queued draw.
    pub fn sync(&mut self) -> Result<()> {
        self.activate()?;
        self.submit(MergeBreak::Sync)?;
        while let Some(resource) = self.unowned.pop() {
            self.delete(resource);
        }
        Ok(())
    }

    pub fn current_target(&self) -> TargetId {
        self.target.as_ref().map_or_else(|| self.screen.id(), |target| target.id)
    }

    pub fn bind_spare_vertex_array(&mut self) -> Result<()> {
        if self.spare_vertex_array.is_none() {
            // SAFETY: the context is current.
            self.spare_vertex_array = self.gl.created(unsafe { self.gl.create_vertex_array() })?;
        }
        self.gl.set_vertex_array(self.spare_vertex_array);
        Ok(())
    }

    fn delete(&mut self, resource: Resource) {
        match resource {
            Resource::Buffer(id) => {
                self.forget_vertex_arrays_of_buffer(id);
                self.buffers.remove(id).inspect(|buffer| buffer.delete(&self.gl));
            }
            Resource::Program(id) => {
                self.forget_vertex_arrays_of_program(id);
                // GL keeps a program alive for as long as it is in use.
                self.gl.set_program(None);
                self.programs.remove(id).inspect(|program| program.delete(&self.gl));
            }
            Resource::Texture(id) => {
                self.textures.remove(id).inspect(|texture| texture.delete(&self.gl));
            }
            Resource::Target(id) => {
                self.targets.remove(id).inspect(|target| target.delete(&self.gl));
            }
        }
        self.gl.forget_objects();
    }

    /// Deletes every GL object, for a context that lives on without this device.
    pub fn delete_all(&mut self) {
        self.buffers.values_mut().for_each(|buffer| buffer.vertex_arrays.delete_all(&self.gl));
        self.buffers.values().for_each(|buffer| buffer.delete(&self.gl));
        self.programs.values().for_each(|program| program.delete(&self.gl));
        self.targets.values().for_each(|target| target.delete(&self.gl));
        self.textures.values().for_each(|texture| texture.delete(&self.gl));
        self.screen.delete(&self.gl);
        // SAFETY: the context is current, and the object is its own.
        self.spare_vertex_array.take().inspect(|&it| unsafe { self.gl.delete_vertex_array(it) });
    }

    /// Makes everything again in a WebGL context that has come back empty.
    #[cold]
    fn restore(&mut self) -> Result<()> {
        // Lost again already: calls stay harmless, and the next restoration comes back here.
        let Ok(gl) = Gl::load(self.gl.driver.clone()) else {
            return Ok(());
        };
        // No object of the old context may ever be passed to the new one.
        self.gl = gl;
        self.restorations = self.gl.driver.restorations();
        self.restored = true;
        self.spare_vertex_array = None;
        self.queue.discard();
        self.screen.forget_objects();
        self.buffers.values_mut().for_each(BufferEntry::forget_objects);
        self.textures.values_mut().for_each(TextureEntry::forget_objects);
        self.programs.values_mut().for_each(ProgramEntry::forget_objects);
        self.targets.values_mut().for_each(TargetEntry::forget_objects);

        self.gl.reset();
        self.bind_spare_vertex_array()?;
        let gl = &mut self.gl;
        self.buffers.values_mut().try_for_each(|buffer| buffer.restore(gl))?;
        self.textures.values_mut().try_for_each(|texture| texture.restore(gl))?;
        self.targets.values_mut().try_for_each(|target| target.create(gl, &self.textures))?;
        // A shader made meanwhile meets the driver only now, and its mistake must not stop the rest.
        self.programs.values_mut().map(|program| program.link(gl)).fold(Ok(()), Result::and)
    }
}
