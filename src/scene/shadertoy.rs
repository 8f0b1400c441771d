//! Runs shaders from Shadertoy.

use std::path::Path;

use futures_util::future::LocalBoxFuture;
use glam::{Vec2, Vec3, Vec4};

use crate::error::{Result, fail};
use crate::glsl::Source;
use crate::{
    Assets, Button, Context, Geometry, Input, Mesh, Shader, Texture, TextureFormat, TextureKind,
    TextureOptions,
};

const VERTEX_SHADER: &str = "attribute vec4 a_position; void main() { gl_Position = a_position; }";
const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
const SAMPLE_RATE: f32 = 44100.0;
/// `iFrameRate` until a frame has taken any time.
const DEFAULT_FRAME_RATE: f32 = 60.0;

/// Runs a shader that is pasted from Shadertoy, and gives it the uniforms and channels that it has
/// on that site.
///
/// ```
/// use mini3d::Shadertoy;
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let source = "void mainImage(out vec4 color, in vec2 pixel) {
///     color = vec4(step(0.5, pixel / iResolution.xy), iTime, 0.0);
/// }";
/// let mut toy = Shadertoy::new(&gl, source, &[])?;
///
/// # let (input, delta) = (&Input::default(), 1.0);
/// toy.update(input, delta); // each frame: `frame.input(), frame.delta()`
/// toy.render()?;
/// assert_eq!(gl.read_pixels()?[(60, 60)].0, [255, 0, 255, 255]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "mainImage")]
pub struct Shadertoy {
    /// `iTime`, in seconds. [`update`](Self::update) advances it.
    pub time: f32,
    /// `iFrame`. It starts at 0, and each [`render`](Self::render) adds 1.
    pub frame: i32,
    /// Whether alpha is written as the shader gives it, which a Buffer tab needs. By default the
    /// picture is opaque, like that of the Image tab.
    pub keep_alpha: bool,
    gl: Context,
    quad: Mesh,
    shader: Shader,
    delta: f32,
    /// `iMouse`, as a fraction of the picture's size.
    mouse: Vec4,
}

impl Shadertoy {
    /// Compiles the code of one of Shadertoy's tabs. If there is a Common tab, put its code first.
    ///
    /// `channels` become `iChannel0`, `iChannel1` and so on, and may be 2D, cube or 3D textures.
    /// The remaining channels are black.
    ///
    /// Fails if the code does not compile, if it has a `main`, or with more than four channels.
    pub fn new(gl: &Context, source: &str, channels: &[&Texture]) -> Result<Self> {
        // Channels are `sampler2D`s unless they are declared otherwise. The declarations are
        // appended, so that errors keep their line numbers; the translator moves them to the top.
        let mut source = format!("{}\n\n", source.trim_end_matches(['\0', '\x1a']));
        for (name, texture) in CHANNELS.iter().zip(channels) {
            let sampler = match texture.kind() {
                TextureKind::Cube { .. } => "samplerCube",
                TextureKind::D3 { .. } => "sampler3D",
                _ => continue,
            };
            source += &format!("uniform {sampler} {name};\n");
        }
        let shader = Shader::new(gl, VERTEX_SHADER, &source)?;
        // The translator adds this uniform to what it recognises as a Shadertoy shader.
        if !shader.has_uniform("shadertoyOrigin") {
            fail!(Shader, "A Shadertoy shader has a `mainImage` and no `main`; use `Shader::new`.");
        }
        let mut toy = Self {
            time: 0.0,
            frame: 0,
            keep_alpha: false,
            gl: gl.clone(),
            quad: Mesh::from_geometry(gl, &Geometry::screen_quad())?,
            shader,
            delta: 0.0,
            mouse: Vec4::ZERO,
        };
        let options = TextureOptions::default();
        let black = Texture::from_pixels(gl, (1, 1), TextureFormat::Rgba8, &[0_u8; 4], options)?;
        for index in 0..CHANNELS.len().max(channels.len()) {
            toy.set_channel(index, channels.get(index).copied().unwrap_or(&black))?;
        }
        Ok(toy)
    }

