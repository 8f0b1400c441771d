//! The variant of a program that draws a merged batch, by vertex pulling.
//!
//! Each index holds a draw's number in its high bits and a vertex of that draw's mesh in its low
//! bits. The vertex stage fetches the draw's *row* (the uniforms that vary, and a header word) from
//! one texture, and the vertex from another. Where draws differ in textures, the header says
//! which *slot* to read: one of several samplers, or a layer of an array texture.

mod samplers;
mod words;

use std::fmt::Write;

use self::words::{decode, word};
use super::interner::t;
use super::output::{Edits, sampler_precision};
use super::piece::{Piece, Role};
use super::usage::{Family, Usage};
use super::{Dialect, Program, Stage, Type};

/// The width of the textures of rows and vertices, whose texels are addressed as one long line.
pub(crate) const TEXTURE_WIDTH: usize = 1024;

/// What a variant must be able to vary.
pub(crate) struct MergeRequest<'a> {
    /// Indices into [`Usage::families`], all of them mergeable.
    pub families: &'a [usize],
    /// How many textures each of those that is a sampler can choose from.
    pub slots: usize,
    /// Whether the one sampler among them chooses a layer of an array texture instead.
    pub is_layered: bool,
    /// The attributes that a stored vertex holds, as indices into [`Program::attributes`].
    pub attributes: &'a [usize],
    /// How many `vec4`s can pass between the stages, the shader's own included.
    pub max_varyings: usize,
}

/// The changes that make a variant, and the layout of the rows that it reads.
pub(crate) struct MergedProgram {
    /// By [`Stage`].
    pub edits: [Edits; 2],
    /// Each data family, and the word of a row at which it starts. An array's elements each start
    /// a new texel, and all else is packed tightly.
    pub fields: Vec<(usize, usize)>,
    /// The word that holds the mesh's first texel, with the slot in its top byte.
    pub header: usize,
    /// The length of a row, in texels of four words.
    pub row_texels: usize,
}

impl MergedProgram {
    pub const ROWS: &str = "m3dRows";
    pub const VERTICES: &str = "m3dVertices";
    /// An `ivec2`: the first texel of the batch's rows, and how many low bits a vertex takes.
    pub const BATCH: &str = "m3dBatch";

    /// The sampler uniform for one slot of a family.
    pub fn slot_name(family: usize, slot: usize) -> String {
        samplers::slot_name(family, slot)
    }

    pub fn new(program: &Program, usage: &Usage, request: &MergeRequest, dialect: Dialect) -> Self {
        let mut merged = Self::with_layout(usage, request);
        let writer = Writer { program, usage, request, dialect, layout: &merged };
        let handover = writer.handover();
        merged.edits = [writer.vertex_stage(&handover), writer.fragment_stage(&handover)];
        merged
    }

    fn with_layout(usage: &Usage, request: &MergeRequest) -> Self {
        let families = request.families.iter().map(|&index| (index, &usage.families[index]));
        let data = families.filter(|(_, family)| !family.ty.is_sampler());
        let mut fields = Vec::new();
        let mut end = 0;
        for (index, family) in data.clone().filter(|(_, family)| family.dimensions.is_empty()) {
            fields.push((index, end));
            end += family.ty.words();
        }
        let header = end;
        end = (header + 1).next_multiple_of(4);
        for (index, family) in data.filter(|(_, family)| !family.dimensions.is_empty()) {
            fields.push((index, end));
            end += family.elements() * family.ty.words().next_multiple_of(4);
        }
        Self { edits: Default::default(), fields, header, row_texels: end / 4 }
    }
}

/// What the vertex stage hands to the fragment stage, in `flat` varyings.
struct Handover {
    /// Whether the fragment stage gets the row's address, to fetch values by itself.
    address: bool,
    /// The words of the row that it gets directly, which is quicker while they fit.
    words: Vec<usize>,
}

struct Writer<'a> {
    program: &'a Program,
    usage: &'a Usage,
    request: &'a MergeRequest<'a>,
    dialect: Dialect,
    layout: &'a MergedProgram,
}

