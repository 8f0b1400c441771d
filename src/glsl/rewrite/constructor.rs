//! Constructors, and GLSL 4.20's initialiser lists, which are rewritten as constructors.

use super::expr::Expr;
use super::full_type::{ArraySize, ElementType, FullType};
use super::rewriter::Rewriter;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interner::sym;

/// Copying this many components counts as one byte of generated code, which bounds the time that
/// a shader can spend on copies of a large constant.
const COMPONENTS_PER_BYTE: usize = 64;

impl Rewriter<'_> {
    pub(super) fn at_constructor(&self) -> bool {
        let name = self.peek();
        let is_basic_type = self.interner.basic_type(name).is_some();
        match self.symbols.kind(name) {
            None => is_basic_type,
            Some(NameKind::Struct) => true,
            Some(NameKind::Function(_)) => false,
            // In GLSL ES 1.00, a variable may have the name of a later version's type.
            Some(_) => is_basic_type && self.peek_second() == sym!("("),
        }
    }

    pub(super) fn constructor(&mut self) -> ParseResult<Expr> {
        let start = self.out.len();
        let ty = self.type_specifier()?;
        let mut arguments = self.arguments()?;
        self.constructor_result(start, ty, &mut arguments)
    }

    /// The initialiser of a variable of type `ty`: an expression, or a list in braces.
    pub(super) fn initializer(&mut self, ty: FullType) -> ParseResult<Expr> {
        if self.skip_if(sym!("{")) {
            return self.initializer_list(ty);
        }
        let expr = self.expression()?;
        self.convert_last(expr, ty)
    }

    /// What follows a `{`. For an array of floats, `{1, 2}` becomes `float[](1, 2)`.
    fn initializer_list(&mut self, ty: FullType) -> ParseResult<Expr> {
        self.enter_nested()?;
        let start = self.out.len();
        let struct_name = self.structs.get(ty).and_then(|definition| definition.name);
        match (ty.element, struct_name) {
            (ElementType::Basic(basic), _) => self.emit_code(format_args!("{basic}"))?,
            (_, Some(name)) => self.emit_name(name),
            _ => bail!(self.line, "a list in braces needs a type that has a name"),
        }
        self.emit_code(format_args!("{}(", if ty.is_array() { "[]" } else { "" }))?;
        let mut parts = Vec::new();
        loop {
            let part_type = self.structs.part(ty, parts.len()).ty;
            parts.push(self.initializer(part_type)?);
            // A list may end in a comma, and a constructor may not.
            if !self.skip_if(sym!(",")) || self.peek() == sym!("}") {
                break;
            }
            self.emit(sym!(","));
        }
        self.skip_expected(sym!("}"))?;
        self.emit(sym!(")"));
        self.leave_nested();
        self.constructor_result(start, ty, &mut parts)
    }

    /// Converts the arguments of a constructor, which were just emitted, and gives its result.
    fn constructor_result(
        &mut self,
        start: usize,
        mut ty: FullType,
        arguments: &mut [Expr],
    ) -> ParseResult<Expr> {
        if ty.array == ArraySize::Unknown {
            ty.array = ArraySize::Known(arguments.len());
        }
        // The constructors of basic types convert their arguments themselves.
        if ty.basic().is_none() {
            let target = |this: &Self, index| this.structs.part(ty, index).ty.scalar();
            self.convert_arguments(arguments, &target)?;
        }

        let needed = self.structs.components(ty);
        let mut given = Vec::new();
        for &argument in &*arguments {
            let is_surplus = given.len() >= needed;
            if argument.constant.is_none() || is_surplus {
                return Ok(Expr::new(start, ty));
            }
            given.extend_from_slice(self.components(argument));
        }
        self.count_generated(given.len() / COMPONENTS_PER_BYTE)?;
        Ok(self.fold(start, ty, &|_, index| match *arguments {
            [only] => converted_component(only.ty, ty, &given, index),
            _ => given.get(index).copied(),
        }))
    }
}

/// Component `index` of what a constructor of `to` makes from one argument of type `from`, whose
/// components are `given`.
fn converted_component(from: FullType, to: FullType, given: &[f64], index: usize) -> Option<f64> {
    let (columns, rows) = to.size();
    let (given_columns, given_rows) = from.size();
    let is_from_scalar = (given_columns, given_rows) == (1, 1);
    if columns <= 1 {
        // A scalar fills a whole vector.
        let is_broadcast = is_from_scalar && columns == 1;
        return given.get(if is_broadcast { 0 } else { index }).copied();
    }

    let (column, row) = (index / usize::from(rows), index % usize::from(rows));
    let is_diagonal = column == row;
    if is_from_scalar {
        // A scalar fills the diagonal of a matrix.
        if is_diagonal { given.first().copied() } else { Some(0.0) }
    } else if given_columns <= 1 {
        given.get(index).copied()
    } else if column < given_columns.into() && row < given_rows.into() {
        given.get(column * usize::from(given_rows) + row).copied()
    } else {
        // A smaller matrix is padded from the identity.
        Some(is_diagonal.into())
    }
}
