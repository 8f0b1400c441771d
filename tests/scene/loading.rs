//! Loading a whole model from files.

use std::future::poll_fn;
use std::pin::pin;

use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::*;

const LIGHTHOUSE: &str = "examples/assets/lighthouse/lighthouse.obj";

fn framed(gl: &Context, model: &Model, transform: Mat4) -> Vec<Rgba> {
    let mut camera = Camera::default();
    OrbitControls::new(model.bounds().transformed(transform)).place(&mut camera);
    gl.clear(Vec4::ZERO);
    model.render(&camera, transform).unwrap();
    pixels(gl)
}

awaiting! {
    async fn one_call_loads_the_materials_and_textures_with_rising_progress() {
        let gl = stage();
        let options = LoadOptions::default();
        let (progress, mut seen) = (options.progress.clone(), Vec::new());
        let mut load = pin!(Model::load_with(&gl, &Assets::default(), LIGHTHOUSE, options));
        let watched = poll_fn(|context| {
            let state = load.as_mut().poll(context);
            seen.push(progress.fraction());
            state
        });
        let model = watched.await.unwrap();
        assert!(seen.is_sorted() && seen.last() == Some(&1.0), "{seen:?}");
        assert_eq!(model.warnings(), []);
        let textured = model.materials().iter().filter(|material| material.base_color_map.is_some());
        assert_eq!((model.materials().len(), textured.count()), (13, 6));
    }

    async fn a_model_looks_the_same_at_any_scale() {
        let gl = context(48, 48);
        let model = Model::load(&gl, &Assets::default(), LIGHTHOUSE).await.unwrap();
        let usual = framed(&gl, &model, Mat4::IDENTITY);
        assert!(usual.iter().filter(|pixel| pixel[3] != 0).count() > 300);
        for power in [-70, -24, 24, 70] {
            let scaled = framed(&gl, &model, Mat4::from_scale(Vec3::splat(2_f32.powi(power))));
            let differs = |(a, b): &(&Rgba, &Rgba)| (0..4).any(|at| a[at].abs_diff(b[at]) > 4);
            assert!(usual.iter().zip(&scaled).filter(differs).count() < 10, "2^{power}");
        }
    }

    async fn the_uv_origin_is_the_bottom_left_of_the_image() {
        let gl = stage();
        let path = "tests/obj/cases/uv_origin.obj";
        let mut model = Model::load(&gl, &Assets::default(), path).await.unwrap();
        model.light = even();
        let fill = Transform { scale: Vec3::new(0.5, 2.0 / 3.0, 1.0), ..Transform::at(-Vec3::ONE) };
        model.render(&camera(), fill).unwrap();
        let nearest = |(x, y)| pixel(&gl, x, y).map(|value| value / 128 * 255);
        assert_eq!([(3, 3), (3, 11), (11, 3)].map(nearest), [BLUE, RED, WHITE]);
    }

    async fn textures_are_found_however_the_file_names_them() {
        let (gl, assets) = (stage(), Assets::new("."));
        for case in ["mtllib_subfolder", "texture_absolute", "texture_backslash", "texture_options"] {
            let path = format!("tests/obj/cases/{case}.obj");
            let model = Model::load(&gl, &assets, path).await.unwrap();
            assert_eq!(model.warnings(), [], "{case}");
            assert!(model.materials()[0].base_color_map.is_some());
        }
    }

    async fn what_cannot_be_loaded_is_an_error_that_names_it() {
        let (gl, assets) = (stage(), Assets::default());
        assert_error(Model::load(&gl, &assets, "absent.obj").await, "absent.obj: ");
        assert_error(Model::load(&gl, &assets, "Cargo.toml").await, "Cargo.toml:1: this is not an OBJ");

        let mut obj = Obj::from_bytes(square("paint", 0.0).as_bytes()).unwrap();
        obj.materials.clear();
        assert_error(Model::from_obj(&gl, obj).await, "uses material 0, but there are only 0");
    }
}
