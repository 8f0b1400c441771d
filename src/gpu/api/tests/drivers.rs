//! The paths for drivers that are not at hand.

use std::fmt::Write;

use super::support::{VERTEX, pixel, quad};
use crate::prelude::*;

#[test]
fn a_refused_variant_leaves_the_draws_unmerged_and_is_not_asked_for_again() -> Result<()> {
    let gl = Context::headless(1, 1)?;
    gl.set_eager_merging(true);
    // Taken at its word, this makes the variant need 40 varyings, which no driver has.
    gl.device().connection.internal_limits.max_varyings = 1000;
    let mut declarations = String::new();
    let mut sum = String::from("mat4(0)");
    for index in 0..10 {
        let _ = write!(declarations, "uniform mat4 m{index};");
        let _ = write!(sum, " + m{index}");
    }
    let fragment =
        format!("{declarations} void main() {{ gl_FragColor = ({sum}) * gl_FragCoord.wwww; }}");
    let mut shader = Shader::new(&gl, VERTEX, &fragment)?;
    let quad = quad(&gl);
    gl.take_stats();
    for _ in 0..2 {
        for step in 0..=20u8 {
            let value = Mat4::IDENTITY * f32::from(step) / 255.0 / 10.0;
            (0..10).try_for_each(|index| shader.set_uniform(&format!("m{index}"), value))?;
            quad.render(&shader)?;
        }
        let stats = gl.take_stats();
        assert_eq!(stats.to_string(), "21 draws in 21 calls, Sync × 1, NoVariant × 20");
        assert_eq!((stats.programs_linked, pixel(&gl)), (0, [20; 4]));
    }
    Ok(())
}

#[test]
fn signed_normalised_attributes_are_converted_for_the_older_rule() -> Result<()> {
    let gl = Context::headless(1, 1)?;
    gl.device().connection.quirks.old_signed_normalization = true;
    let vertex = "attribute vec4 a_position, a_color; varying vec4 v;
        void main() { gl_Position = a_position; v = a_color; }";
    // Any error in zero is magnified.
    let fragment = "varying vec4 v; void main() { gl_FragColor = vec4(v.x * 999.0, -v.y, v.zw); }";
    let shader = Shader::new(&gl, vertex, fragment)?;
    let format =
        VertexFormat::new().with_typed_attrib(VertexSemantic::Color, 4, AttribType::I8Norm);
    let mut colors = Mesh::new(&gl, format);
    let quad = quad(&gl);
    for (stored, wanted) in
        [([0i8, -128, 127, 0], [0, 255, 255, 0]), ([0, 0, 0, 127], [0, 0, 0, 255])]
    {
        colors.set_vertices(&[stored; 4])?;
        colors.upload()?;
        quad.render_with(&shader, DrawOptions { attributes: Some(&colors), ..Default::default() })?;
        assert_eq!(pixel(&gl), wanted);
    }
    Ok(())
}

#[test]
fn srgb_is_filtered_in_linear_light_where_the_driver_would_not() -> Result<()> {
    let gl = Context::headless(1, 1)?;
    if gl.capabilities().backend != Backend::Gl {
        // ES always converts, and cannot copy between the two encodings as this path does.
        return Ok(());
    }
    gl.device().connection.quirks.copies_skip_srgb = true;
    let texels = [[0u8, 0, 0, 255], [255; 4]];
    let texture =
        Texture::from_pixels(&gl, (2, 1), TextureFormat::Srgba8, &texels, Default::default())?;
    let fragment = "#version 300 es\nuniform sampler2D u_map; out vec4 color;
        void main() { color = texelFetch(u_map, ivec2(0), 1); }";
    let mut shader = Shader::new(&gl, VERTEX, fragment)?;
    shader.set_uniform("u_map", &texture)?;
    quad(&gl).render(&shader)?;
    assert!(pixel(&gl)[0].abs_diff(128) <= 2, "the mipmap is {:?}", pixel(&gl));

    gl.clear(Vec4::ZERO);
    let source = RenderTarget::from_textures(&gl, [&texture], Default::default())?;
    gl.blit(Some(&source), BlitOptions::default())?;
    assert!(pixel(&gl)[0].abs_diff(128) <= 2, "the blit is {:?}", pixel(&gl));
    Ok(())
}

#[test]
fn dropping_meshes_of_instances_leaves_no_vertex_input_behind() -> Result<()> {
    let gl = Context::headless(1, 1)?;
    let shader = Shader::new(&gl, VERTEX, "void main() { gl_FragColor = vec4(1); }")?;
    let quad = quad(&gl);
    let mut all = Vec::new();
    for _ in 0..100 {
        let instances = Mesh::from_attributes(&gl, &[(VertexSemantic::Color, 1, &[0.0])], None)?;
        quad.render_with(
            &shader,
            DrawOptions { instances: Some(&instances), ..Default::default() },
        )?;
        all.push(instances);
    }
    assert_eq!((pixel(&gl), gl.device().draws.inputs.entries.len()), ([255; 4], 100));
    all.truncate(1);
    assert_eq!(gl.device().draws.inputs.entries.len(), 1);
    Ok(())
}
