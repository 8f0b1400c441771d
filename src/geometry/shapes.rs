//! Ready-made shapes. Most are parametric surfaces: a grid over the texture coordinates, with a
//! function that gives the position and normal at each.
//!
//! All are centred on the origin and counter-clockwise from outside. Negative sizes count as
//! positive.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, Vec2, Vec3};

use super::data::Geometry;
use crate::error::{Result, fail};

/// The most vertices in a shape: twice those of a 4096 × 4096 plane.
const MAX_VERTICES: u128 = 1 << 25;

/// Which ends of a grid shrink to a point.
#[derive(PartialEq)]
enum Poles {
    Top,
    Both,
}

impl Geometry {
    /// A cube with sides of length `size`. Each face has its own normal and shows the whole
    /// texture.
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
            let right = up.cross(normal);
            cube.add_grid([1, 1], |uv| {
                let Vec2 { x, y } = uv * 2.0 - 1.0;
                ((normal + right * x + up * y) * half, normal)
            });
        }
        cube
    }

    /// Two triangles from -1 to 1 in x and y. Drawn with no camera, they fill the viewport.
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
        Self::parametric("plane", segments, [1, 1], |uv| {
            let Vec2 { x, y } = (uv - 0.5) * size.abs();
            (Vec3::new(x, 0.0, -y), Vec3::Y)
        })
    }

    /// A sphere with `segments` around the Y axis and from pole to pole, such as `[48, 24]`.
    ///
    /// Fails with fewer than `[3, 2]` segments, or with more than 2²⁵ vertices.
    pub fn sphere(radius: f32, segments: [u32; 2]) -> Result<Self> {
        let mut sphere = Self::parametric("sphere", segments, [3, 2], |uv| {
            // sin(π) is not quite 0 in `f32`, so the angle is measured from the nearer pole.
            let ring_radius = (uv.y.min(1.0 - uv.y) * PI).sin();
            let normal = around_y(uv.x) * ring_radius - Vec3::Y * (uv.y * PI).cos();
            (normal * radius.abs(), normal)
        })?;
        sphere.remove_degenerate_triangles(segments[0], Poles::Both);
        Ok(sphere)
    }

    /// A ring around the Y axis, with `segments` around the ring and around its tube, such as
    /// `[48, 16]`. `radius` is measured from the axis to the middle of the tube.
    ///
    /// Fails with fewer than `[3, 3]` segments, or with more than 2²⁵ vertices.
    pub fn torus(radius: f32, tube_radius: f32, segments: [u32; 2]) -> Result<Self> {
        Self::parametric("torus", segments, [3, 3], |uv| {
            let outward = around_y(uv.x);
            let around_tube = around_y(uv.y);
            let normal = outward * around_tube.z + Vec3::Y * around_tube.x;
            (outward * radius.abs() + normal * tube_radius.abs(), normal)
        })
    }

    /// A closed cylinder along the Y axis, with `segments` around it, such as 32.
    ///
    /// Fails with fewer than 3 segments, or with more than 2²⁵ vertices.
    pub fn cylinder(radius: f32, height: f32, segments: u32) -> Result<Self> {
        // The side has two rings of vertices, and each cap has one.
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
        // The normal has no single direction at the tip, so the triangles there look faceted.
        // Dividing the side into rows keeps them small.
        const ROWS: u32 = 8;
        check_rings("cone", segments, ROWS + 2)?;
        let (radius, height) = (radius.abs(), height.abs());
        // The outward and upward components of the side's normal.
        let slope = Vec2::new(height, radius).as_dvec2().normalize_or(DVec2::X).as_vec2();
        let mut cone = Self::default();
        cone.add_grid([segments, ROWS], |uv| {
            let outward = around_y(uv.x);
            let position = outward * radius * (1.0 - uv.y) + Vec3::Y * (uv.y - 0.5) * height;
            (position, outward * slope.x + Vec3::Y * slope.y)
        });
        cone.remove_degenerate_triangles(segments, Poles::Top);
        cone.add_cap(radius, height, Vec3::NEG_Y, segments);
        Ok(cone)
    }

    /// A cylinder of `length` along the Y axis with a hemisphere at each end, so its height is
    /// `length + 2 * radius`. `segments` go around the axis and up each hemisphere, such as
    /// `[32, 8]`.
    ///
    /// Fails with fewer than `[3, 1]` segments, or with more than 2²⁵ vertices.
    pub fn capsule(radius: f32, length: f32, segments: [u32; 2]) -> Result<Self> {
        let [columns, cap_rows] = segments;
        check_segments("capsule", segments, [3, 1])?;
        // The row in the middle is the cylinder.
        let rows = 2 * cap_rows + 1;
        let (radius, length) = (radius.abs(), length.abs());
        let mut capsule = Self::parametric("capsule", [columns, rows], [3, 1], |uv| {
            let row = (uv.y * rows as f32).round();
            let pole = if row > cap_rows as f32 { Vec3::Y } else { Vec3::NEG_Y };
            let polar_angle = row.min(rows as f32 - row) / cap_rows as f32 * FRAC_PI_2;
            let normal = around_y(uv.x) * polar_angle.sin() + pole * polar_angle.cos();
            (normal * radius + pole * length / 2.0, normal)
        })?;
        capsule.remove_degenerate_triangles(columns, Poles::Both);

        // v follows the distance along the outline, so that a texture is not stretched.
        let outline = length + PI * radius;
        if outline > 0.0 {
            for uv in &mut capsule.uvs {
                let polar_angle = uv.y.min(1.0 - uv.y) * rows as f32 / cap_rows as f32 * FRAC_PI_2;
                let from_pole = polar_angle * radius / outline;
                uv.y = if uv.y > 0.5 { 1.0 - from_pole } else { from_pole };
            }
        }
        Ok(capsule)
    }

    /// A shape that is one grid. `name` and `min_segments` are for checking `segments`.
    fn parametric(
        name: &str,
        segments: [u32; 2],
        min_segments: [u32; 2],
        point: impl Fn(Vec2) -> (Vec3, Vec3),
    ) -> Result<Self> {
        check_segments(name, segments, min_segments)?;
        let mut shape = Self::default();
        shape.add_grid(segments, point);
        Ok(shape)
    }

    /// Adds the disc that closes a shape of `height` on the side that `normal` points to.
    fn add_cap(&mut self, radius: f32, height: f32, normal: Vec3, segments: u32) {
        let center = self.positions.len() as u32;
        let rim = (0..segments).map(|segment| around_y(segment as f32 / segments as f32));
        for outward in [Vec3::ZERO].into_iter().chain(rim) {
            self.positions.push(outward * radius + normal * height / 2.0);
            self.normals.push(normal);
            self.uvs.push(Vec2::new(outward.x, -outward.z * normal.y) * 0.5 + 0.5);
        }
        for segment in 0..segments {
            let this = center + 1 + segment;
            let next = center + 1 + (segment + 1) % segments;
            let triangle = if normal.y > 0.0 { [center, this, next] } else { [center, next, this] };
            self.indices.extend(triangle);
        }
    }

    /// At a pole, one of the two triangles in each cell of a grid has no area. This removes those.
    fn remove_degenerate_triangles(&mut self, columns: u32, poles: Poles) {
        let cells: &[[u32; 6]] = self.indices.as_chunks().0;
        let columns = columns as usize;
        let mut kept = Vec::with_capacity(self.indices.len());
        for (index, cell) in cells.iter().enumerate() {
            let (lower, upper) = cell.split_at(3);
            let is_at_bottom_pole = poles == Poles::Both && index < columns;
            let is_at_top_pole = index >= cells.len() - columns;
            if !is_at_bottom_pole {
                kept.extend(lower);
            }
            if !is_at_top_pole {
                kept.extend(upper);
            }
        }
        self.indices = kept;
    }

    /// Adds a grid of cells, row by row from the bottom. `point` gives the position and normal at a
    /// texture coordinate.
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

fn check_segments(name: &str, segments: [u32; 2], min_segments: [u32; 2]) -> Result<()> {
    if segments[0] < min_segments[0] || segments[1] < min_segments[1] {
        fail!(Mesh, "A {name} needs at least {min_segments:?} segments, not {segments:?}");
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

/// The direction -Z, rotated about +Y by a fraction of a full turn. 1 gives exactly the same as 0,
/// so that seams have no gap.
fn around_y(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    Vec3::new(-sin, 0.0, -cos)
}