impl Writer<'_> {
    fn is_read(&self, stage: Stage, family: usize) -> bool {
        self.usage.reads[stage as usize].iter().any(|read| read.family == family)
    }

    /// The data families that a stage reads, each with its index and its place in a row.
    fn fields(&self, stage: Stage) -> impl Iterator<Item = (usize, &Family, usize)> {
        let fields = self.layout.fields.iter().filter(move |field| self.is_read(stage, field.0));
        fields.map(|&(index, start)| (index, &self.usage.families[index], start))
    }

    fn handover(&self) -> Handover {
        let mut address = false;
        let mut words = Vec::new();
        for (_, family, start) in self.fields(Stage::Fragment) {
            if family.dimensions.is_empty() {
                words.extend(start..start + family.ty.words());
            } else {
                address = true;
            }
        }
        let samples = |&index: &usize| {
            self.usage.families[index].ty.is_sampler() && self.is_read(Stage::Fragment, index)
        };
        if self.request.families.iter().any(samples) {
            words.push(self.layout.header);
        }

        let vectors = |varying: &super::Variable| match varying.ty {
            Type::Data { columns, .. } => usize::from(columns) * varying.array_len.unwrap_or(1),
            Type::Sampler { .. } => 0,
        };
        let own: usize = self.program.varyings().iter().map(vectors).sum();
        if own + words.len().div_ceil(4) + usize::from(address) > self.request.max_varyings {
            return Handover { address: true, words: Vec::new() };
        }
        Handover { address, words }
    }

    fn vertex_stage(&self, handover: &Handover) -> Edits {
        let mut edits = Edits::default();
        let Edits { declarations, setup, .. } = &mut edits;
        self.declare_fetch(MergedProgram::ROWS, declarations);
        self.declare_fetch(MergedProgram::VERTICES, declarations);
        declare_handover(handover, "out", declarations);
        // The instance's number is an attribute and not `gl_InstanceID`, because Firefox on macOS
        // makes up an attribute 0 as long as the highest index for a program that has none.
        let batch = MergedProgram::BATCH;
        let _ = write!(
            declarations,
            "uniform ivec2 {batch}; layout(location = 0) in float m3dInstance; \
             int m3dRow; int m3dVertex;"
        );
        let _ = write!(
            setup,
            "m3dVertex = gl_VertexID & ((1 << {batch}.y) - 1); \
             m3dRow = {batch}.x + ((gl_VertexID >> {batch}.y) + int(m3dInstance)) * {};",
            self.layout.row_texels
        );
        self.fetch_row(setup);
        let row_word = |index| word("m3dR", index);
        if handover.address {
            setup.push_str("m3dAddress = m3dRow;");
        }
        for (place, &index) in handover.words.iter().enumerate() {
            let _ = write!(setup, "{} = {};", word("m3dF", place), row_word(index));
        }
        self.pull_vertex(&mut edits);
        self.replace_reads(Stage::Vertex, &row_word, &mut edits);
        edits
    }

    fn fragment_stage(&self, handover: &Handover) -> Edits {
        let mut edits = Edits::default();
        declare_handover(handover, "in", &mut edits.declarations);
        if handover.address {
            self.declare_fetch(MergedProgram::ROWS, &mut edits.declarations);
            edits.declarations.push_str("int m3dRow;");
            edits.setup.push_str("m3dRow = m3dAddress;");
            self.fetch_row(&mut edits.setup);
        }
        let row_word = |index| match handover.words.iter().position(|&word| word == index) {
            Some(place) => word("m3dF", place),
            None => word("m3dR", index),
        };
        self.replace_reads(Stage::Fragment, &row_word, &mut edits);
        edits
    }

    /// Declares a texture of words, and a function of its name plus `At` that fetches a texel.
    fn declare_fetch(&self, texture: &str, out: &mut String) {
        let _ = write!(
            out,
            "uniform {} usampler2D {texture}; uvec4 {texture}At(int i) {{ \
             return texelFetch({texture}, ivec2(i & {}, i >> {}), 0); }}",
            sampler_precision(self.dialect),
            TEXTURE_WIDTH - 1,
            TEXTURE_WIDTH.ilog2()
        );
    }

    /// Fetches the row up to its header. The compiler drops the texels that go unused.
    fn fetch_row(&self, out: &mut String) {
        for texel in 0..=self.layout.header / 4 {
            let _ = write!(out, "uvec4 m3dR{texel} = m3dRowsAt(m3dRow + {texel});");
        }
    }

    /// Turns the attributes into plain variables, and fills them from the stored vertex.
    fn pull_vertex(&self, edits: &mut Edits) {
        let attributes = self.request.attributes.iter().map(|&at| &self.program.attributes()[at]);
        let words: usize = attributes.clone().map(|attribute| attribute.ty.words()).sum();
        let texels = words.div_ceil(4);
        let header = word("m3dR", self.layout.header);
        let setup = &mut edits.setup;
        let _ = write!(setup, "int m3dFirst = int({header} & 0xffffffu) + m3dVertex * {texels};");
        for texel in 0..texels {
            let _ = write!(setup, "uvec4 m3dV{texel} = m3dVerticesAt(m3dFirst + {texel});");
        }
        let mut start = 0;
        for attribute in attributes {
            let value = decode(attribute.ty, &|index| word("m3dV", start + index));
            let _ = write!(setup, "{} = {value};", attribute.gl_name);
            start += attribute.ty.words();
        }

        let pieces = &self.program.stage(Stage::Vertex).pieces;
        let mut parentheses = 0;
        for (at, piece) in pieces.iter().enumerate().filter(|it| it.1.role == Role::Code) {
            match piece.atom {
                t!("(") => parentheses += 1,
                t!(")") => parentheses -= 1,
                // Within parentheses, `in` marks a parameter.
                t!("in") if parentheses == 0 => {
                    let qualifiers = start_of_qualifiers(pieces, at)..=at;
                    edits.replacements.extend(qualifiers.map(|at| (at, String::new())));
                }
                t!("gl_InstanceID") => _ = edits.replacements.insert(at, "0".into()),
                t!("gl_VertexID") => _ = edits.replacements.insert(at, "m3dVertex".into()),
                _ => {}
            }
        }
    }

    /// Has a stage read the varying uniforms from the row, whose words `row_word` spells.
    fn replace_reads(&self, stage: Stage, row_word: &dyn Fn(usize) -> String, edits: &mut Edits) {
        for (index, family, start) in self.fields(stage) {
            if family.dimensions.is_empty() {
                let value = decode(family.ty, &|word| row_word(start + word));
                let _ = write!(edits.declarations, "{} m3dU{index};", family.ty);
                let _ = write!(edits.setup, "m3dU{index} = {value};");
            } else {
                declare_element_fetch(index, family, start, &mut edits.declarations);
            }
        }
        let pieces = &self.program.stage(stage).pieces;
        let reads = self.usage.reads[stage as usize].iter();
        let reads = reads.filter(|read| self.request.families.contains(&read.family));
        let mut slots =
            samplers::Slots::new(self.request.slots, self.request.is_layered, self.dialect);
        for read in reads {
            let family = &self.usage.families[read.family];
            let mut replace = |at, text: &str| _ = edits.replacements.insert(at, text.into());
            if let Some(lookup) = &read.lookup {
                let name = self.program.interner.text(pieces[lookup.function].atom);
                let wrapper = slots.wrapper(read.family, family.ty, name, lookup.arguments);
                replace(lookup.function, &wrapper);
                (read.name..=lookup.comma).for_each(|at| replace(at, ""));
                continue;
            }
            // `lights[i].color` becomes `m3dU3(int(i))`, and `material.color` becomes `m3dU4`.
            let mut indices = family.dimensions.len();
            replace(
                read.name,
                &format!("m3dU{}{}", read.family, if indices > 0 { "(" } else { "" }),
            );
            for &at in &read.path {
                match pieces[at].atom {
                    t!("[") => replace(at, "int(("),
                    t!("]") => {
                        indices -= 1;
                        replace(at, if indices > 0 { "))," } else { ")))" });
                    }
                    _ => replace(at, ""),
                }
            }
        }
        if let Some(declarations) = slots.finish() {
            edits.declarations.push_str(&declarations);
            let _ = write!(edits.setup, "m3dSlot = int({} >> 24);", row_word(self.layout.header));
        }
    }
}

