//! Uniforms and uniform blocks, and how GL lists a variable that is a struct.

use super::expr::Expr;
use super::full_type::{ArraySize, ElementType, FullType};
use super::rewriter::Rewriter;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interface::{Block, Uniform, Variable};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::{constant, limits, names};

impl Rewriter<'_> {
    pub(super) fn declare_uniform(
        &mut self,
        name: Symbol,
        ty: FullType,
        initializer: Option<Expr>,
    ) -> ParseResult {
        if self.symbols.get(name).is_some() {
            bail!(self.line, "`{}` is already declared", self.text(name));
        }
        let first = self.add_uniforms(name, ty)?;
        if let Some(initializer) = initializer {
            self.set_initial_values(name, ty, first, initializer)?;
        }
        self.symbols.declare(name, NameKind::Uniform, ty);
        Ok(())
    }

    /// Adds a variable's leaves to the interface's uniforms, or checks them against those that the
    /// vertex stage added. Returns the index of the first.
    fn add_uniforms(&mut self, name: Symbol, ty: FullType) -> ParseResult<usize> {
        let text = self.interner.text(name);
        let mut leaves = Vec::new();
        self.flatten(text, &names::mangle(text), ty, &mut leaves)?;
        let uniforms = &mut self.interface.uniforms;

        if let Some(first) = self.interface.first_uniform.get(name) {
            for (i, leaf) in leaves.iter().enumerate() {
                let is_same = |it: &Uniform| {
                    it.name == leaf.name && it.ty == leaf.ty && it.array_len == leaf.array_len
                };
                if !uniforms.get(first + i).is_some_and(is_same) {
                    bail!(self.line, "the uniform `{text}` has another type in the vertex shader");
                }
            }
            return Ok(first);
        }

        let first = uniforms.len();
        self.interface.first_uniform.replace(name, Some(first));
        for Variable { name, gl_name, ty, array_len, .. } in leaves {
            uniforms.push(Uniform { name, gl_name, ty, array_len, initial: None });
        }
        self.line.check_limit(uniforms.len(), limits::UNIFORMS, "uniforms")?;
        Ok(first)
    }

    /// Shares out the components of `initializer` among a variable's uniforms, from `first` on.
    fn set_initial_values(
        &mut self,
        name: Symbol,
        ty: FullType,
        first: usize,
        initializer: Expr,
    ) -> ParseResult {
        let text = self.interner.text(name);
        if initializer.ty != ty && initializer.ty != FullType::VOID {
            bail!(self.line, "the initial value of `{text}` has another type than the uniform");
        }
        let components = self.components(initializer).to_vec();
        if components.is_empty() || constant::is_undefined(&components) {
            bail!(
                self.line,
                "cannot work out the initial value of `{text}`; give it as plain numbers, or \
                 call `set_uniform`"
            );
        }
        let mut components = components.iter();
        let uniforms = self.interface.uniforms.iter_mut().skip(first);
        for uniform in uniforms.take(self.structs.leaves(ty)) {
            let count = uniform.ty.words() * uniform.array_len.unwrap_or(1);
            let mut words = Vec::new();
            for &x in components.by_ref().take(count) {
                words.push(constant::to_word(uniform.ty.scalar(), x));
            }
            if uniform.initial.as_ref().is_some_and(|other| *other != words) {
                bail!(self.line, "`{text}` has another initial value in the vertex shader");
            }
            uniform.initial = Some(words);
        }
        Ok(())
    }

    /// What follows the `uniform` of a block.
    pub(super) fn uniform_block(&mut self) -> ParseResult {
        let block = self.copy_new_name()?;
        let mut ty = FullType::single(self.member_list(None)?);
        if self.peek() == sym!(";") {
            // With no instance name, the members are globals.
            for member in self.structs.members(ty) {
                self.symbols.declare(member.name, NameKind::Variable, member.part.ty);
            }
        } else {
            let instance = self.copy_new_name()?;
            ty = self.array_specifier(ty)?;
            self.symbols.declare(instance, NameKind::Variable, ty);
        }

        let array_len = self.known_array_len(ty)?;
        for i in 0..array_len.unwrap_or(1) {
            let text = self.interner.text(block);
            let name = element_name(text, array_len, i);
            let gl_name = element_name(&names::mangle(text), array_len, i);
            self.count_generated(gl_name.len())?;
            let blocks = &mut self.interface.blocks;
            // The vertex stage may have declared it too.
            if blocks.iter().all(|known| known.name != name) {
                blocks.push(Block { name, gl_name });
            }
            self.line.check_limit(blocks.len(), limits::MEMBERS, "uniform blocks")?;
        }
        self.copy_expected(sym!(";"))
    }

    /// Appends a variable to `leaves` as GL lists it. A struct has an entry for each member, such
    /// as `lights[1].color`, and an array of a basic type has a single entry.
    pub(super) fn flatten(
        &self,
        name: &str,
        gl_name: &str,
        ty: FullType,
        leaves: &mut Vec<Variable>,
    ) -> ParseResult {
        let line = self.line;
        line.check_limit(self.structs.leaves(ty), limits::UNIFORMS, "members in one variable")?;
        line.check_limit(name.len(), limits::NAME_LENGTH, "characters in a member's full name")?;
        let array_len = self.known_array_len(ty)?;
        match ty.element {
            ElementType::Void => bail!(line, "`{name}` cannot be `void`"),
            ElementType::Basic(ty) => {
                let (name, gl_name) = (name.into(), gl_name.into());
                leaves.push(Variable { name, gl_name, ty, array_len, location: None });
            }
            ElementType::Struct(_) => {
                for i in 0..array_len.unwrap_or(1) {
                    for member in self.structs.members(ty) {
                        let text = self.text(member.name);
                        let name = element_name(name, array_len, i) + "." + text;
                        let gl_name =
                            element_name(gl_name, array_len, i) + "." + &names::mangle(text);
                        self.flatten(&name, &gl_name, member.part.ty, leaves)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The length of an array in the interface, where the library has to know it.
    fn known_array_len(&self, ty: FullType) -> ParseResult<Option<usize>> {
        match ty.array {
            ArraySize::NotArray => Ok(None),
            ArraySize::Known(len) => Ok(Some(len)),
            ArraySize::Unknown => bail!(
                self.line,
                "cannot work out the array's size; give it as a number, a macro or a `const int`"
            ),
        }
    }
}

/// `name[i]` for an array, else `name`.
#[inline(never)]
fn element_name(name: &str, array_len: Option<usize>, i: usize) -> String {
    if array_len.is_some() { format!("{name}[{i}]") } else { name.into() }
}
