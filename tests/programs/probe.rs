//! Small `run` programs for the window and browser tests in `xtask/tests`.
//!
//! The first argument, or the page's `#fragment`, names the one to run.

mod controls;

use mini3d::prelude::*;

const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
const VERTEX_SHADER: &str = "
    attribute vec2 a_Position;
    varying vec2 v_uv;
    void main() { v_uv = a_Position * 0.5 + 0.5; gl_Position = vec4(a_Position, 0, 1); }";
const FRAGMENT_SHADER: &str = "
    precision mediump float;
    uniform sampler2D u_Sampler;
    uniform float u_Gain;
    varying vec2 v_uv;
    void main() { gl_FragColor = texture2D(u_Sampler, v_uv) * u_Gain; }";

fn main() -> Result<()> {
    #[cfg(target_arch = "wasm32")]
    let name =
        web_sys::window().and_then(|window| Some(window.location().hash().ok()?[1..].into()));
    #[cfg(not(target_arch = "wasm32"))]
    let name = std::env::args().nth(1);

    let name: String = name.ok_or("name a program")?;
    let config = Config {
        size: (320, 240),
        redraw: match &*name {
            "continuous" | "clear" | "no_drawing" | "blink" => Redraw::Continuous,
            "redraw_once" => Redraw::Once,
            _ => Redraw::OnDemand,
        },
        canvas: matches!(&*name, "embedded" | "redraw_once" | "page_wheel").then(|| "view".into()),
        capture_wheel: name != "page_wheel",
        transparent: matches!(&*name, "transparent" | "white_triangle"),
        ..Config::new("probe")
    };
    if name == "two" {
        let embedded = Config { canvas: Some("view".into()), ..config.clone() };
        mini3d::run(embedded, async |app| {
            app.gl().clear(Vec4::new(0.0, 0.0, 1.0, 1.0));
            Ok(())
        })?;
    }
    mini3d::run(config, async move |mut app| match &*name {
        "input" | "continuous" | "embedded" | "two" | "clear" => report_input(app).await,
        "controls" | "page_wheel" => controls::controls(app).await,
        "drops" => controls::read_drops(app).await,
        "wakes" => controls::wait_for_wakes(app).await,
        "stuck" => controls::get_stuck(app).await,
        "saving" => controls::save_slowly(app).await,
        "blink" => {
            while let Some(frame) = app.next_frame().await {
                app.gl().clear(GREEN.with_x((frame.index() % 200) as f32 / 255.0));
            }
            Ok(())
        }
        "no_drawing" => {
            draw_texture(&mut app, false).await?;
            while let Some(frame) = app.next_frame().await {
                app.set_title(format!("frames={};", frame.index() + 1));
            }
            Ok(())
        }
        "contexts" => share_the_thread(app).await,
        "textured" | "redraw_once" => draw_texture(&mut app, true).await,
        "once" => draw_texture(&mut app, false).await,
        "translucent" | "transparent" => {
            app.gl().clear(Vec4::new(0.0, 0.2, 0.0, 0.2));
            Ok(())
        }
        "white_triangle" => draw_white_triangle(&app.gl()),
        "quit" => {
            app.quit();
            report_input(app).await
        }
        "reload" => draw_shader_files(app).await,
        "download" => watch_download(app).await,
        "missing" => app.load("no such #1.png").await.map(drop),
        "bad_shader" => {
            Shader::new(&app.gl(), VERTEX_SHADER, "void main() { <b>bold</b>; }").map(drop)
        }
        "panic" => panic!("<b>on purpose</b>"),
        other => Err(format!("no program is called {other}").into()),
    })
}

