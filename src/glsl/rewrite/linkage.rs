//! Uniforms, blocks, inputs and outputs: the declarations that are seen from outside a stage.

use super::Rewriter;
use super::declaration::{Qualifiers, Storage};
use super::scope::Meaning;
use super::shape::{Shape, subscript};
use crate::glsl::atoms::{Atom, t};
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::output::Role;
use crate::glsl::{Block, Stage, Uniform, Variable, limits, names};

impl Rewriter<'_> {
    pub(super) fn add_uniform(
        &mut self,
        name: Atom,
        shape: Shape,
        has_initializer: bool,
    ) -> Parsed {
        let (text, mut leaves) = (self.atoms.text(name), Vec::new());
        if self.seen.scopes.get(name).is_some() {
            reject!(self.place, "`{text}` is already declared");
        }
        self.flatten(text, &names::gl_name(text), shape, &mut leaves)?;
        let uniforms = &mut self.interface.uniforms;
        let known = self.interface.declared.get(name);
        let first = known.unwrap_or(uniforms.len());
        self.interface.declared.replace(name, Some(first));
        for (index, Variable { name, gl_name, ty, array_len, .. }) in (first..).zip(leaves) {
            match uniforms.get_mut(index) {
                Some(it) if it.name == name && it.ty == ty && it.array_len == array_len => {
                    it.has_initializer |= has_initializer;
                }
                _ if known.is_some() => {
                    reject!(
                        self.place,
                        "the uniform `{text}` has another type in the vertex shader"
                    )
                }
                _ => uniforms.push(Uniform {
                    name,
                    gl_name,
                    ty,
                    array_len,
                    has_initializer,
                    initial: None,
                }),
            }
        }
        self.place.within(uniforms.len(), limits::UNIFORMS, "uniforms")
    }

    pub(super) fn uniform_block(&mut self) -> Parsed {
        let (block, members) = (self.declared_name()?, self.members()?);
        let mut len = None;
        if self.peek() == t!(";") {
            for member in &self.seen.structs[members].members {
                self.seen.scopes.declare(member.name, Meaning::Variable, member.shape);
            }
        } else {
            let (instance, shape) = (self.declared_name()?, self.array_suffix(Shape::VOID)?);
            len = self.known_len(shape)?;
            self.seen.scopes.declare(instance, Meaning::Variable, shape);
        }
        for i in 0..len.unwrap_or(1) {
            let block = self.atoms.text(block);
            let name = format!("{block}{}", subscript(len, i));
            let gl_name = format!("{}{name}", names::prefix(block));
            self.spend(gl_name.len())?;
            let blocks = &mut self.interface.blocks;
            if blocks.iter().all(|known| known.name != name) {
                blocks.push(Block { name, gl_name });
            }
            self.place.within(blocks.len(), limits::MEMBERS, "uniform blocks")?;
        }
        self.expect(t!(";"))
    }

    /// An `in` or `out` block. GLSL ES 3.00 has none, so each member becomes a varying of its own.
    pub(super) fn varying_block(&mut self, start: usize, storage: Storage) -> Parsed {
        self.out.truncate(start);
        let (block, scope) = (self.take(), self.seen.scopes.open());
        self.take();
        while !self.skip(t!("}")) {
            if block == t!("gl_PerVertex") && self.take() != t!("") {
                continue;
            }
            let start = self.out.len();
            let own = self.qualifiers()?;
            if own.storage == Storage::Plain {
                self.write(if storage == Storage::In { t!("in") } else { t!("out") });
            }
            self.inputs_or_outputs(start, Qualifiers { storage, ..own }, Some(block))?;
        }
        if self.peek() != t!(";") {
            // With an instance, the members are not names of their own.
            self.seen.scopes.close(scope);
            let instance = self.new_name()?;
            self.seen.scopes.declare(instance, Meaning::VaryingBlock(block), Shape::VOID);
        }
        self.expect(t!(";"))?;
        self.out.pop();
        Ok(())
    }

    /// The name that a block's member goes by in both stages.
    pub(super) fn varying_name(&mut self, block: Atom, member: Atom) -> Atom {
        let name = format!("{}{}{}", self.text(block), names::PREFIX, self.text(member));
        self.atoms.intern(&name)
    }

    /// What follows the qualifiers, which were written from piece `start`. Each name gets a
    /// declaration of its own.
    pub(super) fn inputs_or_outputs(
        &mut self,
        start: usize,
        qualifiers: Qualifiers,
        block: Option<Atom>,
    ) -> Parsed {
        let base = self.type_specifier()?;
        let head = self.out.split_off(start);
        loop {
            let (start, name) = (self.out.len(), self.new_name()?);
            let full_name = block.map_or(name, |block| self.varying_name(block, name));
            // Room for a location.
            self.write(t!(""));
            self.repeat(&head)?;
            self.write_as(full_name, Role::Name);
            let shape = self.array_suffix(base)?;
            self.write(t!(";"));
            let meaning = match self.add_variable(full_name, shape, qualifiers, start)? {
                true => block.map_or(Meaning::Variable, Meaning::VaryingMember),
                false => Meaning::Unconnected,
            };
            self.seen.scopes.declare(name, meaning, shape);
            if !self.skip(t!(",")) {
                self.expect(t!(";"))?;
                self.out.pop();
                return Ok(());
            }
        }
    }

    /// Notes an input or output whose declaration was written from piece `start`, unless it is
    /// an input that nothing feeds.
    fn add_variable(
        &mut self,
        name: Atom,
        shape: Shape,
        qualifiers: Qualifiers,
        start: usize,
    ) -> Parsed<bool> {
        let (gl_name, mut leaves) = (names::gl_name(self.text(name)), Vec::new());
        let text = names::restore(&gl_name, "");
        if self.has_sampler(shape) {
            reject!(self.place, "`{text}` is a sampler, so it must be a uniform");
        }
        self.flatten(&text, &gl_name, shape, &mut leaves)?;
        self.spend(leaves.len() * gl_name.len())?;
        if qualifiers.storage != Storage::In {
            self.zero_in_setup(name, shape)?;
        }
        let interface = &mut *self.interface;
        let list = match (self.stage, qualifiers.storage) {
            (Stage::Vertex, Storage::In) => &mut interface.attributes,
            (Stage::Vertex, _) => &mut interface.varyings,
            (Stage::Fragment, Storage::In) => {
                let input = &leaves[0];
                let feeds = |output: &Variable| output.name == input.name && output.ty == input.ty;
                let is_fed = interface.varyings.iter().any(feeds);
                if !is_fed {
                    // WebGL allows this as long as nothing reads it, and some linkers do not.
                    self.out.truncate(start);
                }
                return Ok(is_fed);
            }
            (Stage::Fragment, _) => {
                if qualifiers.location.is_none() {
                    self.seen.unplaced_outputs.push((interface.outputs.len(), start));
                }
                &mut interface.outputs
            }
        };
        for leaf in leaves {
            list.push(Variable { location: qualifiers.location.map(u32::from), ..leaf });
        }
        self.place.within(list.len(), limits::MEMBERS, "inputs or outputs").map(|()| true)
    }
}
