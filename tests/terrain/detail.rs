//! The level of detail: no holes, no jumps, and a cost that follows the screen.

use fastrand::Rng;
use mini3d::prelude::*;

use crate::scenery::*;
use crate::support::{context, test};

/// Sizes that fill the hierarchy's square, just miss it, just pass it, and are thin.
const SIZES: [(u32, u32); 8] =
    [(129, 129), (128, 128), (130, 67), (75, 201), (2, 2), (3, 2), (2, 90), (300, 3)];

/// Seen from above, a mesh without cracks or folds covers each pixel exactly once.
#[test]
fn the_mesh_of_any_view_covers_the_map_exactly_once() {
    let gl = context(97, 89);
    // The mesh is the camera's, but this shader lays it flat over the whole screen.
    let flattened = Terrain::VERTEX_SHADER.replace(
        "u_MapToClip * point",
        "vec4(point.xz / (u_MapSize - 1.0) * vec2(2, -2) + vec2(-1, 1), 0, 1)",
    );
    let mut shader =
        Shader::new(&gl, &flattened, "void main() { gl_FragColor = vec4(0.2); }").unwrap();
    gl.set_state(RenderState {
        depth_test: Some(Compare::Always),
        blend: Some(Blend::ADD),
        ..Default::default()
    });
    let mut rng = Rng::with_seed(1);
    for size in SIZES {
        let mut terrain = terrain_of(&gl, &hills(size), Vec2::splat(10.0), 2.0);
        for _ in 0..4 {
            let mut camera = camera(&gl, Vec3::Y * 7.0 + random_vec3(&mut rng) * 3.0, Vec3::ZERO);
            camera.lens = Projection::Perspective { fov_y: 2.8 };
            terrain.pixel_error = rng.f32() * 0.2;
            gl.clear(Vec4::ZERO);
            terrain.render_with(&mut shader, &camera).unwrap();
            assert!(gl.read_pixels().unwrap().iter().all(|&channel| channel == 51), "{size:?}");
        }
    }
}

#[test]
fn no_background_shows_through_the_ground_from_many_cameras() {
    let gl = context(96, 64);
    let (mut rng, mut checked) = (Rng::with_seed(2), 0);
    for (size, rough) in SIZES.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let map = if rough { map_of(size, |_, _| rng.f32().powi(9)) } else { hills(size) };
        let mut terrain = terrain_of(&gl, &map, Vec2::new(60.0, 40.0), 8.0);
        for _ in 0..8 {
            // A coarse mesh would have wide cracks.
            terrain.pixel_error = [0.5, 1.0, 4.0, 16.0][rng.u32(..4) as usize];
            let place = random_vec3(&mut rng) * 19.0;
            let eye = place.with_y(8.1 + 30.0 * rng.f32().powi(4));
            let mut camera = camera(&gl, eye, (random_vec3(&mut rng) * 19.0).with_y(0.0));
            camera.rotation *= Quat::from_rotation_z(rng.f32() * 6.0);
            let camera = with_margin(&gl, camera);
            gl.clear(Vec4::ZERO);
            terrain.render(&camera).unwrap();
            checked += assert_no_holes(&gl, &camera, vec2(29.8, 19.8));
        }
    }
    assert!(checked > 200_000, "{checked}");
}

#[test]
fn the_drawn_ground_stays_within_a_few_pixel_errors_of_the_map() {
    let gl = context(160, 120);
    let mut terrain = terrain_of(&gl, &hills((300, 257)), Vec2::splat(100.0), 15.0);
    let mut probe = Probe::new(&gl, "distance(v_Position, u_Eye) / 200.0");
    for (eye, pixel_error) in [
        (Vec3::new(0.0, 60.0, 80.0), 1.0),
        (Vec3::new(30.0, 16.0, 20.0), 1.0),
        (Vec3::new(-9.0, 25.0, 9.0), 0.25),
    ] {
        terrain.pixel_error = pixel_error;
        let camera = camera(&gl, eye, Vec3::ZERO);
        let seen = probe.draw(&gl, &terrain, &camera);
        let pixel = 2.0 * 0.5_f32.tan() / 120.0;
        let errors = all_pixels(&gl).filter_map(|(x, y)| {
            let distance = seen(x, y)? * 200.0;
            let point = ray_at(&gl, &camera, x, y).at(distance);
            Some((terrain.height_at(point.x, point.z)? - point.y).abs() / (distance * pixel))
        });
        let errors: Vec<f32> = errors.map(|pixels| pixels / pixel_error).collect();
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        let worst = errors.iter().copied().fold(0.0, f32::max);
        assert!(errors.len() > 5000 && mean < 0.5 && worst < 3.5, "mean {mean}, worst {worst}");
    }
}

