//! A small immediate-mode 3D renderer: one source for OpenGL, OpenGL ES and WebGL2.
//!
//! A [`Mesh`] is drawn with a [`Shader`], which is pasted from a WebGL tutorial unchanged.
//!
//! ```
//! use mini3d::prelude::*;
//!
//! let gl = Context::headless(64, 64)?;
//! let mut shader = Shader::new(
//!     &gl,
//!     "attribute vec4 a_Position; void main() { gl_Position = a_Position; }",
//!     "precision mediump float; uniform vec4 u_Color; void main() { gl_FragColor = u_Color; }",
//! )?;
//! let corners = [-1.0, -1.0, 1.0, -1.0, 0.0, 1.0];
//! let triangle = Mesh::from_attributes(&gl, &[(VertexSemantic::Position, 2, &corners)], None)?;
//!
//! shader.set_uniform("u_Color", Vec4::new(1.0, 0.0, 0.0, 1.0))?;
//! triangle.render(&shader)?;
//! assert_eq!(gl.read_pixels()?[(32, 32)].0, [255, 0, 0, 255]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | A window or a canvas, frames and input | [`run`], [`App`], [`Frame`], [`Input`] |
//! | Drawing | [`Context`], [`Shader`], [`Mesh`], [`RenderState`], [`DrawOptions`], [`Buffer`] |
//! | Pixels | [`Texture`], [`RenderTarget`] |
//! | Shapes, models and landscapes | [`Geometry`], [`Model`], [`DrawList`], [`Light`], [`Terrain`] |
//! | Files as plain data | [`ModelData`], [`HeightMap`], [`obj`] |
//! | Looking at them | [`Transform`], [`Camera`], [`OrbitControls`], [`FlyControls`], [`Ray`] |
//! | Lines, points and text | [`Overlay`], [`PointCloud`] |
//! | Shaders from Shadertoy | [`Shadertoy`] |
//!
//! Searching these pages for a WebGL name, such as `drawElements`, finds its counterpart.
//!
//! # Conventions
//!
//! - **Options** are plain structs, which may gain fields in later versions. End each literal with
//!   `..Default::default()`.
//! - **Imports.** The [`prelude`] has what most programs need. Import other types by name, such
//!   as `use mini3d::PointCloud`.
//! - **Loading.** `load` reads a file from [`Assets`], and `load_with` also takes options. Await
//!   either one, give it to [`App::spawn`], or outside [`run`] give it to [`block_on`]. `decode`
//!   takes the bytes of a file. What a loader repaired is listed in `warnings`.
//! - **Drawing.** Models, terrain, point clouds and overlays are drawn by `render(&camera, ..)`.
//!   That draws into the current target, and leaves the [`RenderState`] as it was. Models and
//!   terrain also have `render_with` for your own shader, `render_wireframe` and `thumbnail`.
//! - **Placing.** A [`Model`] can be drawn many times, so each call takes a transform. A
//!   [`Terrain`] or a [`PointCloud`] has a `transform` field.
//! - **Lighting.** A model or a terrain is lit by its `light` field, or by the [`Light`] that a
//!   [`DrawList`] is drawn with.
//! - **Picking.** `hit(ray)` gives the `distance`, `point` and `normal` of the nearest surface.
//! - **Units.** Angles are in radians, and times in seconds. The colours of lights, materials and
//!   tints are linear. All other colours are sRGB, like the one that is given to `clear`.
//!
//! # Cargo features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `window` | on | [`run`]. `x11` or `wayland` in its place has only that display system on Linux. |
//! | `models` | on | [`Model`], [`Light`], and OBJ, STL and PLY files. |
//! | `terrain` | on | [`Terrain`] and [`HeightMap`]. It includes `models`. |
//! | `text` | on | [`Overlay::text`] and [`Overlay::rect`]. |
//! | `adopt` | on | [`Context::adopt`]. |
//! | `png`, `jpeg`, `tga`, `bmp`, `gif` | on | Those image formats. |
//! | `hdr`, `tiff`, `webp` | off | Those image formats. |
//! | `gltf` | off | glTF models. `draco`, `meshopt` and `ktx2` add their kinds of compression. |
//! | `egui` | off | `Gui`, for sliders and text fields, and `Canvas`. It needs Rust 1.95. |
//! | `hot-reload` | off | Shaders from [`Shader::load`] follow their files, on the desktop. |

#![deny(unsafe_code)]
// A build that leaves a feature out has no use for some shared helpers. The compiler drops them, and
// the default build still reports code that nothing uses.
#![cfg_attr(
    not(all(window, feature = "terrain", feature = "text", feature = "adopt")),
    allow(dead_code, unused_imports)
)]

#[cfg(window)]
mod app;
mod asset;
mod error;
mod geometry;
mod glsl;
#[allow(unsafe_code)]
mod gpu;
mod input;
mod overlay;
#[allow(unsafe_code)]
mod platform;
mod scene;
mod text;

#[cfg(feature = "egui")]
pub use egui;
pub use {bytemuck, glam, glow, image};

