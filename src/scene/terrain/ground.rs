//! Making a terrain, and finding points on its ground.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;

use futures_util::future::LocalBoxFuture;
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};

use super::levels::{Levels, MAX_LEVEL};
use super::meshes::ViewCache;
use super::options::TerrainOptions;
use super::style::TerrainStyle;
use super::textures::{Surroundings, empty_texture, level_map, write_normals};
use super::tree::Tree;
use crate::error::{Result, fail};
use crate::{
    Assets, Bounds, Context, HeightMap, HeightMapOptions, Light, Ray, Texture, TextureFormat,
    Transform, Warning, background,
};

/// The share of a load's progress that stands for reading the file.
const READING_SHARE: f32 = 0.8;

/// Ground in the shape of a [`HeightMap`]. The time to draw it depends on the size of the picture,
/// and hardly on that of the map.
///
/// The map's columns run along +X and its rows along +Z, so from above it looks like its image.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let map = HeightMap::from_floats((3, 3), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0])?;
/// let options = TerrainOptions { heights: Some(0.0..=20.0), ..Default::default() };
/// let terrain = Terrain::new(&gl, &map, options)?; // it is 100 wide
/// assert_eq!(terrain.height_at(0.0, 25.0), Some(10.0));
///
/// let mut camera = Camera { position: vec3(0.0, 60.0, 90.0), ..Default::default() };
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
    /// The level of detail: a bump that measures fewer pixels on the screen than this gets no
    /// triangles of its own. The default is 1. At 0, every bump in view is drawn.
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

/// Where a ray hits a [`Terrain`], in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// The point on the ground.
    pub point: Vec3,
    /// The unit normal of the triangle there, on the ground's upper side.
    pub normal: Vec3,
    /// How far along the ray it is.
    pub distance: f32,
}

impl Terrain {
    /// The vertex shader to link with a fragment shader for [`render_with`](Self::render_with).
    pub const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/terrain.vert");

