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
    /// Loads an OBJ, STL, PLY or, with the feature `gltf`, a glTF file, with the files that it names.
    /// The format is told from the contents. Desktop only.
    ///
    /// What cannot be read is an error that names the place and the cause.
    /// What can be repaired loads, and is listed in [`warnings`](Self::warnings).
    ///
    /// ```
    /// let data = mini3d::ModelData::load("examples/assets/lighthouse/lighthouse.obj")?;
    /// println!("{} triangles within {:?}", data.triangle_count(), data.bounds());
    /// # mini3d::Result::<()>::Ok(())
    /// ```
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// [`load`](Self::load) with options.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        input::from_disk(path.as_ref(), options, read)
    }

    /// Loads a model from an assets folder while frames go on: on other threads on the desktop, and
    /// in short steps in the browser. The future borrows nothing, and dropping it stops the work.
    pub fn load_async(
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        input::from_assets(assets, path.as_ref(), options, read)
    }

    /// Reads a model that is whole in itself, such as a GLB, STL or PLY file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, LoadOptions::default(), |_| None)
    }

    /// Reads a model, and asks `read_file` for the files that it names, by paths that are relative
    /// to it. After a `None` it may ask for another spelling.
    pub fn from_bytes_with(
        bytes: &[u8],
        options: LoadOptions,
        mut read_file: impl FnMut(&Path) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        input::from_bytes("model", bytes, options, &mut read_file, read)
    }

    /// Converts an OBJ file that is already loaded, and perhaps changed, and reads its textures.
    pub fn from_obj(obj: Obj) -> LocalBoxFuture<'static, Result<Self>> {
        Job::spawn(LoadOptions::default(), async move |job| {
            finish(obj::convert(obj, "model.obj", &job).await?, &job).await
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
            obj::convert(obj::read(input, files, parsing).await?, &report.file, &converting).await?
        }
    };
    finish(data, &finishing).await
}
