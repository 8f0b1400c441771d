//! The files that are timed: rolling terrain, in the forms in which exporters write meshes.

use std::io::{Result, Write};

use bench_common::inputs::{grid_quads, grid_triangles};
use mini3d::glam::{DVec2, DVec3};

/// One input file.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// Positions along each side of an object's grid.
    side: u32,
    objects: u32,
    corners: Corners,
    quads: bool,
    /// Digits after the point, or `None` for as many as a double needs.
    decimals: Option<usize>,
}

/// How the corners of a face are written.
#[derive(Clone, Copy, PartialEq)]
enum Corners {
    /// `1/1/1`
    Same,
    /// `1/7/9`: each attribute is listed in an order of its own.
    Different,
    /// `-1/-1/-1`
    Negative,
    /// `1/1/9`, with one normal per face.
    Flat,
    /// `1`
    PositionOnly,
}

const LARGE: Case = Case {
    name: "large",
    side: 1000,
    objects: 1,
    corners: Corners::Same,
    quads: false,
    decimals: Some(6),
};

pub const CASES: [Case; 12] = [
    LARGE,
    Case { name: "tenth", side: 316, ..LARGE },
    Case { name: "own-indices", corners: Corners::Different, ..LARGE },
    Case { name: "negative", corners: Corners::Negative, ..LARGE },
    Case { name: "long-numbers", side: 700, decimals: None, ..LARGE },
    Case { name: "quads", quads: true, ..LARGE },
    Case { name: "no-normals", corners: Corners::PositionOnly, ..LARGE },
    Case { name: "flat", side: 700, corners: Corners::Flat, ..LARGE },
    Case { name: "objects", side: 7, objects: 20_000, ..LARGE },
    Case { name: "medium", side: 80, ..LARGE },
    Case { name: "small", side: 20, ..LARGE },
    Case { name: "tiny", side: 3, ..LARGE },
];

impl Case {
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let faces: Vec<Vec<u32>> = if self.quads {
            grid_quads(self.side).map(Vec::from).collect()
        } else {
            grid_triangles(self.side).map(Vec::from).collect()
        };
        for object in 0..self.objects {
            writeln!(out, "o patch{object}")?;
            self.write_attributes(object, &faces, out)?;
            self.write_faces(object, &faces, out)?;
        }
        Ok(())
    }

    fn write_attributes(
        &self,
        object: u32,
        faces: &[Vec<u32>],
        out: &mut impl Write,
    ) -> Result<()> {
        for point in 0..self.point_count() {
            self.write_numbers("v", position(object, self.uv(point)).as_ref(), out)?;
        }
        if self.corners == Corners::PositionOnly {
            return Ok(());
        }
        for point in 0..self.point_count() {
            self.write_numbers("vt", self.uv(self.uv_index(point)).as_ref(), out)?;
        }
        if self.corners == Corners::Flat {
            for face in faces {
                let center = (self.uv(face[0]) + self.uv(face[1]) + self.uv(face[2])) / 3.0;
                self.write_numbers("vn", normal(object, center).as_ref(), out)?;
            }
        } else {
            for point in 0..self.point_count() {
                let uv = self.uv(self.normal_index(point));
                self.write_numbers("vn", normal(object, uv).as_ref(), out)?;
            }
        }
        Ok(())
    }

    fn write_faces(&self, object: u32, faces: &[Vec<u32>], out: &mut impl Write) -> Result<()> {
        // Indices start at 1, and continue from one object to the next.
        let first_point = object * self.point_count() + 1;
        let first_face = object * faces.len() as u32 + 1;
        for (face_number, face) in (first_face..).zip(faces) {
            write!(out, "f")?;
            for &point in face {
                let v = first_point + point;
                let vt = first_point + self.uv_index(point);
                let vn = first_point + self.normal_index(point);
                match self.corners {
                    Corners::Same | Corners::Different => write!(out, " {v}/{vt}/{vn}")?,
                    Corners::Negative => {
                        write!(out, " -{0}/-{0}/-{0}", self.point_count() - point)?
                    }
                    Corners::Flat => write!(out, " {v}/{vt}/{face_number}")?,
                    Corners::PositionOnly => write!(out, " {v}")?,
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// The number of points in one object's grid.
    fn point_count(&self) -> u32 {
        self.side * self.side
    }

    fn uv(&self, point: u32) -> DVec2 {
        let cell = DVec2::new(f64::from(point % self.side), f64::from(point / self.side));
        cell / f64::from(self.side - 1)
    }

    /// Where a point stands among the `vt` lines. This order is its own inverse.
    fn uv_index(&self, point: u32) -> u32 {
        match self.corners {
            Corners::Different => self.point_count() - 1 - point,
            _ => point,
        }
    }

    /// Where a point stands among the `vn` lines. This order is its own inverse.
    fn normal_index(&self, point: u32) -> u32 {
        match self.corners {
            Corners::Different => point % self.side * self.side + point / self.side,
            _ => point,
        }
    }

    fn write_numbers(&self, keyword: &str, numbers: &[f64], out: &mut impl Write) -> Result<()> {
        write!(out, "{keyword}")?;
        for number in numbers {
            match self.decimals {
                Some(decimals) => write!(out, " {number:.decimals$}")?,
                None => write!(out, " {number}")?,
            }
        }
        writeln!(out)
    }
}

/// The objects are square patches of one landscape, which lie side by side.
fn position(object: u32, uv: DVec2) -> DVec3 {
    const PATCHES_PER_ROW: u32 = 150;
    let patch =
        DVec2::new(f64::from(object % PATCHES_PER_ROW), f64::from(object / PATCHES_PER_ROW));
    let DVec2 { x, y } = (uv + (patch - 0.5)) * 20.0;
    DVec3::new(x, (x * 1.3).sin() * (y * 0.7).cos(), -y)
}

/// The landscape's normal, by finite differences.
fn normal(object: u32, uv: DVec2) -> DVec3 {
    let tangent = |axis: DVec2| position(object, uv + axis * 1e-5) - position(object, uv);
    tangent(DVec2::X).cross(tangent(DVec2::Y)).normalize()
}
