//! How an OBJ file's materials, colours and normals become those of `ModelData`.

use mini3d::image::{ImageFormat, RgbImage, RgbaImage};
use mini3d::obj::Obj;
use mini3d::prelude::*;
use mini3d::{AlphaMode, ImageSource, LoadOptions};

use crate::images::save;
use crate::*;

/// A square that uses the left half of its image.
const SQUARE: &str = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0
vt 0 0\nvt 0.5 0\nvt 0.5 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

fn painted(library: &str, image: &[u8]) -> ModelData {
    load_with(SQUARE, &[("a.mtl", library.as_bytes()), ("a.png", image)])
}

fn png(texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    save(RgbaImage::from_fn(16, 16, |x, y| texel(x, y).into()), ImageFormat::Png)
}

#[test]
fn diffuse_alpha_is_judged_by_the_texels_that_faces_use() {
    let leaf = |clear| png(move |_, y| if y < 8 { clear } else { [0, 99, 0, 255] });
    for (image, mode, warns) in [
        (leaf([0, 0, 0, 0]), AlphaMode::Blend, false),
        (leaf([0, 99, 0, 0]), AlphaMode::Blend, false),
        // The padding of an atlas, on the half that is not used.
        (png(|x, _| if x < 9 { [9, 9, 99, 255] } else { [0; 4] }), AlphaMode::Opaque, false),
        // Gloss with some padding, and what may be glass.
        (png(|_, y| if y < 14 { [9, 99, 9, 40] } else { [0; 4] }), AlphaMode::Opaque, true),
        (png(|_, _| [9, 99, 9, 80]), AlphaMode::Opaque, true),
    ] {
        let data = painted("newmtl a\nmap_Kd a.png", &image);
        assert_eq!(
            (data.materials[0].alpha_mode, warnings(&data).contains("`map_d`")),
            (mode, warns)
        );
    }
    let glass = painted("newmtl a\nmap_Kd a.png\nmap_d a.png", &png(|_, _| [9, 99, 9, 80]));
    assert_eq!((glass.materials[0].alpha_mode, glass.images.len()), (AlphaMode::Blend, 1));
}

#[test]
fn gloss_in_alpha_stays_out_of_a_blended_material() {
    let data = painted("newmtl a\nd 0.5\nmap_Kd a.png", &png(|_, y| [9, 99, 9, 40 + y as u8]));
    let image = &data.images[data.materials[0].base_color_map.unwrap().image];
    let ImageSource::Pixels(texels) = &image.source else { panic!("{image:?}") };
    assert!(texels.pixels().all(|texel| texel[3] == 255));
}

#[test]
fn blenders_colours_are_linear_and_its_maps_replace_them() {
    let image = save(RgbImage::new(1, 1), ImageFormat::Png);
    let material = |text: &str| painted(text, &image).materials.remove(0);
    let statements = "newmtl a\nKd 0.5 0.5 0.5\nKs 0.5 0.5 0.5\nNs 250\n";
    assert!((material(statements).base_color.x - 0.214).abs() < 1e-3);

    let blender = format!("# Blender 4.1.0 MTL File: 'None'\n{statements}");
    let plain = material(&blender);
    assert_eq!((plain.base_color.x, plain.roughness, plain.specular_color), (0.5, 0.5, Vec3::ONE));
    assert_eq!(material(&format!("{blender}map_Kd a.png")).base_color, Vec4::ONE);
    assert_eq!(material(&format!("{blender}Ka 0.75 0.75 0.75\nillum 3")).metallic, 0.75);
}

#[test]
fn a_highlight_is_as_bright_as_blinn_phongs() {
    let image = save(RgbImage::new(1, 1), ImageFormat::Png);
    let peak = |statements: &str| {
        let material = painted(&format!("newmtl a\n{statements}"), &image).materials.remove(0);
        0.04 * material.specular * material.specular_color.x / material.roughness.powi(4)
    };
    // Normalised Blinn-Phong peaks at Ks (Ns + 2) / 2, in the same units.
    assert!((peak("Ks 1 1 1\nNs 200\nmap_Ks a.png") - 101.0).abs() < 0.1);
    assert!(peak("Ks 1 1 1\nNs 0") < 0.05);
    assert_eq!(peak("Ks 0 0 0\nNs 200"), 0.0);
}