    /// Like [`new`](Self::new), with the code in a file, which cannot `#include` others. It also
    /// fails if the file cannot be read.
    ///
    /// The future borrows nothing, so it can be awaited or spawned.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        channels: &[&Texture],
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let gl = gl.clone();
        let channels: Vec<Texture> = channels.iter().copied().cloned().collect();
        let file = assets.load_at_most(path, Source::MAX_FILE_BYTES);
        Box::pin(async move {
            let bytes = file.await?;
            let channels: Vec<&Texture> = channels.iter().collect();
            Self::new(&gl, &Source::decode(&bytes), &channels)
        })
    }

    /// Replaces the texture of channel `index`, for example with the last frame's buffer.
    ///
    /// Fails if `index` is over 3, or if the texture is not of the kind that the channel had at
    /// first.
    pub fn set_channel(&mut self, index: usize, texture: &Texture) -> Result<()> {
        let Some(name) = CHANNELS.get(index) else {
            fail!(Limit, "There is no `iChannel{index}`; Shadertoy's channels go from 0 to 3.");
        };
        let (width, height) = texture.size();
        let depth = if let TextureKind::D3 { depth, .. } = texture.kind() { depth } else { 1 };
        let resolution = Vec3::new(width as f32, height as f32, depth as f32);
        self.shader.set_uniform(name, texture)?;
        self.shader.set_uniform(&format!("iChannelResolution[{index}]"), resolution)
    }

    /// The shader, on which you can set uniforms of your own.
    pub fn shader_mut(&mut self) -> &mut Shader {
        &mut self.shader
    }

    /// Advances the time by `delta` seconds, and updates `iMouse` from `input`.
    pub fn update(&mut self, input: &Input, delta: f32) {
        self.time += delta;
        self.delta = delta;

        // `xy` follows a drag and `zw` is where it began. `z` is positive while the button is
        // down, and `w` only in the frame of the press.
        let is_pressed = input.button_pressed(Button::Left);
        let is_down = is_pressed || input.button_down(Button::Left);
        let mut position = Vec2::new(self.mouse.x, self.mouse.y);
        if let Some(pointer) = input.pointer_ndc().filter(|_| is_down) {
            position = (pointer + 1.0) / 2.0;
        }
        let start = if is_pressed { position } else { Vec2::new(self.mouse.z, self.mouse.w).abs() };
        let sign = |is_positive| if is_positive { 1.0 } else { -1.0 };
        self.mouse = position.extend(start.x * sign(is_down)).extend(start.y * sign(is_pressed));
    }

    /// Draws the shader over the whole viewport of the current target, with the context's current
    /// render state.
    pub fn render(&mut self) -> Result<()> {
        let viewport = self.gl.viewport();
        let size = Vec2::new(viewport.width as f32, viewport.height as f32);
        let frame_rate = if self.delta > 0.0 { self.delta.recip() } else { DEFAULT_FRAME_RATE };

        let shader = &mut self.shader;
        shader.set_uniform("iResolution", size.extend(1.0))?;
        shader.set_uniform("iTime", self.time)?;
        shader.set_uniform("iTimeDelta", self.delta)?;
        shader.set_uniform("iFrameRate", frame_rate)?;
        shader.set_uniform("iFrame", self.frame)?;
        shader.set_uniform("iMouse", self.mouse * Vec4::new(size.x, size.y, size.x, size.y))?;
        shader.set_uniform("iDate", date(seconds_since_1970()))?;
        shader.set_uniform("iSampleRate", SAMPLE_RATE)?;
        shader.set_uniform("iChannelTime", [self.time; 4])?;
        shader.set_uniform("shadertoyOrigin", Vec2::new(viewport.x as f32, viewport.y as f32))?;
        shader.set_uniform("shadertoyKeepsAlpha", self.keep_alpha)?;
        self.frame = self.frame.wrapping_add(1);
        self.quad.render(shader)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn seconds_since_1970() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

#[cfg(target_arch = "wasm32")]
fn seconds_since_1970() -> f64 {
    js_sys::Date::now() / 1000.0
}

/// `iDate` in UTC: the year, the month from 0, the day from 1 and the seconds since midnight.
fn date(seconds_since_1970: f64) -> Vec4 {
    const SECONDS_PER_DAY: f64 = 86_400.0;
    let mut day = (seconds_since_1970 / SECONDS_PER_DAY) as u32;
    let mut year = 1970;
    let mut month = 0;
    while day >= days_in_month(year, month) {
        day -= days_in_month(year, month);
        month += 1;
        if month == 12 {
            month = 0;
            year += 1;
        }
    }
    let seconds = seconds_since_1970 % SECONDS_PER_DAY;
    Vec4::new(year as f32, month as f32, (day + 1) as f32, seconds as f32)
}

fn days_in_month(year: u32, month: usize) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_count_months_from_zero_and_know_leap_days() {
        assert_eq!(date(0.0), Vec4::new(1970.0, 0.0, 1.0, 0.0));
        assert_eq!(date(951_782_400.0 + 90.5), Vec4::new(2000.0, 1.0, 29.0, 90.5));
        assert_eq!(date(1_735_689_599.0), Vec4::new(2024.0, 11.0, 31.0, 86_399.0));
    }
}
