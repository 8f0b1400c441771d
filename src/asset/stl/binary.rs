//! Binary STL: a header of 80 bytes, a count, and 50 bytes for each triangle.

use bytemuck::try_zeroed_vec;
use glam::{Vec3, Vec4};

use super::facets;
use crate::asset::colors;
use crate::asset::job::Job;
use crate::asset::model::ModelData;
use crate::asset::warning::Report;
use crate::error::{Result, fail};
use crate::geometry::Geometry;

const HEADER_BYTES: usize = 80;
const FIRST_FACET: usize = HEADER_BYTES + 4;

/// A normal, three positions, and an attribute of 16 bits.
type Facet = [u8; 50];

/// How many triangles one thread decodes at a time.
const BATCH: usize = 1 << 15;

/// The bit of an attribute that says whether the rest is a colour.
const COLOR_FLAG: u16 = 1 << 15;

fn stated_count(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER_BYTES..)?.first_chunk()?).into())
}

/// Whether a file that begins with `start` has just the `length` that its count asks for.
pub fn has_binary_length(start: &[u8], length: u64) -> bool {
    stated_count(start).is_some_and(|count| FIRST_FACET as u64 + 50 * count == length)
}

pub(in crate::asset) async fn read(
    bytes: &[u8],
    mut report: Report,
    job: &Job,
) -> Result<ModelData> {
    let facets = facets_of(bytes, &mut report)?;
    let corners = 3 * facets.len();
    let (Ok(mut positions), Ok(mut normals)) = (try_zeroed_vec(corners), try_zeroed_vec(corners))
    else {
        fail!(Limit, "{}: there is no memory for {} triangles", report.file, facets.len());
    };
    let targets = positions.chunks_mut(3 * BATCH).zip(normals.chunks_mut(3 * BATCH));
    let batches = facets.chunks(BATCH).zip(targets);
    let found =
        job.map(batches, true, |(facets, (positions, normals))| decode(facets, positions, normals));
    let found = found.await?;

    let mut geometry = Geometry { positions, normals, ..Default::default() };
    let header = &bytes[..HEADER_BYTES];
    let default_color =
        memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk());
    if let Some(&default) = default_color {
        geometry.colors = materialise_colors(facets, default, &mut report);
    } else if found.iter().any(|found| found.has_color_flag) {
        geometry.colors = viscam_colors(facets, &mut report);
    }
    colors::make_linear(&mut geometry.colors);
    if found.iter().any(|found| found.has_broken_position) {
        facets::remove_broken(&mut geometry, &mut report);
    }
    if geometry.positions.is_empty() {
        return Err(report.error(0, "this STL file has no triangles"));
    }
    let data = ModelData::from_parts(vec![geometry.into()], Vec::new());
    Ok(ModelData { warnings: report.warnings.0, ..data })
}

fn facets_of<'a>(bytes: &'a [u8], report: &mut Report) -> Result<&'a [Facet]> {
    let count = stated_count(bytes).ok_or_else(|| report.error(0, "this STL file is cut short"))?;
    let (facets, rest) = bytes[FIRST_FACET..].as_chunks();
    let present = facets.len();
    if count > present as u64 {
        let cause =
            format!("this STL file is cut short: it has {present} of its {count} triangles");
        return Err(report.error(0, cause));
    }
    // A program that writes to a pipe cannot go back to fill in the count.
    if count == 0 && present > 0 && rest.is_empty() {
        report
            .warn(0, &format!("the header counts no triangles, but {present} follow and are read"));
        return Ok(facets);
    }
    if count < present as u64 {
        report.warn(0, &format!("more data follows the {count} triangles; it is ignored"));
    }
    Ok(&facets[..count as usize])
}

/// What a batch of triangles has that needs a second look.
struct Found {
    has_broken_position: bool,
    has_color_flag: bool,
}

fn decode(facets: &[Facet], positions: &mut [Vec3], normals: &mut [Vec3]) -> Found {
    let mut found = Found { has_broken_position: false, has_color_flag: false };
    let targets = positions.as_chunks_mut::<3>().0.iter_mut().zip(normals.as_chunks_mut::<3>().0);
    for (facet, (positions, normals)) in facets.iter().zip(targets) {
        let words = facet[12..48].as_chunks::<4>().0;
        let numbers: [f32; 9] = std::array::from_fn(|index| f32::from_le_bytes(words[index]));
        *positions = bytemuck::cast(numbers);
        *normals = [facets::normal(*positions); 3];
        found.has_broken_position |= !numbers.iter().fold(true, |all, it| all & it.is_finite());
        found.has_color_flag |= attribute(facet) & COLOR_FLAG != 0;
    }
    found
}

fn attribute(facet: &Facet) -> u16 {
    u16::from_le_bytes([facet[48], facet[49]])
}

/// The three numbers of five bits in an attribute, lowest first.
fn channels(facet: &Facet) -> Vec3 {
    Vec3::from([0, 5, 10].map(|shift| f32::from(attribute(facet) >> shift & 31))) / 31.0
}

/// Materialise Magics puts a colour into the header. A triangle without the flag has its own.
fn materialise_colors(facets: &[Facet], default: [u8; 4], report: &mut Report) -> Vec<Vec4> {
    let default = Vec4::from(default.map(f32::from)).truncate() / 255.0;
    // Many programs write that header and leave every attribute 0, which would be black.
    let is_unset = facets.iter().all(|facet| attribute(facet) == 0);
    if is_unset && default == Vec3::ZERO {
        report.warn(0, "every colour is zero; they are taken to be unset");
        return Vec::new();
    }
    let color = |facet: &Facet| {
        let is_default = is_unset || attribute(facet) & COLOR_FLAG != 0;
        [if is_default { default } else { channels(facet) }.extend(1.0); 3]
    };
    facets.iter().flat_map(color).collect()
}

/// VisCAM and SolidView flag the triangles that have a colour, with blue lowest. Other programs
/// keep anything at all in the attribute.
fn viscam_colors(facets: &[Facet], report: &mut Report) -> Vec<Vec4> {
    if !facets.iter().all(|facet| attribute(facet) & COLOR_FLAG != 0) {
        report
            .warn(0, "only some triangles have an attribute that could be a colour; it is ignored");
        return Vec::new();
    }
    report.warn(0, "the triangles' attributes are taken to be colours, as VisCAM writes them");
    let color = |facet: &Facet| {
        let [blue, green, red] = channels(facet).to_array();
        [Vec4::new(red, green, blue, 1.0); 3]
    };
    facets.iter().flat_map(color).collect()
}
