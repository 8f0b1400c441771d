//! Textures and faces that are easily drawn wrong.

use mini3d::glam::Affine2;
use mini3d::image::{self, RgbaImage};
use mini3d::prelude::*;
use mini3d::{AlphaMode, Part, TextureMap, ThumbnailOptions};

use crate::stage::*;
use crate::support::{test, *};

fn image_of(side: u32, texel: impl Fn(u32, u32) -> Rgba) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| image::Rgba(texel(x, y)))
}

fn mapped(geometry: Geometry, image: RgbaImage, material: Material) -> ModelData {
    ModelData { images: vec![image.into()], ..ModelData::new(geometry, material) }
}

fn with_base_map() -> Material {
    Material { base_color_map: Some(TextureMap::default()), ..matte() }
}

fn corners() -> RgbaImage {
    image_of(16, |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize / 8][x as usize / 8])
}

#[test]
fn a_users_texture_keeps_its_colours_in_either_format() {
    let gl = stage();
    let orange = [200, 120, 40, 255];
    for srgb in [false, true] {
        let options = TextureOptions { flip_y: true, srgb, ..Default::default() };
        let image = image_of(16, |_, y| if y < 8 { orange } else { BLUE });
        let model =
            panel(&gl, matte()).with_texture(&Texture::from_image(&gl, image, options).unwrap());
        assert_quarters(draw(&gl, &model), [orange, orange, BLUE, BLUE]);
    }
    assert_error(Model::new(&gl, Geometry::cube(1.0), with_base_map()), "use `with_texture`");
}

#[test]
fn a_single_sided_face_has_no_back_even_when_mirrored() {
    let gl = stage();
    let model = panel(&gl, Material { double_sided: false, ..matte() });
    for (scale, wanted) in [(vec3(-1.0, 1.0, 1.0), WHITE), (vec3(-1.0, 1.0, -1.0), BLACK)] {
        gl.clear(Vec4::W);
        model.render(&camera(), Mat4::from_scale(scale)).unwrap();
        assert_quarters(quarters(&gl), [wanted; 4]);
    }
}

#[test]
fn normals_that_lie_in_their_face_or_are_missing_shade_it_evenly() {
    let gl = stage();
    let rotation = Quat::from_rotation_x(0.3) * Quat::from_rotation_y(0.4);
    for (normals, lit_side) in [(vec![Vec3::X; 4], Vec3::X), (Vec::new(), Vec3::Z)] {
        let mut model =
            Model::new(&gl, Geometry { normals, ..Geometry::screen_quad() }, matte()).unwrap();
        model.light = Light { color: Vec3::splat(0.5), ..sun(rotation * lit_side) };
        gl.clear(Vec4::W);
        let transform = Transform { rotation, scale: Vec3::splat(2.0), ..Default::default() };
        model.render(&camera(), transform).unwrap();
        pixels(&gl).into_iter().for_each(|pixel| assert_near(pixel, lit(0.5)));
    }
}

