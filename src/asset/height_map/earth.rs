//! Converting map coordinates to metres on the ground.

use glam::DVec2;

/// The radius at the equator, and the square of the eccentricity, of the WGS 84 ellipsoid.
pub(super) const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;

/// The length in metres of a degree to the east and to the north, at a latitude in degrees.
pub(super) fn metres_per_degree(latitude: f64) -> DVec2 {
    let (sin, cos) = latitude.to_radians().sin_cos();
    // Geodesy calls this W². The radii are those of the parallel and of the meridian's curvature.
    let w_squared = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let radii =
        DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / w_squared) * RADIUS / w_squared.sqrt();
    radii * 1_f64.to_radians()
}

/// The true length of one metre of the Web Mercator projection, at a northing in those metres.
pub(super) fn mercator_scale(northing: f64) -> f64 {
    1.0 / (northing / RADIUS).cosh()
}
