//! The tags of a GeoTIFF file that give a map its proportions.

use std::io::Cursor;

use glam::{DVec2, DVec3, Vec3Swizzles};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::earth::{mercator_scale, metres_per_degree};
use super::grid::{Grid, extremes};

pub(super) type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

/// GDAL's XML of band properties.
const GDAL_METADATA: Tag = Tag::Unknown(42_112);

// The keys of the GeoKey directory that affect proportions.
const MODEL_TYPE: u16 = 1024;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_UNITS: u16 = 4099;

// The values of those keys, most of which are EPSG codes.
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const WEB_MERCATOR: u16 = 3857;
const UNIT_METRE: u16 = 9001;
const UNIT_FOOT: u16 = 9002;
const UNIT_SURVEY_FOOT: u16 = 9003;
const UNIT_KILOMETRE: u16 = 9036;

/// The length of a foot in metres.
const FOOT: f64 = 0.3048;
/// No survey has greater heights: Everest is 29,032 feet, and Olympus Mons 21,229 metres.
const HIGHEST: f32 = 30_000.0;

/// What a file says of its coordinate system and its first band.
pub(super) struct GeoKeys {
    /// A header and then entries, each of four numbers: key, location, count and value.
    directory: Vec<u16>,
    /// The system's name, such as `NAD83 / Texas Central (ftUS) + NAVD88 height`.
    citation: String,
    metadata: String,
}

impl GeoKeys {
    pub fn read(tiff: &mut Tiff) -> Self {
        Self {
            directory: tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
            citation: tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
            metadata: tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default(),
        }
    }

    /// The text of an element such as `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
    pub fn band_property(&self, role: &str) -> Option<&str> {
        let (_, rest) = self.metadata.split_once(&format!("sample=\"0\" role=\"{role}\">"))?;
        Some(rest.split_once('<')?.0)
    }

    fn get(&self, key: u16) -> Option<u16> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        // Location 0 means that the value is in the entry itself.
        let &[.., value] = entries.find(|entry| entry.starts_with(&[key, 0]))?;
        Some(value)
    }

    /// The length in metres of the unit that a key names by its EPSG code.
    fn unit(&self, key: u16) -> Option<f64> {
        match self.get(key)? {
            UNIT_METRE => Some(1.0),
            UNIT_FOOT | UNIT_SURVEY_FOOT => Some(FOOT),
            UNIT_KILOMETRE => Some(1000.0),
            _ => None,
        }
    }

    /// GeoTIFF 1.1 leaves out the units of registered systems, but their names mark feet.
    fn cited_units(&self) -> Option<[f64; 2]> {
        let (horizontal, vertical) = self.citation.split_once(" + ")?;
        Some([horizontal, vertical].map(|name| if name.contains("(ft") { FOOT } else { 1.0 }))
    }

    fn horizontal_unit(&self) -> Option<f64> {
        self.unit(LINEAR_UNITS).or(self.cited_units().map(|[horizontal, _]| horizontal))
    }

    fn vertical_unit(&self) -> Option<f64> {
        let of_band = match self.band_property("unittype").map(str::to_lowercase).as_deref() {
            Some("m" | "metre" | "meter" | "metres" | "meters") => Some(1.0),
            Some("ft" | "foot" | "feet" | "us survey foot") => Some(FOOT),
            Some("cm") => Some(0.01),
            _ => None,
        };
        of_band.or(self.unit(VERTICAL_UNITS)).or(self.cited_units().map(|[_, vertical]| vertical))
    }
}

/// Where the samples lie, in the units of the file's coordinate system.
pub(super) struct Placement {
    corner: DVec2,
    per_column: DVec2,
    per_row: DVec2,
}

impl Placement {
    pub fn read(tiff: &mut Tiff) -> Option<Self> {
        if let Ok(matrix) = tiff.get_tag_f64_vec(Tag::ModelTransformationTag) {
            let column = |index| Some(DVec2::new(*matrix.get(index)?, *matrix.get(index + 4)?));
            return Some(Self { per_column: column(0)?, per_row: column(1)?, corner: column(3)? });
        }
        let scale = tiff.get_tag_f64_vec(Tag::ModelPixelScaleTag).ok()?;
        let step = DVec2::from(*scale.first_chunk()?) * DVec2::new(1.0, -1.0);
        let tie_point = tiff.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default();
        let corner = match tie_point.as_chunks().0 {
            [pixel, place, ..] => DVec3::from(*place).xy() - DVec3::from(*pixel).xy() * step,
            _ => DVec2::ZERO,
        };
        Some(Self { corner, per_column: step.with_y(0.0), per_row: step.with_x(0.0) })
    }

    /// Sets the grid's cell size, and puts north at the top.
    pub fn apply(&self, grid: &mut Grid, keys: &GeoKeys) {
        let is_south_first = self.per_column.perp_dot(self.per_row) > 0.0;
        if is_south_first {
            let columns = grid.columns();
            grid.samples.reverse();
            for row in grid.samples.chunks_exact_mut(columns) {
                row.reverse();
            }
        }
        // A marker for voids may still be among the samples, but that is only one value.
        let (lowest_excess, highest_excess) = extremes(&grid.samples, |height| height > HIGHEST);
        if grid.eight_bits || lowest_excess < highest_excess {
            let warning = "The heights seem stretched to fill the range of their type, so the \
                           cell size was left out.";
            grid.warnings.push(warning.into());
            return;
        }
        let unit = self.unit_in_heights(grid, keys);
        let steps = [self.per_column, self.per_row].map(|step| (step * unit).length() as f32);
        grid.cell_size = steps.iter().all(|step| step.is_normal()).then_some(steps.into());
    }

    /// The length of a unit to the east and to the north, in the unit of the heights.
    fn unit_in_heights(&self, grid: &mut Grid, keys: &GeoKeys) -> DVec2 {
        let (columns, rows) = (f64::from(grid.size.0), f64::from(grid.size.1));
        let centre = self.corner + (self.per_column * columns + self.per_row * rows) / 2.0;
        let mut warn = |assumption: &str| {
            grid.warnings.push(format!("{assumption} `HeightMap::with_cell_size` overrides that."));
        };
        let is_in_degrees = match keys.get(MODEL_TYPE) {
            Some(PROJECTED) => false,
            Some(GEOGRAPHIC) => true,
            _ if self.per_column.length() < 0.01 && centre.y.abs() < 90.0 => {
                warn("The file names no coordinate system; its cells were read as degrees.");
                true
            }
            _ => {
                warn("The file names no coordinate system; its cells take the heights' unit.");
                false
            }
        };
        let vertical = keys.vertical_unit();
        if is_in_degrees {
            return metres_per_degree(centre.y) / vertical.unwrap_or(1.0);
        }
        if keys.get(PROJECTED_SYSTEM) == Some(WEB_MERCATOR) {
            return DVec2::splat(mercator_scale(centre.y) / vertical.unwrap_or(1.0));
        }
        match (keys.horizontal_unit(), vertical) {
            (Some(horizontal), Some(vertical)) => DVec2::splat(horizontal / vertical),
            (Some(FOOT), None) => {
                warn("The cells are in feet, and the heights were taken to be so too.");
                DVec2::ONE
            }
            (horizontal, _) => DVec2::splat(horizontal.unwrap_or(1.0)),
        }
    }
}
