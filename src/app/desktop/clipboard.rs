//! The system's clipboard.

use std::cell::RefCell;

use crate::platform::warn;

/// It is opened at its first use. It then stays open, because on X11 closing it loses copied text.
#[derive(Default)]
pub(super) struct Clipboard(RefCell<Option<arboard::Clipboard>>);

impl Clipboard {
    pub fn text(&self) -> Option<String> {
        self.access(arboard::Clipboard::get_text).ok()
    }

    pub fn set_text(&self, text: &str) {
        if let Err(error) = self.access(|clipboard| clipboard.set_text(text)) {
            warn(&format!("Cannot copy to the clipboard: {error}"));
        }
    }

    fn access<T>(
        &self,
        action: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T, arboard::Error> {
        let mut slot = self.0.borrow_mut();
        let clipboard = match slot.as_mut() {
            Some(clipboard) => clipboard,
            None => slot.insert(arboard::Clipboard::new()?),
        };
        action(clipboard)
    }
}
