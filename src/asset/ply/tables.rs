//! Reading the tables, and keeping the columns that have a known meaning.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::header::{Element, Header, Property, Scalar};
use super::layout::{Column, Field, Layout, Row, Table};
use super::values::Values;
use crate::asset::colors;
use crate::asset::job::Job;
use crate::asset::polygon::MAX_CORNERS;
use crate::asset::positions::Positions;
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::{Result, fail};

/// The most rows in a table, as in an OBJ file.
const MAX_ROWS: u64 = 250_000_000;

/// The load pauses after this many rows.
const ROWS_PER_STEP: u64 = 1 << 13;

/// The value of the spherical harmonic of degree 0, which scales the colour of a Gaussian splat.
const SPLAT_COLOR_SCALE: f32 = 0.282_094_8;

/// Stands for an index that is negative or not a whole number.
pub const NOT_AN_INDEX: u32 = u32::MAX;

/// What a file holds.
pub struct Tables {
    pub positions: Positions,
    pub normals: Vec<Vec3>,
    /// The vertices' colours. These and the faces' colours are sRGB.
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// The vertex at each corner of each face. It may be out of range, or [`NOT_AN_INDEX`].
    pub corners: Vec<u32>,
    /// How many corners each face has.
    pub face_sizes: Vec<u32>,
    pub face_colors: Vec<Vec4>,
    /// For each face, which of the header's textures it has.
    pub face_textures: Vec<u32>,
    /// Two numbers for each corner.
    pub corner_uvs: Vec<f32>,
    /// The two vertices of each edge.
    pub edges: Vec<u32>,
}

impl Tables {
    pub async fn read<V: Values>(
        header: &Header,
        mut values: V,
        report: &mut Report,
        job: &Job,
    ) -> Result<Self> {
        let mut tables = Self {
            positions: Positions::with_capacity(0),
            normals: Vec::new(),
            colors: Vec::new(),
            uvs: Vec::new(),
            corners: Vec::new(),
            face_sizes: Vec::new(),
            face_colors: Vec::new(),
            face_textures: Vec::new(),
            corner_uvs: Vec::new(),
            edges: Vec::new(),
        };
        let length = values.left();
        let mut seen = Vec::new();
        for element in &header.elements {
            if element.count == 0 || element.properties.is_empty() {
                continue;
            }
            let layout = Layout::of(element).map_err(|cause| report.error(0, cause))?;
            if seen.contains(&layout.table) {
                let cause = format!("there are two elements {}", quote(&element.name));
                return Err(report.error(0, cause));
            }
            if layout.table != Table::Other {
                seen.push(layout.table);
            }
            check_count(element, &values, report)?;
            tables.reserve(&layout, element.count as usize);

            for start in (0..element.count).step_by(ROWS_PER_STEP as usize) {
                let rows = start..element.count.min(start + ROWS_PER_STEP);
                tables.read_rows(&layout, rows, &mut values).map_err(|(row, cause)| {
                    report.error(values.line(), format!("{} {row}: {cause}", quote(&element.name)))
                })?;
                job.advance_to(1.0 - values.left() as f32 / length as f32).await?;
            }
            if layout.has_colors {
                let is_vertices = layout.table == Table::Vertices;
                let colors = if is_vertices { &mut tables.colors } else { &mut tables.face_colors };
                normalize_colors(colors, element, layout.table, report);
            }
        }
        // A few bytes are only padding or a line ending.
        if values.start_row().is_ok() && values.left() > 4 {
            report.warn(values.line(), "more data follows than the header declares; it is ignored");
        }
        Ok(tables)
    }

    fn reserve(&mut self, layout: &Layout, rows: usize) {
        let rows_if = |is_present: bool| if is_present { rows } else { 0 };
        match layout.table {
            Table::Vertices => {
                self.positions = Positions::with_capacity(rows);
                self.normals.reserve(rows_if(layout.has_normals));
                self.colors.reserve(rows_if(layout.has_colors));
                self.uvs.reserve(rows_if(layout.has_uvs));
            }
            Table::Faces => {
                self.corners.reserve(3 * rows);
                self.face_sizes.reserve(rows);
            }
            _ => {}
        }
    }

    /// An error comes with the number of its row.
    fn read_rows(
        &mut self,
        layout: &Layout,
        rows: std::ops::Range<u64>,
        values: &mut impl Values,
    ) -> Result<(), (u64, String)> {
        use Column::*;
        let mut row: Row = Row::default();
        row[Alpha as usize] = 1.0;
        let mut positions = Vec::new();
        for number in rows {
            self.read_row(layout, values, &mut row).map_err(|cause| (number, cause))?;
            let exact = |column: Column| row[column as usize];
            let get = |column: Column| row[column as usize] as f32;
            let color = || Vec4::new(get(Red), get(Green), get(Blue), get(Alpha));
            match layout.table {
                Table::Vertices => {
                    positions.push(DVec3::new(exact(X), exact(Y), exact(Z)));
                    if layout.has_normals {
                        let normal = Vec3::new(get(NormalX), get(NormalY), get(NormalZ));
                        self.normals.push(normal.normalize_or_zero());
                    }
                    if layout.has_colors {
                        self.colors.push(color());
                    }
                    if layout.has_uvs {
                        self.uvs.push(Vec2::new(get(U), get(V)));
                    }
                }
                Table::Faces => {
                    if layout.has_colors {
                        self.face_colors.push(color());
                    }
                    if layout.has_texture {
                        self.face_textures.push(index(exact(Texture)));
                    }
                }
                Table::Edges => self.edges.extend([index(exact(From)), index(exact(To))]),
                Table::Strips | Table::Other => {}
            }
        }
        self.positions.extend(&positions);
        Ok(())
    }

