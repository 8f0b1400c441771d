//! A sample of a frame's draws, kept so that they can be drawn again.

use std::fmt;

use glam::Vec4;
use slotmap::SecondaryMap;

use crate::gpu::draw::command::{Command, Pass, Sources};
use crate::gpu::draw::inputs::VertexInputs;
use crate::gpu::draw::queue::Queue;
use crate::gpu::resource::{AnyId, ClearOptions, FramebufferId, Resources, TextureId};

/// The most draws that are kept, and the most that one queue is searched for.
const MAX_DRAWS: usize = 32;
const MAX_PER_QUEUE: usize = 16;

/// A draw, in a queue of its own.
#[derive(Default)]
pub struct LoggedDraw {
    pub queue: Queue,
    /// Its place in the frame, from 1, or 0 for one that the program asks about.
    pub number: usize,
    /// How many draws there had been when its target's colour was next cleared.
    pub cleared_at: Option<usize>,
    sources: Option<Sources>,
}

impl LoggedDraw {
    /// Makes this a copy of one of `queue`'s commands.
    pub fn fill(
        &mut self,
        queue: &Queue,
        command: &Command,
        resources: &Resources,
        inputs: &VertexInputs,
    ) {
        self.queue.copy_one(queue, command, &resources.programs[command.program]);
        self.sources = Some(inputs.entries[command.input].sources);
        self.cleared_at = None;
    }

    pub fn command(&self) -> &Command {
        &self.queue.commands[0]
    }

    pub fn pass(&self) -> &Pass {
        &self.queue.passes[0]
    }

    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.queue.textures.iter().flatten().map(|&(texture, _)| texture)
    }

    /// Whether its buffers and its program are still as they were, so that it is safe to repeat.
    pub fn is_repeatable(&self, resources: &Resources, inputs: &VertexInputs) -> bool {
        let command = self.command();
        if inputs.entries.get(command.input).is_none_or(|it| it.version != command.input_version) {
            return false;
        }
        let blocks = resources.programs[command.program].blocks.iter().zip(&self.queue.blocks);
        let mut ranges = blocks.filter_map(|(block, source)| block.active.zip(*source));
        ranges.all(|((_, size), (buffer, offset))| offset + size <= resources.buffers[buffer].len)
    }

    fn needs(&self, id: AnyId) -> bool {
        match id {
            AnyId::Program(id) => self.command().program == id,
            AnyId::Framebuffer(id) => self.pass().target == id,
            AnyId::Texture(id) => self.textures().any(|texture| texture == id),
            AnyId::Buffer(id) => {
                let blocks = self.queue.blocks.iter().flatten().map(|&(buffer, _)| buffer);
                self.sources.iter().flat_map(Sources::buffers).chain(blocks).any(|it| it == id)
            }
            AnyId::Extra(_) => false,
        }
    }
}

/// "draw 3", or "the draw".
impl fmt::Display for LoggedDraw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            0 => f.write_str("the draw"),
            number => write!(f, "draw {number}"),
        }
    }
}

/// What has happened to a target beside draws.
#[derive(Clone, Copy, Default)]
pub struct TargetHistory {
    /// The colour that it was last cleared to.
    pub background: Vec4,
    /// How many draws there had been at this frame's last clear of its colour.
    pub cleared_at: Option<usize>,
    /// Whether its depth has been cleared in this frame.
    pub depth_cleared: bool,
    /// Where this frame's last blit to it came from.
    pub blit_source: Option<FramebufferId>,
}

/// The log of one frame. For each program and pass it keeps the frame's first draw and its latest.
#[derive(Default)]
pub struct Log {
    /// In the order in which they were drawn.
    pub draws: Vec<LoggedDraw>,
    /// How many draws the frame has had.
    pub count: usize,
    targets: SecondaryMap<FramebufferId, TargetHistory>,
    /// Kept for their memory.
    spare: Vec<LoggedDraw>,
    /// Resources that nobody owns, and that some logged draw needed.
    held: Vec<AnyId>,
}

