//! The qualifiers before a type. They are written in the one order that every target takes.

use super::rewriter::Rewriter;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::{Atom, Kind, t};
use crate::glsl::stage::Stage;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Plain,
    Const,
    Uniform,
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    /// It is not written with the rest, since only attributes and outputs can have one on ES.
    pub location: Option<u16>,
    pub interpolation: Option<Atom>,
}

impl Rewriter<'_> {
    /// The storage qualifier, if there is one, is the last piece that this writes.
    pub(super) fn qualifiers(&mut self) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let (mut layout, mut is_centroid, mut is_const) = (String::new(), false, false);
        while let Some(keyword) = self.keyword() {
            match (keyword, self.stage) {
                // `smooth` is the default, which desktop linkers want left out on both sides.
                (t!("lowp" | "mediump" | "highp" | "invariant" | "smooth"), _) => {}
                (t!("precise"), _) if self.interner.kind(self.ahead(1).atom) == Kind::Word => {}
                (t!("flat" | "noperspective"), _) => qualifiers.interpolation = Some(keyword),
                (t!("centroid"), _) => is_centroid = true,
                (t!("const"), _) => is_const = true,
                (t!("layout"), _) => {
                    self.layout(&mut qualifiers, &mut layout)?;
                    continue;
                }
                (t!("attribute"), Stage::Fragment) => reject!(
                    self.ahead(0).place,
                    "a fragment shader has no attributes; are the two shaders swapped?"
                ),
                (t!("uniform"), _) => qualifiers.storage = Storage::Uniform,
                (t!("in" | "attribute"), _) | (t!("varying"), Stage::Fragment) => {
                    qualifiers.storage = Storage::In
                }
                (t!("out" | "varying"), _) => qualifiers.storage = Storage::Out,
                (t!("inout"), _) => qualifiers.storage = Storage::InOut,
                _ => break,
            }
            self.take();
        }

        if layout.pop().is_some() {
            self.generate(format_args!("layout({layout})"))?;
        }
        let storage = match qualifiers.storage {
            Storage::Plain | Storage::Const => None,
            Storage::Uniform => Some(t!("uniform")),
            Storage::In => Some(t!("in")),
            Storage::Out => Some(t!("out")),
            Storage::InOut => Some(t!("inout")),
        };
        let (centroid, constant) =
            (is_centroid.then_some(t!("centroid")), is_const.then_some(t!("const")));
        for word in [qualifiers.interpolation, centroid, constant, storage].into_iter().flatten() {
            self.write(word);
        }
        if is_const && storage.is_none() {
            qualifiers.storage = Storage::Const;
        }
        Ok(qualifiers)
    }

    /// Reads `layout(…)`, and adds what the driver has to see of it to `kept`, each with a comma.
    fn layout(&mut self, qualifiers: &mut Qualifiers, kept: &mut String) -> Parsed {
        let start = self.out.len();
        self.copy();
        self.expect(t!("("))?;
        loop {
            let key = self.take();
            let mut value = None;
            if self.accept(t!("=")) {
                let Some(Ok(number)) = self.integer()?.map(u16::try_from) else {
                    reject!(self.place, "`{}` must be a constant from 0 to 65535", self.text(key));
                };
                value = Some(number);
            }
            match (key, value) {
                (t!("location"), Some(_)) => qualifiers.location = value,
                // The library picks units and binding points, and uniforms are set by name.
                (t!("binding"), Some(_)) => {}
                (t!("shared" | "packed"), _) => kept.push_str("std140,"),
                (_, Some(value)) => kept.push_str(&format!("{} = {value},", self.text(key))),
                (_, None) => kept.extend([self.text(key), ","]),
            }
            if !self.accept(t!(",")) {
                break;
            }
        }
        self.expect(t!(")"))?;
        self.out.truncate(start);
        Ok(())
    }
}
