//! The files that are timed: rolling terrain, as a scanner or a CAD program would write it.

use std::io::{Result, Write};
use std::path::PathBuf;

use bench_common::inputs::{cached_file, grid_triangles};
use mini3d::bytemuck::bytes_of;
use mini3d::glam::{Vec2, Vec3};

struct Kind {
    name: &'static str,
    /// The number of points along each side of the grid that gives a file of 100 MB.
    large_side: u32,
    write: fn(side: u32, out: &mut dyn Write) -> Result<()>,
}

const KINDS: [Kind; 3] = [
    Kind { name: "mesh.stl", large_side: 1000, write: write_stl },
    Kind { name: "mesh.ply", large_side: 1620, write: write_ply_mesh },
    Kind { name: "cloud.ply", large_side: 1925, write: write_ply_cloud },
];

/// The paths of a file of each kind in three sizes.
pub fn generate() -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (size, divisor) in [("large", 1), ("medium", 10), ("small", 100)] {
        for kind in KINDS {
            let name = format!("{size}-{}", kind.name);
            paths.push(cached_file(&name, |out| (kind.write)(kind.large_side / divisor, out))?);
        }
    }
    Ok(paths)
}

fn position(index: u32, side: u32) -> Vec3 {
    let ground = Vec2::new((index % side) as f32, (index / side) as f32) / side as f32 * 20.0;
    let height = (ground.x * 1.3).sin() * (ground.y * 0.7).cos();
    ground.extend(height)
}

fn write_stl(side: u32, out: &mut dyn Write) -> Result<()> {
    const HEADER: [u8; 80] = [b' '; 80];
    const NO_ATTRIBUTE: [u8; 2] = [0; 2];

    let triangle_count = grid_triangles(side).count() as u32;
    out.write_all(&HEADER)?;
    out.write_all(&triangle_count.to_le_bytes())?;
    for triangle in grid_triangles(side) {
        let [a, b, c] = triangle.map(|index| position(index, side));
        let normal = (b - a).cross(c - a).normalize();
        out.write_all(bytes_of(&[normal, a, b, c]))?;
        out.write_all(&NO_ATTRIBUTE)?;
    }
    Ok(())
}

/// Writes a PLY header as far as the properties of a vertex's position.
fn start_ply_header(side: u32, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    writeln!(out, "element vertex {}", side * side)?;
    writeln!(out, "property float x\nproperty float y\nproperty float z")
}

/// This file has no normals. Only mini3d generates them.
fn write_ply_mesh(side: u32, out: &mut dyn Write) -> Result<()> {
    start_ply_header(side, out)?;
    writeln!(out, "element face {}", grid_triangles(side).count())?;
    writeln!(out, "property list uchar int vertex_indices\nend_header")?;
    for index in 0..side * side {
        out.write_all(bytes_of(&position(index, side)))?;
    }
    for triangle in grid_triangles(side) {
        out.write_all(&[triangle.len() as u8])?;
        out.write_all(bytes_of(&triangle))?;
    }
    Ok(())
}

fn write_ply_cloud(side: u32, out: &mut dyn Write) -> Result<()> {
    start_ply_header(side, out)?;
    writeln!(out, "property float nx\nproperty float ny\nproperty float nz")?;
    writeln!(out, "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header")?;
    for index in 0..side * side {
        let position = position(index, side);
        let normal = Vec3::new(position.z, 0.0, 1.0).normalize();
        let color = (position.abs() * 12.0).to_array().map(|channel| channel as u8);
        out.write_all(bytes_of(&[position, normal]))?;
        out.write_all(&color)?;
    }
    Ok(())
}
