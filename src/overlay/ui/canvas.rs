//! `Canvas`: runs egui, and paints the result into the current target.

use std::fmt;
use std::time::Duration;

use egui::load::SizedTexture;
use egui::{FullOutput, RawInput, TextureId, Ui};

use super::claim::{claim, used_parts};
use super::painter::Painter;
use crate::overlay::view::check_scale;
use crate::{Claim, Context, Result, Texture};

/// egui hides a new window while it measures it, and then fades it in. A screenshot needs the first
/// picture to be complete, so egui first runs at these times before it, in seconds.
const WARM_UP_TIMES: [f64; 2] = [-2.0, -1.0];

/// Paints egui's shapes, text and widgets into the current target, with no input and no window.
///
/// Paint into a [`RenderTarget`](crate::RenderTarget) where a WebGL tutorial draws on a 2D canvas
/// and uploads it as a texture. For controls in a window, use `Gui`.
///
/// ```
/// use mini3d::Canvas;
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let sign = RenderTarget::new(&gl, (128, 128), TextureFormat::Rgba8, Default::default())?;
/// gl.set_target(Some(&sign))?;
/// Canvas::new(&gl).paint(1.0, |ui| {
///     ui.painter().circle_filled(egui::pos2(64.0, 64.0), 40.0, egui::Color32::RED);
///     ui.heading("Stop");
/// })?;
/// assert_eq!(gl.read_pixels()?[(64, 64)].0, [255, 0, 0, 255]);
/// gl.set_target(None)?; // now a shader can sample `sign.texture()`
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "CanvasRenderingContext2D")]
pub struct Canvas {
    gl: Context,
    egui: egui::Context,
    painter: Painter,
    textures_added: u64,
}

/// What egui asks of the window after a frame.
pub(crate) struct Requests {
    pub platform: egui::PlatformOutput,
    pub claim: Claim,
    /// `Duration::MAX` if nothing will change by itself.
    pub repaint_delay: Duration,
}

impl Canvas {
    /// A canvas with egui's own fonts and style.
    pub fn new(gl: &Context) -> Self {
        let egui = egui::Context::default();
        Self { gl: gl.clone(), egui, painter: Painter::new(gl), textures_added: 0 }
    }

    /// egui's context, for its style, fonts and images.
    pub fn context(&self) -> &egui::Context {
        &self.egui
    }

    /// Calls `contents` with a `Ui` that covers the viewport, and paints the result over the
    /// target.
    ///
    /// `scale` is the number of pixels in one of egui's points. Colours are premultiplied by their
    /// alpha. egui may call `contents` more than once to settle its layout.
    pub fn paint<R>(&mut self, scale: f32, mut contents: impl FnMut(&mut Ui) -> R) -> Result<()> {
        // Calls count as a second apart, so that every animation has ended.
        let time = self.egui.cumulative_frame_nr() as f64;
        self.run(RawInput::default(), time, scale, &mut |ui| drop(contents(ui)))?;
        Ok(())
    }

    /// Lets egui show one of the program's 2D textures, with `ui.image`, until it is removed.
    ///
    /// egui puts v = 0 at the top, and expects premultiplied alpha.
    pub fn add_texture(&mut self, texture: &Texture) -> SizedTexture {
        let id = TextureId::User(self.textures_added);
        self.textures_added += 1;
        self.painter.textures.insert(id, texture.clone());
        let (width, height) = texture.size();
        SizedTexture::new(id, [width as f32, height as f32])
    }

    /// Releases a texture from [`add_texture`](Self::add_texture).
    pub fn remove_texture(&mut self, texture: SizedTexture) {
        if matches!(texture.id, TextureId::User(_)) {
            self.painter.textures.remove(&texture.id);
        }
    }

    /// Runs one frame of egui at `time`, in seconds, and paints it.
    pub(crate) fn run(
        &mut self,
        input: RawInput,
        time: f64,
        scale: f32,
        contents: &mut dyn FnMut(&mut Ui),
    ) -> Result<Requests> {
        check_scale(scale)?;
        let mut output = FullOutput::default();
        if self.egui.cumulative_frame_nr() == 0 {
            for time_offset in WARM_UP_TIMES {
                let warm_up = self.describe_screen(RawInput::default(), time + time_offset, scale);
                output.append(self.egui.run_ui(warm_up, &mut *contents));
            }
        }
        let mut root_parts = [egui::Rect::NOTHING; 4];
        let mut has_popup = false;
        let mut last = self.egui.run_ui(self.describe_screen(input, time, scale), |ui| {
            contents(ui);
            root_parts = used_parts(ui);
            has_popup = ui.ctx().any_popup_open();
        });
        let viewport = last.viewport_output.remove(&egui::ViewportId::ROOT);
        output.append(last);

        let primitives = self.egui.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint(&primitives, output.textures_delta, output.pixels_per_point)?;
        Ok(Requests {
            platform: output.platform_output,
            claim: claim(&self.egui, root_parts, has_popup),
            repaint_delay: viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay),
        })
    }

    fn describe_screen(&self, mut input: RawInput, time: f64, scale: f32) -> RawInput {
        let viewport = self.gl.viewport();
        let pixels = egui::vec2(viewport.width as f32, viewport.height as f32);
        let points = pixels / (scale * self.egui.zoom_factor());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input.max_texture_side = Some(self.gl.capabilities().max_texture_size as usize);
        input.time = Some(time);
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        input
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").finish_non_exhaustive()
    }
}
