//! The versions of GLSL that a source may be written in.

use crate::glsl::interner::{Symbol, sym};
use crate::glsl::token::Token;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// GLSL ES 1.00, the language of WebGL1.
    Es100,
    /// GLSL ES 3.00, the language of WebGL2, or a later GLSL ES.
    Es300,
    Desktop,
}

#[derive(Clone, Copy)]
pub struct Version {
    pub language: Language,
    /// The value of `__VERSION__`.
    pub number: Symbol,
    /// Whether it is later than 3.30 or ES 3.00, and so has features that the output lacks.
    pub is_newer: bool,
}

impl Version {
    pub const ES_100: Self =
        Self { language: Language::Es100, number: sym!("100"), is_newer: false };
    pub const ES_300: Self =
        Self { language: Language::Es300, number: sym!("300"), is_newer: false };

    /// The version that the arguments of a `#version` name, if there is one.
    pub fn parse(arguments: &[Token]) -> Option<Self> {
        let (number, profile) = match arguments {
            [number] => (number.symbol, Symbol::EMPTY),
            [number, profile] => (number.symbol, profile.symbol),
            _ => return None,
        };
        let (language, is_newer) = match number {
            sym!("100") => (Language::Es100, false),
            sym!("300") => (Language::Es300, false),
            sym!("310" | "320") => (Language::Es300, true),
            sym!("110" | "120" | "130" | "140" | "150" | "330") => (Language::Desktop, false),
            sym!("400" | "410" | "420" | "430" | "440" | "450" | "460") => {
                (Language::Desktop, true)
            }
            _ => return None,
        };
        let has_valid_profile = match language {
            Language::Es100 => profile == Symbol::EMPTY,
            Language::Es300 => profile == sym!("es"),
            Language::Desktop => matches!(profile, Symbol::EMPTY | sym!("core" | "compatibility")),
        };
        has_valid_profile.then_some(Self { language, number, is_newer })
    }
}

/// Whether this is an extension of WebGL1 that both output dialects have built in.
pub fn is_core_extension(name: Symbol) -> bool {
    matches!(
        name,
        sym!("GL_OES_standard_derivatives" | "GL_EXT_shader_texture_lod")
            | sym!("GL_EXT_draw_buffers" | "GL_EXT_frag_depth")
    )
}
