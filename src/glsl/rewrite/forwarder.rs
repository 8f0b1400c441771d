//! Lets a shader overload built-in functions, as WebGL1 does and the output dialects do not.
//!
//! If a shader declares its own `max`, that and every call of `max` are renamed to `m3dumax`. The
//! built-in's overloads are then given back as *forwarders*, such as
//! `float m3dumax(float p1, float p2) { return max(p1, p2); }`.

use std::fmt::Write;

use super::symbol_table::Parameter;
use crate::glsl::builtins::is_listed;
use crate::glsl::interner::{Interner, Symbol, SymbolSet};
use crate::glsl::names;
use crate::glsl::types::{SamplerShape, Scalar, Type};

/// The functions of GLSL ES 1.00, each with its overloads. An overload has a letter for its result
/// and then one for each parameter; [`type_for_letter`] says what they mean.
const BUILT_INS: [(&str, &str); 23] = [
    ("radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt", "gg"),
    ("floor ceil fract normalize", "gg"),
    ("abs sign", "gg nn"),
    ("atan", "gg ggg"),
    ("pow reflect", "ggg"),
    ("mod", "ggg vv1"),
    ("min max", "ggg vv1 nnn"),
    ("clamp", "gggg vv11 nnnn"),
    ("mix", "gggg vvv1"),
    ("step", "ggg v1v"),
    ("smoothstep", "gggg v11v"),
    ("length", "1g"),
    ("distance dot", "1gg"),
    ("cross", "333"),
    ("faceforward", "gggg"),
    ("refract", "ggg1"),
    ("matrixCompMult", "mmm"),
    ("lessThan lessThanEqual greaterThan greaterThanEqual", "bvv bii"),
    ("equal notEqual", "bvv bii bbb"),
    ("any all", "Bb"),
    ("not", "bb"),
    ("texture2D", "4S2"),
    ("textureCube", "4C3"),
];

/// The type for a letter in [`BUILT_INS`]. Lower-case letters are generic over one `size` from 1 to
/// 4, which the whole overload shares. Returns `None` if there is no such type of that size.
fn type_for_letter(letter: u8, size: u8) -> Option<Type> {
    let sampler = |shape| Type::Sampler { shape, scalar: Scalar::Float, shadow: false };
    Some(match letter {
        // The specification's `genType` and `genIType`, which may be scalars.
        b'g' => Type::vector(Scalar::Float, size),
        b'n' => Type::vector(Scalar::Int, size),
        // Its `vec`, `ivec`, `bvec` and `mat`, which may not.
        b'v' | b'i' | b'b' | b'm' if size == 1 => return None,
        b'v' => Type::vector(Scalar::Float, size),
        b'i' => Type::vector(Scalar::Int, size),
        b'b' => Type::vector(Scalar::Bool, size),
        b'm' => Type::Data { scalar: Scalar::Float, columns: size, rows: size },
        b'B' => Type::vector(Scalar::Bool, 1),
        b'S' => sampler(SamplerShape::D2),
        b'C' => sampler(SamplerShape::Cube),
        digit => Type::vector(Scalar::Float, digit - b'0'),
    })
}

fn overloads_of(function: &str) -> Option<&'static str> {
    let (_, overloads) = BUILT_INS.iter().find(|(names, _)| is_listed(function, names))?;
    Some(overloads)
}

/// The built-in functions that a shader overloads.
#[derive(Default)]
pub struct OverloadedBuiltIns {
    names: Vec<Symbol>,
    /// The overloads that are defined, each as its name and parameter types: `max(vec2,float,`.
    defined: SymbolSet,
}

impl OverloadedBuiltIns {
    /// Records a function that the shader declares, if it has a built-in's name.
    pub fn add(&mut self, name: Symbol, parameters: &[Parameter], interner: &mut Interner) {
        if overloads_of(interner.text(name)).is_none() {
            return;
        }
        if !self.names.contains(&name) {
            self.names.push(name);
        }
        let mut key = format!("{}(", interner.text(name));
        for parameter in parameters {
            // No built-in takes a struct or an array, so such an overload replaces none.
            let Some(basic) = parameter.ty.basic() else { return };
            let _ = write!(key, "{basic},");
        }
        self.defined.insert(interner.intern(&key));
    }

    /// The code of a forwarder for each built-in overload that the shader has not replaced.
    pub fn forwarders(&mut self, interner: &mut Interner) -> String {
        let mut code = String::new();
        for &name in &self.names {
            let name = String::from(interner.text(name));
            for letters in overloads_of(&name).unwrap_or_default().split(' ') {
                for size in 1..5 {
                    // An overload with no generic letter comes out the same at every size.
                    if let Some(forwarder) = Forwarder::new(&name, letters, size)
                        && self.defined.insert(interner.intern(&forwarder.key))
                    {
                        code.push_str(&forwarder.code);
                    }
                }
            }
        }
        code
    }
}

struct Forwarder {
    /// Its name and parameter types.
    key: String,
    code: String,
}

impl Forwarder {
    fn new(name: &str, letters: &str, size: u8) -> Option<Self> {
        let (&result, parameters) = letters.as_bytes().split_first()?;
        let mut key = format!("{name}(");
        let mut code = format!("{} {}{name}(", type_for_letter(result, size)?, names::PREFIX);
        let mut arguments = String::new();
        for (number, &letter) in (1_usize..).zip(parameters) {
            let ty = type_for_letter(letter, size)?;
            let comma = if number == 1 { "" } else { "," };
            let _ = write!(key, "{ty},");
            let _ = write!(code, "{comma}{ty} p{number}");
            let _ = write!(arguments, "{comma}p{number}");
        }
        let built_in = names::alias(name).unwrap_or(name);
        let _ = write!(code, ") {{ return {built_in}({arguments}); }}");
        Some(Self { key, code })
    }
}
