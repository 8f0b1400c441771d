//! Boxes, circles, grids and axes, made of lines.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::recorder::Overlay;
use super::stroke::Stroke;
use crate::Bounds;

const CIRCLE_SIDES: usize = 96;

/// A square grid, for [`Overlay::grid`]. The default has 10 cells of one unit on the XZ plane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "GridHelper")]
pub struct Grid {
    /// The centre of the grid.
    pub center: Vec3,
    /// The normal of its plane.
    pub up: Vec3,
    /// The length of a side.
    pub size: f32,
    /// The number of cells along a side.
    pub cells: u16,
    /// How its lines look. By default they are thin, grey and half transparent.
    pub stroke: Stroke,
}

impl Default for Grid {
    fn default() -> Self {
        let stroke = Stroke::new(Vec4::splat(0.5), 1.0);
        Self { center: Vec3::ZERO, up: Vec3::Y, size: 10.0, cells: 10, stroke }
    }
}

impl Overlay {
    /// Adds the twelve edges of `bounds`, moved by a [`Transform`](crate::Transform) or a `Mat4`.
    ///
    /// For a camera's frustum, give the box from -1 to 1 and the inverse of its view-projection.
    #[doc(alias("BoxHelper", "CameraHelper", "cuboid"))]
    pub fn wire_box(
        &mut self,
        bounds: Bounds,
        transform: impl Into<Mat4>,
        stroke: impl Into<Stroke>,
    ) {
        let transform = transform.into();
        let stroke = stroke.into();
        let Bounds { min, max } = bounds;
        let outline = [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)];
        let face = |z| outline.map(|(x, y)| transform.project_point3(Vec3::new(x, y, z)));
        let (back, front) = (face(min.z), face(max.z));
        self.polygon(&back, stroke);
        self.polygon(&front, stroke);
        for (from, to) in back.into_iter().zip(front) {
            self.line(from, to, stroke);
        }
    }

    /// Adds a circle in the scene, around the axis `normal`.
    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32, stroke: impl Into<Stroke>) {
        let (right, forward) = plane_axes(normal);
        let corners: [Vec3; CIRCLE_SIDES] = std::array::from_fn(|corner| {
            let (sin, cos) = (corner as f32 / CIRCLE_SIDES as f32 * TAU).sin_cos();
            center + (right * cos + forward * sin) * radius
        });
        self.polygon(&corners, stroke);
    }

    /// Adds a square grid.
    pub fn grid(&mut self, grid: Grid) {
        let (right, forward) = plane_axes(grid.up);
        let (right, forward) = (right * grid.size / 2.0, forward * grid.size / 2.0);
        let cells = grid.cells.max(1);
        for line in 0..=cells {
            let step = 2.0 * f32::from(line) / f32::from(cells) - 1.0;
            for (across, along) in [(right, forward), (forward, right)] {
                let middle = grid.center + across * step;
                self.line(middle - along, middle + along, grid.stroke);
            }
        }
    }

    /// Adds red, green and blue arrows along the X, Y and Z axes of `transform`.
    #[doc(alias = "AxesHelper")]
    pub fn axes(&mut self, transform: impl Into<Mat4>, length: f32) {
        let transform = transform.into();
        let colors = [[0.95, 0.25, 0.25], [0.3, 0.8, 0.25], [0.25, 0.5, 1.0]];
        let origin = transform.transform_point3(Vec3::ZERO);
        for (axis, color) in Vec3::AXES.into_iter().zip(colors) {
            let tip = transform.transform_point3(axis * length);
            self.arrow(origin, tip, Stroke::new(Vec3::from(color), 2.5));
        }
    }
}

/// Two unit vectors at right angles to `normal`. If that is an axis, they lie along the other two.
fn plane_axes(normal: Vec3) -> (Vec3, Vec3) {
    let rotation = Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y));
    (rotation * Vec3::X, rotation * Vec3::Z)
}
