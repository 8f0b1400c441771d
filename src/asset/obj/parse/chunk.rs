//! Parsing one block of an OBJ file, with no knowledge of the others.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::blocks::MAX_STATEMENT_BYTES;
use super::element::{Change, Corner, Element, Elements, Place};
use super::scan;
use crate::asset::obj::statement;
use crate::asset::polygon::MAX_CORNERS;
use crate::asset::text::{self, quote};
use crate::asset::warning::Warnings;
use crate::geometry::Primitive;

/// The longest name of an object or group, of which each of its parts has a copy.
const MAX_NAME_CHARS: usize = 1000;

/// The contents of a block. Its memory is used again for the next one.
#[derive(Default)]
pub struct Chunk {
    pub positions: Vec<DVec3>,
    /// The colours of the first positions, NaN where one has none.
    pub colors: Vec<Vec4>,
    /// ZBrush's colours, which come in comments after all the positions.
    pub polypaint: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Of unit length, or zero if broken.
    pub normals: Vec<Vec3>,
    pub elements: Elements,
    pub libraries: Vec<(u32, String)>,
    pub lines: u32,
    pub has_broken_values: bool,
    pub unknown: Unknown,
    pub warnings: Warnings,
    /// Why parsing stopped at line `lines`.
    pub error: Option<String>,
    /// The last `Change::Defined`.
    defined: [u32; 3],
}

/// Statements that were not understood. They explain a file that has no faces.
#[derive(Default)]
pub struct Unknown {
    pub count: u64,
    pub first: Option<(u64, String)>,
    pub first_free_form: Option<u64>,
}

impl Chunk {
    /// Replaces the contents with those of `block`, as [`Blocks::next`](super::blocks::Blocks::next) gives it.
    pub fn parse(&mut self, block: Option<&[u8]>) {
        self.clear();
        let Some(mut text) = block else {
            let limit = MAX_STATEMENT_BYTES >> 20;
            self.lines = 1;
            self.error = Some(format!(
                "this line is longer than the limit of {limit} MiB; is this an OBJ file?"
            ));
            return;
        };
        while !text.is_empty() {
            self.lines += 1;
            if let Some(rest) = self.usual_line(text) {
                text = rest;
                continue;
            }
            let (statement, lines) = statement::take_statement(&mut text);
            if let Err(cause) = self.statement(&statement) {
                self.error = Some(cause);
                return;
            }
            self.lines += lines - 1;
        }
    }

    fn clear(&mut self) {
        self.positions.clear();
        self.colors.clear();
        self.polypaint.clear();
        self.uvs.clear();
        self.normals.clear();
        self.elements.list.clear();
        self.elements.corners.clear();
        self.elements.changes.clear();
        self.elements.has_odd_elements = false;
        self.libraries.clear();
        self.warnings.0.clear();
        (self.lines, self.has_broken_values, self.unknown, self.error, self.defined) =
            Default::default();
    }

