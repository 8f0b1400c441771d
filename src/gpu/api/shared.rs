//! Values that a context keeps one of, such as built-in shaders.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

type Values = RefCell<Vec<Rc<dyn Any>>>;

/// A context's link to its shared values.
///
/// The values hold resources, and may hold a context. Those get a weak link, since a strong one
/// would make a cycle and leak the context.
#[derive(Clone)]
pub(super) struct SharedValues {
    values: Weak<Values>,
    _owner: Option<Rc<Values>>,
}

impl SharedValues {
    pub fn new() -> Self {
        let values = Rc::default();
        Self { values: Rc::downgrade(&values), _owner: Some(values) }
    }

    pub fn downgrade(&self) -> Self {
        Self { values: self.values.clone(), _owner: None }
    }

    pub fn get<T: 'static>(&self) -> Option<Rc<T>> {
        let values = self.values.upgrade()?;
        let found = values.borrow().iter().find(|value| value.is::<T>())?.clone();
        found.downcast().ok()
    }

    pub fn insert<T: 'static>(&self, value: Rc<T>) {
        if let Some(values) = self.values.upgrade() {
            values.borrow_mut().push(value);
        }
    }
}
