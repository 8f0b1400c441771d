//! Ready-made shapes, centred on the origin and counter-clockwise from outside.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::Geometry;
use crate::error::{Result, fail};

/// The most vertices in a shape: twice those of a 4096 × 4096 plane.
const MAX_VERTICES: u128 = 1 << 25;

impl Geometry {
    /// A cube with sides of `size`. Each face has its own normal and shows the whole texture.
    #[doc(alias = "box")]
    pub fn cube(size: f32) -> Self {
        let half = size.abs() * 0.5;
        let mut cube = Self::default();
        for (normal, up) in [
            (Vec3::X, Vec3::Y),
            (Vec3::NEG_X, Vec3::Y),
            (Vec3::Y, Vec3::NEG_Z),
            (Vec3::NEG_Y, Vec3::Z),
            (Vec3::Z, Vec3::Y),
            (Vec3::NEG_Z, Vec3::Y),
        ] {
            cube.add_grid([1, 1], |uv| {
                let Vec2 { x, y } = uv * 2.0 - 1.0;
                ((normal + up.cross(normal) * x + up * y) * half, normal)
            });
        }
        cube
    }

    /// Two triangles that fill the screen with no camera: x and y run from -1 to 1.
    pub fn screen_quad() -> Self {
        let mut quad = Self::default();
        quad.add_grid([1, 1], |uv| ((uv * 2.0 - 1.0).extend(0.0), Vec3::Z));
        quad
    }

    /// A grid in the XZ plane that faces +Y, with `size` and `segments` along X and Z.
    /// u grows along +X and v along -Z.
    ///
    /// Fails with no segments, or with more than 2²⁵ vertices.
    pub fn plane(size: Vec2, segments: [u32; 2]) -> Result<Self> {
        Self::surface("plane", segments, [1, 1], |uv| {
            let Vec2 { x, y } = (uv - 0.5) * size.abs();
            (Vec3::new(x, 0.0, -y), Vec3::Y)
        })
    }

    /// A sphere with `segments` around the Y axis and from pole to pole, such as `[48, 24]`.
    ///
    /// Fails with fewer than `[3, 2]` segments, or with more than 2²⁵ vertices.
    pub fn sphere(radius: f32, segments: [u32; 2]) -> Result<Self> {
        let mut sphere = Self::surface("sphere", segments, [3, 2], |uv| {
            // Mirrored at the equator, so that each pole is exactly one point.
            let ring = (uv.y.min(1.0 - uv.y) * PI).sin();
            let normal = around_y(uv.x) * ring - Vec3::Y * (uv.y * PI).cos();
            (normal * radius.abs(), normal)
        })?;
        // Half of each cell that touches a pole has no area.
        let (row, last) = (segments[0] as usize, sphere.indices.len() / 6);
        let mut corners = 0..;
        sphere.indices.retain(|_| {
            let triangle: usize = corners.next().unwrap_or(0) / 3;
            if triangle.is_multiple_of(2) { triangle / 2 >= row } else { triangle / 2 < last - row }
        });
        Ok(sphere)
    }

    /// A ring around the Y axis, with `segments` around the ring and around its tube, such as
    /// `[48, 16]`. `radius` reaches the middle of the tube.
    ///
    /// Fails with fewer than `[3, 3]` segments, or with more than 2²⁵ vertices.
    pub fn torus(radius: f32, tube_radius: f32, segments: [u32; 2]) -> Result<Self> {
        Self::surface("torus", segments, [3, 3], |uv| {
            let (outward, tube) = (around_y(uv.x), around_y(uv.y));
            let normal = outward * tube.z + Vec3::Y * tube.x;
            (outward * radius.abs() + normal * tube_radius.abs(), normal)
        })
    }

    fn surface(
        name: &str,
        segments: [u32; 2],
        fewest: [u32; 2],
        point: impl Fn(Vec2) -> (Vec3, Vec3),
    ) -> Result<Self> {
        if segments[0] < fewest[0] || segments[1] < fewest[1] {
            fail!(Mesh, "A {name} needs at least {fewest:?} segments, not {segments:?}");
        }
        let vertices: u128 = segments.iter().map(|&count| u128::from(count) + 1).product();
        if vertices > MAX_VERTICES {
            fail!(
                Limit,
                "A {name} of {segments:?} segments has {vertices} vertices, and the limit is \
                 {MAX_VERTICES}; use fewer segments"
            );
        }
        let mut shape = Self::default();
        shape.add_grid(segments, point);
        Ok(shape)
    }

    /// Adds a grid of cells; `point` gives the position and normal at a texture coordinate.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], point: impl Fn(Vec2) -> (Vec3, Vec3)) {
        let first = self.positions.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal) = point(uv);
                self.positions.push(position);
                self.normals.push(normal);
                self.uvs.push(uv);
                if row < rows && column < columns {
                    let low = first + row * (columns + 1) + column;
                    let high = low + columns + 1;
                    self.indices.extend([low, low + 1, high + 1, low, high + 1, high]);
                }
            }
        }
    }
}

/// The direction after `turns` about +Y, from -Z. A whole turn closes exactly, so seams have no gap.
fn around_y(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    Vec3::new(-sin, 0.0, -cos)
}
