//! Following a shader's files as they are edited.

use std::path::PathBuf;
use std::time::SystemTime;

use super::{ProgramEntry, Shader};
use crate::error::{Result, fail};
use crate::glsl::{self, Source, Type};
use crate::gpu::Context;
use crate::gpu::device::Device;
use crate::gpu::handle::ProgramId;
use crate::platform::{Assets, block_on};

pub(super) struct Watch {
    assets: Assets,
    stages: [String; 2],
    /// Every file that the last load asked for, even in vain, and how it stood then.
    files: Vec<(PathBuf, Stamp)>,
}

/// The length too, since two quick saves can share a time.
type Stamp = Option<(SystemTime, u64)>;

fn stamped(path: PathBuf) -> (PathBuf, Stamp) {
    let stamp = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    (path, stamp)
}

impl Watch {
    fn changed(&self) -> bool {
        self.files.iter().any(|file| stamped(file.0.clone()) != *file)
    }

    fn load(&mut self) -> Result<glsl::Program> {
        self.files = self.stages.iter().map(|path| stamped(self.assets.resolve(path))).collect();
        let [vertex, fragment] = self.stages.each_ref().map(|stage| {
            block_on(Source::load(stage, async |path: &str| {
                self.files.push(stamped(self.assets.resolve(path)));
                self.assets.load_at_most(path, Source::MAX_FILE_BYTES).await
            }))
        });
        glsl::Program::new(&vertex?, &fragment?)
    }
}

impl Shader {
    pub(super) fn watch(&self, assets: &Assets, stages: [&str; 2], sources: &[Source; 2]) {
        let files = sources.iter().flat_map(Source::files);
        self.handle.context().device().programs[self.handle.id()].watch = Some(Watch {
            assets: assets.clone(),
            stages: stages.map(String::from),
            files: files.map(|path| stamped(assets.resolve(path))).collect(),
        });
    }
}

impl Context {
    /// Whether the frame loop should draw again.
    #[cfg(feature = "window")]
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
        let edited: Vec<_> = {
            let device = self.device();
            let edited =
                |program: &ProgramEntry| program.watch.as_ref().is_some_and(Watch::changed);
            device.programs.iter().filter(|it| edited(it.1)).map(|it| it.0).collect()
        };
        for &id in &edited {
            self.enter()?.reload(id)?;
        }
        Ok(!edited.is_empty())
    }
}

impl Device {
    fn reload(&mut self, id: ProgramId) -> Result<()> {
        let Some(watch) = self.programs.get_mut(id).and_then(|it| it.watch.as_mut()) else {
            return Ok(());
        };
        let source = watch.load()?;
        let old = &self.programs[id];
        let mut new = ProgramEntry::new(source)?;
        new.inherit(old)?;
        let captured: Vec<_> =
            old.captured.iter().map(|&i| &*old.source.varyings()[i].name).collect();
        new.link_capturing(&mut self.gl, &captured)?;
        self.stats.programs_linked += 1;

        // An edit that would make the running program's next draw fail is a broken one too.
        let drawable = if old.ready { new.uniforms.check_set() } else { Ok(()) };
        let drawable = drawable.and_then(|()| self.check_meshes_fit(id, &new));
        new.ready = old.ready;
        if drawable.is_ok() {
            self.forget_vertex_arrays_of_program(id);
            new.watch = self.programs[id].watch.take();
            std::mem::swap(&mut new, &mut self.programs[id]);
        }
        new.delete(&self.gl);
        self.gl.forget_objects();
        drawable
    }
}

impl ProgramEntry {
    /// Takes over all that the user has set on the shader before its edit.
    fn inherit(&mut self, old: &Self) -> Result<()> {
        for was in old.uniforms.list.iter().filter(|uniform| uniform.set) {
            let index = self.uniforms.find(&was.name).map(|found| found.0);
            // The program goes on setting a uniform that the edit removed, so it stays, unused.
            let index = index.unwrap_or_else(|| self.uniforms.add_unused(was));
            let now = &mut self.uniforms.list[index];
            if now.ty != was.ty || now.range.len() < was.range.len() {
                let (name, from, to) = (&was.name, was.declared(), now.declared());
                fail!(
                    Shader,
                    "The edit makes `{name}` {to}, but the running program sets it as {from}."
                );
            }
            now.set = true;
            let place = now.range.start..now.range.start + was.range.len();
            if let Type::Data { .. } = was.ty {
                self.uniforms.words[place].copy_from_slice(&old.uniforms.words[was.range.clone()]);
            } else {
                let textures = &old.uniforms.textures[was.range.clone()];
                self.uniforms.textures[place].clone_from_slice(textures);
                textures[0].iter().for_each(|texture| self.uniforms.fill_family(index, texture));
            }
        }
        for (was, declared) in old.attributes.iter().zip(old.source.attributes()) {
            let same = |it: &glsl::Variable| it.name == declared.name;
            if let Some(index) = self.source.attributes().iter().position(same) {
                self.attributes[index] = was.clone();
            }
        }
        for (was, declared) in old.blocks.iter().zip(old.source.blocks()) {
            if let Some(index) = self.source.blocks().iter().position(|it| it.name == declared.name)
            {
                self.blocks[index] = was.clone();
            }
        }
        Ok(())
    }
}