awaiting! {
    async fn of_two_faces_back_to_back_the_one_that_faces_the_eye_shows() {
        let gl = context(48, 48);
        let mut inside = Geometry::cube(2.0);
        inside.transform(Mat4::from_rotation_y(std::f32::consts::FRAC_PI_2));
        inside.normals.iter_mut().for_each(|normal| *normal = -*normal);
        inside.indices.reverse();
        let parts = [inside, Geometry::cube(2.0)].into_iter().enumerate();
        let parts = parts.map(|(index, shape)| Part { material: Some(index), ..shape.into() });
        let paint = |rgba| Material { base_color: color(rgba), ..matte() };
        let model = built(&gl, ModelData::from_parts(parts.collect(), vec![paint(BLUE), paint(RED)])).await;
        for camera in [Camera::default(), Camera::orthographic(4.0, 0.1, 1000.0)] {
            gl.clear(Vec4::W);
            model.render(&camera, Mat4::from_rotation_x(0.5) * Mat4::from_rotation_y(0.6)).unwrap();
            let count = |rgba| pixels(&gl).into_iter().filter(|&pixel| pixel == rgba).count();
            assert!(count(RED) > 700 && count(BLUE) < 3, "{} {}", count(RED), count(BLUE));
        }
    }

    async fn fine_detail_averages_in_linear_light() {
        let gl = stage();
        let checks = image_of(128, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
        let model = built(&gl, mapped(Geometry::screen_quad(), checks, with_base_map())).await;
        assert_quarters(draw(&gl, &model), [lit(0.5); 4]);
    }

    async fn invisible_texels_leave_no_dark_rim_near_or_far() {
        let gl = stage();
        for (side, alpha_mode) in [(4, AlphaMode::Blend), (128, AlphaMode::Blend), (128, AlphaMode::Mask(0.2))] {
            let stripes = image_of(side, |x, _| if x % 2 == 0 { GREEN } else { CLEAR });
            let material = Material { alpha_mode, ..with_base_map() };
            let model = built(&gl, mapped(Geometry::screen_quad(), stripes, material)).await;
            gl.clear(color(GREEN));
            model.render(&camera(), Transform::IDENTITY).unwrap();
            pixels(&gl).into_iter().for_each(|pixel| assert_near(pixel, GREEN));
        }
    }

    async fn the_tiles_of_an_atlas_do_not_bleed_when_multisampled_or_far() {
        let gl = stage();
        let atlas = image_of(64, |x, y| if x.min(y) >= 16 && x.max(y) < 48 { GREEN } else { WHITE });
        let tile = |index: u32| {
            let mut tile = Geometry::plane(Vec2::ONE, [1, 1]).unwrap();
            tile.uvs.iter_mut().for_each(|uv| *uv = (*uv * 31.0 + 16.5) / 64.0);
            tile.transform(Mat4::from_translation(vec3((index % 6) as f32, 0.0, (index / 6) as f32)));
            Part { material: Some(0), ..tile.into() }
        };
        let floor = ModelData::from_parts((0..36).map(tile).collect(), vec![with_base_map()]);
        let model = built(&gl, ModelData { images: vec![atlas.into()], ..floor }).await;
        for size in [(32, 32), (256, 128)] {
            let options = ThumbnailOptions { size, background: Vec4::W, ..Default::default() };
            let picture = model.thumbnail(options).unwrap();
            assert!(picture.pixels().any(|pixel| pixel.0 == GREEN));
            assert_eq!(picture.pixels().map(|pixel| pixel[0]).max(), Some(0));
        }
    }

    async fn a_map_can_be_rotated_and_use_the_second_uvs() {
        let gl = stage();
        let quarter_turn = Affine2::from_cols(Vec2::Y, Vec2::NEG_X, Vec2::X);
        for (map, wanted) in [
            (TextureMap { transform: quarter_turn, ..Default::default() }, [BLUE, RED, WHITE, GREEN]),
            (TextureMap { uv_set: 1, ..Default::default() }, [GREEN; 4]),
        ] {
            let material = Material { base_color_map: Some(map), unlit: true, ..matte() };
            let mut data = mapped(Geometry::screen_quad(), corners(), material);
            data.parts[0].second_uvs = vec![Vec2::splat(0.75); 4];
            let mut model = built(&gl, data).await;
            model.light = Light::default();
            assert_quarters(draw(&gl, &model), wanted);
        }
    }

    async fn occlusion_and_metalness_come_from_their_channels() {
        let gl = stage();
        let map = Some(TextureMap::default());
        let occluded = Material { occlusion_map: map, occlusion_strength: 0.5, ..matte() };
        let model = built(&gl, mapped(Geometry::screen_quad(), corners(), occluded)).await;
        assert_quarters(draw(&gl, &model), [WHITE, lit(0.5), lit(0.5), WHITE]);

        // Green is rough and no metal. Blue is a mirror, which shows nothing of this sun.
        let metal = Material { metallic_roughness_map: map, metallic: 1.0, roughness: 1.0, ..matte() };
        let mut model = built(&gl, mapped(Geometry::screen_quad(), corners(), metal)).await;
        model.light = sun(vec3(0.8, 0.0, 0.6));
        let [_, green, blue, _] = draw(&gl, &model);
        assert_near(green, lit(0.6));
        assert_near(blue, BLACK);
    }

    async fn a_tutorials_shader_gets_its_usual_names_and_srgb_texels() {
        let gl = stage();
        let orange = [200, 120, 40, 255];
        let image = image_of(16, |_, y| if y < 8 { orange } else { BLUE });
        let model = built(&gl, mapped(Geometry::screen_quad(), image, with_base_map())).await;
        let vertex = "in vec3 aPos, aNormal; in vec2 aTexCoords; out vec2 uv; out vec3 normal;
            uniform mat4 model, view, projection, uNormalMatrix;
            void main() {
                gl_Position = projection * view * model * vec4(aPos, 1.0);
                uv = aTexCoords;
                normal = mat3(uNormalMatrix) * aNormal;
            }";
        let fragment = "in vec2 uv; in vec3 normal; uniform sampler2D texture_diffuse1; uniform vec3 viewPos;
            void main() { color = texture(texture_diffuse1, uv) * dot(normal, viewPos) / 5.0; }";
        let mut own = shader(&gl, vertex, fragment);
        model.render_with(&mut own, &camera(), Transform::at(Vec3::X)).unwrap();
        assert_quarters(quarters(&gl), [CLEAR, orange, CLEAR, BLUE]);

        let mut unknown = shader(&gl, &vertex.replace("projection", "lens"), fragment);
        let outcome = model.render_with(&mut unknown, &camera(), Transform::IDENTITY);
        assert_error(outcome, "u_projection/projection");
    }
}
