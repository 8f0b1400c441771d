//! Takes a subject's picture, and saves it.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use mini3d::ThumbnailOptions;
use mini3d::image::{DynamicImage, ImageFormat, RgbaImage};
use mini3d::prelude::*;

use super::arguments::Arguments;
use super::jobs::Output;
use crate::subject::Subject;

pub fn take(subject: &Subject, arguments: &Arguments) -> Result<RgbaImage> {
    let defaults = ThumbnailOptions::default();
    let options = ThumbnailOptions {
        size: arguments.size,
        background: if arguments.transparent { Vec4::ZERO } else { defaults.background },
        yaw: arguments.yaw.unwrap_or(defaults.yaw),
        pitch: arguments.pitch.unwrap_or(subject.pitch()),
    };
    match subject {
        Subject::Model(model) => model.at(arguments.up.matrix()).thumbnail(options),
        Subject::Terrain(terrain) => terrain.thumbnail(options),
    }
}

/// Fails if `save` would refuse to replace the file, so that no work is done in vain.
pub fn check_free(output: &Output) -> Result<()> {
    if !output.may_replace && output.path.exists() {
        return Err(
            format!("{} exists; add --overwrite to replace it.", output.path.display()).into()
        );
    }
    Ok(())
}

pub fn save(picture: RgbaImage, output: &Output) -> Result<()> {
    let format = ImageFormat::from_path(&output.path)?;
    let mut picture = DynamicImage::from(picture);
    if format == ImageFormat::Jpeg {
        picture = picture.into_rgb8().into();
    }
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format)?;
    write(bytes.get_ref(), output)
        .map_err(|source| Error::File { path: output.path.clone(), source })
}

fn write(bytes: &[u8], Output { path, may_replace }: &Output) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut file = if *may_replace { fs::File::create(path) } else { fs::File::create_new(path) }?;
    file.write_all(bytes)
}
