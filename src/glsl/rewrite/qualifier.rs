//! The qualifiers before a type. They may come in any order, and are emitted in the one order that
//! both output dialects accept.

use std::fmt::Write;

use super::rewriter::Rewriter;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::stage::Stage;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    None,
    Const,
    Uniform,
    In,
    Out,
    InOut,
}

impl Storage {
    fn keyword(self) -> Option<Symbol> {
        match self {
            Self::None => None,
            Self::Const => Some(sym!("const")),
            Self::Uniform => Some(sym!("uniform")),
            Self::In => Some(sym!("in")),
            Self::Out => Some(sym!("out")),
            Self::InOut => Some(sym!("inout")),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    /// It is not emitted with the rest, since in GLSL ES only attributes and outputs may have one.
    pub location: Option<u16>,
    /// `flat` or `noperspective`.
    pub interpolation: Option<Symbol>,
}

impl Rewriter<'_> {
    /// The storage qualifier, if there is one, is the last token that this emits.
    pub(super) fn qualifiers(&mut self) -> ParseResult<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let mut layout = String::new();
        let mut is_centroid = false;
        let mut is_const = false;
        while let Some(keyword) = self.peek_keyword() {
            match keyword {
                sym!("lowp" | "mediump" | "highp" | "invariant") => {}
                // It is the default, and desktop linkers want both stages to spell it the same.
                sym!("smooth") => {}
                // Before GLSL 4.00 this is an ordinary name.
                sym!("precise") if self.interner.is_word(self.peek_second()) => {}
                sym!("flat" | "noperspective") => qualifiers.interpolation = Some(keyword),
                sym!("centroid") => is_centroid = true,
                sym!("const") => is_const = true,
                sym!("layout") => {
                    self.layout_qualifier(&mut qualifiers, &mut layout)?;
                    continue;
                }
                sym!("attribute") if self.stage == Stage::Fragment => bail!(
                    self.lookahead(0).line,
                    "a fragment shader has no attributes; are the two shaders swapped?"
                ),
                sym!("varying") if self.stage == Stage::Fragment => {
                    qualifiers.storage = Storage::In
                }
                sym!("in" | "attribute") => qualifiers.storage = Storage::In,
                sym!("out" | "varying") => qualifiers.storage = Storage::Out,
                sym!("inout") => qualifiers.storage = Storage::InOut,
                sym!("uniform") => qualifiers.storage = Storage::Uniform,
                _ => break,
            }
            self.take();
        }

        if let Some(layout) = layout.strip_suffix(',') {
            self.emit_code(format_args!("layout({layout})"))?;
        }
        if let Some(interpolation) = qualifiers.interpolation {
            self.emit(interpolation);
        }
        if is_centroid {
            self.emit(sym!("centroid"));
        }
        if is_const && qualifiers.storage == Storage::None {
            qualifiers.storage = Storage::Const;
        } else if is_const {
            // A parameter can be `const in`.
            self.emit(sym!("const"));
        }
        if let Some(storage) = qualifiers.storage.keyword() {
            self.emit(storage);
        }
        Ok(qualifiers)
    }

    /// Reads `layout(…)`, and emits nothing. The entries that the driver has to see are added to
    /// `kept`, each followed by a comma.
    fn layout_qualifier(&mut self, qualifiers: &mut Qualifiers, kept: &mut String) -> ParseResult {
        self.take();
        self.skip_expected(sym!("("))?;
        loop {
            let key = self.take();
            let value = if self.skip_if(sym!("=")) { Some(self.layout_value(key)?) } else { None };
            match (key, value) {
                (sym!("location"), Some(_)) => qualifiers.location = value,
                // The library picks texture units and binding points itself.
                (sym!("binding"), Some(_)) => {}
                // Blocks are always std140, so that a buffer's layout is the same on every driver.
                (sym!("shared" | "packed"), _) => kept.push_str("std140,"),
                (_, Some(value)) => _ = write!(kept, "{} = {value},", self.text(key)),
                (_, None) => _ = write!(kept, "{},", self.text(key)),
            }
            if !self.skip_if(sym!(",")) {
                return self.skip_expected(sym!(")"));
            }
        }
    }

    /// Reads the number after `key =`, and emits nothing.
    fn layout_value(&mut self, key: Symbol) -> ParseResult<u16> {
        let start = self.out.len();
        let Some(Ok(value)) = self.constant_integer()?.map(u16::try_from) else {
            bail!(self.line, "`{}` must be a constant from 0 to 65535", self.text(key));
        };
        self.out.truncate(start);
        Ok(value)
    }
}
