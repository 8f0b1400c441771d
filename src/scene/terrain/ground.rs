//! Making a terrain, and finding its ground.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;

use futures_util::future::LocalBoxFuture;
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};

use super::levels::{Levels, TOP};
use super::meshes::ViewCache;
use super::options::TerrainOptions;
use super::style::TerrainStyle;
use super::textures::{level_map, normal_map};
use super::tree::Tree;
use crate::error::{Result, fail};
use crate::{Assets, Bounds, Context, HeightMap, HeightMapOptions, Light, Ray, Texture};
use crate::{Transform, Warning, background};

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
/// let terrain = Terrain::new(&gl, &map, options)?;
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
    /// The colours of the ground.
    pub style: TerrainStyle,
    /// The light of [`render`](Self::render). By default it is daylight with no shadows.
    pub light: Light,
    /// How many pixels bumps may measure before triangles are spent on them: 1 by default.
    /// At 0, every bump in view is drawn.
    #[doc(alias("lod", "tolerance"))]
    pub pixel_error: f32,
    pub(super) gl: Context,
    pub(super) tree: Tree,
    /// The box before the transform.
    pub(super) extent: Bounds,
    pub(super) level_map: Texture,
    pub(super) views: RefCell<ViewCache>,
    normal_map: Texture,
    warnings: Vec<Warning>,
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

    /// Loads a height map while frames go on. The future borrows nothing.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(gl, assets, path, HeightMapOptions::default(), TerrainOptions::default())
    }

    /// Like [`load`](Self::load), with a choice of how to read the map and how large to make it.
    pub fn load_with(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        reading: HeightMapOptions,
        options: TerrainOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let [decoding, building] = reading.progress.split(0.8);
        let reading = HeightMapOptions { progress: decoding, ..reading };
        let map = HeightMap::load_with(assets, path, reading);
        let gl = gl.clone();
        Box::pin(async move {
            let map = map.await?;
            let shape = background(move || Shape::new(map, &options)).await?;
            let terrain = Self::from_shape(&gl, shape)?;
            building.set(1.0);
            Ok(terrain)
        })
    }

    /// Prepares a map for drawing. The terrain shares the map's samples.
    pub fn new(gl: &Context, map: &HeightMap, options: TerrainOptions) -> Result<Self> {
        Self::from_shape(gl, Shape::new(map.clone(), &options)?)
    }

    fn from_shape(gl: &Context, Shape { tree, extent, warnings }: Shape) -> Result<Self> {
        let levels = &tree.levels;
        let ((columns, rows), limit) = (levels.map.size(), gl.capabilities().max_texture_size);
        if columns.max(rows) > limit {
            fail!(
                Limit,
                "The height map is {columns} × {rows}, and this device's limit is {limit} a side; \
                 scale it down, or cut it into tiles with `HeightMap::crop`."
            );
        }
        Ok(Self {
            transform: Transform::IDENTITY,
            style: TerrainStyle::default(),
            light: Light { shadows: false, ..Light::sun(Vec3::new(-0.7, 0.55, 0.45)) },
            pixel_error: 1.0,
            gl: gl.clone(),
            extent,
            level_map: level_map(gl, levels)?,
            normal_map: normal_map(gl, levels, map_scale(levels, extent).as_vec3())?,
            views: RefCell::default(),
            warnings,
            tree,
        })
    }

    /// The map that it was made from.
    pub fn map(&self) -> &HeightMap {
        &self.tree.levels.map
    }

    /// What was guessed or repaired, in the map and in the terrain's proportions.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Bounds {
        self.extent.transformed(self.transform.matrix())
    }

    /// One texel for each sample: `rgb - 0.502` points along its normal, before the transform, and
    /// alpha is its height from 0 to 1.
    pub fn normal_map(&self) -> &Texture {
        &self.normal_map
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
    pub(super) fn map_to_world(&self) -> DAffine3 {
        let Transform { position, rotation, scale } = self.transform;
        let (rotation, scale) = (rotation.as_dquat().normalize(), scale.as_dvec3());
        let mut axes = scale * map_scale(&self.tree.levels, self.extent);
        let flattest = axes.x.abs().min(axes.z.abs()) * 1e-6 / f64::from(TOP);
        axes.y = axes.y.abs().max(flattest).copysign(axes.y);
        let corner = position.as_dvec3() + rotation * (scale * self.extent.min.as_dvec3());
        DAffine3::from_scale_rotation_translation(axes, rotation, corner)
    }
}

/// The part of a terrain that needs no context, and so can be made on another thread.
struct Shape {
    tree: Tree,
    extent: Bounds,
    warnings: Vec<Warning>,
}

impl Shape {
    fn new(map: HeightMap, options: &TerrainOptions) -> Result<Self> {
        let mut warnings = map.warnings().to_vec();
        let levels = Levels::new(map);
        let extent = options.bounds(&levels, &mut warnings)?;
        let scale = map_scale(&levels, extent);
        let tree = Tree::new(levels, (scale.y / scale.xz().max_element()) as f32);
        Ok(Self { tree, extent, warnings })
    }
}

/// The length of one unit along each axis of map space, before the transform.
fn map_scale(levels: &Levels, extent: Bounds) -> DVec3 {
    extent.size().as_dvec3() / DVec3::new(levels.last.x.into(), TOP.into(), levels.last.y.into())
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terrain = f.debug_struct("Terrain");
        terrain.field("map", self.map()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
