//! The edits for each stage: finding the draw's row, and passing it to the fragment stage.

use std::fmt::Write;

use super::attributes::pull_attributes;
use super::layout::{MergeRequest, MergedProgram, TEXTURE_WIDTH};
use super::samplers::redirect_lookups;
use super::uniforms;
use super::words::word_of;
use crate::glsl::output::{Edits, sampler_precision};
use crate::glsl::program::Program;
use crate::glsl::stage::{Dialect, Stage};
use crate::glsl::usage::Usage;

impl MergedProgram {
    pub fn new(program: &Program, usage: &Usage, request: &MergeRequest, dialect: Dialect) -> Self {
        let mut merged = Self::with_layout(usage, request);
        let generator = Generator { program, usage, request, dialect, layout: &merged };
        let flat = generator.flat_varyings();
        merged.edits = [generator.vertex_stage(&flat), generator.fragment_stage(&flat)];
        merged
    }
}

/// What the vertex stage passes to the fragment stage in `flat` varyings.
struct FlatVaryings {
    /// Whether it passes the row's address, so that the fragment stage can fetch values itself.
    has_address: bool,
    /// The words of the row that it passes directly. That is quicker, as long as they fit.
    words: Vec<usize>,
}

impl FlatVaryings {
    /// `storage` is `in` or `out`.
    fn declare(&self, storage: &str, out: &mut String) {
        if self.has_address {
            let _ = write!(out, "flat {storage} int m3dFlatRow;");
        }
        for (index, words) in self.words.chunks(4).enumerate() {
            // A scalar could not be swizzled like the others.
            let _ = write!(out, "flat {storage} uvec{} m3dFlat{index};", words.len().max(2));
        }
    }
}

struct Generator<'a> {
    program: &'a Program,
    usage: &'a Usage,
    request: &'a MergeRequest<'a>,
    dialect: Dialect,
    layout: &'a MergedProgram,
}

impl Generator<'_> {
    fn is_read(&self, stage: Stage, family: usize) -> bool {
        self.usage.reads[stage as usize].iter().any(|read| read.family == family)
    }

    fn flat_varyings(&self) -> FlatVaryings {
        let mut has_address = false;
        let mut words = Vec::new();
        for &(index, start) in &self.layout.fields {
            let family = &self.usage.families[index];
            if !self.is_read(Stage::Fragment, index) {
                continue;
            }
            if family.is_array() {
                has_address = true;
            } else {
                words.extend(start..start + family.ty.words());
            }
        }
        let needs_slot = |&index: &usize| {
            self.usage.families[index].ty.is_sampler() && self.is_read(Stage::Fragment, index)
        };
        if self.request.families.iter().any(needs_slot) {
            words.push(self.layout.header);
        }

        let mut vectors = words.len().div_ceil(4) + usize::from(has_address);
        for varying in self.program.varyings() {
            let (columns, _) = varying.ty.size();
            vectors += usize::from(columns) * varying.array_len.unwrap_or(1);
        }
        if vectors > self.request.max_varyings {
            return FlatVaryings { has_address: true, words: Vec::new() };
        }
        FlatVaryings { has_address, words }
    }

    fn vertex_stage(&self, flat: &FlatVaryings) -> Edits {
        let mut edits = Edits::default();
        let Edits { declarations, setup, .. } = &mut edits;
        self.declare_texture(MergedProgram::ROWS, declarations);
        self.declare_texture(MergedProgram::VERTICES, declarations);
        flat.declare("out", declarations);
        // The instance's number is an attribute and not `gl_InstanceID`, because Firefox on macOS
        // makes up an attribute 0 as long as the highest index for a program that has none.
        declarations.push_str(
            "uniform ivec2 m3dBatch; layout(location = 0) in float m3dInstance; \
             int m3dRow; int m3dVertex;",
        );
        let _ = write!(
            setup,
            "m3dVertex = gl_VertexID & ((1 << m3dBatch.y) - 1); \
             m3dRow = m3dBatch.x + ((gl_VertexID >> m3dBatch.y) + int(m3dInstance)) * {};",
            self.layout.row_texels
        );
        self.fetch_row(setup);

        let row_word = |index| word_of("m3dRowTexel", index);
        if flat.has_address {
            setup.push_str("m3dFlatRow = m3dRow;");
        }
        for (position, &index) in flat.words.iter().enumerate() {
            let _ = write!(setup, "{} = {};", word_of("m3dFlat", position), row_word(index));
        }
        let header = row_word(self.layout.header);
        pull_attributes(self.program, self.request.attributes, &header, &mut edits);
        self.replace_uniforms(Stage::Vertex, &row_word, &mut edits);
        edits
    }

    fn fragment_stage(&self, flat: &FlatVaryings) -> Edits {
        let mut edits = Edits::default();
        flat.declare("in", &mut edits.declarations);
        if flat.has_address {
            self.declare_texture(MergedProgram::ROWS, &mut edits.declarations);
            edits.declarations.push_str("int m3dRow;");
            edits.setup.push_str("m3dRow = m3dFlatRow;");
            self.fetch_row(&mut edits.setup);
        }
        let row_word = |index| match flat.words.iter().position(|&word| word == index) {
            Some(position) => word_of("m3dFlat", position),
            None => word_of("m3dRowTexel", index),
        };
        self.replace_uniforms(Stage::Fragment, &row_word, &mut edits);
        edits
    }

    /// Declares a texture of words, and a function that fetches a texel: `m3dRowsAt` for `m3dRows`.
    fn declare_texture(&self, name: &str, out: &mut String) {
        let _ = write!(
            out,
            "uniform {} usampler2D {name}; uvec4 {name}At(int i) {{ \
             return texelFetch({name}, ivec2(i & {}, i >> {}), 0); }}",
            sampler_precision(self.dialect),
            TEXTURE_WIDTH - 1,
            TEXTURE_WIDTH.ilog2()
        );
    }

    /// Fetches the row up to its header. The driver drops the fetches that go unused.
    fn fetch_row(&self, out: &mut String) {
        for texel in 0..self.layout.header / 4 + 1 {
            let _ = write!(out, "uvec4 m3dRowTexel{texel} = m3dRowsAt(m3dRow + {texel});");
        }
    }

    /// Makes a stage read the requested uniforms from the row. `row_word` gives the expression for
    /// a word of the row.
    fn replace_uniforms(
        &self,
        stage: Stage,
        row_word: &dyn Fn(usize) -> String,
        edits: &mut Edits,
    ) {
        for &(index, start) in &self.layout.fields {
            if self.is_read(stage, index) {
                uniforms::declare(index, &self.usage.families[index], start, row_word, edits);
            }
        }
        let tokens = &self.program.stage(stage).tokens;
        let mut lookups = Vec::new();
        for read in &self.usage.reads[stage as usize] {
            if !self.request.families.contains(&read.family) {
                continue;
            }
            let family = &self.usage.families[read.family];
            if family.ty.is_sampler() {
                lookups.push(read);
            } else {
                uniforms::replace_read(read, family, tokens, edits);
            }
        }
        if !lookups.is_empty() {
            edits.declarations.push_str("int m3dSlot;");
            let _ = write!(edits.setup, "m3dSlot = int({} >> 24);", row_word(self.layout.header));
            redirect_lookups(&lookups, self.program, self.usage, self.request, self.dialect, edits);
        }
    }
}
