//! Structs and arrays: counting their parts, listing them as GL does, and zeroing them.

use super::rewriter::Rewriter;
use super::shape::{Element, Len, Member, Shape, Struct};
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::Atom;
use crate::glsl::{Variable, limits, names};

/// Arrays up to this length are zeroed without a loop. Fragment outputs allow no other way.
const UNROLLED: usize = 16;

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