#[test]
fn heights_become_normals_with_tangents() {
    let rising_upwards = png(|_, y| {
        let grey = 255 - 16 * y as u8;
        [grey, grey, grey, 255]
    });
    let data = painted("newmtl a\nbump -clamp on -bm 2 a.png", &rising_upwards);
    let ImageSource::Pixels(normals) = &data.images[0].source else { panic!() };
    assert_eq!((normals[(8, 8)].0, data.materials[0].normal_scale), ([128, 127, 255, 255], 2.0));
    assert_eq!(data.parts[0].geometry.tangents, [vec4(1.0, 0.0, 0.0, 1.0); 4]);
}

#[test]
fn a_broken_texture_goes_with_what_it_masked() {
    let data = painted("newmtl a\nKe 1 1 1\nmap_Ke a.png", b"private words");
    assert_eq!((data.materials[0].emissive, data.materials[0].emissive_map), (Vec3::ZERO, None));
    assert_warns(&data, "a.mtl:3: the texture `a.png` cannot be loaded");
    assert!(!warnings(&data).contains("private"));
}

#[test]
fn pixel_art_can_stay_sharp() {
    let options = LoadOptions { pixelated: true, ..Default::default() };
    let read = |path: &Path| match path.to_str()? {
        "a.mtl" => Some(b"newmtl a\nmap_Kd a.png".to_vec()),
        _ => Some(png(|_, _| [255; 4])),
    };
    let data = ModelData::decode_with(SQUARE.as_bytes(), options, read).unwrap();
    assert_eq!(data.materials[0].base_color_map.unwrap().mag_filter, Filter::Nearest);
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn textures_come_from_the_callers_reader_and_from_nowhere_else() {
    let library = b"newmtl a\nmap_Kd own.png\nmap_Ke tests/scene/maps/corners.png";
    let read = |path: &Path| match path.to_str()? {
        "a.mtl" => Some(library.to_vec()),
        "own.png" => Some(png(|_, _| [255; 4])),
        _ => None,
    };
    let obj = Obj::from_bytes_with(SQUARE.as_bytes(), LoadOptions::default(), read).unwrap();
    let material = block_on(ModelData::from_obj(obj)).unwrap().materials.remove(0);
    assert!(material.base_color_map.is_some() && material.emissive_map.is_none());
}

#[test]
fn normals_that_lie_in_their_faces_are_rebuilt() {
    let with_normal =
        |normal| load(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn {normal}\nf 1//1 2//1 3//1"));
    let sideways = with_normal("1 0 0");
    assert_eq!(sideways.parts[0].geometry.normals, [Vec3::Z; 3]);
    assert_warns(&sideways, "normals lie in their faces");
    assert_eq!(with_normal("0 0 -1").parts[0].geometry.indices, [0, 2, 1]);
}

#[test]
fn vertex_colours_of_any_range_are_sensible() {
    let first_color = |[usual, last]: [&str; 2]| {
        let text = format!("v 0 0 0 {usual}\nv 1 0 0 {usual}\nv 0 1 0 {last}\nf 1 2 3");
        let obj = Obj::from_bytes(text.as_bytes()).unwrap();
        assert_eq!(obj.warnings.len(), 1);
        obj.parts[0].geometry.colors.first().map(|color| color.truncate())
    };
    assert_eq!(first_color([".2 .8 .2", "2.5 2.5 2.5"]), Some(vec3(0.2, 0.8, 0.2)));
    assert_eq!(first_color(["13107 65535 0"; 2]), Some(vec3(0.2, 1.0, 0.0)));
    assert_eq!(first_color(["0 0 -1"; 2]), None);
}

#[test]
fn a_name_that_ends_in_a_backslash_does_not_swallow_the_next_line() {
    let data = load(b"v 0 0 0\nv 1 0 0\nv 0 1\\\n0\ng \x83\\\nf 1 2 3\nf 3 2 \\\n1");
    assert_eq!(data.triangle_count(), 2);
    assert_eq!(
        painted("newmtl a\nmap_Ka C:\\tex2\\\nKd 1 0 0", b"").materials[0].base_color.y,
        0.0
    );
}
