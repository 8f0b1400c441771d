//! The lighting model, against its formulas.

use std::f32::consts::PI;

use mini3d::image::{Rgb, Rgb32FImage};
use mini3d::prelude::*;
use mini3d::{
    Environment, Lamp, Node, NodeCamera, NodeLens, NodeLight, NodeLightKind, ToneMapping,
};

use crate::stage::*;
use crate::support::{test, *};

fn middle(gl: &Context, model: &Model) -> Rgba {
    draw(gl, model);
    pixel(gl, 8, 8)
}

#[test]
fn a_highlight_is_ggx_with_fresnel() {
    let gl = stage();
    let black = Material { base_color: Vec4::W, roughness: 0.4, ..Default::default() };
    let mut model = panel(&gl, black);
    for angle in [0.0_f32, 0.2, 0.5] {
        model.light = sun(vec3(angle.sin(), 0.0, angle.cos()));
        let (alpha_squared, cosine) = (0.4_f32.powi(4), angle.cos());
        let spread = (angle / 2.0).cos().powi(2) * (alpha_squared - 1.0) + 1.0;
        let distribution = alpha_squared / (PI * spread * spread);
        let smith = cosine + (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt();
        assert_near(middle(&gl, &model), lit(PI * 0.04 * distribution * 0.5 / smith * cosine));
    }
}

#[test]
fn white_surfaces_lose_no_light_in_an_even_environment() {
    let gl = stage();
    for (metallic, roughness) in [(0.0, 0.1), (0.0, 1.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0)] {
        let material = Material { metallic, roughness, ..Default::default() };
        let mut ball = Model::new(&gl, Geometry::sphere(1.0, [32, 16]).unwrap(), material).unwrap();
        ball.light = Light { exposure: 0.5, ..even() };
        assert_quarters(draw(&gl, &ball), [lit(0.5); 4]);
    }
}

#[test]
fn tone_mapping_keeps_colours_and_rolls_off_highlights() {
    let gl = stage();
    let color = vec3(0.6, 0.2, 0.02);
    let mut model = panel(&gl, Material { base_color: color.extend(1.0), ..matte() });
    model.light.tone_mapping = ToneMapping::Neutral;
    assert_near(middle(&gl, &model), shown(color));

    // The formula of Khronos PBR Neutral, for a peak of 3.
    model.light.exposure = 5.0;
    let peak = 1.0 - 0.24 * 0.24 / (3.0 + 0.24 - 0.76);
    let greyness = 1.0 - 1.0 / (0.15 * (3.0 - peak) + 1.0);
    let wanted = (color / 0.6 * peak).lerp(Vec3::splat(peak), greyness);
    assert_near(middle(&gl, &model), shown(wanted));

    model.light = Light { tone_mapping: ToneMapping::Linear, ..even() };
    assert_near(middle(&gl, &model), [153, 51, 5, 255]);
}

#[test]
fn an_srgb_target_is_not_encoded_twice() {
    let gl = stage();
    let target =
        RenderTarget::new(&gl, (16, 16), TextureFormat::Srgba8, Default::default()).unwrap();
    gl.set_target(Some(&target)).unwrap();
    let grey = Material { base_color: Vec3::splat(0.2).extend(1.0), ..matte() };
    assert_near(middle(&gl, &panel(&gl, grey)), lit(0.2));
}

#[test]
fn lamps_fall_off_with_distance_range_and_angle() {
    let gl = stage();
    let mut model = panel(&gl, matte());
    // The middle of the pixel that is read.
    let above = vec3(0.0625, 0.0625, 2.0);
    let point = Lamp::point(above, Vec3::splat(2.0));
    for (lamp, wanted) in [
        (point, 0.5),
        (Lamp { range: 4.0, ..point }, 0.5 * (15.0_f32 / 16.0).powi(2)),
        (Lamp { range: 1.9, ..point }, 0.0),
        (Lamp::spot(above, Vec3::NEG_Z, 0.2, point.color), 0.5),
        (Lamp::spot(above, vec3(0.3, 0.0, -1.0), 0.2, point.color), 0.0),
        (Lamp::sun(vec3(0.0, 0.8, 0.6), Vec3::ONE), 0.6),
    ] {
        model.light = Light { lamps: vec![lamp], ..sun(Vec3::NEG_Z) };
        assert_near(middle(&gl, &model), lit(wanted));
    }
    // Of too many, the nearest count.
    model.light.lamps = vec![Lamp::point(Vec3::X * 900.0, Vec3::ONE); 20];
    model.light.lamps.push(point);
    assert_near(middle(&gl, &model), lit(0.5));
}

#[test]
fn fog_hides_half_at_its_distance() {
    let gl = stage();
    let mut model = panel(&gl, matte());
    model.light = Light { fog_color: Vec3::X, fog_distance: 5.0, ..even() };
    assert_near(middle(&gl, &model), [255, 128, 128, 255]);
}

#[test]
fn an_environment_lights_is_mirrored_and_is_the_sky() {
    let gl = stage();
    // The right half of a panorama is the half of all directions around +Z.
    let half = |x: u32, _| Rgb(if x >= 32 { [0.8, 0.0, 0.0] } else { [0.0, 0.0, 0.8] });
    let environment = Environment::from_image(&gl, Rgb32FImage::from_fn(64, 32, half)).unwrap();
    let light = |rotation| {
        let mut environment = environment.clone();
        environment.rotation = rotation;
        Light { environment: Some(environment), ..even() }
    };

    let mut wall = panel(&gl, matte());
    wall.light = light(PI / 2.0);
    assert_near(middle(&gl, &wall), shown(vec3(0.4, 0.0, 0.4)));
    let mut mirror = panel(&gl, Material { metallic: 1.0, roughness: 0.0, ..Default::default() });
    mirror.light = light(1.0);
    assert_near(middle(&gl, &mirror), shown(Vec3::X * 0.8));

    gl.clear(Vec4::W);
    mirror.render(&camera(), Transform::at(Vec3::X)).unwrap();
    light(0.0).render_sky(&gl, &camera()).unwrap();
    assert_quarters(quarters(&gl), [Vec3::Z, Vec3::X, Vec3::Z, Vec3::X].map(|it| shown(it * 0.8)));
}

awaiting! {
    async fn a_files_lights_and_cameras_follow_their_nodes() {
        let gl = stage();
        let mut data = ModelData::new(Geometry::screen_quad(), matte());
        data.nodes.push(Node { transform: Transform::at(Vec3::Z * 20.0), ..Default::default() });
        let (name, color, range) = (String::new(), Vec3::ONE, f32::INFINITY);
        let (kind, intensity) = (NodeLightKind::Point, 200.0 * PI);
        data.lights.push(NodeLight { name: name.clone(), node: 1, kind, color, intensity, range });
        let lens = NodeLens::Orthographic { width: 4.0, height: 2.0 };
        data.cameras.push(NodeCamera { name, node: 1, lens, near: 1.0, far: 30.0 });

        let mut model = built(&gl, data).await;
        model.light = sun(Vec3::NEG_Z);
        assert_near(middle(&gl, &model), lit(0.5));
        model.own_lights = false;
        assert_eq!(middle(&gl, &model), BLACK);

        let camera = model.at(Transform::at(Vec3::X)).camera(0).unwrap();
        assert_eq!((camera.position, camera.aspect), (vec3(1.0, 0.0, 20.0), 2.0));
    }
}
