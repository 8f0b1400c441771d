//! Recognises the tokens that read one value of a uniform.

use super::family::{Family, FamilyNames};
use crate::glsl::interner::{Interner, Symbol, sym};
use crate::glsl::token::{OutputToken, Role, closing_bracket};

/// One place where the code reads a single value of a family, as in `lights[i + 1].color`. Its
/// positions are indices of output tokens.
pub struct Read {
    pub family: usize,
    /// The uniform's name.
    pub start: usize,
    /// The token after the last member or index.
    pub end: usize,
    /// The dots, members and brackets between the two. What is inside the brackets is left out.
    pub path: Vec<usize>,
    /// The texture lookup whose first argument this is, if any.
    pub lookup: Option<Lookup>,
}

/// A call of one of the texture functions that merging can redirect to another texture.
pub struct Lookup {
    pub function: Symbol,
    /// The position of the function's name.
    pub start: usize,
    /// How many arguments follow the sampler.
    pub arguments: usize,
}

impl Read {
    /// Follows members and indices from the uniform's name at `start` down to a single value. If
    /// they stop short of one, the error is the name of the array or struct that is used whole.
    pub(super) fn parse(
        tokens: &[OutputToken],
        start: usize,
        interner: &Interner,
        families: &[Family],
        names: &FamilyNames,
    ) -> Result<Self, String> {
        let mut name = interner.text(tokens[start].symbol).to_owned();
        let mut path = Vec::new();
        let mut indices = 0;
        let mut end = start + 1;
        loop {
            if let Some(family) = names.index_of(&name)
                && indices == families[family].dimensions.len()
            {
                let lookup = Lookup::around(tokens, start, end);
                return Ok(Self { family, start, end, path, lookup });
            }
            let last = match tokens[end..] {
                [next, ..] if next.symbol == sym!("[") => {
                    indices += 1;
                    closing_bracket(tokens, end, sym!("]"))
                }
                [next, member, ..] if next.symbol == sym!(".") && member.role == Role::Name => {
                    name.push('.');
                    name.push_str(interner.text(member.symbol));
                    end + 1
                }
                _ => return Err(name),
            };
            path.push(end);
            path.push(last);
            end = last + 1;
        }
    }
}

impl Lookup {
    /// The lookup whose first argument is the tokens `start..end`, if there is one.
    fn around(tokens: &[OutputToken], start: usize, end: usize) -> Option<Self> {
        let [.., function, bracket] = tokens[..start] else {
            return None;
        };
        let can_redirect = matches!(
            function.symbol,
            sym!("texture" | "textureLod" | "textureGrad" | "texelFetch" | "textureSize")
        );
        let is_first_argument = bracket.symbol == sym!("(") && tokens.get(end)?.symbol == sym!(",");
        if !can_redirect || function.role != Role::Verbatim || !is_first_argument {
            return None;
        }
        let arguments = count_commas(&tokens[end..]);
        Some(Self { function: function.symbol, start: start - 2, arguments })
    }
}

/// Counts the commas up to the `)` that ends a call, leaving out those in nested brackets.
fn count_commas(tokens: &[OutputToken]) -> usize {
    let mut depth = 0;
    let mut commas = 0;
    for token in tokens {
        match token.symbol {
            sym!(")") if depth == 0 => break,
            sym!("(" | "[") => depth += 1,
            sym!(")" | "]") => depth -= 1,
            sym!(",") if depth == 0 => commas += 1,
            _ => {}
        }
    }
    commas
}