/// Keeps in the title, as `name=value;` pairs, all that has happened so far.
async fn report_input(mut app: App) -> Result<()> {
    let mut total = Input::default();
    let mut files = String::new();
    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        total.drag += input.drag;
        total.pan += input.pan;
        total.wheel += input.wheel;
        total.pinch *= input.pinch;
        total.keys_pressed.extend(&input.keys_pressed);
        total.text += &input.text;

        // The clear comes before the loads, whose awaits must not lose it.
        app.gl().clear(GREEN);
        if let Some(first) = input.dropped_files.first() {
            for path in [first.clone(), first.with_file_name("maps/Sibling.txt")] {
                files += &String::from_utf8_lossy(&app.load(path).await?);
            }
        }
        let Input { drag, pan, wheel, pinch, keys_pressed, text, .. } = &total;
        let frames = frame.index() + 1;
        let size = frame.size();
        let scale = frame.scale();
        let pointer = input.pointer.unwrap_or(Vec2::NEG_ONE);
        app.set_title(format!(
            "frames={frames};size={size:?};scale={scale};pointer={pointer};\
             drag={drag:.0};pan={pan:.0};\
             wheel={wheel:.0};pinch={pinch:.1};keys={keys_pressed:?};text={text};files={files};"
        ));
    }
    println!("after the loop");
    Ok(())
}

/// Keeps in the title the progress that a load reported, and whether a lower limit refuses the file.
async fn watch_download(app: App) -> Result<()> {
    let (sender, fractions) = std::sync::mpsc::channel();
    app.assets().load_watched("file", move |fraction| _ = sender.send(fraction)).await?;
    let fractions: Vec<f32> = fractions.try_iter().collect();
    let refused = matches!(app.assets().load_at_most("file", 3).await, Err(Error::Limit(_)));
    app.set_title(format!("progress={fractions:?};refused={refused};"));
    Ok(())
}

/// Draws a slanted edge, which multisampling makes partly transparent.
fn draw_white_triangle(gl: &Context) -> Result<()> {
    let shader = Shader::new(gl, VERTEX_SHADER, "void main() { gl_FragColor = vec4(1.0); }")?;
    let corners = [-1.0, -1.0, 1.0, -0.7, 0.1, 1.0];
    Mesh::from_attributes(gl, &[(VertexSemantic::Position, 2, &corners)], None)?.render(&shader)
}

/// Fills the screen with the shader files in the working directory.
async fn draw_shader_files(mut app: App) -> Result<()> {
    let shader = Shader::load(&app.gl(), &app.assets(), "a.vert", "a.frag").await?;
    let quad = Mesh::from_geometry(&app.gl(), &Geometry::screen_quad())?;
    while app.next_frame().await.is_some() {
        quad.render(&shader)?;
    }
    Ok(())
}

/// Draws to the window and to two headless contexts by turns.
async fn share_the_thread(mut app: App) -> Result<()> {
    let others = [Context::headless(4, 4)?, Context::headless(4, 4)?];
    while let Some(frame) = app.next_frame().await {
        others[0].clear(Vec4::X);
        app.gl().clear(GREEN);
        others[1].clear(Vec4::Z);
        assert_eq!(others[0].read_pixels()?[(0, 0)].0, [255, 0, 0, 0]);
        assert_eq!(others[1].read_pixels()?[(0, 0)].0, [0, 0, 255, 0]);
        if frame.index() < 2 {
            app.request_redraw();
        }
        app.set_title(format!("frames={};", frame.index() + 1));
    }
    Ok(())
}

/// Fills the screen with green, by way of a mesh, a texture and a uniform that is set once.
async fn draw_texture(app: &mut App, keep_drawing: bool) -> Result<()> {
    let gl = app.gl();
    let mut shader = Shader::new(&gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
    let dim_green = mini3d::image::RgbaImage::from_pixel(2, 2, [0, 51, 0, 51].into());
    let texture = Texture::from_image(&gl, dim_green, TextureOptions::default())?;
    shader.set_uniform("u_Sampler", &texture)?;
    shader.set_uniform("u_Gain", 5.0)?;
    let quad = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;

    let mut restored = 0;
    while let Some(frame) = app.next_frame().await {
        quad.render(&shader)?;
        restored += u32::from(frame.context_restored());
        app.set_title(format!("restored={restored};"));
        if !keep_drawing {
            break;
        }
    }
    Ok(())
}
