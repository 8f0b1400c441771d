//! The type of a declared name, with structs and arrays.

use std::rc::Rc;

use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::{Type, limits, names};

/// Arrays up to this length are zeroed without a loop. Fragment outputs allow no other way.
const UNROLLED: usize = 16;

#[derive(Clone)]
pub struct Shape<'a> {
    pub element: Element<'a>,
    pub len: Len,
}

#[derive(Clone)]
pub enum Element<'a> {
    Void,
    Basic(Type),
    Struct(Rc<Struct<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Len {
    Single,
    Array(usize),
    /// An array whose size only the driver can work out.
    Unknown,
}

pub struct Struct<'a> {
    pub members: Vec<(&'a str, Shape<'a>)>,
    /// 1 if no member is a struct.
    pub depth: usize,
    leaves: usize,
    has_sampler: bool,
}

/// A member of a basic type, or an array of them, as GL lists it.
pub struct Leaf {
    pub name: String,
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    /// The way to it leads through an array of structs.
    pub in_array: bool,
}

impl<'a> Struct<'a> {
    pub fn new(members: Vec<(&'a str, Shape<'a>)>) -> Self {
        let (mut depth, mut leaves, mut has_sampler) = (1, 0usize, false);
        for (_, shape) in &members {
            if let Element::Struct(inner) = &shape.element {
                depth = depth.max(inner.depth + 1);
            }
            leaves = leaves.saturating_add(shape.leaves());
            has_sampler |= shape.has_sampler();
        }
        Self { members, depth, leaves, has_sampler }
    }
}

impl<'a> Shape<'a> {
    pub fn single(element: Element<'a>) -> Self {
        Self { element, len: Len::Single }
    }

    /// The type, unless this is a struct or an array.
    pub fn basic(&self) -> Option<Type> {
        match (&self.element, self.len) {
            (Element::Basic(ty), Len::Single) => Some(*ty),
            _ => None,
        }
    }

    pub fn has_sampler(&self) -> bool {
        match &self.element {
            Element::Void => false,
            Element::Basic(ty) => ty.is_sampler(),
            Element::Struct(inner) => inner.has_sampler,
        }
    }

    /// How many leaves [`Self::flatten`] gives.
    pub fn leaves(&self) -> usize {
        match (&self.element, self.len) {
            (Element::Struct(inner), Len::Array(len)) => inner.leaves.saturating_mul(len),
            (Element::Struct(inner), _) => inner.leaves,
            _ => 1,
        }
    }

    /// A member of the struct, and how many leaves come before it.
    pub fn member(&self, name: &str) -> Option<(&Self, usize)> {
        let Element::Struct(inner) = &self.element else {
            return None;
        };
        let index = inner.members.iter().position(|(member, _)| *member == name)?;
        let before = inner.members[..index]
            .iter()
            .fold(0, |sum, (_, shape)| shape.leaves().saturating_add(sum));
        Some((&inner.members[index].1, before))
    }

    /// The length of an array that the library has to know.
    pub fn known_len(&self, name: &str, place: Place) -> Parsed<Option<usize>> {
        match self.len {
            Len::Single => Ok(None),
            Len::Array(len) => Ok(Some(len)),
            Len::Unknown => reject!(
                place,
                "cannot work out the size of the array `{name}`; give it as a number, a macro or a `const int`"
            ),
        }
    }

    pub fn flatten(&self, name: &str, place: Place) -> Parsed<Vec<Leaf>> {
        place.within(self.leaves(), limits::UNIFORMS, "members in one variable")?;
        let mut leaves = Vec::new();
        self.push_leaves(name.into(), names::gl_name(name), place, &mut leaves)?;
        Ok(leaves)
    }

    fn push_leaves(
        &self,
        name: String,
        gl_name: String,
        place: Place,
        leaves: &mut Vec<Leaf>,
    ) -> Parsed {
        let array_len = self.known_len(&name, place)?;
        match &self.element {
            Element::Void => reject!(place, "`{name}` cannot be `void`"),
            &Element::Basic(ty) => {
                leaves.push(Leaf { in_array: name.contains('['), name, gl_name, ty, array_len })
            }
            Element::Struct(inner) => {
                for i in 0..array_len.unwrap_or(1) {
                    let index = array_len.map_or(String::new(), |_| format!("[{i}]"));
                    for (member, shape) in &inner.members {
                        let gl_member = format!("{gl_name}{index}.{}", names::gl_name(member));
                        shape.push_leaves(
                            format!("{name}{index}.{member}"),
                            gl_member,
                            place,
                            leaves,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Appends statements that zero the variable at `path`. Gives up once `code` is too long.
    pub fn write_zeroing(&self, path: &str, code: &mut String) {
        if code.len() > limits::EXPANDED_BYTES || self.has_sampler() {
            return;
        }
        match (&self.element, self.len) {
            (Element::Void, _) => {}
            (Element::Basic(ty), Len::Single) => *code += &format!("{path} = {ty}(0);"),
            (Element::Basic(ty), Len::Array(len @ ..=UNROLLED)) => {
                for i in 0..len {
                    *code += &format!("{path}[{i}] = {ty}(0);");
                }
            }
            (Element::Struct(inner), Len::Single) => {
                for (member, shape) in &inner.members {
                    shape.write_zeroing(&format!("{path}.{}", names::gl_name(member)), code);
                }
            }
            _ => {
                // The path grows with each level, so its length names each loop's counter apart.
                let i = format!("m3dI{}", path.len());
                *code += &format!("for (int {i} = 0; {i} < {path}.length(); {i}++) {{");
                Self::single(self.element.clone()).write_zeroing(&format!("{path}[{i}]"), code);
                code.push('}');
            }
        }
    }
}
