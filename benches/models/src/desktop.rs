//! The desktop's peer: three-d, with a model for each object, on a GL 3.3 context from EGL.

use std::io::Write;
use std::sync::Arc;

use bench_common::egl::EglContext;
use mini3d::{Error, Result};
use three_d::context::HasContext;
use three_d::*;
use web_time::Instant;

use crate::scene::{SUN, Scene};
use crate::timing::Times;

pub const NAME: &str = "three-d";

/// A file that both contenders can load.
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

/// Times loading a file and drawing it once, in a new context.
pub async fn first_frame(file: &File, camera: &mini3d::Camera, size: (u32, u32)) -> Result<Times> {
    let mut screen = Screen::new(camera, size)?;
    let start = Instant::now();
    let mut data = file.parse()?;
    add_missing_tangents(&mut data);
    let model = screen.upload(&data)?;
    screen.render(&[model], start)
}

/// three-d's normal maps need tangents. Its own examples compute them like this.
fn add_missing_tangents(data: &mut CpuModel) {
    for part in &mut data.geometries {
        let material = part.material_index.map(|index| &data.materials[index]);
        let has_normal_map = material.is_some_and(|material| material.normal_texture.is_some());
        if let CpuGeometry::Triangles(mesh) = &mut part.geometry
            && has_normal_map
            && mesh.tangents.is_none()
        {
            mesh.compute_tangents();
        }
    }
}

pub struct Renderer {
    /// The floor comes last.
    models: Vec<Model<PhysicalMaterial>>,
    screen: Screen,
}

impl Renderer {
    /// Returns `None` for an animated scene, because three-d has no skinning.
    pub async fn new(scene: &Scene) -> Result<Option<Self>> {
        if scene.is_animated {
            return Ok(None);
        }
        let screen = Screen::new(&scene.camera, scene.size)?;
        let parse = |bytes: &Vec<u8>| File::new(bytes)?.parse();
        let files = scene.files.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let floor = parse(&scene.floor)?;
        let all = files.iter().cycle().take(scene.positions.len()).chain([&floor]);
        let models = all.map(|data| screen.upload(data)).collect::<Result<_>>()?;
        Ok(Some(Self { models, screen }))
    }

    pub fn frame(&mut self, scene: &Scene, time: f32) -> Result<Times> {
        self.screen.egl.make_current()?;
        let start = Instant::now();
        for (index, (model, position)) in self.models.iter_mut().zip(&scene.positions).enumerate() {
            let rotation = Mat4::from_angle_y(radians(time + index as f32));
            let matrix = Mat4::from_translation(position.to_array().into()) * rotation;
            for part in model.iter_mut() {
                part.set_transformation(matrix);
            }
        }
        let casters = self.models[..scene.positions.len()].iter().flat_map(|model| model.iter());
        let shadows = self.screen.sun.generate_shadow_map(scene.shadow_resolution(), casters);
        shadows.map_err(Error::other)?;
        self.screen.render(&self.models, start)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // Its objects are deleted in whichever context is current.
        _ = self.screen.egl.make_current();
    }
}

/// A context with a render target, a camera and lights.
struct Screen {
    color: Texture2D,
    depth: DepthTexture2D,
    camera: Camera,
    sun: DirectionalLight,
    sky: AmbientLight,
    context: Context,
    egl: EglContext,
}

impl Screen {
    fn new(camera: &mini3d::Camera, size: (u32, u32)) -> Result<Self> {
        let egl = EglContext::new()?;
        // SAFETY: the functions are those of the current context.
        let gl = unsafe { context::Context::from_loader_function(|name| egl.proc_address(name)) };
        let context = Context::from_gl_context(Arc::new(gl)).map_err(Error::other)?;
        let (width, height) = size;
        let filter = Interpolation::Nearest;
        let wrap = Wrapping::ClampToEdge;
        Ok(Self {
            color: Texture2D::new_empty::<[u8; 4]>(
                &context, width, height, filter, filter, None, wrap, wrap,
            ),
            depth: DepthTexture2D::new::<f24>(&context, width, height, wrap, wrap),
            camera: convert_camera(camera, Viewport::new_at_origo(width, height)),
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
        Times::finish(start, || {
            // SAFETY: the context is current.
            unsafe { self.context.finish() };
            Ok(())
        })
    }
}

fn convert_camera(camera: &mini3d::Camera, viewport: Viewport) -> Camera {
    let eye = camera.position.to_array().into();
    let target = (camera.position + camera.forward()).to_array().into();
    let up = Vec3::unit_y();
    Camera::new_perspective(viewport, eye, target, up, degrees(45.0), camera.near, camera.far)
}
