//! Runs a shader that is pasted from Shadertoy into a file. It reloads the file when you save it,
//! and shows mistakes on the screen while the last good shader keeps running.
//!
//! Start it with `shadertoy FILE`, and name up to four images after the file for `iChannel0` to
//! `iChannel3`. A channel with no image holds noise.
//!
//! Controls:
//! - Drag: move `iMouse`
//! - `Space`: pause
//! - `R`: start again
//! - Drop a shader: run it

use std::env;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use mini3d::prelude::*;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets");

fn main() -> Result<()> {
    let files = env::args_os().skip(1).map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    let config = Config { assets: ASSETS.into(), ..Config::new("Shadertoy") };
    mini3d::run(config, |app| shadertoy(app, files))
}

async fn shadertoy(mut app: App, files: Vec<PathBuf>) -> Result<()> {
    let gl = app.gl();
    let mut overlay = Overlay::new(&gl);

    let mut images = Vec::new();
    for file in files.iter().skip(1) {
        // Shadertoy turns images upside down, so that v = 0 is their bottom.
        let options = TextureOptions { flip_y: true, ..Default::default() };
        images.push(Texture::decode(&gl, &app.load(file).await?, options)?);
    }
    let noise = noise(&gl)?;
    let mut channels: Vec<&Texture> = images.iter().collect();
    channels.resize(channels.len().max(4), &noise);

    let mut file = files.first().cloned().unwrap_or("rings.glsl".into());
    let mut loaded_version = None;
    let mut toy: Option<Shadertoy> = None;
    let mut mistake = None;
    let mut is_paused = false;

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if let Some(dropped) = input.dropped_files.first() {
            file = dropped.clone();
            loaded_version = None;
        }
        let version = Some(version_of(&Path::new(ASSETS).join(&file)));
        if version != loaded_version {
            loaded_version = version;
            match Shadertoy::load(&gl, &app.assets(), &file, &channels).await {
                Ok(mut new) => {
                    new.time = toy.map_or(0.0, |old| old.time);
                    toy = Some(new);
                    mistake = None;
                }
                Err(error) => mistake = Some(error),
            }
        }

        is_paused ^= input.key_pressed(Key::Space);
        gl.clear(vec4(0.0, 0.0, 0.0, 1.0));
        if let Some(toy) = &mut toy {
            if input.key_pressed(Key::R) {
                toy.time = 0.0;
                toy.frame = 0;
            }
            toy.update(input, if is_paused { 0.0 } else { frame.delta() });
            // A shader can also fail here, if it declares a sampler that nothing sets.
            if let Err(error) = toy.render() {
                mistake.get_or_insert(error);
            }
        }
        if let Some(mistake) = &mistake {
            let style = TextStyle {
                background: Some(vec4(0.35, 0.0, 0.0, 0.9)),
                wrap_width: Some(input.size.x - 32.0),
                ..Default::default()
            };
            let name = file.file_name().unwrap_or_default().display();
            overlay.text(vec2(16.0, 16.0), format_args!("{name}\n{mistake}"), style);
            overlay.render_2d(frame.scale())?;
        }
    }
    Ok(())
}

/// When the file was saved, and its length. A browser has no files to watch, and gives `None`.
fn version_of(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Random colours from a xorshift generator, in the size of Shadertoy's usual noise texture.
fn noise(gl: &Context) -> Result<Texture> {
    let mut state = 1_u32;
    let mut random_byte = || {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        (state >> 24) as u8
    };
    let pixels: Vec<u8> = (0..256 * 256 * 4).map(|_| random_byte()).collect();
    Texture::from_pixels(gl, (256, 256), TextureFormat::Rgba8, &pixels, TextureOptions::default())
}
