//! The colours that some programs keep in the 16-bit attribute of each triangle of a binary file.

use glam::{Vec3, Vec4};

use crate::asset::colors::make_linear;
use crate::asset::warning::Report;

/// The bit of an attribute that says whether the rest is a colour.
const COLOR_FLAG: u16 = 1 << 15;

/// In a header from Materialise Magics, four bytes of RGBA follow this.
const COLOR_TAG: &[u8] = b"COLOR=";

/// The linear colour of each corner, if the file has colours.
pub fn corner_colors(header: &[u8], attributes: &[u16], report: &mut Report) -> Vec<Vec4> {
    let tag = memchr::memmem::find(header, COLOR_TAG);
    let default = tag.and_then(|start| header[start + COLOR_TAG.len()..].first_chunk());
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
        let rgb = if is_default { default } else { channels(attribute) };
        [rgb.extend(1.0); 3]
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
