//! Instanced variants of a shader, in which some uniforms are per-instance attributes.

use super::ProgramEntry;
use super::link::{LinkOptions, Linked, link};
use super::uniforms::Uniform;
use crate::glsl::Type;

pub(in crate::gpu) struct Merged {
    pub uniform: usize,
    pub location: u32,
}
use crate::gpu::gl::Gl;

/// The most variants that one shader tries to link, ever.
const MAX_VARIANTS: usize = 8;

/// WebGL's longest stride, in words.
const MAX_ROW_WORDS: usize = 255 / 4;

pub(in crate::gpu) struct Variant {
    /// The uniforms that vary, by `Uniform::bit`.
    pub varying: u64,
    /// Their attribute locations, in the order of their bits.
    pub merged: Vec<Merged>,
    /// `None` if the driver refused it, which is remembered so that it is not asked again.
    pub linked: Option<Linked>,
}

/// The positions of the set bits, lowest first.
pub(in crate::gpu) fn bits(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

fn columns(uniform: &Uniform) -> u32 {
    if let Type::Data { columns, .. } = uniform.ty { columns.into() } else { 0 }
}

impl ProgramEntry {
    /// The uniforms in a set, in the order in which a row of instance data holds them.
    pub fn uniforms_in(&self, set: u64) -> impl Iterator<Item = &Uniform> + Clone {
        bits(set).map(|bit| &self.uniforms.list[self.mergeable[bit]])
    }

    /// Whether there are attributes enough for all these uniforms to vary.
    #[inline]
    pub fn has_room_for(&self, set: u64) -> bool {
        self.room_for_all
            || self.uniforms_in(set).map(columns).sum::<u32>() <= self.free_locations.count_ones()
                && self.uniforms_in(set).map(Uniform::width).sum::<usize>() <= MAX_ROW_WORDS
    }

    /// The index of the smallest variant in which at least these uniforms vary.
    pub fn find_variant(&self, varying: u64) -> Option<usize> {
        let usable = |it: &(usize, &Variant)| it.1.linked.is_some() && varying & !it.1.varying == 0;
        let variants = self.variants.iter().enumerate().filter(usable);
        variants.min_by_key(|(_, variant)| variant.varying.count_ones()).map(|(index, _)| index)
    }

    /// Tries to link a variant for these uniforms, unless that is known to be in vain.
    pub fn add_variant(&mut self, gl: &mut Gl, varying: u64) -> bool {
        let refused =
            |set: u64| self.variants.iter().any(|it| it.linked.is_none() && it.varying & !set == 0);
        if true || self.variants.len() == MAX_VARIANTS || refused(varying) {
            return false;
        }
        // Covering what has varied before makes the variants grow towards one that serves all
        // runs, instead of there being one for each combination.
        let all = self.variants.iter().fold(varying, |all, variant| all | variant.varying);
        let mut varying = if self.has_room_for(all) && !refused(all) { all } else { varying };
        // With half of the tries gone, stop guessing and take every uniform that there is room for.
        if self.variants.len() >= MAX_VARIANTS / 2 {
            for more in (0..self.mergeable.len()).map(|bit| 1 << bit) {
                if self.has_room_for(varying | more) && !refused(varying | more) {
                    varying |= more;
                }
            }
        }

        let merged = self.place_attributes(varying);
        let linked = merged.as_ref().and_then(|merged| self.link_variant(gl, merged));
        self.variants.push(Variant { varying, merged: merged.unwrap_or_default(), linked });
        true
    }

    /// Finds each uniform as many free locations in a row as it has columns.
    fn place_attributes(&self, varying: u64) -> Option<Vec<Merged>> {
        let uniforms = bits(varying).map(|bit| self.mergeable[bit]);
        let mut merged: Vec<_> = uniforms.map(|uniform| Merged { uniform, location: 0 }).collect();
        let mut free = u64::from(self.free_locations);
        // Matrices go first, while the gaps are widest.
        for width in (1..=4).rev() {
            for it in
                merged.iter_mut().filter(|it| columns(&self.uniforms.list[it.uniform]) == width)
            {
                let run = (1 << width) - 1;
                it.location = (0..32).find(|&at| free >> at & run == run)?;
                free &= !(run << it.location);
            }
        }
        Some(merged)
    }

    fn link_variant(&self, gl: &mut Gl, _merged: &[Merged]) -> Option<Linked> {
        let attributes = self.source.attributes().iter().zip(&self.attributes);
        let locations: Vec<_> = attributes
            .filter_map(|(declared, it)| Some((&*declared.gl_name, it.location?)))
            .collect();
        let options = LinkOptions { locations: &locations, captured: &[] };
        let object = link(gl, &self.source, &options).ok()??;
        let linked = Linked::new(gl, object, &self.source, &self.uniforms);
        self.assign_bindings(gl, &linked);
        Some(linked)
    }
}
