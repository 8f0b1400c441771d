//! egui's own painter and mini3d share a context with no window, and neither disturbs the other.
#![cfg(target_os = "linux")]

use std::error::Error;
use std::sync::{Arc, Mutex};

use eframe::egui::{self, Color32, Rect, Shape, pos2};
use eframe::egui_glow::{CallbackFn, Painter};
use eframe::glow::{self, HasContext};
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::*;
use mini3d::image::RgbaImage;
use mini3d_egui_host::{Scene, Settings, attach, detach, paint, shape};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const APIS: [ContextApi; 2] =
    [ContextApi::OpenGl(Some(Version::new(3, 3))), ContextApi::Gles(Some(Version::new(3, 0)))];
const SIZE: [u32; 2] = [240, 160];
/// Where the scene goes, the part of that which egui lets show, and a patch that egui puts on top.
const VIEW: Rect = Rect::from_min_max(pos2(30.0, 10.0), pos2(190.0, 130.0));
const CLIP: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(150.0, 160.0));
const PATCH: Rect = Rect::from_min_max(pos2(90.0, 60.0), pos2(210.0, 80.0));

/// What eframe would be, but drawing to a framebuffer.
struct Host {
    egui: egui::Context,
    painter: Painter,
    display: Display,
    _context: PossiblyCurrentContext,
}

impl Host {
    fn new(api: ContextApi) -> Result<Self> {
        let device = Device::query_devices()?.last().ok_or("EGL lists no device")?;
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: no native display or window is named, and the context is current before GL is used.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template.build())?.next().ok_or("no config")?;
            let context =
                display.create_context(&config, &attributes)?.make_current_surfaceless()?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));

            use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, RENDERBUFFER, RGBA8};
            let color = Some(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(RENDERBUFFER, color);
            gl.renderbuffer_storage(RENDERBUFFER, RGBA8, SIZE[0] as i32, SIZE[1] as i32);
            gl.bind_framebuffer(FRAMEBUFFER, Some(gl.create_framebuffer()?));
            gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, color);

            let painter = Painter::new(Arc::new(gl), "", None, false)?;
            Ok(Self { egui: egui::Context::default(), painter, display, _context: context })
        }
    }

    fn attach(&self, samples: u32) -> Result {
        let options = mini3d::AdoptOptions { samples, ..Default::default() };
        // SAFETY: the context stays current on this thread for as long as the host lives.
        Ok(unsafe { attach(|name| self.display.get_proc_address(name), options) }?)
    }

    /// Paints text, then `middle`, then a patch and more text.
    fn frame(&mut self, middle: Shape) -> Result<RgbaImage> {
        let screen = Rect::from_min_max(pos2(0.0, 0.0), pos2(SIZE[0] as f32, SIZE[1] as f32));
        let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        self.egui.tessellation_options_mut(|options| options.feathering = false);
        let mut output = self.egui.run_ui(input, |ui| {
            let painter = ui.painter();
            let text = |at, text| {
                painter.text(at, egui::Align2::LEFT_TOP, text, Default::default(), Color32::WHITE)
            };
            text(pos2(2.0, 30.0), "Painted before the scene, and beneath it");
            painter.with_clip_rect(CLIP).add(middle.clone());
            painter.rect_filled(PATCH, 0.0, Color32::DARK_GREEN);
            text(pos2(2.0, 136.0), "Painted after the scene");
        });
        let primitives = self.egui.tessellate(output.shapes, 1.0);
        self.painter.clear(SIZE, [0.2, 0.3, 0.4, 1.0]);
        self.painter.paint_and_update_textures(SIZE, 1.0, &primitives, &mut output.textures_delta);

        let bytes = self.painter.read_screen_rgba(SIZE).as_raw().to_vec();
        // SAFETY: the context is current.
        assert_eq!(unsafe { self.painter.gl().get_error() }, glow::NO_ERROR);
        Ok(RgbaImage::from_raw(SIZE[0], SIZE[1], bytes).ok_or("too few pixels")?)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}

/// The scene in a context of its own.
fn alone(settings: Settings) -> Result<RgbaImage> {
    let gl = mini3d::Context::headless(VIEW.width() as u32, VIEW.height() as u32)?;
    Scene::new(&gl)?.draw(&gl, settings)?;
    Ok(gl.read_pixels()?)
}

