//! Matching the normals of neighbouring terrains along their shared edges.

use glam::{DAffine3, DVec3, IVec2, Vec3Swizzles};

use super::ground::Terrain;
use crate::Result;

/// Another terrain, as seen from the map space of the one that is being stitched.
struct Neighbour<'a> {
    terrain: &'a Terrain,
    to_its_map: DAffine3,
    from_its_map: DAffine3,
}

impl Terrain {
    /// Makes the light continuous across the edges where these terrains meet.
    ///
    /// By itself, a terrain knows the slopes only on its own side of an edge, so a faint crease can
    /// show there. This computes each one's normals again, with its neighbours' heights. Call it
    /// once, after setting their transforms.
    #[doc(alias("seam", "tiles", "neighbors"))]
    pub fn stitch<'a>(tiles: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let tiles: Vec<&Self> = tiles.into_iter().collect();
        for tile in &tiles {
            // The tile is among them, but does no harm: it is asked only for places outside itself.
            let neighbours: Vec<_> = tiles.iter().map(|other| Neighbour::of(tile, other)).collect();
            tile.write_normal_map(&|sample| {
                neighbours.iter().find_map(|neighbour| neighbour.level_at(sample))
            })?;
        }
        Ok(())
    }
}

impl<'a> Neighbour<'a> {
    fn of(tile: &Terrain, terrain: &'a Terrain) -> Self {
        let to_its_map = terrain.map_to_world().inverse() * tile.map_to_world();
        Self { terrain, to_its_map, from_its_map: to_its_map.inverse() }
    }

    /// The level of its ground at a column and row of the stitched terrain, if it covers that
    /// place.
    fn level_at(&self, sample: IVec2) -> Option<f32> {
        let point =
            self.to_its_map.transform_point3(DVec3::new(sample.x.into(), 0.0, sample.y.into()));
        let ground = self.terrain.tree.ground(point.xz())?;
        let level = self.from_its_map.transform_point3(point.with_y(ground.level)).y as f32;
        level.is_finite().then_some(level)
    }
}
