//! Ready-made shapes, centred on the origin and counter-clockwise from outside.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, Vec2, Vec3};

use super::data::Geometry;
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
        sphere.remove_collapsed_triangles(segments[0], [true, true]);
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

    /// A closed cylinder along the Y axis, with `segments` around it, such as 32.
    ///
    /// Fails with fewer than 3 segments, or with more than 2²⁵ vertices.
    pub fn cylinder(radius: f32, height: f32, segments: u32) -> Result<Self> {
        check_rings("cylinder", segments, 4)?;
        let (radius, height) = (radius.abs(), height.abs());
        let mut cylinder = Self::default();
        cylinder.add_grid([segments, 1], |uv| {
            let outward = around_y(uv.x);
            (outward * radius + Vec3::Y * (uv.y - 0.5) * height, outward)
        });
        cylinder.add_cap(radius, height, Vec3::NEG_Y, segments);
        cylinder.add_cap(radius, height, Vec3::Y, segments);
        Ok(cylinder)
    }

    /// A closed cone whose tip points along +Y, with `segments` around it, such as 32.
    ///
    /// Fails with fewer than 3 segments, or with more than 2²⁵ vertices.
    pub fn cone(radius: f32, height: f32, segments: u32) -> Result<Self> {
        // The normal has no one direction at the tip. Rings keep the facets that this causes small.
        const RINGS: u32 = 8;
        check_rings("cone", segments, RINGS + 2)?;
        let (radius, height) = (radius.abs(), height.abs());
        let slope = Vec2::new(height, radius).as_dvec2().normalize_or(DVec2::X).as_vec2();
        let mut cone = Self::default();
        cone.add_grid([segments, RINGS], |uv| {
            let outward = around_y(uv.x);
            let position = outward * radius * (1.0 - uv.y) + Vec3::Y * (uv.y - 0.5) * height;
            (position, outward * slope.x + Vec3::Y * slope.y)
        });
        cone.remove_collapsed_triangles(segments, [false, true]);
        cone.add_cap(radius, height, Vec3::NEG_Y, segments);
        Ok(cone)
    }

    /// A cylinder of `length` along the Y axis with half a sphere at each end, so its height is
    /// `length + 2 * radius`. `segments` go around the axis and up each end, such as `[32, 8]`.
    ///
    /// Fails with fewer than `[3, 1]` segments, or with more than 2²⁵ vertices.
    pub fn capsule(radius: f32, length: f32, segments: [u32; 2]) -> Result<Self> {
        let [columns, end_rows] = segments;
        check_segments("capsule", segments, [3, 1])?;
        let rows = 2 * end_rows + 1;
        let (radius, length) = (radius.abs(), length.abs());
        let mut capsule = Self::surface("capsule", [columns, rows], [3, 1], |uv| {
            let row = (uv.y * rows as f32).round();
            let side = if row > end_rows as f32 { Vec3::Y } else { Vec3::NEG_Y };
            let from_pole = row.min(rows as f32 - row) / end_rows as f32 * FRAC_PI_2;
            let normal = around_y(uv.x) * from_pole.sin() + side * from_pole.cos();
            (normal * radius + side * length / 2.0, normal)
        })?;
        capsule.remove_collapsed_triangles(columns, [true, true]);

        // v follows the distance along the outline, so that a texture is not stretched.
        let outline = length + PI * radius;
        if outline > 0.0 {
            for uv in &mut capsule.uvs {
                let from_pole = uv.y.min(1.0 - uv.y) * rows as f32 / end_rows as f32 * FRAC_PI_2;
                let share = from_pole * radius / outline;
                uv.y = if uv.y > 0.5 { 1.0 - share } else { share };
            }
        }
        Ok(capsule)
    }

    fn surface(
        name: &str,
        segments: [u32; 2],
        fewest: [u32; 2],
        point: impl Fn(Vec2) -> (Vec3, Vec3),
    ) -> Result<Self> {
        check_segments(name, segments, fewest)?;
        let mut shape = Self::default();
        shape.add_grid(segments, point);
        Ok(shape)
    }

    /// Adds the disc that closes a shape of `height` on the side that `normal` points to.
    fn add_cap(&mut self, radius: f32, height: f32, normal: Vec3, segments: u32) {
        let centre = self.positions.len() as u32;
        let rim = (0..segments).map(|segment| around_y(segment as f32 / segments as f32));
        for outward in [Vec3::ZERO].into_iter().chain(rim) {
            self.positions.push(outward * radius + normal * height / 2.0);
            self.normals.push(normal);
            self.uvs.push(Vec2::new(outward.x, -outward.z * normal.y) * 0.5 + 0.5);
        }
        for segment in 0..segments {
            let this = centre + 1 + segment;
            let next = centre + 1 + (segment + 1) % segments;
            let triangle = if normal.y > 0.0 { [centre, this, next] } else { [centre, next, this] };
            self.indices.extend(triangle);
        }
    }

    /// Where the bottom or the top of a grid closes to a point, one triangle of each cell there has
    /// no area. This removes those.
    fn remove_collapsed_triangles(&mut self, columns: u32, [bottom, top]: [bool; 2]) {
        let cells: &[[u32; 6]] = self.indices.as_chunks().0;
        let columns = columns as usize;
        let mut kept = Vec::with_capacity(self.indices.len());
        for (index, cell) in cells.iter().enumerate() {
            if !(bottom && index < columns) {
                kept.extend(&cell[..3]);
            }
            if !(top && index >= cells.len() - columns) {
                kept.extend(&cell[3..]);
            }
        }
        self.indices = kept;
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

fn check_segments(name: &str, segments: [u32; 2], fewest: [u32; 2]) -> Result<()> {
    if segments[0] < fewest[0] || segments[1] < fewest[1] {
        fail!(Mesh, "A {name} needs at least {fewest:?} segments, not {segments:?}");
    }
    check_vertices(name, segments.iter().map(|&count| u128::from(count) + 1).product())
}

/// Checks a shape that has `rings` rings of vertices, each of `segments` segments.
fn check_rings(name: &str, segments: u32, rings: u32) -> Result<()> {
    if segments < 3 {
        fail!(Mesh, "A {name} needs at least 3 segments, not {segments}");
    }
    check_vertices(name, (u128::from(segments) + 1) * u128::from(rings))
}

fn check_vertices(name: &str, vertices: u128) -> Result<()> {
    if vertices > MAX_VERTICES {
        fail!(
            Limit,
            "This {name} would have {vertices} vertices, and the limit is {MAX_VERTICES}; \
             use fewer segments"
        );
    }
    Ok(())
}

/// The direction after `turns` about +Y, from -Z. A whole turn closes exactly, so seams have no gap.
fn around_y(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    Vec3::new(-sin, 0.0, -cos)
}
