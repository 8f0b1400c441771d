//! The system's clipboard.

use std::cell::RefCell;

use crate::platform::warn;

/// Opened at its first use and then kept, because on X11 copied text lasts only as long as it does.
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
        match &mut *self.0.borrow_mut() {
            Some(clipboard) => action(clipboard),
            unopened => action(unopened.insert(arboard::Clipboard::new()?)),
        }
    }
}
