//! Following a shader's files as they are edited.

use crate::error::Result;
use crate::gpu::api::context::Context;
use crate::gpu::device::{Current, Device};
use crate::gpu::draw::match_attributes;
use crate::gpu::resource::{ProgramEntry, ProgramId, Resource, Watch};

impl Context {
    /// Whether the frame loop should draw again.
    pub(crate) fn poll_reloads(&self) -> bool {
        self.reload_shaders().unwrap_or_else(|error| {
            crate::platform::warn(&format!("The shader was not reloaded. {error}"));
            true
        })
    }

    /// Reloads each shader whose files have been saved, and says whether there was one.
    ///
    /// `run` calls this by itself and prints the errors. After an error the shader is as it was,
    /// and is tried again at its next save.
    pub fn reload_shaders(&self) -> Result<bool> {
        let mut edited = Vec::new();
        for (id, program) in self.device().resources.programs.iter() {
            if program.watch.as_ref().is_some_and(Watch::changed) {
                edited.push(id);
            }
        }
        for &id in &edited {
            reload(&mut self.device(), id)?;
        }
        Ok(!edited.is_empty())
    }
}

fn reload(device: &mut Device, id: ProgramId) -> Result<()> {
    let Current { mut gl, resources, .. } = device.enter()?;
    let Some(watch) = resources.programs.get_mut(id).and_then(|it| it.watch.as_mut()) else {
        return Ok(());
    };
    let mut new = ProgramEntry::new(watch.load()?)?;
    let old = &resources.programs[id];
    new.inherit(old)?;
    let varyings = old.source.varyings();
    let captured: Vec<_> = old.captured.iter().map(|&index| &*varyings[index].name).collect();
    if captured.is_empty() {
        new.create(&mut gl, &())?;
    } else {
        new.link_capturing(&mut gl, &captured)?;
    }
    new.is_ready = old.is_ready;
    device.stats.programs_linked += 1;

    let drawable = check_drawable(device, id, &new);
    let Current { mut gl, resources, .. } = match drawable {
        Ok(()) => device.enter_to_change_program(id)?,
        Err(_) => device.enter()?,
    };
    if drawable.is_ok() {
        new.watch = resources.programs[id].watch.take();
        std::mem::swap(&mut new, &mut resources.programs[id]);
    }
    new.delete(&gl);
    gl.forget_objects();
    drawable
}

/// An edit that would make the running program's next draw fail is a broken one too.
fn check_drawable(device: &Device, id: ProgramId, edited: &ProgramEntry) -> Result<()> {
    if edited.is_ready {
        edited.check_uniforms_set()?;
    }
    let inputs = device.draws.inputs.entries.values();
    for input in inputs.filter(|input| input.sources.program == id) {
        match_attributes(edited, &input.sources, &device.resources.buffers)?;
    }
    Ok(())
}
