//! Runs a shader that is pasted from Shadertoy into a file. It reloads the file when you save it,
//! and shows errors on the screen while the last good shader keeps running.
//!
//! Start it with `shadertoy FILE`, and name up to four images after the file for `iChannel0` to
//! `iChannel3`. A channel with no image holds noise.
//!
//! Controls:
//! - Drag: move `iMouse`
//! - `Space`: pause
//! - `R`: restart
//! - Drop a shader: run it

use std::env;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use mini3d::Shadertoy;
use mini3d::prelude::*;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets");
const CHANNEL_COUNT: usize = 4;

fn main() -> Result<()> {
    let files = env::args_os().skip(1).map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    let config = Config { assets: ASSETS.into(), ..Config::new("Shadertoy") };
    mini3d::run(config, |app| shadertoy(app, files))
}

async fn shadertoy(mut app: App, files: Vec<PathBuf>) -> Result<()> {
    let gl = app.gl();
    let mut overlay = Overlay::new(&gl);

    let mut channels = Vec::new();
    for image in files.iter().skip(1) {
        // Shadertoy flips images, so that v = 0 is their bottom.
        let options = TextureOptions { flip_y: true, ..Default::default() };
        channels.push(Texture::load_with(&gl, &app.assets(), image, options).await?);
    }
    if channels.len() < CHANNEL_COUNT {
        channels.resize(CHANNEL_COUNT, noise(&gl)?);
    }

    let file = files.first().cloned().unwrap_or("rings.glsl".into());
    let mut player = Player { file, version: None, channels, toy: None, error: None };
    player.load(&app).await;
    let mut is_paused = false;

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if let Some(dropped) = input.dropped_files.first() {
            player.file = dropped.clone();
            player.load(&app).await;
        } else if version_of(&player.file) != player.version {
            player.load(&app).await;
        }
        if input.key_pressed(Key::Space) {
            is_paused = !is_paused;
        }

        gl.clear(vec4(0.0, 0.0, 0.0, 1.0));
        if let Some(toy) = &mut player.toy {
            if input.key_pressed(Key::R) {
                toy.time = 0.0;
                toy.frame = 0;
            }
            toy.update(input, if is_paused { 0.0 } else { frame.delta() });
            // A shader can also fail here, if it declares a sampler that nothing sets.
            if let Err(error) = toy.render() {
                player.error.get_or_insert(error);
            }
        }
        if let Some(error) = &player.error {
            let style = TextStyle {
                background: Some(vec4(0.35, 0.0, 0.0, 0.9)),
                wrap_width: Some(input.size.x - 32.0),
                ..Default::default()
            };
            let name = player.file.file_name().unwrap_or_default().display();
            overlay.text(vec2(16.0, 16.0), format_args!("{name}\n{error}"), style);
            overlay.render_2d(frame.scale())?;
        }
    }
    Ok(())
}

/// A shader's file, and the last version of it that compiled.
struct Player {
    file: PathBuf,
    /// The version that was loaded last, whether or not it compiled.
    version: Option<FileVersion>,
    channels: Vec<Texture>,
    toy: Option<Shadertoy>,
    error: Option<Error>,
}

impl Player {
    /// Loads the file. The new shader continues from the old one's time.
    async fn load(&mut self, app: &App) {
        self.version = version_of(&self.file);
        let channels: Vec<&Texture> = self.channels.iter().collect();
        match Shadertoy::load(&app.gl(), &app.assets(), &self.file, &channels).await {
            Ok(mut new) => {
                if let Some(old) = &self.toy {
                    new.time = old.time;
                }
                self.toy = Some(new);
                self.error = None;
            }
            Err(error) => self.error = Some(error),
        }
    }
}

/// Changes whenever a file is saved.
#[derive(PartialEq)]
struct FileVersion {
    modified: SystemTime,
    length: u64,
}

/// `None` if the file is missing, and always in a browser, which has no files to watch.
fn version_of(file: &Path) -> Option<FileVersion> {
    let metadata = Path::new(ASSETS).join(file).metadata().ok()?;
    Some(FileVersion { modified: metadata.modified().ok()?, length: metadata.len() })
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
