//! The one material: metallic-roughness, as glTF defines it.

use glam::{Affine2, Vec3, Vec4};

use crate::asset::sampling::{Filter, Mipmaps, Wrap};

/// How a surface looks. Colours are linear, and each value multiplies its map.
///
/// The default is a white, fairly rough surface that is not metal.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("PBR", "MeshStandardMaterial"))]
pub struct Material {
    /// Its name. It may be empty.
    pub name: String,
    /// The surface's colour and opacity. Vertex colours multiply it.
    pub base_color: Vec4,
    /// An sRGB colour, and opacity in alpha.
    pub base_color_map: Option<TextureMap>,
    /// More opacity, in alpha.
    pub opacity_map: Option<TextureMap>,
    /// What opacity does.
    pub alpha_mode: AlphaMode,
    /// 0 for paint, wood or stone, and 1 for bare metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_map: Option<TextureMap>,
    /// Tangent-space normals, with green pointing up the image.
    pub normal_map: Option<TextureMap>,
    /// Multiplies the x and y of the map's normals.
    pub normal_scale: f32,
    /// How much light from the environment reaches the surface, in red.
    pub occlusion_map: Option<TextureMap>,
    /// How much that map counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that the surface gives off. It may be more than 1.
    pub emissive: Vec3,
    /// An sRGB colour.
    pub emissive_map: Option<TextureMap>,
    /// The strength of reflections where the surface is not metal, from 0 to 1.
    pub specular: f32,
    /// That strength, in alpha.
    pub specular_map: Option<TextureMap>,
    /// Multiplies the 4% of light that a non-metal reflects head on. It may be more than 1.
    pub specular_color: Vec3,
    /// An sRGB colour.
    pub specular_color_map: Option<TextureMap>,
    /// Whether the backs of triangles are drawn too. They are by default.
    pub double_sided: bool,
    /// Shows the base colour as it is, whatever the lights.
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
    /// The maps that it has.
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

    /// The maps that it has, to change them.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut TextureMap> {
        self.slots_mut().into_iter().flatten()
    }

    /// Takes out the maps whose image could not be loaded.
    pub(crate) fn remove_maps(&mut self, is_missing: impl Fn(&TextureMap) -> bool) {
        // Without the map that says where, the whole surface would glow, shine or be metal.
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

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface is solid where opacity reaches this cutoff, and absent elsewhere.
    Mask(f32),
    /// The surface is blended with what is behind it.
    Blend,
}

/// An image and how to sample it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMap {
    /// An index into [`ModelData::images`](crate::ModelData::images).
    pub image: usize,
    /// 0 for the geometry's `uvs`, and 1 for the part's `second_uvs`.
    pub uv_set: u8,
    /// Takes those coordinates to the image's, where (0, 0) is the bottom left.
    pub transform: Affine2,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// For an image that is drawn smaller than it is.
    pub min_filter: Filter,
    /// For an image that is drawn larger than it is.
    pub mag_filter: Filter,
    /// Smaller copies for distant surfaces.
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
