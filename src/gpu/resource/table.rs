//! The life of a resource: made, deleted, and made again when a lost context comes back.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use slotmap::{Key, SlotMap};

use crate::error::Result;
use crate::gpu::backend::Gl;

/// Something that has GL objects, and knows enough to make them.
pub trait Resource {
    /// The other resources that it is made from.
    type Parts;

    /// Makes the GL objects. After an error, `delete` removes those that were made.
    fn create(&mut self, gl: &mut Gl, parts: &Self::Parts) -> Result<()>;

    /// Deletes the GL objects, and forgets them.
    fn delete(&mut self, gl: &Gl);

    /// Forgets the GL objects of a context that is gone.
    fn forget(&mut self);
}

/// A resource of a kind that few programs use, so that the others need not carry its code.
pub trait Extra: Resource<Parts = ()> + Any {}

impl Resource for Box<dyn Extra> {
    type Parts = ();

    fn create(&mut self, gl: &mut Gl, parts: &()) -> Result<()> {
        (**self).create(gl, parts)
    }

    fn delete(&mut self, gl: &Gl) {
        (**self).delete(gl);
    }

    fn forget(&mut self) {
        (**self).forget();
    }
}

/// All resources of one kind.
pub struct Table<K: Key, R> {
    entries: SlotMap<K, R>,
    /// Those that a restored context still lacks.
    missing: Vec<K>,
}

impl<K: Key, R> Default for Table<K, R> {
    fn default() -> Self {
        Self { entries: SlotMap::with_key(), missing: Vec::new() }
    }
}

impl<K: Key, R> Deref for Table<K, R> {
    type Target = SlotMap<K, R>;

    #[inline]
    fn deref(&self) -> &SlotMap<K, R> {
        &self.entries
    }
}

impl<K: Key, R> DerefMut for Table<K, R> {
    #[inline]
    fn deref_mut(&mut self) -> &mut SlotMap<K, R> {
        &mut self.entries
    }
}

/// Makes a resource's objects, or none of them.
fn create<R: Resource>(resource: &mut R, gl: &mut Gl, parts: &R::Parts) -> Result<()> {
    let created = resource.create(gl, parts);
    if created.is_err() {
        resource.delete(gl);
        gl.forget_objects();
    }
    created
}

impl<K: Key, R: Resource> Table<K, R> {
    pub fn add(&mut self, mut resource: R, gl: &mut Gl, parts: &R::Parts) -> Result<K> {
        create(&mut resource, gl, parts)?;
        Ok(self.entries.insert(resource))
    }

    pub fn delete(&mut self, id: K, gl: &Gl) {
        if let Some(mut resource) = self.entries.remove(id) {
            resource.delete(gl);
        }
    }

    pub fn delete_objects(&mut self, gl: &Gl) {
        self.entries.values_mut().for_each(|resource| resource.delete(gl));
    }

    /// Notes that the context has been replaced by an empty one.
    pub fn forget_objects(&mut self) {
        self.entries.values_mut().for_each(R::forget);
        self.missing = self.entries.keys().collect();
    }

    pub fn is_complete(&self) -> bool {
        self.missing.is_empty()
    }

    /// Makes what is missing. One that fails stays missing and does not stop the rest.
    pub fn restore(&mut self, gl: &mut Gl, parts: &R::Parts) -> Result<()> {
        let mut outcome = Ok(());
        for id in std::mem::take(&mut self.missing) {
            if let Some(resource) = self.entries.get_mut(id)
                && let Err(error) = create(resource, gl, parts)
            {
                self.missing.push(id);
                outcome = outcome.and(Err(error));
            }
        }
        outcome
    }
}
