//! Uniforms, blocks, inputs and outputs: the declarations that are seen from outside a stage.

use super::Rewriter;
use super::declaration::{Qualifiers, Storage};
use super::scope::Meaning;
use super::shape::{Element, Leaf, Shape};
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::lexer::Token;
use crate::glsl::template::Role;
use crate::glsl::{Block, Stage, Uniform, Variable, limits, names};

impl<'a> Rewriter<'a, '_> {
    pub(super) fn add_uniform(
        &mut self,
        name: Token<'a>,
        shape: Shape<'a>,
        has_initializer: bool,
    ) -> Parsed<Meaning<'a>> {
        let Token { text: name, place, .. } = name;
        if self.scopes.get(name).is_some() {
            reject!(place, "`{name}` is already declared");
        }
        let leaves = shape.flatten(name, place)?;
        let interface = &mut *self.interface;
        if let Some(range) = interface.declared.get(name).cloned() {
            let known = &mut interface.uniforms[range.clone()];
            let same = |(a, b): (&Uniform, &Leaf)| {
                a.name == b.name && a.ty == b.ty && a.array_len == b.array_len
            };
            if known.len() != leaves.len() || !known.iter().zip(&leaves).all(same) {
                reject!(place, "the uniform `{name}` has another type in the vertex shader");
            }
            for uniform in known {
                uniform.has_initializer |= has_initializer;
                uniform.mergeable &= !has_initializer;
            }
            return Ok(Meaning::Uniform(shape, range));
        }
        let range = interface.uniforms.len()..interface.uniforms.len() + leaves.len();
        place.within(range.end, limits::UNIFORMS, "uniforms")?;
        for Leaf { name, gl_name, ty, array_len, in_array } in leaves {
            let mergeable =
                !(in_array || array_len.is_some() || ty.is_sampler() || has_initializer);
            interface.elements += array_len.unwrap_or(1);
            interface.uniforms.push(Uniform {
                name,
                gl_name,
                ty,
                array_len,
                mergeable,
                has_initializer,
            });
        }
        place.within(interface.elements, limits::ELEMENTS, "elements in all uniforms")?;
        interface.used_whole.resize(range.end, 0);
        interface.declared.insert(name.into(), range.clone());
        Ok(Meaning::Uniform(shape, range))
    }

    pub(super) fn uniform_block(&mut self) -> Parsed {
        let Token { text: block, place, .. } = self.declared_name()?;
        let members = self.members()?;
        let mut len = None;
        if self.peek().text == ";" {
            for (name, shape) in members {
                self.scopes.declare(name, Meaning::Variable(shape));
            }
        } else {
            let instance = self.declared_name()?.text;
            let shape = self.array_suffix(&Shape::single(Element::Void))?;
            len = shape.known_len(instance, place)?;
            self.scopes.declare(instance, Meaning::Variable(shape));
        }
        for i in 0..len.unwrap_or(1) {
            let index = len.map_or(String::new(), |_| format!("[{i}]"));
            let block =
                Block { name: [block, &index].concat(), gl_name: names::gl_name(block) + &index };
            self.spend(block.name.len())?;
            if !self.interface.blocks.contains(&block) {
                self.interface.blocks.push(block);
            }
            place.within(self.interface.blocks.len(), limits::MEMBERS, "uniform blocks")?;
        }
        self.expect(";")
    }

    /// An `in` or `out` block. GLSL ES 3.00 has none, so each member becomes a varying of its
    /// own, named `Block.member` in both stages.
    pub(super) fn varying_block(&mut self, start: usize, storage: Storage) -> Parsed {
        self.out.truncate(start);
        let block = self.take().text;
        self.take();
        if block == "gl_PerVertex" {
            while !matches!(self.take().text, "}" | "") {}
        } else {
            let mut members = Vec::new();
            while !self.skip("}") {
                let start = self.out.len();
                let own = self.qualifiers()?;
                if own.storage == Storage::Plain {
                    self.write(if storage == Storage::In { "in" } else { "out" });
                }
                members.extend(self.inputs_or_outputs(
                    start,
                    Qualifiers { storage, ..own },
                    Some(block),
                )?);
            }
            if self.peek().text == ";" {
                for (member, full_name) in members {
                    self.scopes.declare(member, Meaning::VaryingMember(full_name));
                }
            } else {
                let instance = self.new_name()?.text;
                self.scopes.declare(instance, Meaning::VaryingBlock(block));
            }
        }
        self.expect(";")?;
        self.out.pop();
        Ok(())
    }

    /// What follows the qualifiers, which were written from piece `start`. Each name gets a
    /// declaration of its own. Returns the short and the full names of a `block`'s members.
    pub(super) fn inputs_or_outputs(
        &mut self,
        start: usize,
        qualifiers: Qualifiers,
        block: Option<&str>,
    ) -> Parsed<Vec<(&'a str, &'a str)>> {
        let base = self.type_specifier()?;
        let head = self.out.split_off(start);
        let mut members = Vec::new();
        loop {
            let start = self.out.len();
            let mut name = self.new_name()?;
            if let Some(block) = block {
                let member = name.text;
                name.text = self.texts.keep(format!("{block}.{member}"));
                members.push((member, name.text));
            }
            // Room for a location.
            self.write("");
            self.repeat(&head)?;
            self.write_as(name.text, Role::Name);
            let shape = self.array_suffix(&base)?;
            let more = self.skip(",");
            if more {
                self.write(";")
            } else {
                self.expect(";")?
            }
            let meaning = self.add_variable(name, shape, qualifiers, start)?;
            self.scopes.declare(name.text, meaning);
            if !more {
                return Ok(members);
            }
        }
    }

    /// Notes an input or output whose declaration was written from piece `start`.
    fn add_variable(
        &mut self,
        name: Token<'a>,
        shape: Shape<'a>,
        qualifiers: Qualifiers,
        start: usize,
    ) -> Parsed<Meaning<'a>> {
        let Qualifiers { storage, location } = qualifiers;
        let leaves = shape.flatten(name.text, name.place)?;
        self.spend(leaves.iter().map(|leaf| leaf.gl_name.len()).sum())?;
        if leaves.iter().any(|leaf| leaf.ty.is_sampler()) {
            reject!(name.place, "`{}` is a sampler, so it must be a uniform", name.text);
        }
        if storage != Storage::In {
            self.zero_before_main(name.text, &shape)?;
        }
        let interface = &mut *self.interface;
        let list = match (self.stage, storage) {
            (Stage::Vertex, Storage::In) => &mut interface.attributes,
            (Stage::Vertex, _) => &mut interface.varyings,
            (Stage::Fragment, Storage::In) => {
                // Some linkers refuse an input with no output, even if nothing reads it.
                let Some(output) =
                    interface.varyings.iter().find(|output| output.name == leaves[0].name)
                else {
                    self.out.truncate(start);
                    return Ok(Meaning::Unconnected);
                };
                if output.ty != leaves[0].ty {
                    reject!(
                        name.place,
                        "`{}` is a `{}` in the vertex shader",
                        output.name,
                        output.ty
                    );
                }
                return Ok(Meaning::Variable(shape));
            }
            (Stage::Fragment, _) => {
                if location.is_none() {
                    self.unplaced_outputs.push((interface.outputs.len(), start));
                }
                &mut interface.outputs
            }
        };
        for Leaf { name, gl_name, ty, array_len, .. } in leaves {
            list.push(Variable { name, gl_name, ty, array_len, location });
        }
        name.place.within(list.len(), limits::MEMBERS, "inputs or outputs")?;
        Ok(Meaning::Variable(shape))
    }
}
