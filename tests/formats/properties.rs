//! What holds for every file, tried on seeded random ones.

use mini3d::LoadOptions;
use mini3d::prelude::*;

use crate::*;

pub fn assert_valid_or_refused(file: &[u8]) {
    if let Ok(data) = ModelData::decode(file) {
        assert_valid(&data);
        data.bounds();
    }
}

#[test]
fn a_damaged_file_gives_a_valid_model_or_an_error() {
    let mut random = fastrand::Rng::with_seed(3);
    for whole in [
        stl::TEXT.into(),
        stl::binary(b"solid COLOR=1234", &[([Vec3::X, Vec3::Y, Vec3::Z], 9); 2]),
        ply::square().into(),
        ply::binary_square(true),
        #[cfg(feature = "gltf")]
        gltf::Gltf::rich().glb(),
    ] {
        for _ in 0..2000 {
            let mut file: Vec<u8> = whole.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..file.len());
                match random.u8(..4) {
                    0 => _ = file.remove(at),
                    1 => file.insert(at, random.choice(*b"0129 -.e\n").unwrap()),
                    2 => file[at] = random.choice([0, 0x7F, 0xFF]).unwrap(),
                    _ => file[at] = random.u8(..),
                }
            }
            assert_valid_or_refused(&file);
        }
    }
}

#[test]
fn random_triangles_come_back_from_every_format_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut point = || Vec3::from([(); 3].map(|()| random.f32() * 20.0 - 10.0));
    let written: Vec<[Vec3; 3]> = (0..33_000).map(|_| [point(), point(), point()]).collect();
    let facets: Vec<_> = written.iter().map(|&corners| (corners, 0)).collect();

    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\n\
         property float z\nelement face {}\nproperty list uint uint vertex_indices\nend_header\n",
        3 * written.len(),
        written.len()
    );
    let faces: Vec<_> =
        (0..written.len() as u32).map(|it| [3, 3 * it, 3 * it + 1, 3 * it + 2]).collect();
    let (points, faces) =
        (mini3d::bytemuck::cast_slice(&written), mini3d::bytemuck::cast_slice(&faces));
    for file in [stl::binary(b"", &facets), [header.as_bytes(), points, faces].concat()] {
        let [one, three] = [1, 3].map(|threads| {
            let options = LoadOptions { threads, ..Default::default() };
            let progress = options.progress.clone();
            let data = ModelData::decode_with(&file, options, |_| None).unwrap();
            assert_eq!(progress.fraction(), 1.0);
            data
        });
        assert!(one == three && triangles(&one) == written);
    }
}
