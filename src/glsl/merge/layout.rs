//! What a variant is asked to do, and the layout of the data that it reads.

use crate::glsl::output::Edits;
use crate::glsl::usage::Usage;

/// The width of the textures of rows and vertices, whose texels are addressed as one long line.
pub(crate) const TEXTURE_WIDTH: usize = 1024;

/// What a variant must be able to vary between draws.
pub(crate) struct MergeRequest<'a> {
    /// Indices into [`Usage::families`], all of them mergeable.
    pub families: &'a [usize],
    /// How many textures each sampler among them can choose from.
    pub slots: usize,
    /// Whether the one sampler among them chooses a layer of an array texture instead.
    pub is_layered: bool,
    /// The attributes that a stored vertex holds, as indices into the program's attributes.
    pub attributes: &'a [usize],
    /// How many `vec4`s can pass between the stages, including the shader's own.
    pub max_varyings: usize,
}

/// The edits that make a variant, and the layout of the rows that it reads.
///
/// A row is made of 32-bit words, four to a texel. It holds the single values, tightly packed, then
/// the header, and then the arrays, each of whose elements starts a new texel.
pub(crate) struct MergedProgram {
    /// By [`Stage`](crate::glsl::Stage).
    pub edits: [Edits; 2],
    /// Each family that is not a sampler, and the word of a row at which it starts.
    pub fields: Vec<(usize, usize)>,
    /// The index of the header. Its low 24 bits are the mesh's first texel, and the rest the slot.
    pub header: usize,
    /// The length of a row.
    pub row_texels: usize,
}

impl MergedProgram {
    /// The name of the sampler for the texture of rows.
    pub const ROWS: &str = "m3dRows";
    /// The name of the sampler for the texture of vertices.
    pub const VERTICES: &str = "m3dVertices";
    /// The name of an `ivec2` uniform: the first texel of the batch's rows, and how many low bits
    /// of an index are the vertex.
    pub const BATCH: &str = "m3dBatch";

    /// The name of the sampler for one slot of a family.
    pub fn slot_name(family: usize, slot: usize) -> String {
        format!("m3dSampler{family}s{slot}")
    }

    /// The layout alone, with no edits yet.
    pub(super) fn with_layout(usage: &Usage, request: &MergeRequest) -> Self {
        let mut fields = Vec::new();
        let mut words = 0;
        for &index in request.families {
            let family = &usage.families[index];
            if !family.ty.is_sampler() && !family.is_array() {
                fields.push((index, words));
                words += family.ty.words();
            }
        }
        let header = words;
        words = (header + 1).next_multiple_of(4);
        for &index in request.families {
            let family = &usage.families[index];
            if !family.ty.is_sampler() && family.is_array() {
                fields.push((index, words));
                words += family.elements() * family.ty.words().next_multiple_of(4);
            }
        }
        Self { edits: Default::default(), fields, header, row_texels: words / 4 }
    }
}
