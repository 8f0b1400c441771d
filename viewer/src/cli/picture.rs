//! Takes a subject's picture, and saves it.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use mini3d::image::{DynamicImage, ImageFormat, RgbaImage};
use mini3d::prelude::*;

use super::arguments::Arguments;
use super::jobs::Output;
use crate::subject::Subject;

pub fn take(gl: &Context, subject: &Subject, arguments: &Arguments) -> Result<RgbaImage> {
    let usual = ThumbnailOptions::default();
    let options = ThumbnailOptions {
        size: arguments.size,
        background: if arguments.transparent { Vec4::ZERO } else { usual.background },
        yaw: arguments.yaw.unwrap_or(usual.yaw),
        pitch: arguments.pitch.unwrap_or(subject.pitch()),
    };
    match subject {
        Subject::Model(model) => model.at(arguments.up.matrix()).thumbnail(options),
        Subject::Terrain(terrain) => {
            terrain_thumbnail(gl, terrain, subject.outline(arguments.up), options)
        }
    }
}

fn terrain_thumbnail(
    gl: &Context,
    terrain: &Terrain,
    outline: Vec<Vec3>,
    ThumbnailOptions { size, background, yaw, pitch }: ThumbnailOptions,
) -> Result<RgbaImage> {
    let mut camera = Camera::perspective(30_f32.to_radians(), 0.1, 1000.0);
    camera.set_size(size);
    let mut orbit = OrbitControls { yaw, pitch, ..OrbitControls::new(terrain.bounds()) };
    orbit.close_in(&camera, outline);
    orbit.place(&mut camera);

    let multisampled = TargetOptions { samples: 4, ..Default::default() };
    gl.set_target(Some(&RenderTarget::new(gl, size, TextureFormat::Rgba8, multisampled)?))?;
    gl.clear(background);
    terrain.render(&camera)?;
    gl.read_picture()
}

/// Refuses before any work is done, where `save` would refuse after it.
pub fn check_free(output: &Output) -> Result<()> {
    if !output.may_replace && output.path.exists() {
        Err(format!("{} exists; add --overwrite to replace it.", output.path.display()))?;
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
