//! Textures of each kind, format and option.

use std::io::Cursor;

use mini3d::image::{self, DynamicImage, ImageEncoder, ImageFormat, RgbaImage};
use mini3d::prelude::TextureFormat::*;
use mini3d::prelude::*;

use crate::support::{test, *};

/// What a sampler of this type gives for an expression.
fn sample(gl: &Context, sampler: &str, texture: &Texture, expression: &str) -> Rgba {
    let mut shader = painter(gl, &format!("uniform highp {sampler} t;"), expression);
    shader.set_uniform("t", texture).unwrap();
    fill(gl, &shader);
    pixel(gl, 0, 0)
}

fn sample_at(gl: &Context, texture: &Texture, u: f32, lod: f32) -> Rgba {
    sample(gl, "sampler2D", texture, &format!("textureLod(t, vec2({u:?}, 0.5), {lod:?})"))
}

fn with(gl: &Context, size: (u32, u32), texels: &[Rgba], options: TextureOptions) -> Texture {
    Texture::from_pixels(gl, size, Rgba8, texels, options).unwrap()
}

#[test]
fn each_file_format_decodes_with_its_first_row_at_v_zero_unless_flipped() {
    let gl = context(1, 2);
    let picture = RgbaImage::from_fn(16, 32, |_, y| image::Rgba(if y < 16 { RED } else { BLUE }));
    let picture = DynamicImage::from(picture);
    for format in
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Gif]
    {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        for (flip_y, wanted) in [(false, [RED, BLUE]), (true, [BLUE, RED])] {
            show(
                &gl,
                &Texture::decode(&gl, file.get_ref(), TextureOptions { flip_y, ..nearest() })
                    .unwrap(),
            );
            pixels(&gl)
                .into_iter()
                .zip(wanted)
                .for_each(|(found, wanted)| assert_near(found, wanted));
        }
    }
}

