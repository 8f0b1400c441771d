//! A stage's inputs and outputs: attributes, varyings and colour outputs.

use super::full_type::FullType;
use super::qualifier::{Qualifiers, Storage};
use super::rewriter::{Rewriter, UnassignedOutput};
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interface::Variable;
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::stage::Stage;
use crate::glsl::token::OutputToken;
use crate::glsl::types::Scalar;
use crate::glsl::{limits, names};

/// The `in` or `out` block whose members are being declared.
#[derive(Clone, Copy)]
pub struct EnclosingBlock {
    name: Symbol,
    /// Whether it has an instance name. If not, its members are globals.
    has_instance: bool,
}

impl Rewriter<'_> {
    /// An `in` or `out` block, whose qualifiers were emitted from `start`. GLSL ES 3.00 has no such
    /// blocks, so each member becomes a varying of its own.
    pub(super) fn input_or_output_block(&mut self, start: usize, storage: Storage) -> ParseResult {
        self.out.truncate(start);
        let name = self.take();
        self.skip_expected(sym!("{"))?;
        let mut from_brace =
            self.tokens[self.next..].iter().skip_while(|it| it.symbol != sym!("}"));
        let has_instance = from_brace.nth(1).is_some_and(|after| after.symbol != sym!(";"));

        while !self.skip_if(sym!("}")) {
            // This block only redeclares built-ins, so all of it is dropped.
            if name == sym!("gl_PerVertex") && self.peek() != Symbol::END {
                self.take();
                continue;
            }
            let start = self.out.len();
            let own = self.qualifiers()?;
            if own.storage == Storage::None {
                self.emit(if storage == Storage::In { sym!("in") } else { sym!("out") });
            }
            let block = EnclosingBlock { name, has_instance };
            self.inputs_or_outputs(start, Qualifiers { storage, ..own }, Some(block))?;
        }
        if has_instance {
            let instance = self.take_new_name()?;
            self.symbols.declare(instance, NameKind::BlockInstance(name), FullType::VOID);
        }
        self.skip_expected(sym!(";"))
    }

    /// The name of the varying that stands for a block's member. It is made from the block's name,
    /// because the instance's name may differ between the stages.
    pub(super) fn block_member_name(&mut self, block: Symbol, member: Symbol) -> Symbol {
        let name = format!("{}{}{}", self.text(block), names::PREFIX, self.text(member));
        self.interner.intern(&name)
    }

    /// A variable's name for messages, in which a block's member is `Block.member`.
    pub(super) fn display_name(&self, name: Symbol) -> String {
        names::demangle(&names::mangle(self.text(name)), "")
    }

    /// What follows the qualifiers, which were emitted from `start`. Each variable is emitted as a
    /// declaration of its own, so that it can be given a location or be dropped.
    pub(super) fn inputs_or_outputs(
        &mut self,
        start: usize,
        qualifiers: Qualifiers,
        block: Option<EnclosingBlock>,
    ) -> ParseResult {
        let base_type = self.type_specifier()?;
        let head = self.out.split_off(start);
        loop {
            self.input_or_output(&head, base_type, qualifiers, block)?;
            if !self.skip_if(sym!(",")) {
                return self.skip_expected(sym!(";"));
            }
        }
    }

    /// One variable. `head` is the tokens of its qualifiers and type.
    fn input_or_output(
        &mut self,
        head: &[OutputToken],
        base_type: FullType,
        qualifiers: Qualifiers,
        block: Option<EnclosingBlock>,
    ) -> ParseResult {
        let start = self.out.len();
        let mut name = self.take_new_name()?;
        let mut linked_name = name;
        if let Some(block) = block {
            linked_name = self.block_member_name(block.name, name);
            if block.has_instance {
                name = linked_name;
            }
        }

        let is_input = qualifiers.storage == Storage::In;
        let is_varying = if self.stage == Stage::Vertex { !is_input } else { is_input };
        match qualifiers.location {
            Some(location) if is_varying => {
                linked_name = self.link_by_location(location, linked_name)
            }
            Some(location) => {
                // Merging looks for the keyword, so it is a token of its own.
                self.emit(sym!("layout"));
                self.emit_code(format_args!("(location = {location})"))?;
            }
            // This is the placeholder for the location that a colour output gets at the end.
            None => self.emit(Symbol::EMPTY),
        }
        let is_integer = base_type.without_array().scalar().is_some_and(|it| it != Scalar::Float);
        if is_varying && is_integer && qualifiers.interpolation.is_none() {
            // GLSL ES needs this in both stages, and desktop GLSL only in the fragment stage.
            self.emit(sym!("flat"));
        }
        self.emit_again(head)?;
        self.emit_name(linked_name);
        let ty = self.array_specifier(base_type)?;
        self.emit(sym!(";"));

        let kind = self.add_to_interface(linked_name, ty, qualifiers, start)?;
        self.symbols.declare(name, kind, ty);
        Ok(())
    }

    /// From GLSL 4.10 on, varyings can be matched by location. The output dialects match them by
    /// name, so a fragment input takes the name of the vertex output at its location.
    fn link_by_location(&mut self, location: u16, name: Symbol) -> Symbol {
        let outputs = &mut self.interface.varying_locations;
        if self.stage == Stage::Vertex {
            outputs.push((location, name));
            return name;
        }
        match outputs.iter().find(|(output_location, _)| *output_location == location) {
            Some(&(_, output_name)) => output_name,
            None => name,
        }
    }

    /// Records a variable whose declaration was emitted from `start`, and returns its kind.
    fn add_to_interface(
        &mut self,
        name: Symbol,
        ty: FullType,
        qualifiers: Qualifiers,
        start: usize,
    ) -> ParseResult<NameKind> {
        let text = self.display_name(name);
        if self.structs.has_sampler(ty) {
            bail!(self.line, "`{text}` is a sampler, so it must be a uniform");
        }
        let gl_name = names::mangle(self.text(name));
        let mut leaves = Vec::new();
        self.flatten(&text, &gl_name, ty, &mut leaves)?;
        self.count_generated(leaves.len() * gl_name.len())?;
        let is_input = qualifiers.storage == Storage::In;
        if !is_input {
            self.defer_zeroing(name, ty)?;
        }

        let interface = &mut *self.interface;
        let list = match self.stage {
            Stage::Vertex if is_input => &mut interface.attributes,
            Stage::Vertex => &mut interface.varyings,
            Stage::Fragment if is_input => {
                let input = &leaves[0];
                let matches =
                    |output: &Variable| output.name == input.name && output.ty == input.ty;
                if interface.varyings.iter().any(matches) {
                    return Ok(NameKind::InputOrOutput(name));
                }
                // WebGL allows this as long as nothing reads it. Some linkers do not, so it goes.
                self.out.truncate(start);
                return Ok(NameKind::UnmatchedInput);
            }
            Stage::Fragment => {
                if qualifiers.location.is_none() {
                    let output =
                        UnassignedOutput { index: interface.outputs.len(), placeholder: start };
                    self.entry_point.unassigned_outputs.push(output);
                }
                &mut interface.outputs
            }
        };
        for leaf in leaves {
            list.push(Variable { location: qualifiers.location.map(u32::from), ..leaf });
        }
        self.line.check_limit(list.len(), limits::MEMBERS, "inputs or outputs")?;
        Ok(NameKind::InputOrOutput(name))
    }
}