    /// Reads the first line of `text` if it is of a usual kind, and returns the rest.
    #[inline(always)]
    fn usual_line<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        match text {
            [b'f', rest @ ..] => {
                let start = self.elements.corners.len();
                let rest = scan::corners(rest, &mut self.elements.corners);
                match rest {
                    Some(_) => self.end_element(Primitive::Triangles, start),
                    None => self.elements.corners.truncate(start),
                }
                rest
            }
            [b'v', b't', rest @ ..] => {
                let (uv, rest) = scan::numbers(rest)?;
                let rest =
                    scan::line_end(rest).or_else(|| scan::line_end(scan::numbers::<1>(rest)?.1))?;
                self.add_uv(uv);
                Some(rest)
            }
            [b'v', b'n', rest @ ..] => {
                let (normal, rest) = scan::numbers(rest)?;
                let rest = scan::line_end(rest)?;
                self.add_normal(normal);
                Some(rest)
            }
            [b'v', rest @ ..] => {
                let (position, rest) = scan::numbers(rest)?;
                let rest = scan::line_end(rest).or_else(|| {
                    let ([red, green, blue], rest) = scan::numbers(rest)?;
                    let rest = scan::line_end(rest)?;
                    self.add_color([red, green, blue, 1.0]);
                    Some(rest)
                })?;
                self.add_position(position);
                Some(rest)
            }
            _ => scan::line_end(text),
        }
    }

    #[inline(never)]
    fn statement(&mut self, statement: &str) -> Result<(), String> {
        let (keyword, rest) = statement::split_keyword(statement);
        match &*keyword {
            "v" => {
                let ([x, y, z, red, green, blue, alpha], count) = numbers(rest)?;
                match count {
                    0 | 1 => return Err("`v` needs three numbers, with spaces between them".into()),
                    2 => self.warn("a position has only two numbers; z is taken as 0"),
                    3..6 => {}
                    6 => self.add_color([red, green, blue, 1.0]),
                    _ => self.add_color([red, green, blue, alpha]),
                }
                self.add_position([x, y, z]);
            }
            // What cannot be read still takes up its index.
            "vt" => self.add_uv(numbers(rest).map_or([f64::NAN; 2], |(uv, _)| uv)),
            "vn" => self.add_normal(numbers(rest).map_or([f64::NAN; 3], |(normal, _)| normal)),
            "f" | "fo" => self.element(Primitive::Triangles, rest)?,
            "l" => self.element(Primitive::Lines, rest)?,
            "p" => self.element(Primitive::Points, rest)?,
            "o" => self.name(Change::Object, rest),
            "g" => self.name(Change::Group, rest),
            "usemtl" => self.change(Change::Material { name: rest.into(), line: self.lines }),
            "mtllib" => self.libraries.push((self.lines, rest.into())),
            "s" => {
                let word = statement::words(rest).next().unwrap_or("off");
                let is_off = ["off", "null"].iter().any(|off| word.eq_ignore_ascii_case(off));
                self.change(Change::Smoothing(word.parse().unwrap_or(u32::from(!is_off))));
            }
            "#mrgb" => self.polypaint.extend(polypaint(rest)),
            // These change nothing in a polygon's shape or look.
            "" | "mg" | "lod" | "bevel" | "c_interp" | "d_interp" | "usemap" | "maplib"
            | "shadow_obj" | "trace_obj" | "vp" | "cstype" | "deg" | "bmat" | "step" | "parm"
            | "trim" | "hole" | "scrv" | "sp" | "end" | "con" | "ctech" | "stech" | "curv2" => {}
            "curv" | "surf" => {
                self.unknown.first_free_form.get_or_insert(self.lines.into());
                self.warn("free-form curves and surfaces are left out; export them as polygons");
            }
            _ if keyword.starts_with('#') => {}
            _ if keyword.contains('\0') => {
                return Err(
                    "this is binary data, or UTF-16 with no byte order mark; an OBJ file is text"
                        .into(),
                );
            }
            _ => {
                self.unknown.count += 1;
                self.unknown.first.get_or_insert_with(|| (self.lines.into(), quote(statement)));
                self.warn(&format!("the unknown statement {} is ignored", quote(&keyword)));
            }
        }
        Ok(())
    }

    fn element(&mut self, primitive: Primitive, corners: &str) -> Result<(), String> {
        let start = self.elements.corners.len();
        for word in statement::words(corners) {
            let bad =
                || format!("{} is not a corner such as `1`, `1/2`, `1//3` or `1/2/3`", quote(word));
            self.elements.corners.push(corner(word).ok_or_else(bad)?);
        }
        self.end_element(primitive, start);
        Ok(())
    }

    #[inline(always)]
    fn end_element(&mut self, primitive: Primitive, start: usize) {
        let defined =
            [self.positions.len(), self.uvs.len(), self.normals.len()].map(|count| count as u32);
        if (0..3).any(|kind| defined[kind] != self.defined[kind]) {
            self.defined = defined;
            self.change_at(start, Change::Defined(defined));
        }
        let corners = (self.elements.corners.len() - start) as u32;
        if primitive != Primitive::Triangles || !(3..=MAX_CORNERS).contains(&(corners as usize)) {
            self.elements.has_odd_elements = true;
        }
        self.elements.list.push(Element { primitive, corners, line: self.lines });
    }

    fn name(&mut self, change: fn(String) -> Change, text: &str) {
        let whole = statement::without_comment(text);
        let name: String = whole.chars().take(MAX_NAME_CHARS).collect();
        if name.len() < whole.len() {
            self.warn(&format!("a name is cut at the limit of {MAX_NAME_CHARS} characters"));
        }
        self.change(change(name));
    }

    fn change(&mut self, change: Change) {
        self.change_at(self.elements.corners.len(), change);
    }

    fn change_at(&mut self, corner: usize, change: Change) {
        let element = self.elements.list.len();
        self.elements.changes.push((Place { element, corner }, change));
    }

    #[inline(always)]
    fn add_position(&mut self, position: [f64; 3]) {
        let position = DVec3::from(position);
        if !position.as_vec3().is_finite() {
            self.has_broken_values = true;
            self.warn("a position is not finite; whatever uses it is left out");
        }
        self.positions.push(position);
    }

    /// Gives the next position a colour.
    #[inline]
    fn add_color(&mut self, color: [f64; 4]) {
        let color = Vec4::from(color.map(|value| value as f32));
        if color.is_finite() {
            self.colors.resize(self.positions.len(), Vec4::NAN);
            self.colors.push(color);
        } else {
            self.warn("a colour is not finite; white is used");
        }
    }

    #[inline(always)]
    fn add_uv(&mut self, uv: [f64; 2]) {
        let mut uv = Vec2::from(uv.map(|value| value as f32));
        if !uv.is_finite() {
            self.warn("a texture coordinate is not a finite number; (0, 0) is used");
            uv = Vec2::ZERO;
        }
        self.uvs.push(uv);
    }

    #[inline(always)]
    fn add_normal(&mut self, normal: [f64; 3]) {
        let mut normal = DVec3::from(normal);
        if !normal.is_normalized() {
            normal = normal.normalize_or_zero();
            if normal == DVec3::ZERO {
                self.has_broken_values = true;
                self.warn("a normal is zero or not finite; it is rebuilt from the faces");
            }
        }
        self.normals.push(normal.as_vec3());
    }

    #[cold]
    fn warn(&mut self, message: &str) {
        self.warnings.add("", self.lines.into(), message, 1);
    }
}

