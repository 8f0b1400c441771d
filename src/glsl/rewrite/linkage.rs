//! Uniforms, blocks, inputs and outputs: the declarations that are seen from outside a stage.

use super::aggregate::subscript;
use super::qualifier::{Qualifiers, Storage};
use super::rewriter::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Shape};
use super::value::Value;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::{Atom, t};
use crate::glsl::piece::Role;
use crate::glsl::{Block, Scalar, Stage, Uniform, Variable, constant, limits, names};

/// The `in` or `out` block whose members are being declared.
#[derive(Clone, Copy)]
pub struct VaryingBlock {
    name: Atom,
    /// If it has, its members are not names of their own.
    has_instance: bool,
}

impl Rewriter<'_> {
    /// Returns the index of the first uniform that `name` is flattened into.
    pub(super) fn add_uniform(&mut self, name: Atom, shape: Shape) -> Parsed<usize> {
        let (text, mut leaves) = (self.interner.text(name), Vec::new());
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
                Some(it) if it.name == name && it.ty == ty && it.array_len == array_len => {}
                _ if known.is_some() => {
                    reject!(
                        self.place,
                        "the uniform `{text}` has another type in the vertex shader"
                    )
                }
                _ => uniforms.push(Uniform { name, gl_name, ty, array_len, initial: None }),
            }
        }
        self.place.within(uniforms.len(), limits::UNIFORMS, "uniforms")?;
        Ok(first)
    }

    /// Shares out `value` among the uniforms from `first` on, which `name` was flattened into.
    pub(super) fn set_initial_value(
        &mut self,
        name: Atom,
        first: usize,
        shape: Shape,
        value: Value,
    ) -> Parsed {
        let (name, components) = (self.interner.text(name), self.components_of(value).to_vec());
        if value.shape != shape && value.shape != Shape::VOID {
            reject!(self.place, "the initial value of `{name}` has another type than the uniform");
        }
        if components.is_empty() || components.iter().any(|x| x.is_nan()) {
            reject!(
                self.place,
                "cannot work out the initial value of `{name}`; give it as plain numbers, or \
                 call `set_uniform`"
            );
        }
        let (leaves, mut rest) = (self.leaves(shape), components.iter());
        for uniform in &mut self.interface.uniforms[first..][..leaves] {
            let count = uniform.ty.words() * uniform.array_len.unwrap_or(1);
            let words =
                rest.by_ref().take(count).map(|&x| constant::to_word(uniform.ty.scalar(), x));
            let words: Vec<_> = words.collect();
            if uniform.initial.as_ref().is_some_and(|other| *other != words) {
                reject!(self.place, "`{name}` has another initial value in the vertex shader");
            }
            uniform.initial = Some(words);
        }
        Ok(())
    }

    pub(super) fn uniform_block(&mut self) -> Parsed {
        let (block, members) = (self.declared_name()?, self.members()?);
        let mut len = None;
        if self.peek() == t!(";") {
            for member in &self.seen.structs[members].members {
                self.seen.scopes.declare(member.name, Meaning::Variable, member.shape);
            }
        } else {
            let instance = self.declared_name()?;
            let shape = self.array_suffix(Shape::single(Element::Struct(members)))?;
            len = self.known_len(shape)?;
            self.seen.scopes.declare(instance, Meaning::Variable, shape);
        }
        for i in 0..len.unwrap_or(1) {
            let block = self.interner.text(block);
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
        let block = self.take();
        self.take();
        let mut after_block = self.tokens[self.next..].iter().skip_while(|it| it.atom != t!("}"));
        let has_instance = after_block.nth(1).is_some_and(|token| token.atom != t!(";"));
        while !self.skip(t!("}")) {
            if block == t!("gl_PerVertex") && self.take() != t!("") {
                continue;
            }
            let start = self.out.len();
            let own = self.qualifiers()?;
            if own.storage == Storage::Plain {
                self.write(if storage == Storage::In { t!("in") } else { t!("out") });
            }
            self.inputs_or_outputs(
                start,
                Qualifiers { storage, ..own },
                Some(VaryingBlock { name: block, has_instance }),
            )?;
        }
        if has_instance {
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
        self.interner.intern(&name)
    }

    /// What follows the qualifiers, which were written from piece `start`. Each name gets a
    /// declaration of its own.
    pub(super) fn inputs_or_outputs(
        &mut self,
        start: usize,
        qualifiers: Qualifiers,
        block: Option<VaryingBlock>,
    ) -> Parsed {
        let base = self.type_specifier()?;
        let head = self.out.split_off(start);
        let is_varying = (self.stage == Stage::Vertex) != (qualifiers.storage == Storage::In);
        let is_integer = Shape::single(base.element).scalar().is_some_and(|it| it != Scalar::Float);
        loop {
            let (start, name) = (self.out.len(), self.new_name()?);
            let own_name = block.map_or(name, |block| self.varying_name(block.name, name));
            let mut shared_name = own_name;
            match qualifiers.location {
                Some(location) if !is_varying => {
                    self.write(t!("layout"));
                    self.generate(format_args!("(location = {location})"))?;
                }
                Some(location) => shared_name = self.name_at_location(location, own_name),
                // Room for the location that an output will get.
                None => self.write(t!("")),
            }
            if is_varying && is_integer && qualifiers.interpolation.is_none() {
                // Desktop GLSL asks for this only in the fragment stage.
                self.write(t!("flat"));
            }
            self.repeat(&head)?;
            self.write_as(shared_name, Role::Name);
            let shape = self.array_suffix(base)?;
            self.write(t!(";"));
            let meaning = match self.add_variable(shared_name, shape, qualifiers, start)? {
                true => Meaning::Varying(shared_name),
                false => Meaning::Unconnected,
            };
            let has_instance = block.is_some_and(|block| block.has_instance);
            self.seen.scopes.declare(if has_instance { own_name } else { name }, meaning, shape);
            if !self.skip(t!(",")) {
                self.expect(t!(";"))?;
                self.out.pop();
                return Ok(());
            }
        }
    }

    /// From GLSL 4.10 on, varyings meet by their locations. The targets match them by name, so a
    /// fragment input takes the name of the vertex output at its location.
    fn name_at_location(&mut self, location: u16, own_name: Atom) -> Atom {
        let locations = &mut self.interface.varying_locations;
        if self.stage == Stage::Vertex {
            locations.push((location, own_name));
            return own_name;
        }
        locations.iter().find(|output| output.0 == location).map_or(own_name, |output| output.1)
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
