//! The files that are timed: rolling terrain, written the ways that exporters write meshes.

use std::io::{Result, Write};

use mini3d::glam::{DVec2, DVec3};

/// One input file.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// Positions along each side of an object's grid.
    side: usize,
    objects: usize,
    corners: Corners,
    quads: bool,
    /// Digits after the point, or `None` for as many as a double needs.
    decimals: Option<usize>,
}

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
    Bare,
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
    Case { name: "no-normals", corners: Corners::Bare, ..LARGE },
    Case { name: "flat", side: 700, corners: Corners::Flat, ..LARGE },
    Case { name: "objects", side: 7, objects: 20_000, ..LARGE },
    Case { name: "medium", side: 80, ..LARGE },
    Case { name: "small", side: 20, ..LARGE },
    Case { name: "tiny", side: 3, ..LARGE },
];

impl Case {
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        (0..self.objects).try_for_each(|object| self.write_object(object, out))
    }

    fn write_object(&self, object: usize, out: &mut impl Write) -> Result<()> {
        let (side, count) = (self.side, self.side * self.side);
        let uv = |index: usize| {
            DVec2::new((index % side) as f64, (index / side) as f64) / (side - 1) as f64
        };
        let shift = DVec2::new((object % 150) as f64, (object / 150) as f64) - 0.5;
        let point = |uv: DVec2| {
            let DVec2 { x, y } = (uv + shift) * 20.0;
            DVec3::new(x, (x * 1.3).sin() * (y * 0.7).cos(), -y)
        };
        let normal = |uv: DVec2| {
            let along = |axis: DVec2| point(uv + axis * 1e-5) - point(uv);
            along(DVec2::X).cross(along(DVec2::Y)).normalize()
        };
        // Both orders are their own inverses.
        let is_different = self.corners == Corners::Different;
        let uv_order = |index: usize| {
            if is_different { count - 1 - index } else { index }
        };
        let normal_order = |index: usize| {
            if is_different { index % side * side + index / side } else { index }
        };

        let cells = (0..count - side).filter(|index| index % side != side - 1);
        let faces: Vec<Vec<usize>> = cells
            .map(|low| [low, low + 1, low + side + 1, low + side])
            .flat_map(|[a, b, c, d]| {
                if self.quads { vec![vec![a, b, c, d]] } else { vec![vec![a, b, c], vec![a, c, d]] }
            })
            .collect();

        writeln!(out, "o patch{object}")?;
        for index in 0..count {
            self.write_numbers("v", &point(uv(index)).to_array(), out)?;
        }
        if self.corners != Corners::Bare {
            for index in 0..count {
                self.write_numbers("vt", &uv(uv_order(index)).to_array(), out)?;
            }
            let places: Vec<DVec2> = match self.corners {
                Corners::Flat => faces
                    .iter()
                    .map(|face| (uv(face[0]) + uv(face[1]) + uv(face[2])) / 3.0)
                    .collect(),
                _ => (0..count).map(|index| uv(normal_order(index))).collect(),
            };
            for place in places {
                self.write_numbers("vn", &normal(place).to_array(), out)?;
            }
        }
        for (number, face) in faces.iter().enumerate() {
            write!(out, "f")?;
            for &index in face {
                let [v, vt, vn] = [index, uv_order(index), normal_order(index)]
                    .map(|index| object * count + index + 1);
                match self.corners {
                    Corners::Same | Corners::Different => write!(out, " {v}/{vt}/{vn}"),
                    Corners::Negative => write!(out, " -{0}/-{0}/-{0}", count - index),
                    Corners::Flat => write!(out, " {v}/{vt}/{}", object * faces.len() + number + 1),
                    Corners::Bare => write!(out, " {v}"),
                }?;
            }
            writeln!(out)?;
        }
        Ok(())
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
