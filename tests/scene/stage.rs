//! Small models in front of a camera that sees from -1 to 1, on 16 × 16 pixels.

use mini3d::ToneMapping;
use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;

use crate::support::{Checked, Rgba, assert_near, context, pixel};

/// Light under which every surface shows just its own colour.
pub fn even() -> Light {
    Light {
        direction: Vec3::Z,
        follows_camera: true,
        color: Vec3::ZERO,
        sky: Vec3::ONE,
        ground: Vec3::ONE,
        tone_mapping: ToneMapping::Clamp,
        ..Default::default()
    }
}

pub fn sun(direction: Vec3) -> Light {
    Light { direction, color: Vec3::ONE, sky: Vec3::ZERO, ground: Vec3::ZERO, ..even() }
}

pub fn stage() -> Checked {
    context(16, 16)
}

pub fn camera() -> Camera {
    Camera::orthographic(2.0, 1.0, 9.0)
}

/// A square that faces the camera and fills the picture, at depth `z`.
pub fn square(material: &str, z: f32) -> String {
    format!(
        "usemtl {material}\nv -1 -1 {z}\nv 1 -1 {z}\nv 1 1 {z}\nv -1 1 {z}\n\
         vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf -4/-4 -3/-3 -2/-2 -1/-1\n"
    )
}

/// The files of `maps/`, by name.
macro_rules! maps {
    ($($name:literal)+) => { [$(($name, include_bytes!(concat!("maps/", $name)).as_slice())),+] };
}

const MAPS: &[(&str, &[u8])] = &maps! {
    "corners.bmp" "corners.gif" "corners.jpg" "corners.png" "corners.tga"
    "gloss_in_alpha.png" "leaf.png" "mask.png" "normals.png" "ramp.png"
    "truncated.png" "unused_alpha.tga" "wide.png"
};

/// A model under even light, whose MTL file is beside the images of `maps/`.
pub async fn model(gl: &Context, obj: &str, mtl: &str) -> Model {
    let obj = format!("mtllib a.mtl\n{obj}");
    let read = |path: &std::path::Path| {
        let mut files = MAPS.iter().copied().chain([("a.mtl", mtl.as_bytes())]);
        files.find(|(name, _)| path.ends_with(name)).map(|(_, bytes)| bytes.to_vec())
    };
    let obj = Obj::from_bytes_with(obj.as_bytes(), LoadOptions::default(), read);
    let mut model = Model::from_obj(gl, obj.unwrap()).await.unwrap();
    model.light = even();
    model
}

/// A square of one material.
pub async fn painted(gl: &Context, statements: &str) -> Model {
    model(gl, &square("paint", 0.0), &format!("newmtl paint\n{statements}")).await
}

/// Draws on black, and gives the quarters of the picture: top left, top right, bottom left and so on.
pub fn draw(gl: &Context, model: &Model) -> [Rgba; 4] {
    gl.clear(Vec4::W);
    model.render(&camera(), Transform::IDENTITY).unwrap();
    quarters(gl)
}

pub fn quarters(gl: &Context) -> [Rgba; 4] {
    [(4, 12), (12, 12), (4, 4), (12, 4)].map(|(x, y)| pixel(gl, x, y))
}

#[track_caller]
pub fn assert_quarters(found: [Rgba; 4], wanted: [Rgba; 4]) {
    for (found, wanted) in found.into_iter().zip(wanted) {
        assert_near(found, wanted);
    }
}

/// How white looks under an amount of light.
pub fn lit(amount: f32) -> Rgba {
    let grey = (srgb(amount) * 255.0).round() as u8;
    [grey, grey, grey, 255]
}

pub fn srgb(amount: f32) -> f32 {
    if amount < 0.003_13 { amount * 12.92 } else { 1.055 * amount.powf(1.0 / 2.4) - 0.055 }
}

/// How a linear colour looks.
pub fn shown(color: Vec3) -> Rgba {
    let [red, green, blue] = color.to_array().map(|amount| lit(amount)[0]);
    [red, green, blue, 255]
}

/// White, with no reflections, so that Lambert's law alone gives its colour.
pub fn matte() -> Material {
    Material { specular: 0.0, ..Default::default() }
}

/// A square that faces the camera and fills the picture, under even light.
pub fn panel(gl: &Context, material: Material) -> Model {
    let mut model = Model::new(gl, Geometry::screen_quad(), material).unwrap();
    model.light = even();
    model
}

pub async fn built(gl: &Context, data: ModelData) -> Model {
    let mut model = Model::from_data(gl, data).await.unwrap();
    model.light = even();
    model
}
