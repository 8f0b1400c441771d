//! What these tests share.

use crate::prelude::*;

pub const VERTEX: &str = "attribute vec4 a_position; void main() { gl_Position = a_position; }";

pub fn quad(gl: &Context) -> Mesh {
    Mesh::from_geometry(gl, &Geometry::screen_quad()).unwrap()
}

/// The first pixel of the current target. GL must have recorded no error.
pub fn pixel(gl: &Context) -> [u8; 4] {
    let pixel = gl.read_pixels().unwrap()[(0, 0)].0;
    gl.check_errors().unwrap();
    pixel
}
