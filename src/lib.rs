//! A small immediate-mode 3D renderer: one source for OpenGL, OpenGL ES and WebGL2.

#![deny(unsafe_code)]

#[cfg(feature = "window")]
mod app;
mod error;
mod geometry;
mod glsl;
#[allow(unsafe_code)]
mod gpu;
mod input;
pub mod obj;
#[allow(unsafe_code)]
mod platform;
mod scene;
mod text;

pub use {bytemuck, glam, glow, image};

#[cfg(feature = "window")]
pub use app::*;
pub use error::{Error, Result};
pub use {geometry::*, gpu::*, input::*, platform::*, scene::*};

/// What most programs need, in one import.
pub mod prelude {
    pub use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

    #[cfg(feature = "window")]
    pub use crate::app::*;
    pub use crate::error::{Error, Result};
    pub use crate::{geometry::*, gpu::*, input::*, platform::*, scene::*};
}