#[test]
fn each_side_draws_what_it_would_draw_alone() -> Result {
    let frames = [Settings::default(), Settings { angle: 2.0, moons: 40, light: [0.2, 1.0, 0.5] }];
    let scenes = [alone(frames[0])?, alone(frames[1])?];
    assert_ne!(scenes[0], scenes[1]);

    for api in APIS {
        let mut host = Host::new(api)?;
        let egui_alone = host.frame(Shape::Noop)?;
        host.attach(1)?;
        for (settings, scene) in frames.into_iter().zip(&scenes) {
            for (x, y, pixel) in host.frame(shape(VIEW, settings))?.enumerate_pixels() {
                let at = pos2(x as f32 + 0.5, y as f32 + 0.5);
                if VIEW.intersect(CLIP).contains(at) && !PATCH.contains(at) {
                    let expected = scene[(x - VIEW.left() as u32, y - VIEW.top() as u32)];
                    // GL and GLES may round a filtered texel differently.
                    let near = pixel.0.iter().zip(expected.0).all(|(a, b)| a.abs_diff(b) <= 2);
                    assert!(near, "{api:?}, mini3d's pixel {at}: {pixel:?} is not {expected:?}");
                } else {
                    assert_eq!(*pixel, egui_alone[(x, y)], "{api:?}, egui's pixel {at}");
                }
            }
        }
        detach()?;
        assert!(host.frame(Shape::Noop)? == egui_alone, "{api:?}: egui lost something");
    }
    Ok(())
}

/// Each piece of state by name, with up to four numbers.
fn state(gl: &glow::Context) -> Vec<(&'static str, [i32; 4])> {
    macro_rules! named {
        ($($name:ident)+) => { [$((stringify!($name), glow::$name)),+] };
    }
    let names = named! {
        CURRENT_PROGRAM VERTEX_ARRAY_BINDING ARRAY_BUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING
        UNIFORM_BUFFER_BINDING COPY_WRITE_BUFFER_BINDING RENDERBUFFER_BINDING
        DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING DRAW_BUFFER0 READ_BUFFER
        ACTIVE_TEXTURE TEXTURE_BINDING_2D SAMPLER_BINDING PACK_ALIGNMENT UNPACK_ALIGNMENT
        VIEWPORT SCISSOR_TEST SCISSOR_BOX COLOR_WRITEMASK COLOR_CLEAR_VALUE DITHER
        BLEND BLEND_SRC_RGB BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA BLEND_EQUATION_RGB
        CULL_FACE CULL_FACE_MODE FRONT_FACE DEPTH_TEST DEPTH_FUNC DEPTH_WRITEMASK
        STENCIL_TEST STENCIL_FUNC STENCIL_WRITEMASK POLYGON_OFFSET_FILL RASTERIZER_DISCARD
    };
    let query = |(name, constant)| {
        let mut values = [0; 4];
        // SAFETY: the context is current, and none of these has more than four numbers.
        unsafe { gl.get_parameter_i32_slice(constant, &mut values) };
        (name, values)
    };
    names.map(query).into()
}

// egui sets much of its state again after a callback, which would hide a change from the picture.
#[test]
fn a_callback_leaves_the_gl_state_as_egui_set_it() -> Result {
    for api in APIS {
        let mut host = Host::new(api)?;
        let before = state(host.painter.gl());
        host.attach(4)?;
        assert_eq!(state(host.painter.gl()), before, "{api:?}, attaching");

        let seen = Arc::new(Mutex::new(Vec::new()));
        let record = seen.clone();
        let callback = Arc::new(CallbackFn::new(move |_, painter| {
            let before = state(painter.gl());
            paint(Settings::default()).unwrap();
            record.lock().unwrap().push((before, state(painter.gl())));
        }));
        for rect in [VIEW, PATCH] {
            host.frame(egui::PaintCallback { rect, callback: callback.clone() }.into())?;
        }
        let seen = seen.lock().unwrap();
        assert_eq!(seen.len(), 2);
        seen.iter().for_each(|(before, after)| assert_eq!(after, before, "{api:?}, painting"));

        let before = state(host.painter.gl());
        detach()?;
        assert_eq!(state(host.painter.gl()), before, "{api:?}, detaching");
    }
    Ok(())
}
