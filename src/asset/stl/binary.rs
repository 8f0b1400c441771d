//! Binary STL: a header of 80 bytes, a count, and 50 bytes for each triangle.

use std::io::{self, Read};
use std::ops::Range;

use bytemuck::try_zeroed_vec;
use glam::{Vec3, Vec4};

use super::facets;
use crate::asset::colors::make_linear;
use crate::asset::input::Input;
use crate::asset::job::Job;
use crate::asset::model::ModelData;
use crate::asset::warning::Report;
use crate::error::{Error, Result};
use crate::geometry::Geometry;

const HEADER_BYTES: usize = 80;
const FIRST_FACET: usize = HEADER_BYTES + size_of::<u32>();
/// Where the file states how many triangles it has.
pub const COUNT_BYTES: Range<usize> = HEADER_BYTES..FIRST_FACET;

/// A normal, three positions, and an attribute of 16 bits.
type Facet = [u8; 50];

/// How many triangles one thread decodes at a time.
const BATCH: usize = 1 << 12;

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
    input: Input<'_>,
    mut report: Report,
    job: &Job,
) -> Result<ModelData> {
    let count = facet_count(&input, &mut report)?;
    let no_memory =
        |()| Error::Limit(format!("{}: there is no memory for {count} triangles", report.file));
    let mut positions = try_zeroed_vec(3 * count).map_err(no_memory)?;
    let mut normals = try_zeroed_vec(3 * count).map_err(no_memory)?;
    let mut attributes = try_zeroed_vec(count).map_err(no_memory)?;

    // The file is read a batch at a time, so that it is never in memory as a whole.
    let path = input.path.clone();
    let unreadable = |source| Error::File { path: path.clone(), source };
    let mut reader = input.into_reader();
    let mut header = [0; FIRST_FACET];
    reader.read_exact(&mut header).map_err(unreadable)?;
    let corners = positions.chunks_mut(3 * BATCH).zip(normals.chunks_mut(3 * BATCH));
    let batches =
        corners.zip(attributes.chunks_mut(BATCH)).map(|((positions, normals), attributes)| {
            let mut bytes = vec![0; size_of::<Facet>() * attributes.len()];
            reader.read_exact(&mut bytes).map(|()| Batch { bytes, positions, normals, attributes })
        });
    let outcomes = job.map(batches, count > 16 * BATCH, |batch| batch.map(Batch::decode)).await?;
    let is_finite = outcomes.into_iter().collect::<io::Result<Vec<bool>>>().map_err(unreadable)?;

    let colors = colors(&header[..HEADER_BYTES], &attributes, &mut report);
    let mut geometry = Geometry { positions, normals, colors, ..Default::default() };
    if is_finite.contains(&false) {
        facets::remove_broken(&mut geometry, &mut report);
    }
    if geometry.positions.is_empty() {
        return Err(report.error(0, "this STL file has no triangles"));
    }
    let data = ModelData::from_parts(vec![geometry.into()], Vec::new());
    Ok(ModelData { warnings: report.warnings.0, ..data })
}

fn facet_count(input: &Input, report: &mut Report) -> Result<usize> {
    let stated = stated_count(&input.start);
    let stated = stated.ok_or_else(|| report.error(0, "this STL file is cut short"))?;
    let body = input.length - FIRST_FACET as u64;
    let present = body / size_of::<Facet>() as u64;
    if stated > present {
        let cause =
            format!("this STL file is cut short: it has {present} of its {stated} triangles");
        return Err(report.error(0, cause));
    }
    // A program that writes to a pipe cannot go back to fill in the count.
    if stated == 0 && present > 0 && body.is_multiple_of(size_of::<Facet>() as u64) {
        report
            .warn(0, &format!("the header counts no triangles, but {present} follow and are read"));
        return Ok(present as usize);
    }
    if stated < present {
        report.warn(0, &format!("more data follows the {stated} triangles; it is ignored"));
    }
    Ok(stated as usize)
}

/// Some of the file's triangles, and where they go.
struct Batch<'a> {
    bytes: Vec<u8>,
    positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    attributes: &'a mut [u16],
}

impl Batch<'_> {
    /// Returns whether all positions are finite.
    fn decode(self) -> bool {
        let facets: &[Facet] = self.bytes.as_chunks().0;
        let corners = self
            .positions
            .as_chunks_mut::<3>()
            .0
            .iter_mut()
            .zip(self.normals.as_chunks_mut::<3>().0);
        let mut is_finite = true;
        for ((facet, attribute), (positions, normals)) in
            facets.iter().zip(self.attributes).zip(corners)
        {
            let words = facet[12..48].as_chunks::<4>().0;
            let numbers: [f32; 9] = std::array::from_fn(|index| f32::from_le_bytes(words[index]));
            is_finite &= numbers.iter().fold(true, |all, number| all & number.is_finite());
            *positions = bytemuck::cast(numbers);
            *normals = [facets::normal(*positions); 3];
            *attribute = u16::from_le_bytes([facet[48], facet[49]]);
        }
        is_finite
    }
}

/// The linear colour of each corner, if the file has colours.
fn colors(header: &[u8], attributes: &[u16], report: &mut Report) -> Vec<Vec4> {
    let default =
        memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk());
    let mut colors = match default {
        Some(&default) => materialise_colors(attributes, default, report),
        None if attributes.iter().any(has_flag) => viscam_colors(attributes, report),
        None => Vec::new(),
    };
    make_linear(&mut colors);
    colors
}

fn has_flag(attribute: &u16) -> bool {
    attribute & COLOR_FLAG != 0
}

/// The three numbers of five bits in an attribute, lowest first.
fn channels(attribute: &u16) -> Vec3 {
    Vec3::from([0, 5, 10].map(|shift| f32::from((attribute >> shift) & 31))) / 31.0
}

/// Materialise Magics puts a colour into the header. A triangle without the flag has its own.
fn materialise_colors(attributes: &[u16], default: [u8; 4], report: &mut Report) -> Vec<Vec4> {
    let default = Vec4::from(default.map(f32::from)).truncate() / 255.0;
    // Many programs write that header and leave every attribute 0, which would be black.
    let is_unset = attributes.iter().all(|&attribute| attribute == 0);
    if is_unset && default == Vec3::ZERO {
        report.warn(0, "every colour is zero; they are taken to be unset");
        return Vec::new();
    }
    let color = |attribute: &u16| {
        let is_default = is_unset || has_flag(attribute);
        [if is_default { default } else { channels(attribute) }.extend(1.0); 3]
    };
    attributes.iter().flat_map(color).collect()
}

/// VisCAM and SolidView flag the triangles that have a colour, with blue lowest. Other programs
/// keep anything at all in the attribute.
fn viscam_colors(attributes: &[u16], report: &mut Report) -> Vec<Vec4> {
    if !attributes.iter().all(has_flag) {
        report
            .warn(0, "only some triangles have an attribute that could be a colour; it is ignored");
        return Vec::new();
    }
    report.warn(0, "the triangles' attributes are taken to be colours, as VisCAM writes them");
    let color = |attribute: &u16| {
        let [blue, green, red] = channels(attribute).to_array();
        [Vec4::new(red, green, blue, 1.0); 3]
    };
    attributes.iter().flat_map(color).collect()
}
