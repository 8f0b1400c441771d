//! The cache of which buffers feed which program, with a vertex array for each such pairing.

use glow::HasContext;
use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};

use super::attributes::{AttribPointer, match_attributes};
use super::command::{InputId, Sources, Stored};
use super::decode::decode_component;
use crate::error::Result;
use crate::geometry::{Attrib, AttribType};
use crate::gpu::backend::Gl;
use crate::gpu::resource::{AnyId, BufferEntry, BufferId, ProgramId, Resource, Resources, Table};

/// A program's attributes, joined to buffers.
pub struct VertexInput {
    pub sources: Sources,
    pub pointers: Vec<AttribPointer>,
    /// The locations of the attributes that take their constant, a bit each.
    pub constants: u32,
    /// Goes up whenever the vertices that the program would see change.
    pub version: u32,
    /// The program's `constants_version` at this version.
    pub constants_version: u64,
    /// How many draws there have been at this version.
    pub uses: u32,
    pub vertex_count: u32,
    /// Whether the vertices can go into the shared storage.
    pub is_storable: bool,
    pub stored: Option<Stored>,
    vertex_array: Option<glow::VertexArray>,
    /// Float copies of the attributes that the driver would normalise wrongly.
    converted: Vec<BufferEntry>,
    converted_version: u32,
}

#[derive(Default)]
pub struct VertexInputs {
    pub entries: SlotMap<InputId, VertexInput>,
    /// How many stored meshes have changed or gone since the storage was last emptied.
    pub outdated: usize,
    by_sources: FxHashMap<Sources, InputId>,
    /// The last input with each buffer as its vertices, which spares most draws the hash map.
    latest: SecondaryMap<BufferId, InputId>,
    /// The inputs that each buffer and each program is part of. Deleted inputs stay listed for a
    /// while, because finding them would make dropping many meshes take quadratic time.
    by_buffer: SecondaryMap<BufferId, Vec<InputId>>,
    by_program: SecondaryMap<ProgramId, Vec<InputId>>,
}

/// Adds `id` to a list of inputs. Before the list grows, the deleted ones are taken out of it.
fn add_to_list(list: &mut Vec<InputId>, id: InputId, entries: &SlotMap<InputId, VertexInput>) {
    if list.len() == list.capacity() {
        list.retain(|&listed| entries.contains_key(listed));
        // With as much room again, the cost of this is spread over that many additions.
        list.reserve(list.len());
    }
    list.push(id);
}

impl VertexInputs {
    /// The input for these sources, if the buffers have what the program reads.
    #[inline]
    pub fn find(&mut self, sources: &Sources, resources: &Resources) -> Result<InputId> {
        match self.latest.get(sources.vertices) {
            Some(&id) if self.entries.get(id).is_some_and(|it| it.sources == *sources) => Ok(id),
            _ => self.find_slowly(sources, resources),
        }
    }

    fn find_slowly(&mut self, sources: &Sources, resources: &Resources) -> Result<InputId> {
        let id = match self.by_sources.get(sources) {
            Some(&id) => id,
            None => self.add(sources, resources)?,
        };
        self.latest.insert(sources.vertices, id);
        Ok(id)
    }

    #[cold]
    fn add(&mut self, sources: &Sources, resources: &Resources) -> Result<InputId> {
        let program = &resources.programs[sources.program];
        let (pointers, constants) = match_attributes(program, sources, &resources.buffers)?;
        let id = self.entries.insert(VertexInput {
            sources: *sources,
            pointers,
            constants,
            version: 0,
            constants_version: program.constants_version,
            uses: 0,
            vertex_count: 0,
            is_storable: false,
            stored: None,
            vertex_array: None,
            converted: Vec::new(),
            converted_version: 0,
        });
        self.by_sources.insert(*sources, id);
        for buffer in sources.buffers() {
            if let Some(list) = self.by_buffer.entry(buffer) {
                add_to_list(list.or_default(), id, &self.entries);
            }
        }
        if let Some(list) = self.by_program.entry(sources.program) {
            add_to_list(list.or_default(), id, &self.entries);
        }
        Ok(id)
    }

    /// Notes that a buffer's contents change.
    pub fn touch(&mut self, buffer: BufferId) {
        let Some(list) = self.by_buffer.get_mut(buffer) else {
            return;
        };
        list.retain(|&id| self.entries.contains_key(id));
        for &id in &*list {
            let was_stored = self.entries[id].touch();
            self.outdated += usize::from(was_stored);
        }
    }

