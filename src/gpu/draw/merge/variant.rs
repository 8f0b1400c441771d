//! A program's variant for merged draws: compiling it, and the layout of its rows and units.

use std::ops::Range;

use glow::HasContext;

use super::demand::bits;
use super::layers::Layers;
use crate::error::Result;
use crate::glsl::{MergeRequest, MergedProgram, Stage};
use crate::gpu::backend::{Gl, PendingLink};
use crate::gpu::draw::plan::VariantFeatures;
use crate::gpu::resource::{Linked, ProgramEntry, Values};

/// A variant that the driver is still compiling.
pub struct PendingVariant {
    link: PendingLink,
    features: VariantFeatures,
    layout: MergedProgram,
    /// How often the driver has said that it is not done.
    polls: u32,
}

pub struct Variant {
    pub linked: Linked,
    pub features: VariantFeatures,
    /// What makes up a row.
    copies: Vec<RowCopy>,
    header: usize,
    pub row_words: usize,
    /// For each sampler that varies: its unit in the plain program, which serves the first slot,
    /// and the unit of the second slot, after which the others follow.
    pub slot_units: Vec<(usize, usize)>,
    /// The textures of a layered variant.
    pub layers: Option<Layers>,
    /// The unit of the rows. That of the vertices is the next.
    pub rows_unit: usize,
    pub batch_location: Option<glow::UniformLocation>,
    /// Whether it has `flat` varyings of ours and none of the user's, so that any vertex of a
    /// primitive can give their values.
    pub any_vertex_provokes: bool,
}

/// Some of a program's words, and their place in a row.
struct RowCopy {
    from: Range<usize>,
    to: usize,
}

impl PendingVariant {
    /// Gives `None` while the context is lost.
    pub fn start(
        gl: &Gl,
        program: &ProgramEntry,
        features: VariantFeatures,
    ) -> Result<Option<Self>> {
        let families: Vec<_> =
            bits(features.uniforms).map(|bit| program.bits.families[bit]).collect();
        let is_read = |&index: &usize| program.attributes[index].location.is_some();
        let attributes: Vec<_> = (0..program.attributes.len()).filter(is_read).collect();
        let request = MergeRequest {
            families: &families,
            slots: features.slots,
            is_layered: features.is_layered,
            attributes: &attributes,
            max_varyings: gl.internal_limits().max_varyings,
        };
        let mut layout =
            MergedProgram::new(&program.source, &program.usage, &request, gl.dialect());
        let link = program.start_link(gl, std::mem::take(&mut layout.edits), &[], false)?;
        Ok(link.map(|link| Self { link, features, layout, polls: 0 }))
    }

    /// Whether `finish` would have to wait.
    pub fn is_busy(&mut self, gl: &Gl) -> bool {
        // A browser may not update the answer for a program that never returns to its event loop.
        const MAX_POLLS: u32 = 1024;
        self.polls += 1;
        self.polls < MAX_POLLS && self.link.is_busy(gl)
    }

    /// Gives `None` if the driver refused it.
    pub fn finish(self, gl: &mut Gl, program: &ProgramEntry) -> Option<Variant> {
        let Self { link, features, layout, .. } = self;
        let object = link.finish(gl).ok()??;
        let linked = program.prepare_variant(gl, object);
        // SAFETY: the context is current, and the program is linked.
        let locate = |name: &str| unsafe { gl.get_uniform_location(object, name) };
        // SAFETY: the context is current, and the program is in use.
        let set_unit = |name: &str, unit: usize| unsafe {
            gl.uniform_1_i32(locate(name).as_ref(), unit as i32);
        };

        let mut next_unit = program.units.len();
        let mut slot_units = Vec::new();
        for bit in bits(features.uniforms & program.bits.samplers) {
            let family = program.bits.families[bit];
            let uniform = program.usage.families[family].members[0];
            let own_unit = program.units.iter().position(|unit| unit.uniform == uniform)?;
            let units = [own_unit].into_iter().chain(next_unit..).take(features.slots);
            for (slot, unit) in units.enumerate() {
                set_unit(&MergedProgram::slot_name(family, slot), unit);
            }
            slot_units.push((own_unit, next_unit));
            next_unit += features.slots - 1;
        }
        set_unit(MergedProgram::ROWS, next_unit);
        set_unit(MergedProgram::VERTICES, next_unit + 1);
        Some(Variant {
            linked,
            features,
            copies: row_copies(program, &layout),
            header: layout.header,
            row_words: 4 * layout.row_texels,
            slot_units,
            layers: None,
            rows_unit: next_unit,
            batch_location: locate(MergedProgram::BATCH),
            any_vertex_provokes: !program.source.mentions(Stage::Vertex, "flat"),
        })
    }

    pub fn cancel(self, gl: &Gl) {
        self.link.cancel(gl);
    }
}

/// As few copies as fill the fields of a row.
fn row_copies(program: &ProgramEntry, layout: &MergedProgram) -> Vec<RowCopy> {
    let mut copies: Vec<RowCopy> = Vec::new();
    for &(family, field) in &layout.fields {
        let family = &program.usage.families[family];
        let first_word = program.uniforms.list[family.members[0]].range.start;
        let width = family.ty.words();
        for element in 0..family.elements() {
            let start = first_word + element * width;
            let to = field + element * width.next_multiple_of(4);
            match copies.last_mut() {
                // The header lies between the last single value and the first array.
                Some(last) if last.from.end == start && last.to + last.from.len() == to => {
                    last.from.end += width;
                }
                _ => copies.push(RowCopy { from: start..start + width, to }),
            }
        }
    }
    copies
}

impl Variant {
    pub fn delete(self, gl: &mut Gl) {
        // GL keeps a program alive for as long as it is in use.
        gl.set_program(None);
        self.linked.delete(gl);
        if let Some(layers) = self.layers {
            layers.delete(gl);
        }
        gl.forget_objects();
    }

    /// Fills a row with one draw's values.
    #[inline]
    pub fn write_row(&self, row: &mut [u32], values: Values, first_texel: u32, slot: usize) {
        for RowCopy { from, to } in &self.copies {
            row[*to..][..from.len()].copy_from_slice(values.get(from.clone()));
        }
        row[self.header] = first_texel | (slot as u32) << 24;
    }
}
