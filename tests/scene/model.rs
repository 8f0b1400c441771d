//! How a model's parts are drawn.

use mini3d::prelude::*;

use crate::stage::*;
use crate::support::*;

const GLASSES: &str = "newmtl red\nKd 1 0 0\nd 0.5\nnewmtl blue\nKd 0 0 1\nd 0.5\n\
                       newmtl wall\nKd 1 1 1\nnewmtl leaf\nmap_Kd leaf.png\n";

awaiting! {
    async fn see_through_parts_are_blended_from_back_to_front() {
        let gl = stage();
        let squares = [square("red", 2.0), square("blue", 1.0), square("wall", 0.0)];
        for order in [[0, 1, 2], [1, 0, 2], [2, 1, 0]] {
            let model = model(&gl, &order.map(|at| &*squares[at]).concat(), GLASSES).await;
            assert_quarters(draw(&gl, &model), [[191, 64, 128, 255]; 4]);
        }
    }

    async fn a_cut_out_hides_only_what_is_behind_its_solid_texels() {
        let gl = stage();
        let leaf = model(&gl, &square("leaf", 1.0), GLASSES).await;
        draw(&gl, &leaf);
        let wall = model(&gl, &square("wall", 0.0), GLASSES).await;
        wall.render(&camera(), Transform::IDENTITY).unwrap();
        assert_eq!(quarters(&gl)[..2], [GREEN, WHITE]);
    }

    async fn a_face_is_lit_however_it_is_wound_and_whichever_way_its_normals_point() {
        let gl = stage();
        let corners = "v -3 -1 0\nv 3 -1 0\nv 0 9 0\nvn 0 0 1\nvn 0 0 -1\nusemtl wall\n";
        for face in ["f 1 2 3", "f 3 2 1", "f 1//2 2//2 3//2", "f 3//1 2//1 1//1"] {
            let mut model = model(&gl, &format!("{corners}{face}"), GLASSES).await;
            model.light = sun(Vec3::new(0.0, 0.6, 0.8));
            assert_quarters(draw(&gl, &model), [lit(0.8); 4]);
        }
    }

    async fn vertices_lines_and_points_have_their_colours() {
        let gl = stage();
        let obj = "v -1 0 0 1 0 0\nv 0 0 0 1 0 0\nv 0 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4\n\
                   v 0.5 0.5 0 0 1 0\np 5\n\
                   v -1 -0.4375 0 0 0 1\nv 0 -0.4375 0 0 0 1\nl 6 7\n\
                   v 0 -1 0 1 1 1 0.5\nv 1 -1 0 1 1 1 0.5\nv 1 0 0 1 1 1 0.5\nv 0 0 0 1 1 1 0.5\n\
                   o veil\nf 8 9 10 11";
        let mut model = model(&gl, obj, "").await;
        model.materials_mut().iter_mut().for_each(|material| material.specular = 0.0);
        assert_quarters(draw(&gl, &model), [RED, GREEN, BLUE, [128, 128, 128, 255]]);
        // What has no normals is not lit.
        (model.light, model.point_size) = (sun(Vec3::NEG_Z), 6.0);
        assert_quarters(draw(&gl, &model), [BLACK, GREEN, BLUE, BLACK]);
        assert_eq!(pixel(&gl, 14, 14), GREEN);
    }

    async fn many_small_objects_are_one_draw_and_can_be_hidden() {
        let gl = stage();
        let objects: String = (0..16 * 16)
            .map(|at| {
                let [x, y] = [at % 16, at / 16].map(|cell| cell as f32 / 8.0 - 1.0);
                let (right, top) = (x + 0.125, y + 0.125);
                format!("o {at}\nv {x} {y} 0\nv {right} {y} 0\nv {right} {top} 0\nv {x} {top} 0\nf -4 -3 -2 -1\n")
            })
            .collect();
        let mut model = model(&gl, &format!("usemtl wall\n{objects}"), GLASSES).await;
        draw(&gl, &model);
        assert_eq!((model.parts().len(), gl.take_stats().draws_issued), (256, 1));

        let is_shown = |at: usize| at % 7 > 1;
        model.show_parts(|part| is_shown(part.name.parse().unwrap()));
        model.materials_mut()[0].base_color = color(RED);
        draw(&gl, &model);
        let wanted: Vec<_> = (0..256).map(|at| if is_shown(at) { RED } else { BLACK }).collect();
        assert_eq!(pixels(&gl), wanted);
    }

    async fn a_transform_moves_turns_and_mirrors_under_the_contexts_state() {
        let gl = stage();
        let state = RenderState { cull: Some(Face::Back), ..Default::default() };
        gl.set_state(state);
        let mut model = painted(&gl, "map_Kd corners.png").await;
        let show = |model: &Model, transform: Transform| {
            gl.clear(Vec4::W);
            model.render(&camera(), transform).unwrap();
            quarters(&gl)
        };
        assert_eq!(show(&model, Transform::at(Vec3::X)), [BLACK, RED, BLACK, BLUE]);
        let mirror = Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Default::default() };
        assert_eq!(show(&model, mirror), [GREEN, RED, WHITE, BLUE]);
        assert_eq!(gl.state(), state);

        model.light = sun(Vec3::Z);
        let rotation = Quat::from_rotation_x(0.5);
        let turned = show(&model, Transform { rotation, ..Default::default() });
        assert_near(turned[3], lit(0.5_f32.cos()));
    }

    async fn a_users_shader_gets_what_it_declares() {
        let gl = stage();
        let vertex = "in vec4 aPos, aVertexColor; in vec2 aTexCoords; uniform mat4 u_mvp;
            out vec4 tint; out vec2 uv;
            void main() { gl_Position = u_mvp * aPos; tint = aVertexColor; uv = aTexCoords; }";
        let fragment = "in vec4 tint; in vec2 uv; uniform sampler2D u_diffuseMap; uniform vec3 u_diffuse;
            void main() { color = tint * texture(u_diffuseMap, uv) * vec4(u_diffuse, 1); }";
        let mut own = shader(&gl, vertex, fragment);
        for (statements, wanted) in [
            ("Kd 1 1 0\nmap_Kd corners.png", [RED, GREEN, BLACK, [255, 255, 0, 255]]),
            ("Kd 0 0 1", [BLUE; 4]),
            ("map_Kd leaf.png", [GREEN, BLACK, [0, 128, 0, 255], GREEN]),
        ] {
            gl.clear(Vec4::W);
            let model = painted(&gl, statements).await;
            model.render_with(&mut own, &camera(), Transform::IDENTITY).unwrap();
            assert_quarters(quarters(&gl), wanted);
        }
    }

    async fn the_wireframe_shows_whole_on_its_own_tilted_faces() {
        let gl = crate::support::context(64, 64);
        let model = panel(&gl, matte());
        let tilted = Mat4::from_rotation_y(0.3) * Mat4::from_rotation_x(-1.1);
        for camera in [Camera::default(), Camera::orthographic(4.0, 1.0, 9.0)] {
            let green_pixels = || {
                model.render_wireframe(&camera, tilted, color(GREEN)).unwrap();
                let picture = gl.read_pixels().unwrap();
                picture.pixels().map(|pixel| pixel.0 == GREEN).collect::<Vec<_>>()
            };
            gl.clear(Vec4::W);
            let alone = green_pixels();
            assert!(alone.iter().filter(|&&is_green| is_green).count() > 80);
            gl.clear(Vec4::W);
            model.render(&camera, tilted).unwrap();
            assert!(green_pixels() == alone);
        }
    }

    async fn the_wireframe_has_the_edges_and_not_the_faces() {
        let gl = stage();
        let model = painted(&gl, "map_Kd corners.png").await;
        model.render_wireframe(&camera(), Transform::IDENTITY, color(GREEN)).unwrap();
        assert_eq!(quarters(&gl), [CLEAR, GREEN, GREEN, CLEAR]);
    }
}
