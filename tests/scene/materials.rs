//! What each statement of an MTL file does to the picture.

use mini3d::prelude::*;

use crate::stage::*;
use crate::support::*;

const CORNERS: [Rgba; 4] = [RED, GREEN, BLUE, WHITE];

awaiting! {
    async fn a_texture_of_any_format_stands_upright() {
        let gl = stage();
        for format in ["png", "jpg", "tga", "bmp", "gif"] {
            let model = painted(&gl, &format!("map_Kd corners.{format}")).await;
            assert_eq!(model.warnings(), []);
            assert_quarters(draw(&gl, &model), CORNERS);
        }
    }

    async fn colours_multiply_their_maps() {
        let gl = stage();
        for (statements, wanted) in [
            ("Kd 0.2 0.4 0.6", [[51, 102, 153, 255]; 4]),
            ("Kd 1 0 1\nmap_Kd corners.png", [RED, BLACK, BLUE, [255, 0, 255, 255]]),
            ("Kd 0 0 0\nmap_Kd corners.png", CORNERS),
            ("Kd 0 0 0\nKe 0 1 0\nmap_Ke corners.png", [BLACK, GREEN, BLACK, GREEN]),
        ] {
            assert_quarters(draw(&gl, &painted(&gl, statements).await), wanted);
        }
    }

    async fn a_map_is_scaled_moved_and_clamped() {
        let gl = stage();
        for (options, wanted) in [
            ("-s -1 1", [GREEN, RED, WHITE, BLUE]),
            ("-o 0 0.5", [BLUE, WHITE, RED, GREEN]),
            ("-o 0.5 0 -clamp on", [GREEN, GREEN, WHITE, WHITE]),
        ] {
            let model = painted(&gl, &format!("map_Kd {options} corners.png")).await;
            assert_quarters(draw(&gl, &model), wanted);
        }
    }

    async fn the_sun_and_sky_light_a_face_by_its_direction() {
        let gl = stage();
        let mut model = painted(&gl, "Kd 1 1 1").await;
        model.light = sun(Vec3::new(4.0, 0.0, 3.0));
        assert_quarters(draw(&gl, &model), [lit(0.6); 4]);
        model.light = Light { sky: Vec3::splat(0.5), ground: Vec3::splat(0.1), ..sun(-Vec3::Z) };
        assert_quarters(draw(&gl, &model), [lit(0.3); 4]);
    }

    async fn a_specular_map_gives_the_highlight_of_normalised_blinn_phong() {
        let gl = stage();
        let mut model = painted(&gl, "Kd 0 0 0\nKs 1 1 1\nNs 200\nmap_Ks mask.png").await;
        model.light = Light { color: Vec3::splat(0.02), ..sun(Vec3::Z) };
        let shine = lit(0.02 * (200.0 + 2.0) / 8.0);
        assert_quarters(draw(&gl, &model), [BLACK, shine, BLACK, shine]);
    }

    async fn a_colour_from_blender_matches_its_texture() {
        let gl = stage();
        let mtl = "# Blender 4.1.0 MTL File\nnewmtl paint\nKd 0.2 0.2 0.2\nKs 0 0 0";
        assert_quarters(draw(&gl, &model(&gl, &square("paint", 0.0), mtl).await), [lit(0.2); 4]);
    }

    async fn a_normal_map_tilts_along_u_and_v() {
        // The left half leans to +u by 0.6, and the right half to +v.
        let gl = stage();
        for (statement, sun_from, [left, right]) in [
            ("norm normals.png", Vec3::X, [0.6, 0.0]),
            ("map_Bump normals.png", Vec3::Y, [0.0, 0.6]),
            ("bump normals.png -bm 0.5", Vec3::Y, [0.0, 0.3 / 0.3_f32.hypot(0.8)]),
            ("norm -s -1 1 normals.png", Vec3::NEG_X, [0.0, 0.6]),
        ] {
            let mut model = painted(&gl, &format!("Kd 1 1 1\n{statement}")).await;
            model.light = sun(sun_from);
            assert_quarters(draw(&gl, &model), [left, right, left, right].map(lit));
        }
    }

    async fn a_grey_bump_map_holds_heights() {
        let gl = stage();
        let mut model = painted(&gl, "Kd 1 1 1\nbump -bm 50 ramp.png").await;
        model.light = sun(Vec3::NEG_X);
        // It rises by a hundredth of its width over 15 of 16 texels: one step of an 8-bit normal.
        let slope = 50.0 / 127.0_f32;
        assert_quarters(draw(&gl, &model), [lit(slope / slope.hypot(1.0)); 4]);
    }

    async fn alpha_comes_from_the_opacity_and_either_map() {
        let gl = stage();
        let [half_white, half_green] = [[128, 128, 128, 255], [0, 128, 0, 255]];
        for (statements, wanted) in [
            ("d 0.5", [half_white; 4]),
            ("map_d mask.png", [BLACK, WHITE, BLACK, WHITE]),
            ("map_d -o 0.5 mask.png\nd 0.5", [half_white, BLACK, half_white, BLACK]),
            ("map_d leaf.png", [WHITE, BLACK, half_white, WHITE]),
            ("map_d -imfchan r corners.png", [WHITE, BLACK, BLACK, WHITE]),
            ("map_Kd leaf.png", [GREEN, BLACK, half_green, GREEN]),
            ("map_Kd gloss_in_alpha.png", [GREEN; 4]),
            ("map_Kd gloss_in_alpha.png\nmap_d gloss_in_alpha.png", [GREEN, BLACK, half_green, GREEN]),
            ("map_Kd corners.png\nmap_d corners.png", CORNERS),
            ("map_Kd unused_alpha.tga", [GREEN; 4]),
        ] {
            let model = painted(&gl, &format!("Kd 1 1 1\n{statements}")).await;
            assert_quarters(draw(&gl, &model), wanted);
        }
    }

    async fn a_texture_past_the_devices_limit_is_scaled_down() {
        let gl = stage();
        let model = painted(&gl, "map_Kd wide.png").await;
        assert_eq!(model.warnings(), []);
        assert_quarters(draw(&gl, &model), [WHITE; 4]);
    }

    async fn a_missing_or_broken_texture_is_a_warning() {
        let gl = stage();
        let model = painted(&gl, "Kd 1 0 0\nmap_Kd absent.png\nKe 1 1 1\nmap_Ke truncated.png").await;
        assert_quarters(draw(&gl, &model), [RED; 4]);
        let warnings: Vec<_> = model.warnings().iter().map(ToString::to_string).collect();
        assert_eq!(warnings.len(), 2);
        assert!(warnings[0].contains("a.mtl:3: the texture `absent.png` cannot"), "{warnings:?}");
        assert!(warnings[1].contains("truncated.png: the texture cannot"), "{warnings:?}");
        assert_eq!(model.materials()[0].base_color_map, None);
    }
}