impl Log {
    pub fn history(&self, target: FramebufferId) -> TargetHistory {
        self.targets.get(target).copied().unwrap_or_default()
    }

    pub fn history_mut(&mut self, target: FramebufferId) -> &mut TargetHistory {
        self.targets.entry(target).expect("the target exists").or_default()
    }

    pub fn draws_on(&self, target: FramebufferId) -> impl Iterator<Item = &LoggedDraw> + Clone {
        self.draws.iter().filter(move |draw| draw.pass().target == target)
    }

    pub fn add_queue(&mut self, queue: &Queue, resources: &Resources, inputs: &VertexInputs) {
        let same = |a: &Command, b: &Command| a.program == b.program && a.pass == b.pass;
        let mut start = 0;
        for (index, run) in queue.commands.chunk_by(same).enumerate() {
            let is_last = start + run.len() == queue.commands.len();
            if index < MAX_PER_QUEUE || is_last {
                self.add(queue, start, resources, inputs);
                if run.len() > 1 {
                    self.add(queue, start + run.len() - 1, resources, inputs);
                }
            }
            start += run.len();
        }
        self.count += queue.commands.len();
    }

    fn add(&mut self, queue: &Queue, index: usize, resources: &Resources, inputs: &VertexInputs) {
        let command = &queue.commands[index];
        let pass = &queue.passes[command.pass as usize];
        if command.call.capture.is_some() && pass.state.rasterizer_discard {
            return;
        }
        // What a clear wiped out is no longer the reason for anything.
        self.remove(|draw| draw.pass().target == pass.target && draw.cleared_at.is_some());
        let is_alike =
            |draw: &LoggedDraw| draw.command().program == command.program && draw.pass() == pass;
        let mut alike = self.draws.iter().enumerate().filter(|(_, draw)| is_alike(draw));
        let replaced = match alike.nth(1) {
            // The first of its kind stays, and this takes the place of the latest.
            Some((latest, _)) => Some(latest),
            None if self.draws.len() == MAX_DRAWS => Some(0),
            None => None,
        };
        let mut draw = match replaced {
            Some(at) => self.draws.remove(at),
            None => self.spare.pop().unwrap_or_default(),
        };
        draw.fill(queue, command, resources, inputs);
        draw.number = self.count + index + 1;
        self.draws.push(draw);
    }

    pub fn note_clear(&mut self, target: FramebufferId, options: ClearOptions) {
        self.history_mut(target).depth_cleared |= options.depth.is_some();
        if let Some(color) = options.color.filter(|_| options.attachment.unwrap_or(0) == 0) {
            let count = self.count;
            let history = self.history_mut(target);
            history.cleared_at = Some(count);
            history.background = color;
            history.blit_source = None;
            for draw in self.draws.iter_mut().filter(|draw| draw.pass().target == target) {
                draw.cleared_at.get_or_insert(self.count);
            }
        }
    }

    pub fn remove(&mut self, is_done: impl Fn(&LoggedDraw) -> bool) {
        // This keeps a later frame from allocating.
        self.spare.reserve(MAX_DRAWS - self.spare.len().min(MAX_DRAWS));
        self.spare.extend(self.draws.extract_if(.., |draw| is_done(draw)));
    }

    pub fn start_frame(&mut self) {
        self.remove(|_| true);
        self.count = 0;
        for history in self.targets.values_mut() {
            *history = TargetHistory { background: history.background, ..TargetHistory::default() };
        }
    }

    pub fn postpone_deletion(&mut self, id: AnyId) -> bool {
        let is_needed = self.draws.iter().any(|draw| draw.needs(id));
        if is_needed {
            self.held.push(id);
        }
        is_needed
    }

    pub fn release(&mut self) -> Option<AnyId> {
        let is_free = |&id: &AnyId| !self.draws.iter().any(|draw| draw.needs(id));
        let at = self.held.iter().position(is_free)?;
        Some(self.held.swap_remove(at))
    }
}