#[test]
fn a_photo_is_turned_by_its_exif_tag() {
    let gl = context(1, 2);
    let lying =
        image::RgbImage::from_fn(32, 16, |x, _| image::Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    let turn_clockwise = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    lying.write_with_encoder(encoder).unwrap();
    let texture = Texture::decode(&gl, &file, nearest()).unwrap();
    assert_eq!(texture.size(), (16, 32));
    show(&gl, &texture);
    assert_near(pixel(&gl, 0, 0), WHITE);
    assert_near(pixel(&gl, 0, 1), BLACK);
}

#[test]
fn grey_deep_and_float_images_sample_as_they_look() {
    let gl = context(1, 1);
    let images: [(DynamicImage, &str); 4] = [
        (image::GrayImage::from_pixel(3, 5, image::Luma([51])).into(), ""),
        (image::RgbImage::from_pixel(3, 5, image::Rgb([51; 3])).into(), ""),
        (image::ImageBuffer::from_pixel(3, 5, image::Luma([13107u16])).into(), ""),
        (
            image::Rgb32FImage::from_pixel(3, 5, image::Rgb([20.0; 3])).into(),
            "/ vec4(100, 100, 100, 1)",
        ),
    ];
    for (image, scale) in images {
        let texture = Texture::from_image(&gl, image, Default::default()).unwrap();
        assert_near(
            sample(&gl, "sampler2D", &texture, &format!("texture(t, uv) {scale}")),
            [51, 51, 51, 255],
        );
    }
}

#[test]
fn every_format_samples_with_default_options() {
    fn check<T: Element>(
        gl: &Context,
        formats: &[(TextureFormat, usize)],
        sampler: &str,
        texel: [T; 4],
        scale: f32,
    ) {
        for &(format, channels) in formats {
            // Three pixels a row, so that rows end at odd addresses.
            let pixels = texel[..channels].repeat(6);
            let texture =
                Texture::from_pixels(gl, (3, 2), format, &pixels, Default::default()).unwrap();
            let found =
                sample(gl, sampler, &texture, &format!("vec4(texture(t, vec2(0.9))) * {scale:?}"));
            assert_eq!(found[..channels], [10, 20, 30, 40][..channels], "{format:?}");
        }
    }
    let (gl, unit) = (context(1, 1), 1.0 / 255.0);
    let floats = [
        (R16F, 1),
        (Rg16F, 2),
        (Rgb16F, 3),
        (Rgba16F, 4),
        (R32F, 1),
        (Rg32F, 2),
        (Rgb32F, 3),
        (Rgba32F, 4),
    ];
    check(&gl, &[(R8, 1), (Rg8, 2), (Rgb8, 3), (Rgba8, 4)], "sampler2D", [10u8, 20, 30, 40], 1.0);
    check(&gl, &floats, "sampler2D", [-10f32, -20.0, -30.0, -40.0], -unit);
    check(&gl, &[(R8Ui, 1), (Rg8Ui, 2), (Rgba8Ui, 4)], "usampler2D", [10u8, 20, 30, 40], unit);
    check(&gl, &[(R16Ui, 1), (Rg16Ui, 2), (Rgba16Ui, 4)], "usampler2D", [10u16, 20, 30, 40], unit);
    check(&gl, &[(R32Ui, 1), (Rg32Ui, 2), (Rgba32Ui, 4)], "usampler2D", [10u32, 20, 30, 40], unit);
    check(&gl, &[(R8I, 1), (Rg8I, 2), (Rgba8I, 4)], "isampler2D", [-10i8, -20, -30, -40], -unit);
    check(
        &gl,
        &[(R16I, 1), (Rg16I, 2), (Rgba16I, 4)],
        "isampler2D",
        [-10i16, -20, -30, -40],
        -unit,
    );
    check(
        &gl,
        &[(R32I, 1), (Rg32I, 2), (Rgba32I, 4)],
        "isampler2D",
        [-10i32, -20, -30, -40],
        -unit,
    );
}

#[test]
fn luminance_alpha_srgb_and_premultiplying_act_as_in_webgl() {
    let gl = context(1, 1);
    let table: [(TextureFormat, &[u8], bool, Rgba); 6] = [
        (Luminance, &[90], false, [90, 90, 90, 255]),
        (Alpha, &[90], false, [0, 0, 0, 90]),
        (LuminanceAlpha, &[90, 51], false, [90, 90, 90, 51]),
        (LuminanceAlpha, &[90, 51], true, [18, 18, 18, 51]),
        (Rgba8, &[255, 100, 0, 51], true, [51, 20, 0, 51]),
        (Srgba8, &[188, 255, 0, 188], false, [128, 255, 0, 188]),
    ];
    for (format, texel, premultiply_alpha, wanted) in table {
        let options = TextureOptions { premultiply_alpha, ..Default::default() };
        show(&gl, &Texture::from_pixels(&gl, (1, 1), format, texel, options).unwrap());
        assert_near(pixel(&gl, 0, 0), wanted);
    }
}

#[test]
fn filters_and_wraps_can_be_chosen_and_changed() {
    let gl = context(1, 1);
    let texture = with(&gl, (2, 1), &[BLACK, WHITE], Default::default());
    assert_near(sample_at(&gl, &texture, 0.375, 0.0), [64, 64, 64, 255]);
    for (wrap, wanted) in [
        (Wrap::Repeat, [BLACK, WHITE]),
        (Wrap::Mirror, [WHITE, BLACK]),
        (Wrap::Clamp, [WHITE, WHITE]),
    ] {
        texture.set_options(TextureOptions { wrap: [wrap; 3], ..nearest() }).unwrap();
        assert_eq!([1.375, 1.625].map(|u| sample_at(&gl, &texture, u, 0.0)), wanted);
    }
}

#[test]
fn mipmaps_follow_the_contents_until_one_is_written() {
    let gl = context(1, 1);
    let texture = with(&gl, (2, 2), &[RED, RED, BLUE, BLUE], Default::default());
    assert_near(sample_at(&gl, &texture, 0.5, 1.0), [128, 0, 128, 255]);
    texture.write(Rect::new(0, 1, 2, 1), 0, &[GREEN; 2]).unwrap();
    assert_near(sample_at(&gl, &texture, 0.5, 1.0), [128, 128, 0, 255]);

    texture.write_level(1, &[WHITE]).unwrap();
    texture.write_level(0, &[BLACK; 4]).unwrap();
    assert_near(sample_at(&gl, &texture, 0.5, 0.75), [191, 191, 191, 255]);
    for (mipmaps, wanted) in [(Mipmaps::Nearest, WHITE), (Mipmaps::Off, BLACK)] {
        texture.set_options(TextureOptions { mipmaps, ..Default::default() }).unwrap();
        assert_eq!(sample_at(&gl, &texture, 0.5, 0.75), wanted);
    }
}

#[test]
fn a_new_texture_is_zero_and_a_write_lands_where_it_is_aimed() {
    let gl = context(2, 3);
    // Dropped first, so that its memory is there for the next texture to be given.
    show(&gl, &texture_of(&gl, (2, 3), &[WHITE; 6]));
    let texture =
        Texture::empty(&gl, (2, 3), Rgba8, TextureOptions { flip_y: true, ..nearest() }).unwrap();
    texture.write(Rect::new(1, 1, 1, 2), 0, &[RED, GREEN]).unwrap();
    show(&gl, &texture);
    assert_eq!(pixels(&gl), [CLEAR, CLEAR, CLEAR, GREEN, CLEAR, RED]);
}

#[test]
fn a_cube_map_has_six_faces_and_no_seams() {
    let gl = context(1, 1);
    let colors = [RED, BLACK, GREEN, WHITE, BLUE, CLEAR];
    let faces = colors.map(|rgba| RgbaImage::from_pixel(2, 2, image::Rgba(rgba)));
    let cube = Texture::cube(&gl, faces, Default::default()).unwrap();
    let toward = |direction: &str| {
        sample(&gl, "samplerCube", &cube, &format!("texture(t, vec3({direction}))"))
    };
    assert_eq!(["1,0,0", "-1,0,0", "0,1,0", "0,-1,0", "0,0,1", "0,0,-1"].map(toward), colors);
    assert_near(toward("1, 0.9999, 0"), [128, 128, 0, 255]);
    cube.write(Rect::new(0, 0, 2, 2), 3, &[BLUE; 4]).unwrap();
    assert_eq!(toward("0,-1,0"), BLUE);
}

#[test]
fn a_3d_texture_blends_its_slices_and_an_array_does_not() {
    let gl = context(1, 1);
    let make = |kind| {
        let texture =
            Texture::from_pixels(&gl, kind, Rgba8, &[RED, GREEN], Default::default()).unwrap();
        texture.write(Rect::new(0, 0, 1, 1), 1, &[BLUE]).unwrap();
        texture
    };
    let volume = make(TextureKind::D3 { width: 1, height: 1, depth: 2 });
    assert_near(
        sample(&gl, "sampler3D", &volume, "texture(t, vec3(0.5, 0.5, 0.375))"),
        [191, 0, 64, 255],
    );
    let array = make(TextureKind::Array { width: 1, height: 1, layers: 2 });
    assert_eq!(sample(&gl, "sampler2DArray", &array, "texture(t, vec3(0.5, 0.5, 0.8))"), BLUE);
}

#[test]
fn one_texture_can_be_sampled_in_two_ways_at_once() {
    let gl = context(1, 1);
    let declarations = "uniform sampler2D own, other;";
    let both = "vec4(texture(own, vec2(1.25, 0)).r, texture(other, vec2(1.25, 0)).r, 0, 1)";
    let mut shader = painter(&gl, declarations, both);
    let texture = texture_of(&gl, (2, 1), &[BLACK, WHITE]);
    let clamped =
        texture.sampled_with(TextureOptions { wrap: [Wrap::Clamp; 3], ..nearest() }).unwrap();
    for (own, other, wanted) in [(&texture, &clamped, GREEN), (&clamped, &texture, RED)] {
        shader.set_uniform("own", own).unwrap();
        shader.set_uniform("other", other).unwrap();
        fill(&gl, &shader);
        assert_eq!(pixel(&gl, 0, 0), wanted);
    }
}

#[test]
fn compressed_levels_are_sampled() {
    let gl = context(1, 1);
    // Blocks of one colour: a 5-6-5 colour twice for BC1, and a base colour for ETC2.
    let bc1 = [[0x00, 0xf8, 0x00, 0xf8, 0, 0, 0, 0], [0xe0, 0x07, 0xe0, 0x07, 0, 0, 0, 0]];
    let etc2 = [[0xff, 0, 0, 0, 0, 0, 0, 0], [0, 0xff, 0, 0, 0, 0, 0, 0]];
    let formats = [(TextureFormat::Bc1, bc1), (TextureFormat::Etc2Rgb, etc2)];
    let mut sampled = 0;
    for (format, [red, green]) in formats {
        let largest = red.repeat(4);
        let make = |levels: &[&[u8]]| {
            Texture::from_compressed(&gl, (8, 8), format, levels, Default::default())
        };
        if !format.is_supported(&gl.capabilities()) {
            assert_error(make(&[&largest]), "This device lacks");
            continue;
        }
        let texture = make(&[&largest, &green]).unwrap();
        for (level, wanted) in [(0, RED), (1, GREEN), (3, GREEN)] {
            let mut shader = painter(
                &gl,
                "uniform sampler2D u_map;",
                &format!("textureLod(u_map, uv, {level}.0)"),
            );
            shader.set_uniform("u_map", &texture).unwrap();
            fill(&gl, &shader);
            assert_near(pixel(&gl, 0, 0), wanted);
        }
        assert_error(make(&[&red]), "takes 32 bytes, but has 8");
        assert_error(texture.write(Rect::new(0, 0, 1, 1), 0, &[RED]), "is compressed");
        sampled += 1;
    }
    assert!(sampled > 0, "WebGL2 promises one of the two");
}

#[test]
fn mipmaps_after_a_small_write_are_those_of_a_new_texture() {
    let gl = context(64, 64);
    let mut shader = painter(
        &gl,
        "uniform sampler2D u_map; uniform float u_level;",
        "textureLod(u_map, uv, u_level)",
    );
    let mut levels = |texture: &Texture| {
        shader.set_uniform("u_map", texture).unwrap();
        let level = |level| {
            shader.set_uniform("u_level", level).unwrap();
            fill(&gl, &shader);
            pixels(&gl)
        };
        [3.0, 5.0, 8.0].map(level).concat()
    };
    for (width, height) in [(512, 512), (601, 450)] {
        let mut texels = vec![BLUE; width * height];
        let make = |texels: &[Rgba]| {
            let size = (width as u32, height as u32);
            Texture::from_pixels(&gl, size, TextureFormat::Rgba8, texels, Default::default())
                .unwrap()
        };
        let texture = make(&texels);
        let before = levels(&texture);
        for (x, y) in [(101, 203), (width - 45, height - 45)] {
            texture.write(Rect::new(x as i32, y as i32, 45, 45), 0, &[RED; 45 * 45]).unwrap();
            (y..y + 45).for_each(|row| texels[row * width + x..][..45].fill(RED));
        }
        let patched = levels(&texture);
        assert!(patched != before);
        // Drivers differ in how they halve an odd side.
        let allowed = if width % 2 == 0 { 2 } else { 96 };
        let mut channels = patched.concat().into_iter().zip(levels(&make(&texels)).concat());
        assert!(channels.all(|(patched, fresh)| patched.abs_diff(fresh) <= allowed), "{width}");
    }
}

/// In the browser, the test runner serves the package's folder.
async fn load_the_wall() {
    let gl = context(1, 1);
    let assets = Assets::default();
    let path = "examples/assets/wall.jpg";
    let options = TextureOptions { srgb: true, ..Default::default() };
    let loaded = Texture::load_with(&gl, &assets, path, options).await.unwrap();
    let bytes = include_bytes!("../../examples/assets/wall.jpg");
    let decoded = Texture::decode(&gl, bytes, options).unwrap();
    assert_eq!(loaded.size(), decoded.size());
    assert_eq!(loaded.format(), Srgba8);
    let texel = |texture| sample(&gl, "sampler2D", texture, "texelFetch(t, ivec2(9, 5), 0)");
    assert_eq!(texel(&loaded), texel(&decoded));

    assert_error(Texture::load(&gl, &assets, "absent.png").await, "absent.png");
    assert_error(Texture::load(&gl, &assets, "Cargo.toml").await, "Cargo.toml: ");
}

#[cfg(target_arch = "wasm32")]
#[test]
async fn a_fetched_texture_equals_a_decoded_one_and_errors_name_the_file() {
    load_the_wall().await;
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_loaded_texture_equals_a_decoded_one_and_errors_name_the_file() {
    block_on(load_the_wall());
}
