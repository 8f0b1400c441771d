//! Who owns a GL object, and when it is deleted.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::Context;
use crate::error::{Result, fail};

slotmap::new_key_type! {
    pub struct BufferId;
    pub struct TextureId;
    pub struct ProgramId;
    pub struct TargetId;
}

#[derive(Clone, Copy)]
pub(super) enum Resource {
    Buffer(BufferId),
    Texture(TextureId),
    Program(ProgramId),
    Target(TargetId),
}

/// Resources that nobody owns any more. They wait here until GL may be called.
#[derive(Clone, Default)]
pub(super) struct Unowned(Rc<RefCell<Vec<Resource>>>);

impl Unowned {
    /// Starts the ownership of a new resource.
    pub fn claim<K: Copy>(&self, id: K, kind: fn(K) -> Resource) -> Owned<K> {
        Owned { id, _claim: Rc::new(Claim(kind(id), self.clone())) }
    }

    pub fn pop(&self) -> Option<Resource> {
        self.0.borrow_mut().pop()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }
}

/// A share in a resource. It does not hold the context, so the device itself can keep one,
/// as it does for the textures of a program or a target.
#[derive(Clone)]
pub(super) struct Owned<K> {
    pub id: K,
    _claim: Rc<Claim>,
}

struct Claim(Resource, Unowned);

impl Drop for Claim {
    fn drop(&mut self) {
        self.1.0.borrow_mut().push(self.0);
    }
}

/// What a public type holds: a share in a resource, and the context that it lives in.
#[derive(Clone)]
pub(super) struct Handle<K> {
    // Fields drop in order: the share is given up, and then the sweep deletes what is unowned.
    owned: Owned<K>,
    context: SweepOnDrop,
}

impl<K: Copy> Handle<K> {
    pub fn new(context: &Context, owned: Owned<K>) -> Self {
        Self { owned, context: SweepOnDrop(context.downgrade()) }
    }

    pub fn id(&self) -> K {
        self.owned.id
    }

    pub fn context(&self) -> &Context {
        &self.context.0
    }

    /// The resource, for use in `context`. `what` names it if it belongs to another.
    pub fn within(&self, context: &Context, what: &str) -> Result<&Owned<K>> {
        if self.context() != context {
            fail!(Context, "The {what} belongs to another context; make one for each context.");
        }
        Ok(&self.owned)
    }
}

impl<K: fmt::Debug> fmt::Debug for Handle<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.owned.id.fmt(f)
    }
}

#[derive(Clone)]
struct SweepOnDrop(Context);

impl Drop for SweepOnDrop {
    fn drop(&mut self) {
        self.0.sweep();
    }
}
