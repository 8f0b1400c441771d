//! Ground from a height map, drawn with as many triangles as the screen needs.

mod draw;
mod height_map;
mod normals;
mod options;
mod pixels;
mod ray;
mod refine;
mod shading;
mod style;
mod tree;
mod voids;

use std::fmt;

use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
pub use height_map::HeightMap;
pub use options::TerrainOptions;
pub use style::TerrainStyle;
pub use voids::NoData;

use self::draw::Drawing;
use self::tree::{TOP, Tree};
use crate::error::{Result, fail};
use crate::{Bounds, Context, Ray, Texture, Transform};

/// Ground in the shape of a [`HeightMap`], whose cost follows the screen and not the map.
///
/// The map's columns run along +X and its rows along +Z, so from above it looks like its image.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let map = HeightMap::from_floats((3, 3), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0])?;
/// let options = TerrainOptions { size: Some(Vec2::splat(8.0)), heights: Some(0.0..=2.0) };
/// let mut terrain = Terrain::new(&gl, &map, options)?;
/// assert_eq!(terrain.height_at(0.0, 2.0), Some(1.0));
///
/// let mut camera = Camera { position: Vec3::new(0.0, 6.0, 9.0), ..Default::default() };
/// camera.look_at(Vec3::ZERO);
/// terrain.render(&camera)?;
/// assert_eq!(gl.read_pixels()?[(32, 32)].0[3], 255);
/// # Ok::<(), Error>(())
/// ```
pub struct Terrain {
    /// Places the terrain in the world.
    pub transform: Transform,
    /// The colours and light of [`render`](Self::render).
    pub style: TerrainStyle,
    /// How many pixels a bump may measure before triangles are spent on it: 1 by default.
    /// At 0, one mesh of the whole map serves every camera, which suits a small map on a GPU.
    #[doc(alias("lod", "tolerance"))]
    pub pixel_error: f32,
    tree: Tree,
    /// The box before the transform.
    extent: Bounds,
    normals: Texture,
    drawing: Drawing,
}

/// Where a ray meets a [`Terrain`], in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// The place on the ground.
    pub point: Vec3,
    /// The unit normal of the triangle there, on the ground's upper side.
    pub normal: Vec3,
    /// How far along the ray that is.
    pub distance: f32,
}

impl Terrain {
    /// The vertex shader to link with a fragment shader for [`render_with`](Self::render_with).
    pub const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/terrain.vert");

    /// Prepares a map for drawing. The terrain shares the map's samples.
    pub fn new(gl: &Context, map: &HeightMap, options: TerrainOptions) -> Result<Self> {
        let ((columns, rows), limit) = (map.size(), gl.capabilities().max_texture_size);
        if columns.max(rows) > limit {
            fail!(
                Limit,
                "The height map is {columns} × {rows}, and this device's limit is {limit} a side; \
                 scale it down."
            );
        }
        let tree = Tree::new(map.clone());
        let extent = options.bounds(&tree)?;
        let normals = normals::normal_map(gl, &tree, map_scale(&tree, extent).as_vec3())?;
        Ok(Self {
            transform: Transform::IDENTITY,
            style: TerrainStyle::default(),
            pixel_error: 1.0,
            tree,
            extent,
            normals,
            drawing: Drawing::new(gl),
        })
    }

    /// The map that it was made from.
    pub fn map(&self) -> &HeightMap {
        &self.tree.map
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Bounds {
        self.extent.transformed(self.transform.matrix())
    }

    /// One texel for each sample: `rgb - 0.502` points along its normal, before the transform, and
    /// alpha is its height from 0 to 1.
    pub fn normal_map(&self) -> &Texture {
        &self.normals
    }

    /// The Y of the ground at a place in the world, or `None` beside the terrain.
    ///
    /// If the transform tilts the terrain until it overhangs, this is the highest ground there.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let bounds = self.bounds();
        let above = f64::from(bounds.max.y) + f64::from(bounds.radius().max(bounds.max.y.abs()));
        let (distance, _) = self.cast(DVec3::new(x.into(), above, z.into()), DVec3::NEG_Y)?;
        Some((above - distance) as f32)
    }

    /// Where a ray first meets the ground, from above or from below.
    ///
    /// ```
    /// # use mini3d::prelude::*;
    /// # let gl = Context::headless(64, 64)?;
    /// # let terrain = Terrain::new(&gl, &HeightMap::from_floats((2, 2), [0.0; 4])?, Default::default())?;
    /// let mut camera = Camera { position: Vec3::new(0.0, 3.0, 4.0), ..Default::default() };
    /// camera.look_at(Vec3::ZERO);
    /// let hit = terrain.hit(camera.ray(Vec2::splat(32.0), Vec2::splat(64.0)));
    /// assert!(hit.is_some_and(|hit| (hit.distance - 5.0).abs() < 1e-4));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("raycast", "intersect", "pick"))]
    pub fn hit(&self, ray: Ray) -> Option<TerrainHit> {
        let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
        let (distance, in_map) = self.cast(origin, direction)?;
        let (_, slope) = self.tree.ground(in_map.xz())?;
        let normal =
            self.map_to_world().matrix3.inverse().transpose() * DVec3::new(-slope.x, 1.0, -slope.y);
        Some(TerrainHit {
            point: (origin + direction * distance).as_vec3(),
            normal: normal.normalize_or_zero().as_vec3(),
            distance: distance as f32,
        })
    }

    /// How far along a ray in the world the ground is, and that point in map space.
    fn cast(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let to_map = self.map_to_world().inverse();
        let (origin, direction) =
            (to_map.transform_point3(origin), to_map.transform_vector3(direction));
        if !(origin.is_finite() && direction.is_finite()) {
            return None;
        }
        let distance = self.tree.cast(origin, direction)?;
        Some((distance, origin + direction * distance))
    }

    /// In `f64`, and with no axis of length zero, so that it has a precise inverse.
    fn map_to_world(&self) -> DAffine3 {
        let Transform { position, rotation, scale } = self.transform;
        let (rotation, scale) = (rotation.as_dquat().normalize(), scale.as_dvec3());
        let mut axes = scale * map_scale(&self.tree, self.extent);
        let flattest = axes.x.abs().min(axes.z.abs()) * 1e-6 / f64::from(TOP);
        axes.y = axes.y.abs().max(flattest).copysign(axes.y);
        let corner = position.as_dvec3() + rotation * (scale * self.extent.min.as_dvec3());
        DAffine3::from_scale_rotation_translation(axes, rotation, corner)
    }
}

/// The length of one unit along each axis of map space, before the transform.
fn map_scale(tree: &Tree, extent: Bounds) -> DVec3 {
    extent.size().as_dvec3() / DVec3::new(tree.last[0].into(), TOP.into(), tree.last[1].into())
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terrain = f.debug_struct("Terrain");
        terrain.field("map", self.map()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
