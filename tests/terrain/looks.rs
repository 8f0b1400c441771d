//! Colour and light, and getting along with other draws.

use mini3d::ToneMapping;
use mini3d::prelude::*;

use crate::scenery::*;
use crate::support::{self, BLACK, BLUE, GREEN, RED, Rgba, WHITE, assert_near, context, test};

/// Light that shows each colour as it is.
fn even_light() -> Light {
    Light { sky: Vec3::ONE, ground: Vec3::ONE, color: Vec3::ZERO, ..sun_alone(Vec3::Y) }
}

fn sun_alone(direction: Vec3) -> Light {
    Light {
        color: Vec3::ONE,
        sky: Vec3::ZERO,
        ground: Vec3::ZERO,
        shadows: false,
        tone_mapping: ToneMapping::Clamp,
        ..Light::sun(direction)
    }
}

/// Makes each pixel the Lambert term, with no encoding.
fn white_in_the_sun(terrain: &mut Terrain, direction: Vec3) {
    terrain.style.bands = [(0.0, Vec3::ONE); 4];
    terrain.style.cliff_color = Vec3::ONE;
    terrain.light = Light { tone_mapping: ToneMapping::Linear, ..sun_alone(direction) };
}

fn draw(gl: &Context, terrain: &Terrain, camera: &Camera) -> impl Fn(u32, u32) -> Rgba + use<> {
    gl.clear(Vec4::ZERO);
    terrain.render(camera).unwrap();
    let picture = gl.read_pixels().unwrap();
    move |x, y| picture[(x, y)].0
}

fn rgba(color: Vec3) -> Rgba {
    color.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8)
}

#[test]
fn a_slope_has_the_lambert_term_up_to_its_edges_and_through_a_transform() {
    let gl = context(16, 16);
    let map = map_of((5, 3), |x, z| x as f32 + 2.0 * z as f32);
    let mut terrain = terrain_of(&gl, &map, Vec2::splat(16.0), 8.0);
    let sun = Vec3::new(-1.0, 2.0, 0.5);
    white_in_the_sun(&mut terrain, sun);
    let turned = Transform {
        rotation: Quat::from_rotation_y(1.0),
        scale: Vec3::new(-2.0, 5.0, 3.0),
        ..Default::default()
    };
    for transform in [Transform::IDENTITY, turned] {
        terrain.transform = transform;
        let normal = (transform.normal_matrix() * Vec3::new(-0.25, 1.0, -0.25)).normalize();
        let seen = draw(&gl, &terrain, &from_above(&gl, 16.0));
        for (x, y) in [(0, 0), (15, 0), (8, 8), (15, 15)] {
            assert_near(seen(x, y), rgba(Vec3::splat(normal.dot(sun.normalize()))));
        }
    }
}

#[test]
fn bumps_too_small_for_triangles_still_catch_the_light() {
    let gl = context(65, 65);
    let map = map_of((65, 65), |x, _| [0.0, 1.0, 2.0, 1.0][x as usize % 4]);
    let (mut terrain, camera) =
        (terrain_of(&gl, &map, Vec2::splat(64.0), 1.0), from_above(&gl, 65.0));
    white_in_the_sun(&mut terrain, Vec3::new(-1.0, 1.0, 0.0));
    terrain.pixel_error = 4.0;
    assert!(triangles(&gl, &terrain, &camera) < 64 * 64 / 4);
    let seen = draw(&gl, &terrain, &camera);
    for (x, slope) in [(20, 0.0), (21, 0.5), (22, 0.0), (23, -0.5)] {
        let lambert = Vec2::new(-slope, 1.0).normalize().dot(Vec2::new(-1.0, 1.0).normalize());
        assert_near(seen(x, 30), rgba(Vec3::splat(lambert)));
    }
}

