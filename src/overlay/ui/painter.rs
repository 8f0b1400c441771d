//! Draws egui's triangles, and keeps its textures.

use std::mem;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, TextureFilter, TextureId, TextureWrapMode, TexturesDelta};
use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::error::fail;
use crate::scene::keeping_state;
use crate::{
    AttribType, Blend, ClearOptions, Context, DrawOptions, Filter, Mesh, Mipmaps, Rect,
    RenderState, Result, Shader, Texture, TextureFormat, TextureOptions, VertexFormat,
    VertexSemantic, Wrap,
};

pub(super) struct Painter {
    gl: Context,
    mesh: Mesh,
    pub textures: FxHashMap<TextureId, Texture>,
}

struct UiShader(Shader);

impl UiShader {
    fn new(gl: &Context) -> Result<Self> {
        let vertex = include_str!("../../../shaders_glsl/overlay_ui.vert");
        Shader::new(gl, vertex, include_str!("../../../shaders_glsl/overlay_ui.frag")).map(Self)
    }
}

impl Painter {
    pub fn new(gl: &Context) -> Self {
        let format = VertexFormat::new()
            .with_attrib(VertexSemantic::Position, 2)
            .with_attrib(VertexSemantic::Uv0, 2)
            .with_typed_attrib(VertexSemantic::Color, 4, AttribType::U8Norm);
        Self { gl: gl.clone(), mesh: Mesh::new(gl, format), textures: FxHashMap::default() }
    }

    /// Paints one frame into the viewport, at `scale` pixels to egui's point.
    pub fn paint(
        &mut self,
        primitives: &[ClippedPrimitive],
        mut changes: TexturesDelta,
        scale: f32,
    ) -> Result<()> {
        // egui panics if `changes` is dropped before it is empty, as an early return would do.
        let set = mem::take(&mut changes.set);
        let free = mem::take(&mut changes.free);
        let mut result = Ok(());
        for (id, images) in set {
            for image in images {
                // egui sends each change once, so one that fails must not hold back the others.
                result = result.and(self.set_texture(id, &image));
            }
        }
        result?;
        self.upload(primitives)?;
        keeping_state(&self.gl, |_| self.draw(primitives, scale))?;
        self.textures.retain(|id, _| !free.contains(id));
        Ok(())
    }

    fn set_texture(&mut self, id: TextureId, change: &ImageDelta) -> Result<()> {
        let ImageData::Color(image) = &change.image;
        let size = (image.width() as u32, image.height() as u32);
        if let Some([x, y]) = change.pos {
            let rect = Rect::new(x as i32, y as i32, size.0, size.1);
            return self.texture(id)?.write(rect, 0, image.as_raw());
        }
        let options = texture_options(change.options);
        let texture =
            Texture::from_pixels(&self.gl, size, TextureFormat::Rgba8, image.as_raw(), options)?;
        self.textures.insert(id, texture);
        Ok(())
    }

    fn texture(&self, id: TextureId) -> Result<&Texture> {
        let Some(texture) = self.textures.get(&id) else {
            fail!(Texture, "egui shows the texture {id:?}, which was freed or never added.");
        };
        Ok(texture)
    }

    /// Joins all the meshes into one.
    fn upload(&mut self, primitives: &[ClippedPrimitive]) -> Result<()> {
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut indices = Vec::new();
        for clipped in primitives {
            if let Primitive::Mesh(mesh) = &clipped.primitive {
                let first = vertices.len() as u32;
                indices.extend(mesh.indices.iter().map(|index| first + index));
                vertices.extend(&mesh.vertices);
            }
        }
        self.mesh.set_vertices(&vertices)?;
        self.mesh.set_indices(&indices)?;
        self.mesh.upload()
    }

    fn draw(&self, primitives: &[ClippedPrimitive], scale: f32) -> Result<()> {
        let shader = self.gl.shared(UiShader::new)?;
        let UiShader(shader) = &mut *shader.borrow_mut();
        let viewport = self.gl.viewport();
        let size = Vec2::new(viewport.width as f32, viewport.height as f32);
        shader.set_uniform("u_size", size / scale)?;
        let clip_to = |rect: egui::Rect| {
            self.gl.set_state(RenderState {
                blend: Some(Blend::PREMULTIPLIED),
                scissor: Some(to_scissor(rect * scale, viewport)),
                ..Default::default()
            });
        };

        let mut first = 0;
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            match primitive {
                Primitive::Mesh(mesh) => {
                    let range = first..first + mesh.indices.len() as u32;
                    first = range.end;
                    clip_to(*clip_rect);
                    shader.set_uniform("u_texture", self.texture(mesh.texture_id)?)?;
                    let options = DrawOptions { range: Some(range), ..Default::default() };
                    self.mesh.render_with(shader, options)?;
                }
                Primitive::Clear(rect) => {
                    clip_to(clip_rect.intersect(*rect));
                    let color = Some(glam::Vec4::ZERO);
                    self.gl.clear_with(ClearOptions { color, ..Default::default() });
                }
                Primitive::Callback(_) => fail!(
                    Unsupported,
                    "egui's paint callbacks are not supported; draw into a `RenderTarget`, and \
                     show its texture with `add_texture`."
                ),
            }
        }
        Ok(())
    }
}

/// From pixels below the viewport's top left corner to GL's, which start at the bottom left.
fn to_scissor(rect: egui::Rect, viewport: Rect) -> Rect {
    let size = egui::pos2(viewport.width as f32, viewport.height as f32);
    let min = rect.min.round().clamp(egui::Pos2::ZERO, size);
    let max = rect.max.round().clamp(egui::Pos2::ZERO, size);
    let x = viewport.x.saturating_add(min.x as i32);
    let y = viewport.y.saturating_add((size.y - max.y) as i32);
    Rect::new(x, y, (max.x - min.x) as u32, (max.y - min.y) as u32)
}

fn texture_options(options: egui::TextureOptions) -> TextureOptions {
    let filter = |filter| match filter {
        TextureFilter::Nearest => Filter::Nearest,
        TextureFilter::Linear => Filter::Linear,
    };
    let mipmaps = match options.mipmap_mode {
        None => Mipmaps::Off,
        Some(TextureFilter::Nearest) => Mipmaps::Nearest,
        Some(TextureFilter::Linear) => Mipmaps::Linear,
    };
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => Wrap::Clamp,
        TextureWrapMode::Repeat => Wrap::Repeat,
        TextureWrapMode::MirroredRepeat => Wrap::Mirror,
    };
    TextureOptions {
        min_filter: filter(options.minification),
        mag_filter: filter(options.magnification),
        mipmaps,
        wrap: [wrap; 3],
        ..Default::default()
    }
}
