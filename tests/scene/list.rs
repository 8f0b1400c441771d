//! Many models: culling, sorting, tints and shadows.

use mini3d::ThumbnailOptions;
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::{test, *};

fn at(position: Vec3, scale: f32) -> Transform {
    Transform { scale: Vec3::splat(scale), ..Transform::at(position) }
}

fn shadowing(direction: Vec3) -> Light {
    Light { shadows: true, follows_camera: false, ..sun(direction) }
}

#[test]
fn tints_colour_each_copy_and_transparent_ones_are_sorted() {
    let gl = stage();
    let (wall, glass) = (panel(&gl, matte()), panel(&gl, matte()));
    let mut list = DrawList::new();
    list.add(glass.at(Transform::at(Vec3::Z * 2.0)).tint(vec4(1.0, 0.0, 0.0, 0.5)));
    list.add(wall.at(Transform::at(Vec3::NEG_X)));
    list.add(glass.at(Transform::at(Vec3::Z)).tint(vec4(0.0, 0.0, 1.0, 0.5)));
    list.add(wall.at(Transform::at(Vec3::X)).tint(color(GREEN)));
    list.render(&camera(), &even()).unwrap();
    let [left, right] = [[191, 64, 128, 255], [128, 64, 64, 255]];
    assert_quarters(quarters(&gl), [left, right, left, right]);
}

#[test]
fn what_is_out_of_view_is_not_drawn_and_the_rest_merges() {
    let gl = stage();
    let shapes = [Geometry::cube(0.1), Geometry::sphere(0.1, [4, 3]).unwrap()];
    let models = shapes.map(|shape| Model::new(&gl, shape, matte()).unwrap());
    let mut list = DrawList::new();
    for index in 0..400 {
        let x = if index < 300 { index as f32 / 300.0 } else { 9.0 };
        list.add(models[index % 2].at(Transform::at(Vec3::X * x)));
    }
    for _ in 0..3 {
        gl.take_stats();
        list.render(&camera(), &even()).unwrap();
    }
    let stats = gl.take_stats();
    assert_eq!(stats.draws_requested, 300);
    assert!(stats.draws_issued <= 2, "{stats:?}");
}

#[test]
fn a_context_compiles_the_shader_once_for_all_models() {
    let gl = stage();
    draw(&gl, &panel(&gl, matte()));
    gl.take_stats();
    for _ in 0..20 {
        draw(&gl, &panel(&gl, Material::default()));
    }
    assert_eq!(gl.take_stats().programs_linked, 0);
}

#[test]
fn a_caster_out_of_view_shadows_what_is_in_it_at_any_scale() {
    let gl = stage();
    let square = panel(&gl, matte());
    let state = RenderState { cull: Some(Face::Back), ..Default::default() };
    let target = rgba_target(&gl, 16, 16);
    gl.set_target(Some(&target)).unwrap();
    gl.set_state(state);
    for scale in [1.0, 1e-3, 1e4] {
        let mut camera = Camera::orthographic(2.0 * scale, scale, 9.0 * scale);
        camera.position *= scale;
        for (casts_shadow, top_right) in [(true, BLACK), (false, lit(0.8))] {
            let mut list = DrawList::new();
            list.add(square.at(at(Vec3::ZERO, scale)));
            let caster = square.at(at(vec3(3.5, 0.5, 4.0) * scale, 0.4 * scale));
            list.add(caster.casts_shadow(casts_shadow));
            gl.clear(Vec4::W);
            list.render(&camera, &shadowing(vec3(0.6, 0.0, 0.8))).unwrap();
            assert_quarters(quarters(&gl), [lit(0.8), top_right, lit(0.8), lit(0.8)]);
        }
    }
    assert_eq!(gl.state(), state);
    gl.set_target(None).unwrap();
    assert_eq!(quarters(&gl), [CLEAR; 4]);
}

#[test]
fn a_surface_does_not_shadow_itself_under_a_low_sun() {
    let gl = stage();
    let mut square = panel(&gl, matte());
    for height in [0.9, 0.3, 0.05_f32] {
        square.light =
            shadowing(vec3(0.6, 0.8, 0.0) * (1.0 - height * height).sqrt() + Vec3::Z * height);
        draw(&gl, &square);
        pixels(&gl).into_iter().for_each(|pixel| assert_near(pixel, lit(height)));
    }
}

#[test]
fn shadows_are_sharp_near_the_eye_and_still_reach_far() {
    let gl = context(128, 128);
    let floor = Geometry::plane(Vec2::splat(4000.0), [1, 1]).unwrap();
    let (floor, roof) = (Model::new(&gl, floor, matte()).unwrap(), panel(&gl, matte()));
    let mut camera = Camera { position: vec3(0.0, 1.5, 0.0), ..Default::default() };
    camera.look_at(vec3(0.0, 0.0, -6.0));
    let flat = |position, half_side| Transform {
        rotation: Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        ..at(position, half_side)
    };
    let mut list = DrawList::new();
    list.add(floor.at(Transform::IDENTITY));
    list.add(roof.at(flat(vec3(0.0, 9.0, -3.0), 0.25)));
    list.add(roof.at(flat(vec3(40.0, 90.0, -60.0), 40.0)));
    list.render(&camera, &shadowing(Vec3::Y)).unwrap();

    for (x, z, wanted) in
        [(0.0, -3.0, BLACK), (0.5, -3.0, WHITE), (9.0, -50.0, BLACK), (-9.0, -50.0, WHITE)]
    {
        let place = camera.world_to_screen(vec3(x, 0.0, z), Vec2::splat(128.0)).unwrap();
        assert_near(pixel(&gl, place.x as i32, 127 - place.y as i32), wanted);
    }
}

#[test]
fn a_thumbnail_is_framed_smooth_and_transparent() {
    let gl = stage();
    let mut ball = Geometry::sphere(0.001, [32, 16]).unwrap();
    ball.transform(Mat4::from_translation(Vec3::X));
    let mut model = Model::new(&gl, ball, matte()).unwrap();
    model.light = even();
    let options = ThumbnailOptions { size: (48, 32), background: Vec4::ZERO, ..Default::default() };
    let picture = model.thumbnail(options).unwrap();

    let alpha = |x, y| picture[(x, y)][3];
    assert_eq!([alpha(24, 4), alpha(24, 27), alpha(6, 16), alpha(41, 16)], [255, 255, 0, 0]);
    let edges: Vec<_> = picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).collect();
    assert!(edges.len() > 20 && edges.iter().all(|pixel| pixel[0] > 240), "{edges:?}");
    assert_eq!(quarters(&gl), [CLEAR; 4]);
}

awaiting! {
    async fn a_cut_out_casts_the_shadow_of_its_solid_texels() {
        let gl = stage();
        let (wall, leaf) = (panel(&gl, matte()), painted(&gl, "map_Kd leaf.png").await);
        let mut list = DrawList::new();
        list.add(wall.at(Transform::IDENTITY));
        list.add(leaf.at(Transform::at(vec3(3.0, 0.0, 4.0))));
        list.render(&camera(), &shadowing(vec3(0.6, 0.0, 0.8))).unwrap();
        assert_eq!(quarters(&gl)[0], BLACK);
        assert_near(quarters(&gl)[1], lit(0.8));
    }
}