#[cfg(all(window, feature = "egui"))]
pub use app::Gui;
#[cfg(window)]
pub use app::{App, Config, CursorShape, Explain, Frame, Redraw, RedrawHandle, Task, Window, run};
#[cfg(feature = "models")]
pub use asset::{
    AlphaMode, Clip, Image, ImageSource, Interpolation, LoadOptions, Material, ModelData,
    MorphTarget, Node, NodeCamera, NodeLens, NodeLight, NodeLightKind, Part, Progress, Skin,
    TextureMap, Track, TrackProperty, Warning,
};
pub use asset::{Filter, Mipmaps, Wrap, decode_image};
#[cfg(feature = "terrain")]
pub use asset::{HeightEncoding, HeightMap, HeightMapOptions, NoData};
pub use error::{Error, Result};
pub use geometry::{
    AttribType, Bounds, Element, Frustum, Geometry, GeometryHit, Primitive, Ray, Transform,
    VertexFormat, VertexSemantic, Vertices,
};
#[cfg(feature = "adopt")]
pub use gpu::AdoptOptions;
pub use gpu::{
    Attachment, Blend, BlendFactor, BlendFunction, BlendOp, BlitOptions, Buffer, BufferRange,
    Capabilities, ClearOptions, Compare, Context, DrawOptions, Explanation, Face, FrameStats,
    MergeBreak, Mesh, PolygonOffset, Query, QueryKind, QueryResult, Readback, Rect, RenderState,
    RenderTarget, Shader, Stencil, StencilOp, StencilOps, TargetOptions, Texture, TextureFormat,
    TextureKind, TextureOptions, UniformValue, Winding,
};
pub use input::{Area, Button, Claim, Input, InputEvent, Key, Modifiers, Touch, TouchPhase};
#[cfg(feature = "egui")]
pub use overlay::Canvas;
#[cfg(feature = "text")]
pub use overlay::{Font, TextStyle};
pub use overlay::{Grid, Overlay, OverlayPoint, PointCloud, Stroke};
#[cfg(not(target_arch = "wasm32"))]
pub use platform::block_on;
pub use platform::{Assets, Backend, Load, background};
pub use scene::{Camera, FlyControls, OrbitControls, Projection, Shadertoy};
#[cfg(feature = "models")]
pub use scene::{
    ClipRef, DrawList, Environment, Lamp, LampKind, Light, Model, ModelHit, ModelInstance, Pose,
    ThumbnailOptions, ToneMapping,
};
#[cfg(feature = "terrain")]
pub use scene::{Terrain, TerrainHit, TerrainOptions, TerrainStyle};

/// Wavefront OBJ and MTL files, as indexed geometry and materials.
#[cfg(feature = "models")]
pub mod obj {
    pub use crate::asset::obj::{Channel, Map, Material, Obj};
    pub use crate::asset::{LoadOptions, Part, Progress, Warning};
}

/// What most programs need, in one import. Import the rest by name, such as `mini3d::Query`.
pub mod prelude {
    #[cfg(feature = "egui")]
    pub use egui;
    pub use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};

    #[cfg(all(window, feature = "egui"))]
    pub use crate::app::Gui;
    #[cfg(window)]
    pub use crate::app::{App, Config, Frame, Redraw, Task, run};
    pub use crate::asset::{Filter, Mipmaps, Wrap, decode_image};
    #[cfg(feature = "terrain")]
    pub use crate::asset::{HeightMap, NoData};
    #[cfg(feature = "models")]
    pub use crate::asset::{Material, ModelData};
    pub use crate::error::{Error, Result};
    pub use crate::geometry::{
        AttribType, Bounds, Element, Geometry, Primitive, Ray, Transform, VertexFormat,
        VertexSemantic, Vertices,
    };
    #[cfg(feature = "adopt")]
    pub use crate::gpu::AdoptOptions;
    pub use crate::gpu::{
        Attachment, Blend, BlendFactor, BlendFunction, BlendOp, BlitOptions, Buffer, Capabilities,
        ClearOptions, Compare, Context, DrawOptions, Face, FrameStats, MergeBreak, Mesh,
        PolygonOffset, Rect, RenderState, RenderTarget, Shader, Stencil, StencilOp, StencilOps,
        TargetOptions, Texture, TextureFormat, TextureKind, TextureOptions, UniformValue, Winding,
    };
    pub use crate::input::{Button, Input, Key, Touch};
    #[cfg(feature = "text")]
    pub use crate::overlay::TextStyle;
    pub use crate::overlay::{Overlay, Stroke};
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::platform::block_on;
    pub use crate::platform::{Assets, Backend, Load, background};
    pub use crate::scene::{Camera, FlyControls, OrbitControls, Projection};
    #[cfg(feature = "models")]
    pub use crate::scene::{DrawList, Light, Model, Pose};
    #[cfg(feature = "terrain")]
    pub use crate::scene::{Terrain, TerrainHit, TerrainOptions, TerrainStyle};
}

/// Makes the Rust code in Markdown files doc tests.
#[cfg(all(doctest, window))]
macro_rules! manual {
    ($($name:ident: $path:literal,)+) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )+};
}

#[cfg(all(doctest, window))]
manual! {
    readme: "README.md",
    app_page: "docs/app.md",
    contexts_page: "docs/contexts.md",
    course_page: "docs/course.md",
    drawing_page: "docs/drawing.md",
    explanations_page: "docs/explanations.md",
    models_page: "docs/models.md",
    formats_page: "docs/formats.md",
    obj_page: "docs/obj.md",
    overlay_page: "docs/overlay.md",
    porting_page: "docs/porting.md",
    scene_page: "docs/scene.md",
    shaders_page: "docs/shaders.md",
    terrain_page: "docs/terrain.md",
    textures_page: "docs/textures.md",
    web_page: "docs/web.md",
}
