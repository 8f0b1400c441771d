//! Texture lookups that go to one of several samplers, chosen by the draw's slot.
//!
//! All fragments of a primitive take the same branch, so derivatives within it are sound.

use std::fmt::Write;
use std::ops::Range;

use crate::glsl::output::sampler_precision;
use crate::glsl::{Dialect, SamplerShape, Type};

pub fn slot_name(family: usize, slot: usize) -> String {
    format!("m3dT{family}s{slot}")
}

/// Gathers the declarations that one stage needs.
pub struct Slots {
    count: usize,
    is_layered: bool,
    dialect: Dialect,
    declarations: String,
    families: Vec<usize>,
    wrappers: Vec<String>,
}

impl Slots {
    pub fn new(count: usize, is_layered: bool, dialect: Dialect) -> Self {
        let declarations = "int m3dSlot;".into();
        Self {
            count,
            is_layered,
            dialect,
            declarations,
            families: Vec::new(),
            wrappers: Vec::new(),
        }
    }

    /// The name of a function that does what `function` does, and takes no sampler.
    pub fn wrapper(&mut self, family: usize, ty: Type, function: &str, arguments: usize) -> String {
        if !self.families.contains(&family) {
            self.families.push(family);
            for slot in 0..self.count {
                let precision = sampler_precision(self.dialect);
                let name = slot_name(family, slot);
                let array = if self.is_layered { "Array" } else { "" };
                let _ = write!(self.declarations, "uniform {precision} {ty}{array} {name};");
            }
        }
        let name = format!("m3dT{family}{function}{arguments}");
        if !self.wrappers.contains(&name) {
            self.wrappers.push(name.clone());
            let (result, types) = signature(ty, function);
            let names = &["a", "b", "c"][..arguments.min(types.len())];
            let parameters = types.iter().zip(names).map(|(ty, name)| format!("{ty} {name}"));
            let parameters = parameters.collect::<Vec<_>>().join(", ");
            let call = |slot| {
                let sampler = slot_name(family, slot);
                let rest: String = names[1..].iter().flat_map(|name| [", ", name]).collect();
                match (self.is_layered, function) {
                    (false, _) => format!("value = {function}({sampler}, a{rest});"),
                    (true, "textureSize") => format!("value = textureSize({sampler}, a).xy;"),
                    (true, "texelFetch") => {
                        format!("value = texelFetch({sampler}, ivec3(a, m3dSlot){rest});")
                    }
                    (true, _) => format!("value = {function}({sampler}, vec3(a, m3dSlot){rest});"),
                }
            };
            let _ = write!(
                self.declarations,
                "{result} {name}({parameters}) {{ {result} value; {} return value; }}",
                choose(0..self.count, &call)
            );
        }
        name
    }

    /// The declarations, if any lookup was wrapped.
    pub fn finish(self) -> Option<String> {
        (!self.wrappers.is_empty()).then_some(self.declarations)
    }
}

/// A binary search for the draw's slot, which ends in that slot's `statement`.
fn choose(slots: Range<usize>, statement: &dyn Fn(usize) -> String) -> String {
    if slots.len() == 1 {
        return statement(slots.start);
    }
    let middle = slots.start + slots.len() / 2;
    let low = choose(slots.start..middle, statement);
    let high = choose(middle..slots.end, statement);
    format!("if (m3dSlot < {middle}) {{ {low} }} else {{ {high} }}")
}

/// A lookup's result, and the parameters that can follow its sampler.
fn signature(sampler: Type, function: &str) -> (String, Vec<String>) {
    let Type::Sampler { shape, scalar, .. } = sampler else {
        return Default::default();
    };
    let (coordinates, gradients, sizes) = match shape {
        SamplerShape::D2 => (2, 2, 2),
        SamplerShape::Cube => (3, 3, 2),
        SamplerShape::D3 => (3, 3, 3),
        SamplerShape::Array => (3, 2, 3),
    };
    let texel = Type::vector(scalar, 4).to_string();
    let place = format!("vec{coordinates}");
    let gradient = format!("vec{gradients}");
    match function {
        "textureSize" => (format!("ivec{sizes}"), vec!["int".into()]),
        "texelFetch" => (texel, vec![format!("i{place}"), "int".into()]),
        "textureGrad" => (texel, vec![place, gradient.clone(), gradient]),
        _ => (texel, vec![place, "float".into()]),
    }
}
