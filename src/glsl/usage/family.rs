//! Groups the uniforms that GL lists separately but a shader can reach with one expression.

use crate::glsl::interface::Uniform;
use crate::glsl::interner::{Interner, Symbol, SymbolMap};
use crate::glsl::types::Type;

/// The uniforms whose names differ only in their indices, such as every `lights[i].color`. A plain
/// uniform is a family of one.
pub(crate) struct Family {
    /// Indices into [`Program::uniforms`](crate::glsl::Program::uniforms), in element order.
    pub members: Vec<usize>,
    pub ty: Type,
    /// The length of each array on the path to a value, outermost first.
    pub dimensions: Vec<usize>,
    /// Whether each draw of a merged batch can have a value of its own.
    pub mergeable: bool,
    /// Whether it is read whichever branches the shader takes.
    pub always_read: bool,
}

impl Family {
    /// How many values it holds.
    pub fn elements(&self) -> usize {
        self.dimensions.iter().product()
    }

    pub(in crate::glsl) fn is_array(&self) -> bool {
        !self.dimensions.is_empty()
    }
}

/// The families' names, which leave out the indices: `lights.color`.
#[derive(Default)]
pub struct FamilyNames {
    interner: Interner,
    indices: SymbolMap,
    names: Vec<Symbol>,
}

impl FamilyNames {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(self.interner.get(name)?)
    }

    pub fn name_of(&self, family: usize) -> &str {
        self.interner.text(self.names[family])
    }

    fn push(&mut self, name: &str) {
        let symbol = self.interner.intern(name);
        self.indices.replace(symbol, Some(self.names.len()));
        self.names.push(symbol);
    }
}

/// Sorts `uniforms` into families, and adds the families' names to `names`.
pub fn group(uniforms: &[Uniform], names: &mut FamilyNames) -> Vec<Family> {
    let mut families = Vec::new();
    for (member, uniform) in uniforms.iter().enumerate() {
        let (name, dimensions) = name_and_dimensions(uniform);
        let index = names.index_of(&name).unwrap_or(families.len());
        if index == families.len() {
            names.push(&name);
            let mergeable = match uniform.ty {
                Type::Data { .. } => true,
                Type::Sampler { shadow, .. } => !shadow && dimensions.is_empty(),
            };
            families.push(Family {
                members: Vec::new(),
                ty: uniform.ty,
                dimensions: Vec::new(),
                mergeable,
                always_read: false,
            });
        }
        let family = &mut families[index];
        family.members.push(member);
        // The last member has the highest indices, so its dimensions are the ones that stay.
        family.dimensions = dimensions;
    }
    families
}

/// The name of a uniform's family, and the shortest arrays that could hold the uniform. For
/// `lights[2].color` they are `lights.color` and `[3]`.
fn name_and_dimensions(uniform: &Uniform) -> (String, Vec<usize>) {
    let mut name = String::new();
    let mut dimensions = Vec::new();
    let mut open_index = None;
    for byte in uniform.name.bytes() {
        match (byte, open_index) {
            (b'[', _) => open_index = Some(0),
            (b']', Some(index)) => {
                dimensions.push(index + 1);
                open_index = None;
            }
            (digit, Some(index)) => open_index = Some(10 * index + usize::from(digit - b'0')),
            (_, None) => name.push(char::from(byte)),
        }
    }
    if let Some(len) = uniform.array_len {
        dimensions.push(len);
    }
    (name, dimensions)
}
