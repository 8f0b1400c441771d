//! Where the ground is: in the picture, by `height_at` and by `hit`.

use fastrand::Rng;
use mini3d::image::{ImageBuffer, Luma};
use mini3d::prelude::*;

use crate::scenery::*;
use crate::support::{assert_error, context, test};

#[test]
fn all_sixteen_bits_show_at_known_pixels() {
    let gl = context(8, 4);
    let level = |x: u32, z: u32| match (x, z) {
        (0, 0) => 0,
        (7, 3) => 65_535,
        _ => (40_000 + x + 8 * z) as u16,
    };
    let image = ImageBuffer::from_fn(8, 4, |x, z| Luma([level(x, z)]));
    let map = HeightMap::from_image_with(&image.into(), NoData::None).unwrap();
    // Each inner sample lies under the centre of a pixel.
    let mut terrain = terrain_of(&gl, &map, Vec2::new(7.0, 3.0), 100.0);
    terrain.pixel_error = 0.0;
    let seen = Probe::new(&gl, "v_Height").draw(&gl, &terrain, &from_above(&gl, 4.0));
    for (x, z) in (1..7).flat_map(|x| [(x, 1), (x, 2)]) {
        let found = seen(x, z).unwrap() * 65_535.0;
        assert!((found - f32::from(level(x, z))).abs() < 0.25, "{found} at {x}, {z}");
    }
}

#[test]
fn a_map_of_metres_fills_its_height_range_or_keeps_its_units() {
    let gl = context(4, 4);
    let map = map_of((5, 3), |x, z| 400.0 + 100.0 * x as f32 + z as f32);
    let stretched = terrain_of(&gl, &map, Vec2::new(8.0, 2.0), 2.01);
    for (x, z, wanted) in [(-4.0, -1.0, 0.0), (4.0, 1.0, 2.01), (1.0, 0.5, 1.2575)] {
        assert!((stretched.height_at(x, z).unwrap() - wanted).abs() < 1e-5);
    }
    for (x, z) in [(4.01, 0.0), (0.0, -1.01), (f32::NAN, 0.0), (f32::INFINITY, 0.0)] {
        assert_eq!(stretched.height_at(x, z), None);
    }

    let true_to_life = TerrainOptions { heights: Some(map.range()), ..Default::default() };
    let terrain = Terrain::new(&gl, &map, true_to_life).unwrap();
    assert!((terrain.height_at(0.0, 0.0).unwrap() - 601.0).abs() < 1e-3);
    assert_eq!(terrain.bounds().size(), Vec3::new(100.0, 402.0, 50.0));
}

#[test]
fn default_heights_depend_on_shape_and_not_on_units_or_resolution() {
    let gl = context(4, 4);
    let top = |map: &HeightMap| Terrain::new(&gl, map, Default::default()).unwrap().bounds().max.y;
    let map = hills((129, 129));
    let metres = map_of((129, 129), |x, z| 500.0 + 977.0 * map.get(x, z).unwrap());
    assert!((2.0..20.0).contains(&top(&map)), "{}", top(&map));
    assert!((top(&metres) / top(&map) - 1.0).abs() < 0.001);
    assert!((top(&hills((513, 513))) / top(&map) - 1.0).abs() < 0.01);
}

#[test]
fn hits_agree_with_the_picture_under_any_transform() {
    let gl = context(64, 48);
    let mut probe = Probe::new(&gl, "distance(v_Position, u_Eye) / 200.0");
    let mut rng = Rng::with_seed(4);
    let map = map_of((14, 23), |_, _| rng.f32());
    let mut terrain = terrain_of(&gl, &map, Vec2::new(20.0, 30.0), 2.0);
    terrain.pixel_error = 0.0;
    let (mut hits, mut wrong) = (0, 0);
    for _ in 0..24 {
        let scale = random_vec3(&mut rng);
        terrain.transform = Transform {
            position: random_vec3(&mut rng) * 50.0,
            rotation: Quat::from_scaled_axis(random_vec3(&mut rng) * 2.0),
            scale: scale + scale.signum() * 0.5,
        };
        // From above, beside and below.
        let centre = terrain.bounds().center();
        let camera = camera(&gl, centre + random_vec3(&mut rng).normalize() * 12.0, centre);
        let seen = probe.draw(&gl, &terrain, &camera);
        for (x, y) in all_pixels(&gl) {
            let hit = terrain.hit(ray_at(&gl, &camera, x, y));
            hits += u32::from(hit.is_some());
            wrong += u32::from(match (hit, seen(x, y)) {
                (Some(hit), Some(seen)) => {
                    (hit.distance - seen * 200.0).abs() > 0.01 * hit.distance
                }
                (hit, seen) => hit.is_some() != seen.is_some(),
            });
        }
    }
    // A rasteriser rounds corners to a fraction of a pixel, which moves outlines a little.
    assert!(hits > 30_000 && wrong < hits / 100, "{wrong} of {hits}");
}