/// The first `N` numbers, with zeros for those that are missing, and how many there are.
fn numbers<const N: usize>(text: &str) -> Result<([f64; N], usize), String> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (number, word) in numbers.iter_mut().zip(statement::words(text)) {
        *number = text::number(word).ok_or_else(|| format!("{} is not a number", quote(word)))?;
        count += 1;
    }
    Ok((numbers, count))
}

fn corner(word: &str) -> Option<Corner> {
    let mut indices = word.strip_suffix(',').unwrap_or(word).split('/');
    let mut corner = [indices.next()?.parse().ok()?, 0, 0];
    for (index, text) in corner[1..].iter_mut().zip(indices) {
        if !text.is_empty() {
            // An exporter's "none" can be `4294967295`, which is then merely out of range.
            *index = text.parse::<i128>().ok()?.try_into().unwrap_or(i32::MAX);
        }
    }
    Some(corner)
}

/// Colours written as `MMRRGGBB`, where `MM` is a mask.
fn polypaint(hex: &str) -> impl Iterator<Item = Vec4> {
    hex.as_bytes().as_chunks::<8>().0.iter().map_while(|digits| {
        let [_, rgb @ ..] =
            u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.to_be_bytes();
        Some((Vec3::from(rgb.map(f32::from)) / 255.0).extend(1.0))
    })
}
