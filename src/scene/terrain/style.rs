//! The built-in look of the ground.

use glam::Vec3;

use crate::Texture;

/// How [`Terrain::render`](super::Terrain::render) colours and lights the ground.
///
/// A pixel is `colour × (ambient + sun_color × cos)`, faded into the haze. Any field can
/// change from frame to frame.
#[derive(Clone, Debug)]
pub struct TerrainStyle {
    /// Colours at rising heights, from 0 at the map's lowest sample to 1 at its highest.
    /// Heights in between get a blend. By default: grass, heath, scree and snow.
    pub bands: [(f32, Vec3); 4],
    /// The colour of steep ground.
    pub cliff_color: Vec3,
    /// The slopes at which that colour begins and is complete, in radians: 25° and 50°.
    pub cliff_slopes: [f32; 2],
    /// A picture to drape over the ground in place of those colours. It lies as the map does.
    pub texture: Option<Texture>,
    /// The way to the sun, in the world.
    pub sun_direction: Vec3,
    /// The light on ground that faces the sun.
    pub sun_color: Vec3,
    /// The light on all ground.
    pub ambient: Vec3,
    /// The colour that far ground fades to.
    #[doc(alias = "fog")]
    pub haze_color: Vec3,
    /// The distance at which the haze hides half of the ground's colour. Infinite by default.
    pub haze_distance: f32,
}

impl Default for TerrainStyle {
    fn default() -> Self {
        Self {
            bands: [
                (0.0, Vec3::new(0.24, 0.40, 0.18)),
                (0.4, Vec3::new(0.45, 0.51, 0.27)),
                (0.75, Vec3::new(0.58, 0.53, 0.43)),
                (1.0, Vec3::new(0.93, 0.93, 0.95)),
            ],
            cliff_color: Vec3::new(0.46, 0.42, 0.38),
            cliff_slopes: [25_f32.to_radians(), 50_f32.to_radians()],
            texture: None,
            sun_direction: Vec3::new(-0.6, 0.65, 0.45),
            sun_color: Vec3::new(0.85, 0.8, 0.7),
            ambient: Vec3::new(0.3, 0.33, 0.4),
            haze_color: Vec3::new(0.72, 0.8, 0.9),
            haze_distance: f32::INFINITY,
        }
    }
}
