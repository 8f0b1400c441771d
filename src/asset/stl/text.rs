//! STL as text: one or more solids, each of which becomes a part.

use glam::DVec3;

use super::facets;
use crate::asset::job::Job;
use crate::asset::model::{ModelData, Part};
use crate::asset::polygon::{MAX_CORNERS, Triangulator};
use crate::asset::positions::Positions;
use crate::asset::text::{self, quote};
use crate::asset::warning::Report;
use crate::error::Result;
use crate::geometry::Geometry;

/// The load pauses after this many lines.
const LINES_PER_STEP: u64 = 1 << 14;

struct Solid {
    name: String,
    first_position: usize,
}

struct Reader {
    /// Three positions for each triangle.
    positions: Positions,
    /// The first has no name, and takes any facets that come before a `solid` line.
    solids: Vec<Solid>,
    is_in_solid: bool,
    /// The corners of the facet that is being read, if any is.
    corners: Option<Vec<DVec3>>,
    triangulator: Triangulator,
}

pub(in crate::asset) async fn read(
    bytes: &[u8],
    mut report: Report,
    job: &Job,
) -> Result<ModelData> {
    let bytes = text::without_bom(bytes);
    let mut reader = Reader {
        positions: Positions::with_capacity(0),
        solids: vec![Solid { name: String::new(), first_position: 0 }],
        is_in_solid: false,
        corners: None,
        triangulator: Triangulator::default(),
    };
    let mut rest = &bytes[..];
    let mut line = 0;
    while !rest.is_empty() {
        line += 1;
        reader.add_line(text::take_line(&mut rest)).map_err(|cause| report.error(line, cause))?;
        if line % LINES_PER_STEP == 0 {
            job.advance_to(1.0 - rest.len() as f32 / bytes.len() as f32).await?;
        }
    }
    if reader.corners.is_some() {
        return Err(report.error(line, "the file is cut short in the middle of a facet"));
    }
    if reader.is_in_solid {
        report.warn(line, "there is no `endsolid`, so the file may be cut short");
    }

    let origin = reader.positions.recenter(0..reader.positions.len() as u32);
    let parts = reader.parts(&mut report);
    if parts.is_empty() {
        return Err(report.error(line, "this STL file has no triangles"));
    }
    let data = ModelData::from_parts(parts, Vec::new());
    Ok(ModelData { origin, warnings: report.warnings.0, ..data })
}

impl Reader {
    /// One part for each solid that has triangles.
    fn parts(&self, report: &mut Report) -> Vec<Part> {
        let later_starts = self.solids.iter().skip(1).map(|solid| solid.first_position);
        let ends = later_starts.chain([self.positions.len()]);
        let mut parts = Vec::new();
        for (solid, end) in self.solids.iter().zip(ends) {
            let positions = self.positions[solid.first_position..end].to_vec();
            let (triangles, _) = positions.as_chunks();
            let normals =
                triangles.iter().flat_map(|&triangle| [facets::normal(triangle); 3]).collect();
            let mut geometry = Geometry { positions, normals, ..Default::default() };
            facets::remove_broken(&mut geometry, report);
            if !geometry.positions.is_empty() {
                parts.push(Part { name: solid.name.clone(), ..geometry.into() });
            }
        }
        parts
    }

    /// An error is the cause for a message.
    fn add_line(&mut self, mut line: &[u8]) -> Result<(), String> {
        let Some(keyword) = text::take_word(&mut line) else {
            return Ok(());
        };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name.as_bytes());
        let starts = |name: &str| {
            keyword
                .get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        };
        if is("vertex") {
            let mut number = || {
                let word = text::take_word(&mut line).ok_or("`vertex` needs three numbers")?;
                text::parse_number(word)
            };
            let position = DVec3::new(number()?, number()?, number()?);
            self.corners.as_mut().ok_or("this `vertex` is in no facet")?.push(position);
        } else if is("facet") {
            if self.corners.replace(Vec::with_capacity(3)).is_some() {
                return Err("the facet before this one has no `endfacet`".into());
            }
        } else if is("endfacet") || is("endloop") {
            self.end_facet()?;
        } else if starts("solid") {
            let name = text::decode(line.trim_ascii()).into();
            self.solids.push(Solid { name, first_position: self.positions.len() });
            self.is_in_solid = true;
        } else if starts("endsolid") || (is("end") && line.trim_ascii().starts_with(b"solid")) {
            self.is_in_solid = false;
        } else if !(starts("outer") || is("color") || starts("#")) {
            return Err(format!("{} is not an STL keyword", quote(&text::decode(keyword))));
        }
        Ok(())
    }

    fn end_facet(&mut self) -> Result<(), String> {
        let Some(corners) = self.corners.take() else {
            return Ok(());
        };
        match corners.len() {
            3 => self.positions.extend(&corners),
            4..=MAX_CORNERS => {
                for &corner in self.triangulator.triangulate(corners.iter().copied()) {
                    self.positions.extend(&[corners[corner as usize]]);
                }
            }
            count => return Err(format!("this facet has {count} vertices, and needs three")),
        }
        Ok(())
    }
}
