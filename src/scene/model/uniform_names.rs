//! The names that tutorials give to the uniforms that a model can fill.

use super::textures::Slot;

/// A uniform that comes from the transform or the camera.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SceneUniform {
    Model,
    View,
    Projection,
    ModelView,
    ViewProjection,
    ModelViewProjection,
    /// Takes normals to the camera's coordinates.
    ViewNormal,
    /// Takes normals to the world's.
    WorldNormal,
    /// One of those two: the first if the shader has a model-view matrix.
    Normal,
    Eye,
}

#[rustfmt::skip]
pub(super) const SCENE_UNIFORMS: [(SceneUniform, &[&str]); 10] = [
    (SceneUniform::Model, &[
        "u_model", "model", "modelMatrix", "uModel", "uModelMatrix", "u_modelMatrix",
        "u_ModelMatrix", "u_world",
    ]),
    (SceneUniform::View, &[
        "u_view", "view", "viewMatrix", "uView", "uViewMatrix", "u_viewMatrix", "u_ViewMatrix",
    ]),
    (SceneUniform::Projection, &[
        "u_projection", "projection", "projectionMatrix", "uProjection", "uProjectionMatrix",
        "u_projectionMatrix", "u_ProjMatrix", "uPMatrix",
    ]),
    (SceneUniform::ModelView, &[
        "u_modelView", "modelView", "modelViewMatrix", "uModelViewMatrix", "uMVMatrix",
    ]),
    (SceneUniform::ViewProjection, &["u_viewProjection", "viewProjection", "u_ViewProjMatrix"]),
    (SceneUniform::ModelViewProjection, &[
        "u_mvp", "mvp", "MVP", "u_mvpMatrix", "u_MvpMatrix", "u_worldViewProjection",
    ]),
    (SceneUniform::ViewNormal, &["u_normalMatrix"]),
    (SceneUniform::WorldNormal, &["u_worldInverseTranspose"]),
    (SceneUniform::Normal, &["normalMatrix", "uNormalMatrix", "u_NormalMatrix", "uNMatrix"]),
    (SceneUniform::Eye, &[
        "u_eye", "viewPos", "camPos", "cameraPosition", "u_cameraPosition", "u_viewWorldPosition",
    ]),
];

/// For each map: the name of the uniform with its UV scale and offset, and the names of its
/// sampler.
#[rustfmt::skip]
pub(super) const SAMPLERS: [(Slot, &str, &[&str]); 5] = [
    (Slot::BaseColor, "u_diffuseUv", &[
        "u_diffuseMap", "diffuseMap", "texture_diffuse1", "material.texture_diffuse1",
        "material.diffuse", "albedoMap", "uSampler", "u_Sampler", "u_texture",
    ]),
    (Slot::SpecularColor, "u_specularUv", &[
        "u_specularMap", "specularMap", "texture_specular1", "material.texture_specular1",
        "material.specular",
    ]),
    (Slot::Emissive, "u_emissiveUv", &["u_emissiveMap", "emissiveMap", "texture_emissive1"]),
    (Slot::Normal, "u_normalUv", &[
        "u_normalMap", "normalMap", "texture_normal1", "material.texture_normal1",
    ]),
    (Slot::Opacity, "u_alphaUv", &["u_alphaMap"]),
];

/// What to add to the error about a uniform that was never set.
pub(super) fn advice() -> String {
    let scene_uniforms = SCENE_UNIFORMS.iter().map(|(_, names)| *names);
    let samplers = SAMPLERS.iter().map(|(.., names)| *names);
    let first_names =
        scene_uniforms.chain(samplers).map(|names| names[..names.len().min(3)].join("/"));
    format!(
        "`render_with` fills {}, and the other names that its documentation lists. Use one of \
         those, or set the uniform before the call.",
        first_names.collect::<Vec<_>>().join(", ")
    )
}
