//! The symbol table: what each name refers to at the current point of the shader.
//!
//! It is one stack of declarations. Each links to the one that it shadows, which becomes visible
//! again when the scope is closed.

use super::full_type::FullType;
use crate::glsl::interner::{Symbol, SymbolMap};

#[derive(Clone, Copy)]
pub enum NameKind {
    Variable,
    /// A `const`, with the index of its value in the stage's constants if it could be folded.
    Constant(Option<usize>),
    Uniform,
    Struct,
    /// A function, with its index among the stage's functions.
    Function(usize),
    /// The instance of the `in` or `out` block that has this name.
    BlockInstance(Symbol),
    /// An input or an output, with the name that links it to the other stage.
    InputOrOutput(Symbol),
    /// A fragment input that the vertex stage does not have, or has with another type.
    UnmatchedInput,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub kind: NameKind,
    pub ty: FullType,
    name: Symbol,
    /// The index of the outer declaration of the same name.
    shadowed: Option<usize>,
}

/// An open scope, as the height of the stack when it began.
pub struct Scope(usize);

#[derive(Default)]
pub struct SymbolTable {
    stack: Vec<Declaration>,
    /// The index of each name's innermost declaration.
    innermost: SymbolMap,
}

impl SymbolTable {
    #[inline(never)]
    pub fn get(&self, name: Symbol) -> Option<&Declaration> {
        self.stack.get(self.innermost.get(name)?)
    }

    pub fn kind(&self, name: Symbol) -> Option<NameKind> {
        self.get(name).map(|declaration| declaration.kind)
    }

    pub fn declare(&mut self, name: Symbol, kind: NameKind, ty: FullType) {
        let shadowed = self.innermost.replace(name, Some(self.stack.len()));
        self.stack.push(Declaration { kind, ty, name, shadowed });
    }

    pub fn open_scope(&self) -> Scope {
        Scope(self.stack.len())
    }

    pub fn close_scope(&mut self, scope: Scope) {
        while self.stack.len() > scope.0
            && let Some(declaration) = self.stack.pop()
        {
            self.innermost.replace(declaration.name, declaration.shadowed);
        }
    }
}

/// One overload of a function that the shader declares.
#[derive(PartialEq)]
pub struct Overload {
    pub return_type: FullType,
    pub parameters: Vec<Parameter>,
}

#[derive(PartialEq)]
pub struct Parameter {
    pub ty: FullType,
    /// Whether it is `out` or `inout`, in which case its argument cannot be converted.
    pub is_output: bool,
}
