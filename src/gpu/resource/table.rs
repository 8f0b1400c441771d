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

    /// Whether it has its GL objects.
    fn exists(&self) -> bool;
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

    fn exists(&self) -> bool {
        (**self).exists()
    }
}

/// All resources of one kind.
pub struct Table<K: Key, R> {
    entries: SlotMap<K, R>,
}

impl<K: Key, R> Default for Table<K, R> {
    fn default() -> Self {
        Self { entries: SlotMap::with_key() }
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
fn create<P>(resource: &mut dyn Resource<Parts = P>, gl: &mut Gl, parts: &P) -> Result<()> {
    let created = resource.create(gl, parts);
    if created.is_err() {
        resource.delete(gl);
        gl.forget_objects();
    }
    created
}

/// Makes a resource's objects unless it has them. `outcome` keeps the first error.
fn create_if_missing<P>(
    resource: &mut dyn Resource<Parts = P>,
    gl: &mut Gl,
    parts: &P,
    outcome: &mut Result<()>,
) {
    if !resource.exists() {
        let created = create(resource, gl, parts);
        if outcome.is_ok() {
            *outcome = created;
        }
    }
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
    }

    /// Makes what is missing. One that fails stays missing and does not stop the rest.
    /// `outcome` keeps the first error.
    pub fn restore(&mut self, gl: &mut Gl, parts: &R::Parts, outcome: &mut Result<()>) {
        for resource in self.entries.values_mut() {
            create_if_missing(resource, gl, parts, outcome);
        }
    }
}
