//! Function definitions and prototypes.

use super::full_type::FullType;
use super::qualifier::Storage;
use super::rewriter::Rewriter;
use super::symbol_table::{NameKind, Overload, Parameter};
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::limits;

impl Rewriter<'_> {
    /// What follows the return type.
    pub(super) fn function(&mut self, return_type: FullType) -> ParseResult {
        let name = self.copy_new_name()?;
        let index = self.declare_function(name);
        let scope = self.symbols.open_scope();
        let outer_deferred = self.deferred.len();

        let overload = Overload { return_type, parameters: self.parameters()? };
        self.overloaded_built_ins.add(name, &overload.parameters, self.interner);
        let overloads = &mut self.functions[index];
        // A prototype and its definition are one overload.
        if !overloads.contains(&overload) {
            overloads.push(overload);
        }
        self.line.check_limit(overloads.len(), limits::MEMBERS, "overloads of a function")?;

        let is_prototype = self.copy_if(sym!(";"));
        if !is_prototype {
            self.entry_point.has_user_main |= name == sym!("main");
            self.return_type = return_type;
            self.copy_expected(sym!("{"))?;
            // These statements zero the `out` parameters.
            self.emit_deferred(outer_deferred);
            // In GLSL ES 1.00 the body is a scope of its own, and may shadow a parameter.
            self.emit(sym!("{"));
            self.block()?;
            self.emit(sym!("}"));
        }
        self.deferred.truncate(outer_deferred);
        self.symbols.close_scope(scope);
        Ok(())
    }

    /// Returns the function's index, which its overloads share.
    fn declare_function(&mut self, name: Symbol) -> usize {
        if let Some(NameKind::Function(index)) = self.symbols.kind(name) {
            return index;
        }
        let index = self.functions.len();
        self.functions.push(Vec::new());
        self.symbols.declare(name, NameKind::Function(index), FullType::VOID);
        index
    }

    /// The parameters with their brackets. The zeroing of `out` parameters is deferred.
    fn parameters(&mut self) -> ParseResult<Vec<Parameter>> {
        self.copy_expected(sym!("("))?;
        let mut parameters = Vec::new();
        let mut has_more = self.peek() != sym!(")");
        while has_more {
            let storage = self.qualifiers()?.storage;
            let mut ty = self.type_specifier()?;
            // `f(void)` has no parameters.
            if ty == FullType::VOID {
                break;
            }
            if self.at_word() {
                let name = self.copy_new_name()?;
                ty = self.array_specifier(ty)?;
                if storage == Storage::Out {
                    self.defer_zeroing(name, ty)?;
                }
                self.symbols.declare(name, NameKind::Variable, ty);
            } else {
                // GLSL lets a parameter go unnamed, and Mesa does not.
                self.emit_code(format_args!("m3dUnnamed{}", parameters.len()))?;
            }
            let is_output = matches!(storage, Storage::Out | Storage::InOut);
            parameters.push(Parameter { ty, is_output });
            self.line.check_limit(parameters.len(), limits::MEMBERS, "parameters of a function")?;
            has_more = self.copy_if(sym!(","));
        }
        self.copy_expected(sym!(")"))?;
        Ok(parameters)
    }
}