#[test]
fn the_stairs_of_an_eight_bit_slope_do_not_show_in_the_light() {
    let gl = context(97, 9);
    let stairs = mini3d::image::GrayImage::from_fn(97, 9, |x, _| [(x / 6) as u8].into());
    let map = HeightMap::from_image(&stairs.into()).unwrap();
    let mut terrain = terrain_of(&gl, &map, Vec2::new(96.0, 8.0), 24.0);
    white_in_the_sun(&mut terrain, Vec3::new(-1.0, 1.0, 0.0));
    let seen = draw(&gl, &terrain, &from_above(&gl, 9.0));
    let lambert = Vec2::new(-0.25, 1.0).normalize().dot(Vec2::new(-1.0, 1.0).normalize());
    for x in 10..87 {
        assert!((f32::from(seen(x, 4)[0]) - lambert * 255.0).abs() < 5.0, "{:?}", seen(x, 4));
    }
}

#[test]
fn colour_follows_height_and_slope() {
    let gl = context(100, 2);
    let mut terrain =
        terrain_of(&gl, &map_of((11, 2), |x, _| x as f32), Vec2::new(100.0, 2.0), 10.0);
    let bands = [(0.105, Vec3::X), (0.305, Vec3::Y), (0.505, Vec3::Z), (0.905, Vec3::ONE)];
    terrain.style = TerrainStyle { bands, cliff_color: Vec3::splat(0.2), ..Default::default() };
    terrain.light = even_light();
    let seen = draw(&gl, &terrain, &from_above(&gl, 2.0));
    for (x, wanted) in [(2, RED), (20, [188, 188, 0, 255]), (30, GREEN), (50, BLUE), (95, WHITE)] {
        assert_near(seen(x, 0), wanted);
    }
    terrain.transform.scale.y = 20.0;
    assert_near(draw(&gl, &terrain, &from_above(&gl, 2.0))(50, 0), [51, 51, 51, 255]);
}

#[test]
fn a_draped_texture_lies_as_the_map_does_and_does_not_wrap() {
    let gl = context(16, 16);
    let mut terrain = terrain_of(&gl, &hills((9, 9)), Vec2::splat(16.0), 1.0);
    let texels = [RED, GREEN, BLUE, WHITE];
    let texture =
        Texture::from_pixels(&gl, (2, 2), TextureFormat::Rgba8, &texels, Default::default());
    terrain.style = TerrainStyle { texture: texture.ok(), ..Default::default() };
    terrain.light = even_light();
    let seen = draw(&gl, &terrain, &from_above(&gl, 16.0));
    assert_eq!([seen(0, 0), seen(15, 0), seen(0, 15), seen(15, 15)], texels);
}

#[test]
fn fog_hides_half_at_its_distance() {
    let gl = context(5, 5);
    let mut terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(100.0), 0.0);
    white_in_the_sun(&mut terrain, Vec3::Y);
    terrain.light = Light { fog_color: Vec3::Z, fog_distance: 20.0, ..even_light() };
    for (altitude, left) in [(20.0, 0.5), (40.0, 0.25)] {
        let seen = draw(&gl, &terrain, &camera(&gl, Vec3::Y * altitude, Vec3::ZERO));
        assert_near(seen(2, 2), rgba(Vec3::new(left, left, 1.0)));
    }
}

#[test]
fn style_and_light_change_every_frame_with_no_new_shader() {
    let gl = context(4, 4);
    let mut terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(8.0), 0.0);
    white_in_the_sun(&mut terrain, Vec3::Y);
    for light in [0.1, 0.3, 0.3, 0.9, 0.1] {
        terrain.light.color = Vec3::splat(light);
        terrain.style.cliff_color = Vec3::splat(light);
        assert_near(draw(&gl, &terrain, &from_above(&gl, 4.0))(1, 1), rgba(Vec3::splat(light)));
    }
    assert_eq!(gl.take_stats().programs_linked, 1);
}

