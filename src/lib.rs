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
//! | Shapes, models and landscapes | [`Geometry`], [`obj`], [`Model`], [`Terrain`] |
//! | Looking at them | [`Transform`], [`Camera`], [`OrbitControls`] |
//!
//! Searching these pages for a WebGL name, such as `drawElements`, finds its counterpart.
//!
//! Options are plain structs. A new field is not a breaking change, so end each literal with
//! `..Default::default()`.
//!
//! | Cargo feature | Default | Adds |
//! |---|---|---|
//! | `window` | on | [`run`], and on the desktop winit. |
//! | `hot-reload` | off | Shaders from [`Shader::load`] follow their files, on the desktop. |

#![deny(unsafe_code)]

#[cfg(feature = "window")]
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

#[cfg(feature = "window")]
pub use app::*;
pub use error::{Error, Result};
#[allow(unused_imports)]
pub use {asset::*, geometry::*, gpu::*, input::*, overlay::*, platform::*, scene::*};

/// Wavefront OBJ and MTL files, as indexed geometry and materials.
pub mod obj {
    pub use crate::asset::obj::{Channel, Map, Material, Obj};
    pub use crate::asset::{LoadOptions, Part, Progress, Warning};
}

/// What most programs need, in one import.
pub mod prelude {
    #[cfg(feature = "egui")]
    pub use egui;
    pub use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};

    #[cfg(feature = "window")]
    pub use crate::app::*;
    pub use crate::error::{Error, Result};
    #[allow(unused_imports)]
    pub use crate::{asset::*, geometry::*, gpu::*, input::*, overlay::*, platform::*, scene::*};
}

/// Makes the Rust code in Markdown files doc tests.
#[cfg(all(doctest, feature = "window"))]
macro_rules! manual {
    ($($name:ident: $path:literal,)+) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )+};
}

#[cfg(all(doctest, feature = "window"))]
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