#[test]
fn detail_grows_in_without_a_jump() {
    let gl = context(48, 48);
    let mut terrain = terrain_of(&gl, &hills((65, 65)), Vec2::splat(48.0), 16.0);
    let (mut probe, camera) = (Probe::new(&gl, "v_Height"), from_above(&gl, 48.0));
    // From this camera a pixel is one unit. Tightening the error is like coming nearer.
    terrain.pixel_error = 3.0;
    let (coarse, mut before) =
        (triangles(&gl, &terrain, &camera), probe.draw(&gl, &terrain, &camera));
    while terrain.pixel_error > 1.5 {
        terrain.pixel_error *= 0.995;
        let after = probe.draw(&gl, &terrain, &camera);
        for (x, y) in all_pixels(&gl) {
            let jump = (after(x, y).unwrap() - before(x, y).unwrap()).abs() * 16.0;
            assert!(jump < 0.1 * terrain.pixel_error, "{jump} at {}", terrain.pixel_error);
        }
        before = after;
    }
    assert!(triangles(&gl, &terrain, &camera) > coarse * 3 / 2);
}

#[test]
fn triangles_follow_the_screen_and_not_the_map() {
    let gl = context(160, 120);
    let overview = camera(&gl, Vec3::new(0.0, 70.0, 110.0), Vec3::ZERO);
    let count = |map: &HeightMap, camera: &Camera| {
        triangles(&gl, &terrain_of(&gl, map, Vec2::splat(100.0), 15.0), camera)
    };
    let (small, large) = (hills((129, 129)), hills((600, 600)));
    let usual = count(&small, &overview);
    assert!((200..12_000).contains(&usual), "{usual}");
    // Only the skirt along the map's edge has two triangles for every sample.
    let more = count(&large, &overview) - 4 * 600 * 2;
    assert!(more < usual * 2, "{more} against {usual}");
    assert_eq!(count(&map_of((257, 257), |_, _| 0.0), &overview), 2 * 8 * 8);

    // Noise has detail at every size, and still gets no more than a few triangles to a pixel.
    let mut rng = Rng::with_seed(3);
    assert!(count(&map_of((600, 600), |_, _| rng.f32()), &overview) < 160 * 120 * 3);

    gl.set_viewport(Some(Rect::new(0, 0, 40, 30)));
    assert!(count(&small, &overview) < usual * 2 / 3);
}

#[test]
fn ground_out_of_view_is_not_drawn() {
    let gl = context(64, 64);
    let mut terrain = terrain_of(&gl, &hills((257, 257)), Vec2::splat(100.0), 5.0);
    terrain.pixel_error = 0.0;
    let (ground, skirts) = (256 * 256 * 2, 4 * 256 * 2);
    let all = triangles(&gl, &terrain, &from_above(&gl, 101.0));
    assert!((ground + skirts..=ground + 2 * skirts).contains(&all), "{all}");
    let quarter = triangles(&gl, &terrain, &from_above(&gl, 50.0));
    assert!((128 * 128 * 2..=144 * 144 * 2).contains(&quarter), "{quarter}");
    let away = camera(&gl, Vec3::new(0.0, 9.0, 60.0), Vec3::new(0.0, 9.0, 90.0));
    assert_eq!(triangles(&gl, &terrain, &away), 0);
}

#[test]
fn a_lone_peak_on_a_plain_is_kept() {
    let gl = context(64, 64);
    let map = map_of((257, 257), |x, z| f32::from((x, z) == (131, 77)));
    let terrain = terrain_of(&gl, &map, Vec2::splat(256.0), 8.0);
    let mut camera = camera(&gl, vec3(3.0, 4.0, 300.0), vec3(3.0, 4.0, 0.0));
    camera.lens = Projection::Orthographic { height: 16.0 };
    assert!(triangles(&gl, &terrain, &camera) < 256 * 256 / 4);
    assert_eq!(gl.read_pixels().unwrap()[(32, 24)][3], 255);
}

#[test]
fn a_new_view_uploads_little_and_known_views_nothing() {
    let gl = context(160, 120);
    let terrain = terrain_of(&gl, &hills((257, 257)), Vec2::splat(100.0), 15.0);
    let cost = |x: f32| {
        gl.take_stats();
        terrain.render(&camera(&gl, vec3(x, 40.0, 70.0), Vec3::ZERO)).unwrap();
        gl.take_stats()
    };
    cost(0.0);
    let moved = cost(9.0);
    assert_eq!(moved.draws_issued, 2);
    assert!((1..moved.vertices / 6).contains(&moved.bytes_uploaded), "{moved:?}");
    for x in [0.0, 9.0, 0.0] {
        assert_eq!(cost(x).bytes_uploaded, 0);
    }
}
