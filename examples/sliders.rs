//! Ambient, diffuse and specular light, as every lighting tutorial has them, with a slider for each
//! term. The controls come from egui, and dragging one does not move the camera.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use mini3d::egui::Slider;
use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../shaders_glsl/sliders.vert");
const FRAGMENT_SHADER: &str = include_str!("../shaders_glsl/sliders.frag");

struct Lighting {
    color: [f32; 3],
    ambient: f32,
    diffuse: f32,
    specular: f32,
    shininess: f32,
    blinn: bool,
    light_degrees: f32,
}

const START: Lighting = Lighting {
    color: [0.9, 0.22, 0.05],
    ambient: 0.06,
    diffuse: 0.8,
    specular: 0.7,
    shininess: 64.0,
    blinn: true,
    light_degrees: 60.0,
};

fn main() -> Result<()> {
    mini3d::run(Config { redraw: Redraw::OnDemand, ..Config::new("Sliders") }, sliders)
}

async fn sliders(mut app: App) -> Result<()> {
    let gl = app.gl();
    let mut shader = Shader::new(&gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
    let torus = Mesh::from_geometry(&gl, &Geometry::torus(1.0, 0.42, [96, 48])?)?;
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });

    let bounds = Bounds { min: Vec3::splat(-2.0), max: Vec3::splat(2.0) };
    let target = vec3(0.0, 0.45, 0.0);
    let home =
        OrbitControls { target, radius: 1.9, yaw: 0.0, pitch: 0.6, ..OrbitControls::new(bounds) };
    let (mut camera, mut orbit) = (Camera::default(), home.clone());
    let mut overlay = Overlay::new(&gl);
    let mut gui = Gui::new(&app);
    let mut lighting = START;

    while let Some(frame) = app.next_frame().await {
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());
        let light =
            Quat::from_rotation_y(lighting.light_degrees.to_radians()) * vec3(0.0, 1.3, 1.3);

        gl.clear(vec4(0.06, 0.07, 0.1, 1.0));
        shader.set_uniform("u_viewProjection", camera.view_projection())?;
        shader.set_uniform("u_eye", camera.position)?;
        shader.set_uniform("u_lightPosition", light)?;
        shader.set_uniform("u_color", Vec3::from(lighting.color))?;
        shader.set_uniform("u_ambient", lighting.ambient)?;
        shader.set_uniform("u_diffuse", lighting.diffuse)?;
        shader.set_uniform("u_specular", lighting.specular)?;
        shader.set_uniform("u_shininess", lighting.shininess)?;
        shader.set_uniform("u_blinn", lighting.blinn)?;
        torus.render(&shader)?;

        overlay.circle(Vec3::Y * light.y, Vec3::Y, 1.3, vec4(1.0, 1.0, 1.0, 0.2));
        overlay.point(light, Stroke::new(vec3(1.0, 0.95, 0.8), 16.0));
        overlay.render(&camera, frame.scale())?;

        gui.window(&frame, "Lighting", |ui| {
            ui.add(Slider::new(&mut lighting.ambient, 0.0..=1.0).text("Ambient"));
            ui.add(Slider::new(&mut lighting.diffuse, 0.0..=1.0).text("Diffuse"));
            ui.add(Slider::new(&mut lighting.specular, 0.0..=1.0).text("Specular"));
            let shininess = Slider::new(&mut lighting.shininess, 1.0..=512.0);
            ui.add(shininess.logarithmic(true).text("Shininess"));
            let angle = Slider::new(&mut lighting.light_degrees, -180.0..=180.0);
            ui.add(angle.suffix("°").text("Light"));
            ui.horizontal(|ui| {
                ui.color_edit_button_rgb(&mut lighting.color);
                ui.radio_value(&mut lighting.blinn, false, "Phong");
                ui.radio_value(&mut lighting.blinn, true, "Blinn");
                if ui.button("Reset").clicked() {
                    lighting = START;
                }
            });
        })?;
    }
    Ok(())
}