    /// Loads a [`HeightMap`] and makes a terrain of it, while frames go on.
    ///
    /// It fails if the file cannot be read as a height map, or where [`new`](Self::new) does. The
    /// future borrows nothing, so it can be given to `App::spawn`.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(gl, assets, path, HeightMapOptions::default(), TerrainOptions::default())
    }

    /// Like [`load`](Self::load), with options for reading the map, such as a
    /// [`Progress`](crate::Progress) to watch, and for the terrain's size.
    pub fn load_with(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        map_options: HeightMapOptions,
        options: TerrainOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let [reading, building] = map_options.progress.split(READING_SHARE);
        let map_options = HeightMapOptions { progress: reading, ..map_options };
        let map = HeightMap::load_with(assets, path, map_options);
        let gl = gl.clone();
        Box::pin(async move {
            let map = map.await?;
            let prepared = background(move || Prepared::new(map, &options)).await?;
            let terrain = Self::upload(&gl, prepared)?;
            building.set(1.0);
            Ok(terrain)
        })
    }

    /// Makes a terrain, which shares the map's samples.
    ///
    /// It fails if a side of the map is past the device's `max_texture_size`, or if the options do
    /// not describe a finite box.
    pub fn new(gl: &Context, map: &HeightMap, options: TerrainOptions) -> Result<Self> {
        Self::upload(gl, Prepared::new(map.clone(), &options)?)
    }

    fn upload(gl: &Context, Prepared { tree, extent, warnings }: Prepared) -> Result<Self> {
        let levels = &tree.levels;
        let (columns, rows) = levels.map.size();
        let limit = gl.capabilities().max_texture_size;
        if columns.max(rows) > limit {
            fail!(
                Limit,
                "The height map is {columns} × {rows}, and this device's limit is {limit} a side; \
                 scale it down, or cut it into tiles with `HeightMap::crop`."
            );
        }
        let terrain = Self {
            transform: Transform::IDENTITY,
            style: TerrainStyle::default(),
            light: Light { shadows: false, ..Light::sun(Vec3::new(-0.7, 0.55, 0.45)) },
            pixel_error: 1.0,
            gl: gl.clone(),
            extent,
            level_map: level_map(gl, levels)?,
            normal_map: empty_texture(gl, &levels.map, TextureFormat::Rgba8)?,
            views: RefCell::default(),
            warnings,
            tree,
        };
        terrain.write_normal_map(&|_| None)?;
        Ok(terrain)
    }

    pub(super) fn write_normal_map(&self, surroundings: Surroundings) -> Result<()> {
        let levels = &self.tree.levels;
        let scale = map_scale(levels, self.extent).as_vec3();
        write_normals(&self.normal_map, levels, scale, surroundings)
    }

    /// The map that it was made from.
    pub fn map(&self) -> &HeightMap {
        &self.tree.levels.map
    }

    /// What was repaired or assumed while the map was read and the terrain's height was chosen.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Bounds {
        self.extent.transformed(self.transform.matrix())
    }

    /// A texture with one texel for each sample. `rgb - 0.502` points along the sample's normal,
    /// before the transform, and alpha is its height from 0 to 1.
    pub fn normal_map(&self) -> &Texture {
        &self.normal_map
    }

    /// The Y of the ground at an X and Z of the world, or `None` outside the terrain.
    ///
    /// If the transform tilts the terrain until it overhangs, this is the highest ground there.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let bounds = self.bounds();
        // The ray starts well above the highest ground, so that rounding cannot put it underneath.
        let above = f64::from(bounds.max.y) + f64::from(bounds.radius().max(bounds.max.y.abs()));
        let (distance, _) = self.cast(DVec3::new(x.into(), above, z.into()), DVec3::NEG_Y)?;
        Some((above - distance) as f32)
    }

    /// Where a ray first hits the ground, from above or from below.
    ///
    /// ```
    /// # use mini3d::prelude::*;
    /// # let gl = Context::headless(64, 64)?;
    /// # let map = HeightMap::from_floats((2, 2), [0.0; 4])?;
    /// # let terrain = Terrain::new(&gl, &map, Default::default())?;
    /// let mut camera = Camera { position: vec3(0.0, 3.0, 4.0), ..Default::default() };
    /// camera.look_at(Vec3::ZERO);
    /// let hit = terrain.hit(camera.ray(Vec2::splat(32.0), Vec2::splat(64.0)));
    /// assert!(hit.is_some_and(|hit| (hit.distance - 5.0).abs() < 1e-4));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("raycast", "intersect", "pick"))]
    pub fn hit(&self, ray: Ray) -> Option<TerrainHit> {
        let origin = ray.origin.as_dvec3();
        let direction = ray.direction.as_dvec3();
        let (distance, in_map) = self.cast(origin, direction)?;
        let slope = self.tree.ground(in_map.xz())?.slope;
        let normal_matrix = self.map_to_world().matrix3.inverse().transpose();
        let normal = normal_matrix * DVec3::new(-slope.x, 1.0, -slope.y);
        Some(TerrainHit {
            point: (origin + direction * distance).as_vec3(),
            normal: normal.normalize_or_zero().as_vec3(),
            distance: distance as f32,
        })
    }

    /// How far along a ray in the world the ground is, and that point in map space.
    fn cast(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let to_map = self.map_to_world().inverse();
        let origin = to_map.transform_point3(origin);
        let direction = to_map.transform_vector3(direction);
        if !(origin.is_finite() && direction.is_finite()) {
            return None;
        }
        let distance = self.tree.cast(origin, direction)?;
        Some((distance, origin + direction * distance))
    }

    /// The transform from map space to the world. It is in `f64`, so that its inverse is precise.
    pub(super) fn map_to_world(&self) -> DAffine3 {
        let Transform { position, rotation, scale } = self.transform;
        let rotation = rotation.as_dquat().normalize();
        let scale = scale.as_dvec3();
        let mut axes = scale * map_scale(&self.tree.levels, self.extent);
        // A flat terrain gets a tiny height, or there would be no inverse.
        let least_height = axes.x.abs().min(axes.z.abs()) * 1e-6 / f64::from(MAX_LEVEL);
        axes.y = axes.y.abs().max(least_height).copysign(axes.y);
        let corner = position.as_dvec3() + rotation * (scale * self.extent.min.as_dvec3());
        DAffine3::from_scale_rotation_translation(axes, rotation, corner)
    }
}

/// The part of a terrain that needs no context, and so can be made on another thread.
struct Prepared {
    tree: Tree,
    extent: Bounds,
    warnings: Vec<Warning>,
}

impl Prepared {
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
    extent.size().as_dvec3()
        / DVec3::new(levels.last.x.into(), MAX_LEVEL.into(), levels.last.y.into())
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terrain = f.debug_struct("Terrain");
        terrain.field("map", self.map()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
