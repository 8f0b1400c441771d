//! String interning: each distinct text becomes a number, its *symbol*, so that tokens are small
//! and compare in one instruction.

use rustc_hash::FxHashMap;

use super::types::Type;

/// The texts that the compiler's own code refers to, separated by spaces. They are interned first,
/// so their symbols are constants. The first is the empty text.
///
/// Those that start with `@` are markers, which no source can spell. The lexer and the preprocessor
/// use the first five, and the other three are placeholders that the output step fills in.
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
    precise main mainImage length abs sign floor ceil trunc round roundEven fract mod min \
    max clamp mix step sqrt inversesqrt radians degrees sin cos tan atan asin acos pow exp exp2 \
    log log2 dot distance normalize cross texture textureLod textureGrad texelFetch textureSize \
    gl_FragColor gl_FragData gl_InstanceID gl_VertexID gl_PerVertex gl_PointCoord";

/// A text in an [`Interner`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symbol(usize);

impl Symbol {
    /// The empty text. As an output token it writes nothing, so it can reserve or blank a position.
    pub const EMPTY: Self = Self(0);
    /// The token after the last one of the input. Its text is the empty one.
    pub const END: Self = Self::EMPTY;
}

/// The symbol of a text in `KNOWN`, as a value or a pattern: `sym!("if")`, `sym!("in" | "out")`.
macro_rules! sym {
    ($($text:literal)|+) => {
        $($crate::glsl::interner::Known::<{ $crate::glsl::interner::known_index($text) }>::SYMBOL)|+
    };
}
pub(super) use sym;

/// Lets [`sym!`] expand to the path of a constant, since a pattern cannot call a function.
pub struct Known<const INDEX: usize>;

impl<const INDEX: usize> Known<INDEX> {
    pub const SYMBOL: Symbol = Symbol(INDEX);
}

/// The index of `text` in `KNOWN`. If it is missing, the build fails.
///
/// This runs at compile time for each use of [`sym!`], where it is interpreted slowly. So it
/// compares hashes, which are computed once, and not texts.
pub const fn known_index(text: &str) -> usize {
    let wanted = hash_first_word(text.as_bytes()).0;
    let mut index = 0;
    while KNOWN_HASHES[index] != wanted {
        assert!(KNOWN_HASHES[index] != 0, "add this text to `KNOWN`");
        index += 1;
    }
    index
}

/// The hash of each text in `KNOWN`, followed by zeros.
const KNOWN_HASHES: &[u64; 256] = &{
    let mut hashes = [0; 256];
    let mut rest = KNOWN.as_bytes();
    let mut index = 0;
    while !rest.is_empty() {
        (hashes[index], rest) = hash_first_word(rest);
        index += 1;
    }
    hashes
};

/// The FNV-1a hash of `text` up to its first space, and what follows that space.
const fn hash_first_word(mut text: &[u8]) -> (u64, &[u8]) {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    while let [byte, rest @ ..] = text {
        text = rest;
        if *byte == b' ' {
            break;
        }
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
    }
    (hash, text)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// An operator, a bracket or a separator.
    Punctuator,
    /// Anything that GLSL code cannot hold.
    Invalid,
}

impl TokenKind {
    /// The kind of the token that `text` starts with.
    pub fn of(text: &str) -> Self {
        match text.as_bytes() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Self::Word,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Self::Number,
            [first, ..] if b"()[]{}.,;:?~+-*/%<>=!&|^".contains(first) => Self::Punctuator,
            _ => Self::Invalid,
        }
    }
}

/// The default one is empty, so [`sym!`] does not apply to it.
#[derive(Default)]
pub struct Interner {
    entries: Vec<Entry>,
    /// The index of each text in `entries`.
    indices: FxHashMap<Box<str>, usize>,
}

/// A text, and what the parser keeps asking about it.
struct Entry {
    text: Box<str>,
    kind: TokenKind,
    basic_type: Option<Type>,
}

impl Interner {
    /// An interner in which the symbols from [`sym!`] are valid.
    pub fn with_known_symbols() -> Self {
        let mut interner = Self::default();
        for text in KNOWN.split(' ') {
            interner.intern(text);
        }
        interner
    }

    /// The symbol for `text`, if it has been interned.
    #[inline(never)]
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.indices.get(text).map(|&index| Symbol(index))
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(symbol) = self.get(text) {
            return symbol;
        }
        let symbol = Symbol(self.entries.len());
        self.indices.insert(text.into(), symbol.0);
        let kind = TokenKind::of(text);
        self.entries.push(Entry { text: text.into(), kind, basic_type: Type::parse(text) });
        symbol
    }

    #[inline(never)]
    pub fn intern_fmt(&mut self, text: std::fmt::Arguments) -> Symbol {
        self.intern(&std::fmt::format(text))
    }

    // Inlined, the bounds check would be repeated in a hundred places.
    #[inline(never)]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.entries[symbol.0].text
    }

    pub fn kind(&self, symbol: Symbol) -> TokenKind {
        self.entries[symbol.0].kind
    }

    pub fn is_word(&self, symbol: Symbol) -> bool {
        self.kind(symbol) == TokenKind::Word
    }

    /// The basic type that a symbol names, if any.
    pub fn basic_type(&self, symbol: Symbol) -> Option<Type> {
        self.entries[symbol.0].basic_type
    }
}

/// A map from symbols to indices. Symbols are small numbers, so it is an array and needs no
/// hashing.
#[derive(Default)]
pub struct SymbolMap(Vec<Option<usize>>);

impl SymbolMap {
    pub fn get(&self, symbol: Symbol) -> Option<usize> {
        *self.0.get(symbol.0)?
    }

    /// Sets or removes a symbol's value, and returns the old one.
    #[inline(never)]
    pub fn replace(&mut self, symbol: Symbol, value: Option<usize>) -> Option<usize> {
        while self.0.len() <= symbol.0 {
            self.0.push(None);
        }
        std::mem::replace(&mut self.0[symbol.0], value)
    }
}

#[derive(Default)]
pub struct SymbolSet(SymbolMap);

impl SymbolSet {
    /// Adds a symbol, and returns whether it is new.
    pub fn insert(&mut self, symbol: Symbol) -> bool {
        self.0.replace(symbol, Some(0)).is_none()
    }
}
