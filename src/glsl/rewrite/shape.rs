//! The type of a declared name, with structs and arrays.

use super::Rewriter;
use crate::glsl::atoms::Atom;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::{Scalar, Type, Variable, limits, names};

/// Arrays up to this length are zeroed without a loop. Fragment outputs allow no other way.
const UNROLLED: usize = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape {
    pub element: Element,
    pub len: Len,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Element {
    #[default]
    Void,
    Basic(Type),
    /// An index into the stage's structs.
    Struct(usize),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Len {
    #[default]
    Single,
    Array(usize),
    /// An array whose size only the driver can work out.
    Unknown,
}

#[derive(Default)]
pub struct Struct {
    pub name: Option<Atom>,
    pub members: Vec<Member>,
    /// 0 if no member is a struct.
    depth: usize,
    leaves: usize,
    components: usize,
    has_sampler: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Atom,
    pub shape: Shape,
    pub components_before: usize,
}

impl Shape {
    /// For names that have no type of their own.
    pub const VOID: Self = Self::single(Element::Void);

    pub const fn single(element: Element) -> Self {
        Self { element, len: Len::Single }
    }

    pub const fn of(ty: Type) -> Self {
        Self::single(Element::Basic(ty))
    }

    /// A vector, or a scalar if `rows` is 1.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::of(Type::vector(scalar, rows))
    }

    /// What the components of a scalar, a vector or a matrix are.
    #[inline(never)]
    pub fn scalar(self) -> Option<Scalar> {
        self.basic().filter(|ty| !ty.is_sampler()).map(Type::scalar)
    }

    /// The columns and rows of a scalar, a vector or a matrix. Other shapes have none.
    #[inline(never)]
    pub fn size(self) -> (u8, u8) {
        self.basic().map_or((0, 0), Type::size)
    }

    /// The type, unless this is a struct or an array.
    pub fn basic(self) -> Option<Type> {
        match (self.element, self.len) {
            (Element::Basic(ty), Len::Single) => Some(ty),
            _ => None,
        }
    }
}

impl Rewriter<'_> {
    pub(super) fn struct_of(&self, shape: Shape) -> Option<&Struct> {
        let Element::Struct(index) = shape.element else {
            return None;
        };
        self.seen.structs.get(index)
    }

    pub(super) fn add_member(&self, to: &mut Struct, name: Atom, shape: Shape) -> Parsed {
        to.members.push(Member { name, shape, components_before: to.components });
        to.components = to.components.saturating_add(self.components(shape));
        to.depth = to.depth.max(self.struct_of(shape).map_or(0, |inner| inner.depth + 1));
        to.leaves = to.leaves.saturating_add(self.leaves(shape));
        to.has_sampler |= self.has_sampler(shape);
        self.place.within(to.depth, limits::STRUCT_DEPTH, "structs within each other")?;
        self.place.within(to.members.len(), limits::MEMBERS, "members in a struct or block")
    }

    pub(super) fn member(&self, shape: Shape, name: Atom) -> Option<&Member> {
        self.struct_of(shape)?.members.iter().find(|member| member.name == name)
    }

    pub(super) fn has_sampler(&self, shape: Shape) -> bool {
        match shape.element {
            Element::Basic(ty) => ty.is_sampler(),
            _ => self.struct_of(shape).is_some_and(|inner| inner.has_sampler),
        }
    }

    /// How many numbers a value holds.
    #[inline(never)]
    pub(super) fn components(&self, shape: Shape) -> usize {
        let (columns, rows) = Shape::single(shape.element).size();
        let each = self.struct_of(shape).map_or(usize::from(columns * rows), |it| it.components);
        match shape.len {
            Len::Single => each,
            Len::Array(len) => each.saturating_mul(len),
            Len::Unknown => 0,
        }
    }

    /// How many variables [`Self::flatten`] gives.
    pub(super) fn leaves(&self, shape: Shape) -> usize {
        match (self.struct_of(shape), shape.len) {
            (Some(inner), Len::Array(len)) => inner.leaves.saturating_mul(len),
            (Some(inner), _) => inner.leaves,
            (None, _) => 1,
        }
    }

    /// The length of an array that the library has to know.
    pub(super) fn known_len(&self, shape: Shape) -> Parsed<Option<usize>> {
        match shape.len {
            Len::Single => Ok(None),
            Len::Array(len) => Ok(Some(len)),
            Len::Unknown => reject!(
                self.place,
                "cannot work out the array's size; give it as a number, a macro or a `const int`"
            ),
        }
    }

    /// The variable as GL lists it: one for each member of a basic type, or array of one.
    pub(super) fn flatten(
        &self,
        name: &str,
        gl_name: &str,
        shape: Shape,
        leaves: &mut Vec<Variable>,
    ) -> Parsed {
        self.place.within(self.leaves(shape), limits::UNIFORMS, "members in one variable")?;
        self.place.within(name.len(), limits::NAME_LENGTH, "characters in a member's full name")?;
        let array_len = self.known_len(shape)?;
        if let Element::Basic(ty) = shape.element {
            leaves.push(Variable {
                name: name.into(),
                gl_name: gl_name.into(),
                ty,
                array_len,
                location: None,
            });
            return Ok(());
        }
        let Some(inner) = self.struct_of(shape) else {
            reject!(self.place, "`{name}` cannot be `void`");
        };
        for i in 0..array_len.unwrap_or(1) {
            let index = subscript(array_len, i);
            for member in &inner.members {
                let own = self.text(member.name);
                let gl_name = format!("{gl_name}{index}.{}{own}", names::prefix(own));
                self.flatten(&format!("{name}{index}.{own}"), &gl_name, member.shape, leaves)?;
            }
        }
        Ok(())
    }

    /// Writes statements that zero a variable.
    pub(super) fn zero(&mut self, name: Atom, shape: Shape) -> Parsed {
        if self.has_sampler(shape) {
            return Ok(());
        }
        self.zero_at(&names::gl_name(self.text(name)), shape)
    }

    pub(super) fn zero_at(&mut self, path: &str, shape: Shape) -> Parsed {
        let element = Shape::single(shape.element);
        match (shape.element, shape.len) {
            (Element::Void, _) => self.spend(path.len())?,
            (Element::Basic(ty), Len::Single) => {
                self.generate(format_args!("{path} = {ty}(0);"))?
            }
            (Element::Basic(_), Len::Array(len @ ..=UNROLLED)) => {
                for i in 0..len {
                    self.zero_at(&format!("{path}[{i}]"), element)?;
                }
            }
            (Element::Struct(index), Len::Single) => {
                for i in 0..self.seen.structs[index].members.len() {
                    let Member { name, shape, .. } = self.seen.structs[index].members[i];
                    let own = self.text(name);
                    self.zero_at(&format!("{path}.{}{own}", names::prefix(own)), shape)?;
                }
            }
            _ => {
                // The path grows with each level, so its length names each loop's counter apart.
                let n = path.len();
                self.generate(format_args!(
                    "for (int m3dI{n} = 0; m3dI{n} < {path}.length(); m3dI{n}++) {{"
                ))?;
                self.zero_at(&format!("{path}[m3dI{n}]"), element)?;
                self.generate(format_args!("}}"))?;
            }
        }
        Ok(())
    }
}

/// `[i]` for an array, else nothing.
pub fn subscript(array_len: Option<usize>, i: usize) -> String {
    if array_len.is_some() { format!("[{i}]") } else { String::new() }
}
