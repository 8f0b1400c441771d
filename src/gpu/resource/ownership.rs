//! Who owns a resource, and when it can be deleted.

use std::cell::RefCell;
use std::rc::Rc;

slotmap::new_key_type! {
    pub struct BufferId;
    pub struct TextureId;
    pub struct ProgramId;
    pub struct FramebufferId;
    pub struct ExtraId;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AnyId {
    Buffer(BufferId),
    Texture(TextureId),
    Program(ProgramId),
    Framebuffer(FramebufferId),
    Extra(ExtraId),
}

/// Resources that nobody owns any more. They wait here until no queued draw can need them.
#[derive(Clone, Default)]
pub struct Unowned(Rc<RefCell<Vec<AnyId>>>);

impl Unowned {
    /// Starts the ownership of a new resource.
    pub fn claim<K: Copy>(&self, id: K, kind: fn(K) -> AnyId) -> Owned<K> {
        Owned { id, _claim: Rc::new(Claim { id: kind(id), unowned: self.clone() }) }
    }

    pub fn pop(&self) -> Option<AnyId> {
        self.0.borrow_mut().pop()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

/// A share in a resource. It does not hold the context, so one resource can own another, as a
/// program does its textures.
#[derive(Clone)]
pub struct Owned<K> {
    pub id: K,
    _claim: Rc<Claim>,
}

struct Claim {
    id: AnyId,
    unowned: Unowned,
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.unowned.0.borrow_mut().push(self.id);
    }
}