    /// Puts single numbers into `row`, and adds lists to the tables directly.
    #[inline(always)]
    fn read_row(
        &mut self,
        layout: &Layout,
        values: &mut impl Values,
        row: &mut Row,
    ) -> Result<(), String> {
        values.start_row()?;
        for &Field { column, scalar, list } in &layout.fields {
            let Some(length_type) = list else {
                row[column as usize] = values.next(scalar)?;
                continue;
            };
            let length = index(values.next(length_type)?);
            if length as usize > values.left() {
                return Err("a list is longer than the rest of the file".into());
            }
            match column {
                Column::Corners if layout.table == Table::Strips => {
                    self.read_strips(length, scalar, values)?
                }
                Column::Corners => {
                    if length as usize > MAX_CORNERS {
                        return Err(format!(
                            "it has {length} corners, and the limit is {MAX_CORNERS}"
                        ));
                    }
                    self.face_sizes.push(length);
                    for _ in 0..length {
                        self.corners.push(index(values.next(scalar)?));
                    }
                }
                Column::CornerUvs => {
                    // A face without a texture has an empty list, which is padded with zeros.
                    let end = self.corner_uvs.len() + length as usize;
                    for _ in 0..length {
                        self.corner_uvs.push(values.next(scalar)? as f32);
                    }
                    self.corner_uvs.resize(end.max(2 * self.corners.len()), 0.0);
                }
                _ => (0..length).try_for_each(|_| values.next(scalar).map(drop))?,
            }
        }
        values.end_row()
    }

    /// Triangle strips, with -1 between one and the next.
    fn read_strips(
        &mut self,
        length: u32,
        scalar: Scalar,
        values: &mut impl Values,
    ) -> Result<(), String> {
        let mut last = [0; 3];
        let mut strip_length = 0;
        for _ in 0..length {
            let value = values.next(scalar)?;
            strip_length = if value == -1.0 { 0 } else { strip_length + 1 };
            last = [last[1], last[2], index(value)];
            if strip_length >= 3 {
                // Every other triangle of a strip has its winding reversed.
                let [a, b, c] = last;
                self.corners.extend(if strip_length % 2 == 1 { [a, b, c] } else { [b, a, c] });
                self.face_sizes.push(3);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn index(value: f64) -> u32 {
    let whole = value as u32;
    if f64::from(whole) == value { whole } else { NOT_AN_INDEX }
}

/// Refuses a count that the file is too short for, before any memory is strip_length for it.
fn check_count<V: Values>(element: &Element, values: &V, report: &Report) -> Result<()> {
    let size = |property: &Property| V::min_size(property.list.unwrap_or(property.scalar)) as u64;
    let row_size: u64 = element.properties.iter().map(size).sum();
    let name = quote(&element.name);
    let count = element.count;
    let left = values.left();
    if count.saturating_mul(row_size) > left as u64 {
        let cause = format!("the file is cut short: {left} bytes cannot hold {count} of {name}");
        return Err(report.error(values.line(), cause));
    }
    if count > MAX_ROWS {
        fail!(Limit, "{} has {count} of {name}, and the limit is {MAX_ROWS}", report.file);
    }
    Ok(())
}

/// Scales colours to the range from 0 to 1.
fn normalize_colors(colors: &mut Vec<Vec4>, element: &Element, table: Table, report: &mut Report) {
    let find =
        |column| element.properties.iter().rfind(|property| Column::of(property, table) == column);
    let is_byte = |property: &Property| property.scalar == Scalar::U8;
    let (red, alpha) = (find(Column::Red), find(Column::Alpha));
    let (scale, offset) = if red.is_some_and(|red| red.name == "f_dc_0") {
        report.warn(0, "these are Gaussian splats; they are drawn as plain points");
        (Vec3::splat(SPLAT_COLOR_SCALE).extend(1.0), Vec3::splat(0.5).extend(0.0))
    } else if red.is_some_and(is_byte) {
        let alpha_range = if alpha.is_some_and(is_byte) { 255.0 } else { 1.0 };
        (Vec3::splat(255.0).extend(alpha_range).recip(), Vec4::ZERO)
    } else {
        if let Some(warning) = colors::normalize(colors) {
            report.warn(0, warning);
        }
        (Vec4::ONE, Vec4::ZERO)
    };
    for color in colors.iter_mut() {
        let scaled = (*color * scale + offset).clamp(Vec4::ZERO, Vec4::ONE);
        *color = if color.is_finite() { scaled } else { Vec4::ONE };
    }
    colors::repair_alpha(colors);
}
