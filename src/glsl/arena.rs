//! Keeps generated text alive, so that tokens can borrow it just as they borrow the source.

use std::cell::{Cell, OnceCell};

/// A list that only grows.
#[derive(Default)]
pub struct Arena(OnceCell<Box<(String, Arena)>>);

/// Adds to the end of an [`Arena`].
pub struct Texts<'a>(Cell<&'a Arena>);

impl<'a> Texts<'a> {
    pub fn new(arena: &'a mut Arena) -> Self {
        Self(Cell::new(arena))
    }

    pub fn keep(&self, text: String) -> &'a str {
        let (text, rest) = &**self.0.get().0.get_or_init(|| Box::new((text, Arena::default())));
        self.0.set(rest);
        text
    }
}

impl Drop for Arena {
    // The default would recurse once per text.
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut node) = next {
            next = node.1.0.take();
        }
    }
}
