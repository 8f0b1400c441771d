//! Binary STL: a header of 80 bytes, a count, and 50 bytes for each triangle.

use std::io::{self, Read};
use std::ops::Range;

use bytemuck::try_zeroed_vec;
use glam::Vec3;

use super::colors::corner_colors;
use super::facets;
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
const POSITION_BYTES: Range<usize> = 12..48;

/// How many triangles one thread decodes at a time.
const BATCH: usize = 1 << 12;
/// Below this many triangles, one thread is faster than several.
const MANY_TRIANGLES: usize = 16 * BATCH;

fn stated_count(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER_BYTES..)?.first_chunk()?).into())
}

/// Whether a file that begins with `start` has exactly the `length` that its count asks for.
pub fn has_binary_length(start: &[u8], length: u64) -> bool {
    let Some(count) = stated_count(start) else { return false };
    length == FIRST_FACET as u64 + count * size_of::<Facet>() as u64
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
    let outcomes =
        job.map(batches, count > MANY_TRIANGLES, |batch| batch.map(Batch::decode)).await?;
    let is_finite = outcomes.into_iter().collect::<io::Result<Vec<bool>>>().map_err(unreadable)?;

    let colors = corner_colors(&header[..HEADER_BYTES], &attributes, &mut report);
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

/// How many triangles to read, going by the stated count and the file's length.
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
        let (positions, _) = self.positions.as_chunks_mut::<3>();
        let (normals, _) = self.normals.as_chunks_mut::<3>();
        let outputs = positions.iter_mut().zip(normals).zip(self.attributes);
        let mut is_finite = true;
        for (facet, ((positions, normals), attribute)) in facets.iter().zip(outputs) {
            let words = facet[POSITION_BYTES].as_chunks::<4>().0;
            let numbers: [f32; 9] = std::array::from_fn(|index| f32::from_le_bytes(words[index]));
            is_finite &= numbers.iter().fold(true, |all, number| all & number.is_finite());
            *positions = bytemuck::cast(numbers);
            *normals = [facets::normal(*positions); 3];
            let [.., low, high] = *facet;
            *attribute = u16::from_le_bytes([low, high]);
        }
        is_finite
    }
}
