//! Loading a model of any format.

use std::path::Path;

use futures_util::future::LocalBoxFuture;

use super::files::Files;
use super::finish::finish;
use super::format::{self, Format};
use super::input::{self, Input};
use super::job::Job;
use super::model::ModelData;
use super::obj::{self, Obj};
use super::options::LoadOptions;
use super::warning::Report;
use super::{ply, stl};
use crate::error::Result;
use crate::platform::Assets;

impl ModelData {
    /// Loads an OBJ, STL, PLY or glTF file, with the files that it names. The format is detected
    /// from the contents. glTF needs the Cargo feature `gltf`.
    ///
    /// Frames go on meanwhile: the work is done on other threads on the desktop, and in short steps
    /// in a browser. The future borrows nothing, and dropping it cancels the load.
    ///
    /// If the file cannot be read, the error names the place and the cause. A file whose faults can
    /// be repaired loads, and [`warnings`](Self::warnings) lists them.
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let assets = Assets::new("examples/assets");
    /// let data = block_on(ModelData::load(&assets, "lighthouse/lighthouse.obj"))?;
    /// println!("{} triangles within {:?}", data.triangle_count(), data.bounds());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load(assets: &Assets, path: impl AsRef<Path>) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(assets, path, LoadOptions::default())
    }

    /// Like [`load`](Self::load), with options.
    pub fn load_with(
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        input::from_assets(assets, path.as_ref(), options, read)
    }

    /// Reads a model from the bytes of a self-contained file, such as GLB, STL or PLY.
    ///
    /// It fails as [`load`](Self::load) does. Any other file that the model names counts as
    /// missing.
    #[doc(alias = "from_bytes")]
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, LoadOptions::default(), |_| None)
    }

    /// Like [`decode`](Self::decode), with options and a source for the files that the model names.
    ///
    /// `read_file` gets a path relative to the model. If it returns `None`, it may be asked again
    /// with another spelling.
    pub fn decode_with(
        bytes: &[u8],
        options: LoadOptions,
        mut read_file: impl FnMut(&Path) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        input::from_bytes("model", bytes, options, &mut read_file, read)
    }

    /// Converts an OBJ file that you have loaded, and perhaps changed, and reads its textures.
    /// A texture that cannot be read is left out, with a warning.
    pub fn from_obj(obj: Obj) -> LocalBoxFuture<'static, Result<Self>> {
        Job::spawn(LoadOptions::default(), async move |job| {
            let data = obj::convert(obj, "model.obj", &job).await?;
            finish(data, &job).await
        })
    }
}

async fn read(input: Input<'_>, files: &Files<'_>, job: Job) -> Result<ModelData> {
    let [reading, finishing] = job.split(0.9);
    let report = Report::new(input.path.display().to_string());
    let data = match format::detect(&input)? {
        #[cfg(feature = "gltf")]
        Format::Gltf => {
            super::gltf::read(&input.into_bytes(&job)?, files, report, &reading).await?
        }
        Format::Ply => ply::read(&input.into_bytes(&job)?, files, report, &reading).await?,
        Format::BinaryStl => stl::read_binary(input, report, &reading).await?,
        Format::TextStl => stl::read_text(&input.into_bytes(&job)?, report, &reading).await?,
        Format::Obj => {
            let [parsing, converting] = reading.split(0.8);
            let obj = obj::read(input, files, parsing).await?;
            obj::convert(obj, &report.file, &converting).await?
        }
    };
    finish(data, &finishing).await
}
