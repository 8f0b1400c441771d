//! The files that are timed: rolling terrain, as a scanner or a CAD program would write it.

use std::fs;
use std::path::{Path, PathBuf};

use mini3d::bytemuck::bytes_of;
use mini3d::prelude::*;

/// Makes a file of a grid with this many points along each side.
type Writer = fn(u32) -> Vec<u8>;

/// Writes the files into `folder`, unless an earlier run has.
pub fn generate(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let mut paths = Vec::new();
    for (size, divisor) in [("large", 1), ("medium", 10), ("small", 100)] {
        // With these sides, the large files have 100 MB.
        let kinds: [(_, Writer, u32); 3] =
            [("mesh.stl", stl, 1000), ("mesh.ply", ply_mesh, 1620), ("cloud.ply", ply_cloud, 1925)];
        for (name, write, side) in kinds {
            let path = folder.join(format!("{size}-{name}"));
            if !path.exists() {
                fs::write(&path, write(side / divisor))?;
            }
            paths.push(path);
        }
    }
    Ok(paths)
}

fn point(index: u32, side: u32) -> Vec3 {
    let place = Vec2::new((index % side) as f32, (index / side) as f32) / side as f32 * 20.0;
    place.extend((place.x * 1.3).sin() * (place.y * 0.7).cos())
}

fn triangles(side: u32) -> impl Iterator<Item = [u32; 3]> {
    let cells = (0..side * (side - 1)).filter(move |index| index % side != side - 1);
    cells.flat_map(move |low| [[low, low + 1, low + side + 1], [low, low + side + 1, low + side]])
}

fn stl(side: u32) -> Vec<u8> {
    let mut file = vec![b' '; 80];
    file.extend((triangles(side).count() as u32).to_le_bytes());
    for triangle in triangles(side) {
        let [a, b, c] = triangle.map(|index| point(index, side));
        file.extend(bytes_of(&[(b - a).cross(c - a).normalize(), a, b, c]));
        file.extend([0, 0]);
    }
    file
}

fn ply_header(side: u32, rest: &str) -> Vec<u8> {
    let positions = "property float x\nproperty float y\nproperty float z\n";
    let start = "ply\nformat binary_little_endian 1.0";
    format!("{start}\nelement vertex {}\n{positions}{rest}end_header\n", side * side).into()
}

/// It has no normals, which only mini3d generates.
fn ply_mesh(side: u32) -> Vec<u8> {
    let count = triangles(side).count();
    let faces = format!("element face {count}\nproperty list uchar int vertex_indices\n");
    let mut file = ply_header(side, &faces);
    (0..side * side).for_each(|index| file.extend(bytes_of(&point(index, side))));
    for triangle in triangles(side) {
        file.push(3);
        file.extend(bytes_of(&triangle));
    }
    file
}

fn ply_cloud(side: u32) -> Vec<u8> {
    let normals = ["nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let colors = ["red", "green", "blue"].map(|name| format!("property uchar {name}\n")).concat();
    let mut file = ply_header(side, &(normals + &colors));
    for position in (0..side * side).map(|index| point(index, side)) {
        file.extend(bytes_of(&[position, Vec3::new(position.z, 0.0, 1.0).normalize()]));
        file.extend((position.abs() * 12.0).to_array().map(|value| value as u8));
    }
    file
}