#[test]
fn hits_lie_at_height_at_and_no_ray_slips_through() {
    let gl = context(4, 4);
    let mut rng = Rng::with_seed(5);
    let mut terrain =
        terrain_of(&gl, &map_of((41, 21), |_, _| rng.f32()), Vec2::new(40.0, 20.0), 3.0);
    terrain.transform.position = Vec3::new(100.0, -7.0, 0.0);
    for round in 0..4000 {
        // Half of the rays run along the lines of the grid, and through its corners.
        let mut place = || {
            Some(random_vec3(&mut rng) * 10.0)
                .map(|it| if round % 2 == 0 { it.round() } else { it })
        };
        let [from, to] = [(place(), 4.0), (place(), -1.0)]
            .map(|(it, y)| it.unwrap().with_y(y) + terrain.transform.position);
        let hit = terrain.hit(Ray { origin: from, direction: (to - from).normalize() }).unwrap();
        assert!((terrain.height_at(hit.point.x, hit.point.z).unwrap() - hit.point.y).abs() < 1e-3);
        assert!(hit.normal.is_normalized() && hit.normal.y > 0.0);
        let before = from.lerp(hit.point, rng.f32() * 0.99);
        assert!(before.y > terrain.height_at(before.x, before.z).unwrap() - 1e-3);
    }
}

#[test]
fn flat_ground_and_odd_rays() {
    let gl = context(8, 8);
    let mut terrain = terrain_of(&gl, &map_of((9, 9), |_, _| 7.0), Vec2::splat(10.0), 0.0);
    let hit = |origin, direction| terrain.hit(Ray { origin, direction });
    let slanted = hit(Vec3::new(-3.0, 4.0, 0.0), Vec3::new(0.6, -0.8, 0.0)).unwrap();
    assert!((slanted.distance - 5.0).abs() < 1e-5 && slanted.normal == Vec3::Y);
    for direction in [Vec3::Y, Vec3::X, Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        assert_eq!(hit(Vec3::Y, direction), None);
    }
    assert!(terrain.height_at(1.0, 1.0).unwrap().abs() < 1e-6);

    terrain.transform.scale = Vec3::ZERO;
    assert_eq!(terrain.height_at(0.0, 0.0), None);
    assert_eq!(triangles(&gl, &terrain, &from_above(&gl, 10.0)), 0);
}

#[test]
fn impossible_settings_are_named() {
    let gl = context(8, 8);
    let map = hills((4, 4));
    for size in [Vec2::ZERO, Vec2::new(1.0, -1.0), Vec2::NAN, Vec2::new(1.0, f32::INFINITY)] {
        assert_error(
            Terrain::new(&gl, &map, TerrainOptions { size: Some(size), heights: None }),
            "size is",
        );
    }
    for heights in [1.0..=0.0, 0.0..=f32::NAN, f32::MIN..=f32::MAX] {
        assert_error(
            Terrain::new(&gl, &map, TerrainOptions { size: None, heights: Some(heights) }),
            "heights are",
        );
    }
    let (mut terrain, camera) = (terrain_of(&gl, &map, Vec2::ONE, 1.0), from_above(&gl, 1.0));
    assert_error(terrain.render(&Camera { position: Vec3::NAN, ..camera }), "cannot be drawn");
    assert_error(terrain.render_with(&mut crate::support::flat(&gl), &camera), "VERTEX_SHADER");
    terrain.pixel_error = -1.0;
    assert_error(terrain.render(&camera), "`pixel_error` is -1");
    terrain.pixel_error = 1.0;
    terrain.style.cliff_color.x = f32::NAN;
    assert_error(terrain.render(&camera), "not finite");
}

#[test]
fn a_side_can_be_as_long_as_the_device_allows() {
    let gl = context(32, 4);
    let limit = gl.capabilities().max_texture_size.min(HeightMap::MAX_SIDE);
    let terrain = terrain_of(&gl, &map_of((limit, 2), |x, _| x as f32), Vec2::new(32.0, 4.0), 1.0);
    let seen = Probe::new(&gl, "v_Height").draw(&gl, &terrain, &from_above(&gl, 4.0));
    assert!((seen(23, 1).unwrap() - 23.5 / 32.0).abs() < 1e-3);

    let longer = HeightMap::from_floats((limit + 1, 2), vec![0.0; limit as usize * 2 + 2]);
    assert_error(
        longer.and_then(|map| Terrain::new(&gl, &map, Default::default())),
        &format!("limit is {limit}"),
    );
}
