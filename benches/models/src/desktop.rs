//! The desktop's peer: three-d, with a model for each object, on a GL 3.3 context from EGL.

use std::io::Write;
use std::sync::Arc;

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::*;
use mini3d::{Error, Result};
use three_d::context::HasContext;
use three_d::*;
use web_time::Instant;

use crate::scene::{SUN, Scene, Times};

pub const PEER: &str = "three-d";

pub fn print(line: &str) {
    println!("{line}");
}

pub struct File(tempfile::NamedTempFile);

impl File {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let mut file = tempfile::Builder::new().suffix(".glb").tempfile()?;
        file.write_all(bytes)?;
        Ok(Self(file))
    }

    pub fn path(&self) -> String {
        self.0.path().display().to_string()
    }

    fn parse(&self) -> Result<CpuModel> {
        three_d_asset::io::load_and_deserialize(self.path()).map_err(Error::other)
    }
}

pub async fn first_frame(file: &File, camera: &mini3d::Camera, size: (u32, u32)) -> Result<Times> {
    let mut screen = Screen::new(camera, size).map_err(Error::Other)?;
    let start = Instant::now();
    let mut data = file.parse()?;
    // Its normal maps need tangents, as its own examples compute them.
    for part in &mut data.geometries {
        let is_bumpy =
            part.material_index.is_some_and(|it| data.materials[it].normal_texture.is_some());
        if let CpuGeometry::Triangles(mesh) = &mut part.geometry
            && is_bumpy
            && mesh.tangents.is_none()
        {
            mesh.compute_tangents();
        }
    }
    let model = screen.upload(&data)?;
    screen.render(&[model], start)
}

pub struct Stage {
    /// The floor comes last.
    models: Vec<Model<PhysicalMaterial>>,
    screen: Screen,
}

impl Stage {
    /// three-d has no skins.
    pub async fn new(scene: &Scene) -> Result<Option<Self>> {
        if scene.is_animated {
            return Ok(None);
        }
        let screen = Screen::new(&scene.camera, scene.size).map_err(Error::Other)?;
        let parse = |bytes: &Vec<u8>| File::new(bytes)?.parse();
        let files = scene.files.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let floor = parse(&scene.floor)?;
        let all = files.iter().cycle().take(scene.positions.len()).chain([&floor]);
        let models = all.map(|data| screen.upload(data)).collect::<Result<_>>()?;
        Ok(Some(Self { models, screen }))
    }

    pub fn frame(&mut self, scene: &Scene, time: f32) -> Result<Times> {
        self.screen.egl.make_current_surfaceless().map_err(Error::other)?;
        let start = Instant::now();
        for (index, (model, position)) in self.models.iter_mut().zip(&scene.positions).enumerate() {
            let rotation = Mat4::from_angle_y(radians(time + index as f32));
            let matrix = Mat4::from_translation(position.to_array().into()) * rotation;
            model.iter_mut().for_each(|part| part.set_transformation(matrix));
        }
        let casters = self.models[..scene.positions.len()].iter().flat_map(|model| model.iter());
        let shadows = self.screen.sun.generate_shadow_map(scene.shadow_resolution(), casters);
        shadows.map_err(Error::other)?;
        self.screen.render(&self.models, start)
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // Its objects are deleted in whichever context is current.
        _ = self.screen.egl.make_current_surfaceless();
    }
}

struct Screen {
    color: Texture2D,
    depth: DepthTexture2D,
    camera: Camera,
    sun: DirectionalLight,
    sky: AmbientLight,
    context: Context,
    egl: PossiblyCurrentContext,
}

type AnyError = Box<dyn std::error::Error + Send + Sync>;

impl Screen {
    fn new(camera: &mini3d::Camera, (width, height): (u32, u32)) -> Result<Self, AnyError> {
        let (egl, context) = new_context()?;
        let [eye, target] =
            [camera.position, camera.position + camera.forward()].map(|it| it.to_array().into());
        let viewport = Viewport::new_at_origo(width, height);
        let (near, far) = (camera.near, camera.far);
        let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        Ok(Self {
            color: Texture2D::new_empty::<[u8; 4]>(
                &context, width, height, filter, filter, None, wrap, wrap,
            ),
            depth: DepthTexture2D::new::<f24>(&context, width, height, wrap, wrap),
            camera: Camera::new_perspective(
                viewport,
                eye,
                target,
                Vec3::unit_y(),
                degrees(45.0),
                near,
                far,
            ),
            sun: DirectionalLight::new(&context, 2.5, Srgba::WHITE, (-SUN).to_array().into()),
            sky: AmbientLight::new(&context, 0.4, Srgba::WHITE),
            context,
            egl,
        })
    }

    fn upload(&self, data: &CpuModel) -> Result<Model<PhysicalMaterial>> {
        Model::new(&self.context, data).map_err(Error::other)
    }

    fn render(&mut self, models: &[Model<PhysicalMaterial>], start: Instant) -> Result<Times> {
        RenderTarget::new(self.color.as_color_target(None), self.depth.as_depth_target())
            .clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0))
            .render(&self.camera, models.iter().flatten(), &[&self.sun, &self.sky]);
        Times::of(start, || {
            // SAFETY: the context is current.
            unsafe { self.context.finish() };
            Ok(())
        })
    }
}

fn new_context() -> Result<(PossiblyCurrentContext, Context), AnyError> {
    let device = Device::query_devices()?.next().ok_or("EGL lists no device")?;
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
    // SAFETY: no native handles are passed, and the functions are those of the current context.
    unsafe {
        let display = Display::with_device(&device, None)?;
        let mut configs = display.find_configs(template.with_api(Api::OPENGL).build())?;
        let config = configs.next().ok_or("EGL has no OpenGL config")?;
        let egl = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
        let gl = context::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Ok((egl, Context::from_gl_context(Arc::new(gl))?))
    }
}
