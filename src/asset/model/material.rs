//! The metallic-roughness material, as glTF defines it. Every format is converted to it.

use glam::{Affine2, Vec3, Vec4};

use crate::asset::sampling::{Filter, Mipmaps, Wrap};

/// How a surface looks. Colours are linear, and each value multiplies its map.
///
/// The default is a white, fairly rough surface that is not metal.
///
/// ```
/// use mini3d::prelude::*;
///
/// let glass = Material {
///     base_color: vec4(0.6, 0.8, 1.0, 0.3),
///     alpha_mode: mini3d::AlphaMode::Blend,
///     roughness: 0.05,
///     ..Default::default()
/// };
/// ModelData::new(Geometry::cube(1.0), glass).check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("PBR", "MeshStandardMaterial"))]
pub struct Material {
    /// The material's name, which may be empty.
    pub name: String,
    /// The surface's colour and opacity. Vertex colours multiply it.
    pub base_color: Vec4,
    /// A map with an sRGB colour, and with opacity in its alpha channel.
    pub base_color_map: Option<TextureMap>,
    /// A map whose alpha channel also multiplies the opacity.
    pub opacity_map: Option<TextureMap>,
    /// How the opacity is used.
    pub alpha_mode: AlphaMode,
    /// The metalness: 0 for paint, wood or stone, and 1 for bare metal.
    pub metallic: f32,
    /// The roughness, from 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// A map with roughness in its green channel and metalness in its blue channel.
    pub metallic_roughness_map: Option<TextureMap>,
    /// A map of tangent-space normals, with green pointing up the image.
    pub normal_map: Option<TextureMap>,
    /// The strength of the normal map. It multiplies the x and y of the map's normals.
    pub normal_scale: f32,
    /// A map whose red channel says how much light from the environment reaches the surface.
    pub occlusion_map: Option<TextureMap>,
    /// The strength of the occlusion map, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that the surface gives off. It may be more than 1.
    pub emissive: Vec3,
    /// A map with an sRGB colour, which multiplies `emissive`.
    pub emissive_map: Option<TextureMap>,
    /// The strength of reflections where the surface is not metal, from 0 to 1.
    pub specular: f32,
    /// A map whose alpha channel multiplies `specular`.
    pub specular_map: Option<TextureMap>,
    /// The tint of a non-metal's reflections. It multiplies the 4% of light that is reflected
    /// head-on, and may be more than 1.
    pub specular_color: Vec3,
    /// A map with an sRGB colour, which multiplies `specular_color`.
    pub specular_color_map: Option<TextureMap>,
    /// Whether the backs of triangles are drawn too. They are by default.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no lighting.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_map: None,
            opacity_map: None,
            alpha_mode: AlphaMode::Opaque,
            metallic: 0.0,
            roughness: 0.6,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_map: None,
            specular: 1.0,
            specular_map: None,
            specular_color: Vec3::ONE,
            specular_color_map: None,
            double_sided: true,
            unlit: false,
        }
    }
}

impl Material {
    /// Iterates over the maps that are set.
    pub fn maps(&self) -> impl Iterator<Item = &TextureMap> {
        let slots = [
            &self.base_color_map,
            &self.opacity_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emissive_map,
            &self.specular_map,
            &self.specular_color_map,
        ];
        slots.into_iter().flatten()
    }

    /// Iterates mutably over the maps that are set.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut TextureMap> {
        self.slots_mut().into_iter().flatten()
    }

    /// Takes out the maps whose image could not be loaded.
    pub(crate) fn remove_maps(&mut self, is_missing: impl Fn(&TextureMap) -> bool) {
        // Without the map that masks them, these values would cover everything: the whole surface
        // would glow, shine or be metal.
        if self.emissive_map.as_ref().is_some_and(&is_missing) {
            self.emissive = Vec3::ZERO;
        }
        if self.specular_color_map.as_ref().is_some_and(&is_missing) {
            self.specular_color = self.specular_color.min(Vec3::ONE);
        }
        if self.metallic_roughness_map.as_ref().is_some_and(&is_missing) {
            self.metallic = 0.0;
        }
        for slot in self.slots_mut() {
            slot.take_if(|map| is_missing(map));
        }
    }

    fn slots_mut(&mut self) -> [&mut Option<TextureMap>; 8] {
        [
            &mut self.base_color_map,
            &mut self.opacity_map,
            &mut self.metallic_roughness_map,
            &mut self.normal_map,
            &mut self.occlusion_map,
            &mut self.emissive_map,
            &mut self.specular_map,
            &mut self.specular_color_map,
        ]
    }
}

/// How a material's opacity is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// The opacity is ignored.
    #[default]
    Opaque,
    /// An alpha test: the surface is opaque where the opacity reaches this cutoff, and is not drawn
    /// elsewhere.
    Mask(f32),
    /// The surface is blended with what is behind it.
    Blend,
}

/// An image and how to sample it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMap {
    /// An index into [`ModelData::images`](crate::ModelData::images).
    pub image: usize,
    /// The texture coordinates to use: 0 for the geometry's `uvs`, or 1 for the part's
    /// `second_uvs`.
    pub uv_set: u8,
    /// The transform from those coordinates to the image's, where (0, 0) is the bottom left.
    pub transform: Affine2,
    /// How the image repeats along u and along v.
    pub wrap: [Wrap; 2],
    /// The filter where the image is drawn smaller than it is.
    pub min_filter: Filter,
    /// The filter where the image is drawn larger than it is.
    pub mag_filter: Filter,
    /// How mipmaps are used on distant surfaces.
    pub mipmaps: Mipmaps,
}

impl Default for TextureMap {
    fn default() -> Self {
        Self {
            image: 0,
            uv_set: 0,
            transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            min_filter: Filter::Linear,
            mag_filter: Filter::Linear,
            mipmaps: Mipmaps::Linear,
        }
    }
}
