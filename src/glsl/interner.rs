//! String interning: each distinct text becomes a number, its atom,
//! so that tokens are small and compare in one instruction.

use rustc_hash::FxHashMap;

use super::types::Type;

/// The texts that the translator itself speaks of, which get the first numbers. The empty one is
/// the end of the shader, and those with `@` are marks that no source can hold.
const KNOWN: &str = " @directive @line-end @parameters @macro-end @file-end @prelude @setup \
    @highp ( ) [ ] { } . , ; : ? = \\ ## + - * / % ! ~ ++ -- < > <= >= == != << >> & | ^ && || ^^ \
    += -= *= /= %= <<= >>= &= |= ^= )) \
    if ifdef ifndef elif else endif define undef include version extension pragma error line \
    defined once es core compatibility 0 1 100 110 120 130 140 150 300 310 320 330 \
    400 410 420 430 440 450 460 __LINE__ __FILE__ __VERSION__ \
    HW_PERFORMANCE GL_ES GL_core_profile GL_FRAGMENT_PRECISION_HIGH GL_OES_standard_derivatives \
    GL_EXT_draw_buffers GL_EXT_frag_depth GL_EXT_shader_texture_lod \
    attribute const uniform varying in out inout struct void precision lowp mediump highp \
    invariant for while do break continue return discard true false float int bool \
    switch case default flat smooth noperspective centroid layout location binding shared packed \
    std140 precise main mainImage length abs sign floor ceil trunc round roundEven fract mod min \
    max clamp mix step sqrt inversesqrt radians degrees sin cos tan atan asin acos pow exp exp2 \
    log log2 dot distance normalize cross \
    gl_FragColor gl_FragData gl_InstanceID gl_VertexID gl_PerVertex gl_PointCoord";

/// A text in an [`Interner`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Atom(usize);

/// The atom of a text in `KNOWN`, as a value or a pattern: `t!("if")`, `t!("in" | "out")`.
macro_rules! t {
    ($($text:literal)|+) => {
        $($crate::glsl::interner::Known::<{ $crate::glsl::interner::position($text) }>::ATOM)|+
    };
}
pub(super) use t;

/// Lets `t!` name a constant, which is what a pattern has to be.
pub struct Known<const INDEX: usize>;

impl<const INDEX: usize> Known<INDEX> {
    pub const ATOM: Atom = Atom(INDEX);
}

/// Where `wanted` stands in `KNOWN`. If it is missing, the build fails.
pub const fn position(wanted: &str) -> usize {
    let (known, wanted) = (KNOWN.as_bytes(), wanted.as_bytes());
    let (mut index, mut start) = (0, 0);
    loop {
        let (mut len, mut same) = (0, true);
        while start + len < known.len() && known[start + len] != b' ' {
            same &= len < wanted.len() && known[start + len] == wanted[len];
            len += 1;
        }
        if same && len == wanted.len() {
            return index;
        }
        (index, start) = (index + 1, start + len + 1);
        assert!(start < known.len(), "add this text to `KNOWN`");
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// An operator or punctuation.
    Symbol,
    /// Anything that GLSL code cannot hold.
    Stray,
}

impl Kind {
    /// The kind of the token that `text` starts with.
    pub fn of(text: &str) -> Self {
        match text.as_bytes() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Self::Word,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Self::Number,
            [first, ..] if b"()[]{}.,;:?~+-*/%<>=!&|^".contains(first) => Self::Symbol,
            _ => Self::Stray,
        }
    }
}

pub struct Interner {
    entries: Vec<(Box<str>, Kind, Option<Type>)>,
    by_text: FxHashMap<Box<str>, usize>,
}

impl Interner {
    pub fn new() -> Self {
        let mut interner = Self { entries: Vec::new(), by_text: FxHashMap::default() };
        for text in KNOWN.split(' ') {
            interner.intern(text);
        }
        interner
    }

    pub fn intern(&mut self, text: &str) -> Atom {
        if let Some(&index) = self.by_text.get(text) {
            return Atom(index);
        }
        let index = self.entries.len();
        self.by_text.insert(text.into(), index);
        self.entries.push((text.into(), Kind::of(text), Type::parse(text)));
        Atom(index)
    }

    // Inlined, the check of the index would be repeated in a hundred places.
    #[inline(never)]
    pub fn text(&self, atom: Atom) -> &str {
        &self.entries[atom.0].0
    }

    pub fn kind(&self, atom: Atom) -> Kind {
        self.entries[atom.0].1
    }

    /// The built-in type that it names.
    pub fn ty(&self, atom: Atom) -> Option<Type> {
        self.entries[atom.0].2
    }
}

/// From atoms to indices.
#[derive(Default)]
pub struct AtomMap(Vec<Option<usize>>);

impl AtomMap {
    pub fn get(&self, atom: Atom) -> Option<usize> {
        *self.0.get(atom.0)?
    }

    pub fn replace(&mut self, atom: Atom, index: Option<usize>) -> Option<usize> {
        while self.0.len() <= atom.0 {
            self.0.push(None);
        }
        std::mem::replace(&mut self.0[atom.0], index)
    }
}
