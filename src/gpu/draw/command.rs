//! A draw as plain data.

use crate::geometry::Primitive;
use crate::gpu::resource::{BufferId, FramebufferId, ProgramId, UniformSet};
use crate::gpu::state::{Rect, RenderState};

slotmap::new_key_type! {
    /// Names a vertex input: a program's attributes, joined to some buffers.
    pub struct InputId;
}

/// Where draws go, and how they are tested and blended.
#[derive(Clone, Copy, PartialEq)]
pub struct Pass {
    pub target: FramebufferId,
    pub viewport: Rect,
    pub state: RenderState,
}

/// A program, and the buffers that its attributes come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sources {
    pub program: ProgramId,
    pub vertices: BufferId,
    pub indices: Option<BufferId>,
    pub attributes: Option<BufferId>,
    /// The buffer and its divisor.
    pub instances: Option<(BufferId, u32)>,
}

impl Sources {
    /// The buffers that hold attributes, each with its divisor.
    pub fn streams(&self) -> impl Iterator<Item = (BufferId, u32)> + Clone + use<> {
        let per_vertex = [Some(self.vertices), self.attributes].into_iter().flatten();
        per_vertex.map(|buffer| (buffer, 0)).chain(self.instances)
    }

    pub fn buffers(&self) -> impl Iterator<Item = BufferId> + use<> {
        self.streams().map(|(buffer, _)| buffer).chain(self.indices)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IndexType {
    U16,
    U32,
}

/// The arguments of GL's draw call.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Call {
    pub primitive: Primitive,
    pub first: u32,
    pub count: u32,
    /// `None` if the vertices are drawn as they stand.
    pub index_type: Option<IndexType>,
    /// Whether any index is the one that restarts a strip.
    pub restarts: bool,
    pub instances: Option<u32>,
    pub capture: Option<BufferId>,
}

impl Call {
    /// How many vertices are drawn, counting each index and each instance.
    #[inline]
    pub fn vertices(&self) -> u64 {
        u64::from(self.count) * u64::from(self.instances.unwrap_or(1))
    }

    /// For a list of separate primitives, how many vertices each has.
    #[inline]
    pub fn vertices_per_primitive(&self) -> Option<u32> {
        match self.primitive {
            Primitive::Points => Some(1),
            Primitive::Lines => Some(2),
            Primitive::Triangles => Some(3),
            _ => None,
        }
    }
}

/// What a mesh asks for, before the shader's values and the context's state are added.
pub struct Draw {
    pub sources: Sources,
    pub call: Call,
    pub vertex_count: u32,
}

/// With which other draws merging pays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MergeClass {
    /// It is already instanced, or captures its vertices.
    Special,
    /// It is too large, or its vertices cannot be stored.
    Never,
    /// With draws of the same range of the same mesh, which can share their indices.
    WhenRepeated,
    #[default]
    WithAnyMesh,
}

/// Where a mesh lies in the shared storage.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stored {
    pub first_texel: u32,
    pub first_index: u32,
    /// How many bits an index of it takes.
    pub index_bits: u32,
}

/// A checked draw that is complete in itself: no later call can change what it draws.
///
/// The numbers are places in its queue's lists, which commands share while nothing changes.
#[derive(Clone, Copy, Default)]
pub struct Command {
    pub pass: u32,
    pub program: ProgramId,
    pub input: InputId,
    /// The version that the input had.
    pub input_version: u32,
    pub call: Call,
    pub snapshot: Snapshot,
    /// What differs from the program's previous command.
    pub changed: UniformSet,
    pub merge_class: MergeClass,
    pub stored: Option<Stored>,
    /// Where its texture is among the layers of its program's variant.
    pub layer: Option<u8>,
}

impl Command {
    /// Whether both draw the same range of the same vertices.
    #[inline]
    pub fn has_geometry_of(&self, other: &Self) -> bool {
        self.input == other.input
            && self.input_version == other.input_version
            && self.call.first == other.call.first
            && self.call.count == other.call.count
    }
}

/// A program's inputs at one moment, as places in the queue's lists.
#[derive(Clone, Copy, Default)]
pub struct Snapshot {
    pub non_arrays: u32,
    pub arrays: u32,
    /// Commands of one program and pass that have the same textures have the same number here.
    pub textures: u32,
    pub blocks: u32,
    pub constants: u32,
    /// The colour attachments that the program writes to, a bit each.
    pub outputs: u8,
}