    /// Deletes the inputs that a resource is part of. No queued command may have them.
    pub fn remove_with(&mut self, gl: &mut Gl, part: AnyId) {
        let list = match part {
            AnyId::Buffer(buffer) => self.by_buffer.remove(buffer),
            AnyId::Program(program) => self.by_program.remove(program),
            _ => None,
        };
        for id in list.unwrap_or_default() {
            if let Some(mut input) = self.entries.remove(id) {
                input.delete_objects(gl);
                self.outdated += usize::from(input.stored.is_some());
                self.by_sources.remove(&input.sources);
            }
        }
    }

    /// Deletes every vertex array. Each is made again when it is next needed.
    pub fn delete_objects(&mut self, gl: &mut Gl) {
        self.entries.values_mut().for_each(|input| input.delete_objects(gl));
    }
}

impl VertexInput {
    /// Starts a new version, and says whether the old one was stored.
    pub fn touch(&mut self) -> bool {
        self.version = self.version.wrapping_add(1);
        self.uses = 0;
        self.stored.take().is_some()
    }

    /// Binds the vertex array, making it if need be.
    #[inline]
    pub fn bind(&mut self, gl: &mut Gl, buffers: &mut Table<BufferId, BufferEntry>) -> Result<()> {
        if self.vertex_array.is_none() || !self.converted.is_empty() {
            self.update_vertex_array(gl, buffers)?;
        }
        gl.set_vertex_array(self.vertex_array);
        Ok(())
    }

    #[cold]
    fn update_vertex_array(
        &mut self,
        gl: &mut Gl,
        buffers: &mut Table<BufferId, BufferEntry>,
    ) -> Result<()> {
        let is_tracked = self.sources.buffers().all(|buffer| buffers[buffer].is_tracked());
        if self.vertex_array.is_some() && self.converted_version == self.version && is_tracked {
            return Ok(());
        }
        self.delete_objects(gl);
        self.converted_version = self.version;
        let mut pointers = Vec::new();
        for &pointer in &self.pointers {
            let buffer = &mut buffers[pointer.buffer];
            if needs_conversion(pointer.attrib.ty, gl.quirks().old_signed_normalization) {
                let (pointer, floats) = convert_to_floats(gl, pointer, buffer)?;
                pointers.push((pointer, floats.object));
                self.converted.push(floats);
            } else {
                pointers.push((pointer, buffer.object));
            }
        }
        // SAFETY: the context is current.
        self.vertex_array = gl.created(unsafe { gl.create_vertex_array() })?;
        gl.set_vertex_array(self.vertex_array);
        for (pointer, buffer) in pointers {
            pointer.set(gl, buffer);
        }
        if let Some(indices) = self.sources.indices {
            // SAFETY: the context is current, and the buffer is its own.
            unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, buffers[indices].object) };
        }
        Ok(())
    }

    fn delete_objects(&mut self, gl: &mut Gl) {
        if let Some(vertex_array) = self.vertex_array.take() {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_vertex_array(vertex_array) };
            gl.forget_objects();
        }
        self.converted.drain(..).for_each(|mut buffer| buffer.delete(gl));
    }
}

/// Whether an attribute of this type is drawn from a copy in floats.
pub fn needs_conversion(ty: AttribType, old_signed_normalization: bool) -> bool {
    let is_signed_norm = matches!(ty, AttribType::I8Norm | AttribType::I16Norm);
    // The first test lets a page leave out what only macOS needs.
    !cfg!(target_arch = "wasm32") && old_signed_normalization && is_signed_norm
}

/// A new buffer with one attribute as floats, and the pointer into it.
fn convert_to_floats(
    gl: &mut Gl,
    pointer: AttribPointer,
    buffer: &mut BufferEntry,
) -> Result<(AttribPointer, BufferEntry)> {
    let mut bytes = vec![0; buffer.len];
    buffer.read(gl, &mut bytes)?;
    let Attrib { ty, offset, .. } = pointer.attrib;
    let vertices = bytes.chunks_exact(pointer.stride);
    let components =
        vertices.flat_map(|it| it[offset..][..pointer.attrib.bytes()].chunks(ty.bytes()));
    let words: Vec<u32> =
        components.map(|it| decode_component(it, ty, false, gl.quirks())).collect();

    let mut floats = BufferEntry::default();
    let transfer = floats.stage_replacement(4 * words.len())?;
    floats.send(gl, transfer, bytemuck::cast_slice(&words))?;
    let attrib = Attrib { ty: AttribType::F32, offset: 0, ..pointer.attrib };
    Ok((AttribPointer { attrib, stride: attrib.bytes(), ..pointer }, floats))
}