fn declare_handover(handover: &Handover, direction: &str, out: &mut String) {
    if handover.address {
        let _ = write!(out, "flat {direction} int m3dAddress;");
    }
    for (index, words) in handover.words.chunks(4).enumerate() {
        // A scalar could not be swizzled like the others.
        let _ = write!(out, "flat {direction} uvec{} m3dF{index};", words.len().max(2));
    }
}

/// Declares the function that takes an array's indices and gives that element of this draw's row.
fn declare_element_fetch(index: usize, family: &Family, start: usize, out: &mut String) {
    let mut parameters = Vec::new();
    let mut element = String::from("0");
    for (axis, length) in family.dimensions.iter().enumerate() {
        parameters.push(format!("int i{axis}"));
        // As in WebGL, an index outside the array gives one of its elements.
        element = format!("({element}) * {length} + clamp(i{axis}, 0, {})", length - 1);
    }
    let texels = family.ty.words().div_ceil(4);
    let _ = write!(
        out,
        "{} m3dU{index}({}) {{ int at = m3dRow + {} + ({element}) * {texels};",
        family.ty,
        parameters.join(", "),
        start / 4
    );
    for texel in 0..texels {
        let _ = write!(out, "uvec4 t{texel} = m3dRowsAt(at + {texel});");
    }
    let _ = write!(out, "return {}; }}", decode(family.ty, &|index| word("t", index)));
}

/// Where the `layout(…)` before the `in` at `storage` starts, or `storage` if it has none.
fn start_of_qualifiers(pieces: &[Piece], storage: usize) -> usize {
    let before = pieces[..storage].iter().enumerate().rev();
    let declaration = before.take_while(|(_, piece)| !matches!(piece.atom, t!(";" | "}")));
    let layouts = declaration.filter(|(_, piece)| piece.atom == t!("layout"));
    layouts.last().map_or(storage, |(at, _)| at)
}