#[test]
fn a_shader_of_ones_own_gets_what_the_docs_list() {
    let gl = context(8, 8);
    let terrain = terrain_of(&gl, &map_of((2, 2), |x, _| x as f32), Vec2::splat(8.0), 6.0);
    let fragment = "uniform sampler2D u_NormalMap; uniform mat3 u_NormalMatrix;
        varying vec2 v_Uv; varying vec2 v_SampleUv;
        void main() {
            vec3 normal = normalize(u_NormalMatrix * (texture2D(u_NormalMap, v_SampleUv).xyz - 0.502));
            gl_FragColor = vec4(v_Uv, -normal.x, normal.y);
        }";
    let mut shader = Shader::new(&gl, Terrain::VERTEX_SHADER, fragment).unwrap();
    terrain.render_with(&mut shader, &from_above(&gl, 8.0)).unwrap();
    assert_near(gl.read_pixels().unwrap()[(1, 6)].0, [48, 207, 153, 204]);
}

#[test]
fn it_shares_depth_with_meshes_and_leaves_the_state_alone() {
    let gl = context(16, 16);
    let mut terrain = terrain_of(&gl, &map_of((9, 9), |x, _| x as f32), Vec2::splat(16.0), 8.0);
    white_in_the_sun(&mut terrain, Vec3::new(-0.5, 1.0, 0.0));
    let camera = from_above(&gl, 16.0);
    let mut shader = support::flat(&gl);
    shader
        .set_uniform("u_matrix", camera.view_projection() * Mat4::from_translation(Vec3::Y * 4.0))
        .unwrap();
    shader.set_uniform("u_color", support::color(BLUE)).unwrap();
    let lake =
        Mesh::from_geometry(&gl, &Geometry::plane(Vec2::splat(16.0), [1, 1]).unwrap()).unwrap();

    let state = RenderState { cull: Some(Face::Front), ..Default::default() };
    gl.set_state(state);
    terrain.render(&camera).unwrap();
    assert_eq!(gl.state(), state);
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    lake.render(&shader).unwrap();
    assert_near(support::pixel(&gl, 7, 3), BLUE);
    assert_near(support::pixel(&gl, 8, 3), WHITE);
}

#[test]
fn a_draped_texture_has_its_colour_however_it_is_stored() {
    let gl = context(4, 4);
    let mut terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(8.0), 0.0);
    terrain.light = even_light();
    let brown = [150, 90, 40, 255];
    for format in [TextureFormat::Rgba8, TextureFormat::Srgba8] {
        let texture = Texture::from_pixels(&gl, (1, 1), format, &[brown], Default::default());
        terrain.style.texture = texture.ok();
        assert_near(draw(&gl, &terrain, &from_above(&gl, 4.0))(1, 1), brown);
    }
}

#[test]
fn the_built_in_fragment_shader_works_as_ones_own() -> Result<()> {
    let gl = context(16, 16);
    let terrain = terrain_of(&gl, &hills((9, 9)), Vec2::splat(16.0), 4.0);
    let camera = from_above(&gl, 16.0);
    terrain.render(&camera)?;
    let wanted = gl.read_pixels()?;
    gl.clear(Vec4::ZERO);
    let mut shader = Shader::new(&gl, Terrain::VERTEX_SHADER, &terrain.fragment_shader()?)?;
    terrain.render_with(&mut shader, &camera)?;
    assert!(gl.read_pixels()? == wanted);
    Ok(())
}

#[test]
fn ground_and_models_shadow_each_other() -> Result<()> {
    let gl = context(64, 64);
    // A cliff 16 high runs along x = -16, and the sun is 45° over it.
    let map = map_of((65, 65), |x, _| f32::from(x < 16));
    let mut terrain = terrain_of(&gl, &map, Vec2::splat(64.0), 16.0);
    white_in_the_sun(&mut terrain, vec3(-1.0, 1.0, 0.0));
    terrain.light.shadows = true;
    let camera = from_above(&gl, 64.0);
    let lit = rgba(Vec3::splat(0.5_f32.sqrt()));
    let alone = draw(&gl, &terrain, &camera);
    for (x, wanted) in [(8, lit), (24, BLACK), (40, lit), (56, lit)] {
        assert_near(alone(x, 32), wanted);
    }

    let cube = Model::new(&gl, Geometry::cube(4.0), Material::default())?;
    let mut list = DrawList::new();
    list.add_terrain(&terrain);
    list.add(cube.at(Mat4::from_translation(vec3(-10.0, 2.0, -16.0))));
    list.add(cube.at(Mat4::from_translation(vec3(10.0, 10.0, 0.0))));
    gl.clear(Vec4::ZERO);
    list.render(&camera, &terrain.light)?;
    let picture = gl.read_pixels()?;
    assert_near(picture[(22, 16)].0, BLACK);
    assert!(picture[(42, 32)][0] > 100);
    assert_near(picture[(52, 32)].0, BLACK);
    assert_near(picture[(52, 16)].0, lit);
    Ok(())
}

