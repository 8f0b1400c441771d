//! What a public type holds: a share in a resource, and the context that it lives in.

use std::fmt;

use super::context::Context;
use crate::error::{Result, fail};
use crate::gpu::resource::Owned;

#[derive(Clone)]
pub(super) struct Handle<K> {
    // Fields drop in order: the share is given up, and then the sweep deletes what is unowned.
    owned: Owned<K>,
    context: DeleteOnDrop,
}

impl<K: Copy> Handle<K> {
    pub fn new(context: &Context, owned: Owned<K>) -> Self {
        Self { owned, context: DeleteOnDrop(context.downgrade()) }
    }

    #[inline]
    pub fn id(&self) -> K {
        self.owned.id
    }

    #[inline]
    pub fn context(&self) -> &Context {
        &self.context.0
    }

    /// The resource, for use in `context`. `what` names it if it belongs to another.
    #[inline]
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
struct DeleteOnDrop(Context);

impl Drop for DeleteOnDrop {
    fn drop(&mut self) {
        self.0.delete_unowned();
    }
}
