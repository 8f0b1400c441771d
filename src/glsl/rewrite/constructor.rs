//! Constructors, and the lists in braces that GLSL 4.20 has for them.

use super::rewriter::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Len, Shape};
use super::value::Value;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::t;
use crate::glsl::piece::Role;

impl Rewriter<'_> {
    pub(super) fn starts_constructor(&self) -> bool {
        let (name, next) = (self.peek(), self.ahead(1).atom);
        match self.seen.scopes.get(name).map(|declared| declared.meaning) {
            Some(Meaning::Struct) => true,
            Some(Meaning::Function(_)) => false,
            Some(_) => self.interner.ty(name).is_some() && next == t!("("),
            None => self.interner.ty(name).is_some(),
        }
    }

    pub(super) fn constructor(&mut self) -> Parsed<Value> {
        let start = self.out.len();
        let shape = self.type_specifier()?;
        let mut arguments = self.arguments()?;
        self.construct(start, shape, &mut arguments)
    }

    /// The value that a variable of `shape` is given: an expression, or a list in braces.
    pub(super) fn initial_value(&mut self, shape: Shape) -> Parsed<Value> {
        if !self.skip(t!("{")) {
            let value = self.expression()?;
            return self.convert_last(value, shape);
        }
        self.descend()?;
        let start = self.out.len();
        let struct_name = self.struct_of(shape).and_then(|it| it.name);
        match (shape.element, struct_name) {
            (Element::Basic(ty), _) => self.generate(format_args!("{ty}"))?,
            (_, Some(name)) => self.write_as(name, Role::Name),
            _ => reject!(self.place, "a list in braces needs a type that has a name"),
        }
        self.generate(format_args!("{}(", if shape.len == Len::Single { "" } else { "[]" }))?;
        let mut parts = Vec::new();
        loop {
            parts.push(self.initial_value(self.part(shape, parts.len()).0)?);
            if !self.skip(t!(",")) || self.peek() == t!("}") {
                break;
            }
            self.write(t!(","));
        }
        self.expect(t!("}"))?;
        self.out.pop();
        self.write(t!(")"));
        self.seen.depth -= 1;
        self.construct(start, shape, &mut parts)
    }

    /// The value of a constructor whose arguments were just written.
    fn construct(
        &mut self,
        start: usize,
        mut shape: Shape,
        arguments: &mut [Value],
    ) -> Parsed<Value> {
        if shape.len == Len::Unknown {
            shape.len = Len::Array(arguments.len());
        }
        // The constructors of basic types convert by themselves.
        if shape.basic().is_none() {
            self.convert_arguments(arguments, &|this, index| this.part(shape, index).0.scalar())?;
        }
        let count = self.components(shape);
        let mut given = Vec::new();
        for &argument in &*arguments {
            if argument.constant.is_none() || given.len() >= count {
                return Ok(Value { start, shape, constant: None });
            }
            given.extend_from_slice(self.components_of(argument));
        }
        self.spend(given.len() / 64)?;
        let (columns, rows) = shape.size();
        let only_argument = if let [only] = arguments { only.shape.size() } else { (0, 0) };
        Ok(self.fold(start, shape, &|_, index| {
            let (column, row) =
                (index / usize::from(rows.max(1)), index % usize::from(rows.max(1)));
            let (given_columns, given_rows): (usize, usize) =
                (only_argument.0.into(), only_argument.1.into());
            match only_argument {
                // One number fills a vector, or the diagonal of a matrix.
                (1, 1) if columns > 1 && column != row => Some(0.0),
                (1, 1) if columns > 0 => given.first().copied(),
                // A matrix from a matrix is filled up from the identity.
                (2.., _) if columns > 1 && (column >= given_columns || row >= given_rows) => {
                    Some((column == row).into())
                }
                (2.., _) if columns > 1 => given.get(column * given_rows + row).copied(),
                _ => given.get(index).copied(),
            }
        }))
    }
}