#[test]
fn hills_under_a_high_sun_do_not_shadow_themselves() {
    let gl = context(96, 64);
    let mut terrain = terrain_of(&gl, &hills((257, 257)), Vec2::splat(100.0), 6.0);
    white_in_the_sun(&mut terrain, vec3(-0.5, 1.0, 0.3));
    terrain.pixel_error = 3.0;
    let camera = camera(&gl, vec3(20.0, 9.0, 30.0), Vec3::ZERO);
    let plain = draw(&gl, &terrain, &camera);
    terrain.light.shadows = true;
    let shadowed = draw(&gl, &terrain, &camera);
    all_pixels(&gl).for_each(|(x, y)| assert_near(shadowed(x, y), plain(x, y)));
}

#[test]
fn the_ground_hides_a_model_from_a_ray() -> Result<()> {
    let gl = context(8, 8);
    let terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(40.0), 0.0);
    let cube = Model::new(&gl, Geometry::cube(2.0), Material::default())?;
    let mut list = DrawList::new();
    list.add_terrain(&terrain);
    list.add(cube.at(Transform::at(Vec3::Y * 3.0)));
    let distance_from = |y: f32| {
        let ray = Ray { origin: Vec3::Y * y, direction: Vec3::Y * -y.signum() };
        list.hit(ray).map(|(_, hit)| hit.distance)
    };
    assert_eq!(distance_from(10.0), Some(6.0));
    assert_eq!(distance_from(-10.0), None);
    Ok(())
}

#[test]
fn a_thumbnail_shows_all_of_the_ground() -> Result<()> {
    let gl = context(8, 8);
    let mut terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(40.0), 0.0);
    white_in_the_sun(&mut terrain, Vec3::Y);
    let from_above = mini3d::ThumbnailOptions { yaw: 0.0, pitch: 1.5, ..Default::default() };
    let picture = terrain.thumbnail(mini3d::ThumbnailOptions {
        size: (64, 64),
        background: Vec4::ZERO,
        ..from_above
    })?;
    for (x, y) in [(10, 10), (54, 10), (32, 32), (10, 54), (54, 54)] {
        assert_near(picture[(x, y)].0, rgba(Vec3::ONE));
    }
    assert_eq!([(0, 32), (32, 0), (63, 32), (32, 63)].map(|edge| picture[edge][3]), [0; 4]);
    Ok(())
}

#[test]
fn a_transparent_wireframe_is_blended() {
    let gl = context(64, 64);
    let terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(40.0), 0.0);
    gl.clear(vec4(0.0, 0.0, 1.0, 1.0));
    terrain.render_wireframe(&from_above(&gl, 64.0), vec4(0.0, 0.0, 0.0, 0.5)).unwrap();
    // Both triangles of the one cell draw the diagonal.
    assert_near(gl.read_pixels().unwrap()[(30, 30)].0, [0, 0, 64, 255]);
}

#[test]
fn the_wireframe_shows_over_the_ground() {
    let gl = context(64, 64);
    let terrain = terrain_of(&gl, &hills((2, 2)), Vec2::splat(40.0), 0.0);
    for camera in [from_above(&gl, 64.0), camera(&gl, Vec3::Y * 58.6, Vec3::ZERO)] {
        gl.clear(Vec4::ZERO);
        terrain.render(&camera).unwrap();
        terrain.render_wireframe(&camera, support::color(RED)).unwrap();
        let picture = gl.read_pixels().unwrap();
        assert!((14..50).all(|along| picture[(along, along)].0 == RED));
        assert_ne!(picture[(40, 20)].0, RED);
    }
}
