//! Parsing one block of an OBJ file, with no knowledge of the others.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::blocks::MAX_STATEMENT_BYTES;
use super::element::{Corner, Element, Elements, Offset, SMOOTHING_OFF, StateChange};
use super::scan;
use crate::asset::obj::statement;
use crate::asset::polygon::MAX_CORNERS;
use crate::asset::text::{self, quote};
use crate::asset::warning::Warnings;
use crate::geometry::Primitive;

/// The longest name of an object or group. It is limited because every part has a copy.
const MAX_NAME_CHARS: usize = 1000;

/// The contents of a block. Its memory is reused for the next one.
#[derive(Default)]
pub struct ParsedBlock {
    pub positions: Vec<DVec3>,
    /// A colour for each position up to the last that has one, with NaN for those that have none.
    pub colors: Vec<Vec4>,
    /// ZBrush's vertex colours, which come in comments after all the positions.
    pub polypaint: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Each has unit length, or is zero if it is broken.
    pub normals: Vec<Vec3>,
    pub elements: Elements,
    /// The line and the arguments of each `mtllib` statement.
    pub libraries: Vec<(u32, String)>,
    /// How many lines have been parsed, which is also the number of the current one.
    pub lines: u32,
    /// Whether any position is not finite, or any normal is zero.
    pub has_broken_values: bool,
    pub unknown: UnknownStatements,
    pub warnings: Warnings,
    /// Why parsing stopped at line `lines`.
    pub error: Option<String>,
    /// The value of the last `StateChange::Counts`.
    last_counts: [u32; 3],
}

/// Statements that were not understood. They explain why a file has no faces.
#[derive(Default)]
pub struct UnknownStatements {
    pub count: u64,
    /// The line and the text of the first one.
    pub first: Option<(u64, String)>,
    /// The line of the first free-form curve or surface.
    pub first_free_form: Option<u64>,
}

impl UnknownStatements {
    /// Adds those of a later block, which has `lines_before` lines before it.
    pub fn append(&mut self, later: Self, lines_before: u64) {
        self.count += later.count;
        if self.first.is_none() {
            self.first = later.first.map(|(line, text)| (lines_before + line, text));
        }
        if self.first_free_form.is_none() {
            self.first_free_form = later.first_free_form.map(|line| lines_before + line);
        }
    }
}

impl ParsedBlock {
    /// Replaces the contents with those of `block`. `None` stands for a statement that is too long.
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
            if let Some(rest) = self.parse_common_line(text) {
                text = rest;
                continue;
            }
            let (statement, lines) = statement::take_statement(&mut text);
            if let Err(cause) = self.parse_statement(&statement) {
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
        self.elements.has_irregular_elements = false;
        self.libraries.clear();
        self.warnings.0.clear();
        self.lines = 0;
        self.has_broken_values = false;
        self.unknown = UnknownStatements::default();
        self.error = None;
        self.last_counts = [0; 3];
    }

    /// The fast path. If the first line of `text` has a common form, reads it and returns the rest.
    #[inline(always)]
    fn parse_common_line<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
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
                let rest = match scan::line_end(rest) {
                    Some(rest) => rest,
                    None => {
                        let ([_w], rest) = scan::numbers(rest)?;
                        scan::line_end(rest)?
                    }
                };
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
                let rest = match scan::line_end(rest) {
                    Some(rest) => rest,
                    None => {
                        let ([red, green, blue], rest) = scan::numbers(rest)?;
                        let rest = scan::line_end(rest)?;
                        self.add_color([red, green, blue, 1.0]);
                        rest
                    }
                };
                self.add_position(position);
                Some(rest)
            }
            _ => scan::line_end(text),
        }
    }

    /// The general path, for any statement. An error is the cause for a message.
    #[inline(never)]
    fn parse_statement(&mut self, statement: &str) -> Result<(), String> {
        let (keyword, rest) = statement::split_keyword(statement);
        match &*keyword {
            "v" => self.parse_position(rest)?,
            // A uv or normal that cannot be read still takes up its index.
            "vt" => self.add_uv(numbers(rest).map_or([f64::NAN; 2], |(uv, _)| uv)),
            "vn" => self.add_normal(numbers(rest).map_or([f64::NAN; 3], |(normal, _)| normal)),
            "f" | "fo" => self.parse_element(Primitive::Triangles, rest)?,
            "l" => self.parse_element(Primitive::Lines, rest)?,
            "p" => self.parse_element(Primitive::Points, rest)?,
            "o" => self.change_name(StateChange::Object, rest),
            "g" => self.change_name(StateChange::Group, rest),
            "usemtl" => self.change(StateChange::Material { name: rest.into(), line: self.lines }),
            "mtllib" => self.libraries.push((self.lines, rest.into())),
            "s" => self.change(StateChange::Smoothing(smoothing_group(rest))),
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

    fn parse_position(&mut self, arguments: &str) -> Result<(), String> {
        let ([x, y, z, red, green, blue, alpha], count) = numbers(arguments)?;
        match count {
            0 | 1 => return Err("`v` needs three numbers, with spaces between them".into()),
            2 => self.warn("a position has only two numbers; z is taken as 0"),
            3..6 => {}
            6 => self.add_color([red, green, blue, 1.0]),
            _ => self.add_color([red, green, blue, alpha]),
        }
        self.add_position([x, y, z]);
        Ok(())
    }

    fn parse_element(&mut self, primitive: Primitive, corners: &str) -> Result<(), String> {
        let start = self.elements.corners.len();
        for word in statement::words(corners) {
            let malformed =
                || format!("{} is not a corner such as `1`, `1/2`, `1//3` or `1/2/3`", quote(word));
            self.elements.corners.push(corner(word).ok_or_else(malformed)?);
        }
        self.end_element(primitive, start);
        Ok(())
    }

    /// Adds an element whose corners have been pushed, starting at index `first_corner`.
    #[inline(always)]
    fn end_element(&mut self, primitive: Primitive, first_corner: usize) {
        let counts =
            [self.positions.len(), self.uvs.len(), self.normals.len()].map(|count| count as u32);
        if (0..3).any(|i| counts[i] != self.last_counts[i]) {
            self.last_counts = counts;
            self.change_at(first_corner, StateChange::Counts(counts));
        }
        let corner_count = (self.elements.corners.len() - first_corner) as u32;
        let is_face = primitive == Primitive::Triangles;
        if !is_face || !(3..=MAX_CORNERS).contains(&(corner_count as usize)) {
            self.elements.has_irregular_elements = true;
        }
        self.elements.list.push(Element { primitive, corner_count, line: self.lines });
    }

    fn change_name(&mut self, change: fn(String) -> StateChange, text: &str) {
        let whole = statement::without_comment(text);
        let name: String = whole.chars().take(MAX_NAME_CHARS).collect();
        if name.len() < whole.len() {
            self.warn(&format!("a name is cut at the limit of {MAX_NAME_CHARS} characters"));
        }
        self.change(change(name));
    }

    fn change(&mut self, change: StateChange) {
        self.change_at(self.elements.corners.len(), change);
    }

    fn change_at(&mut self, corner: usize, change: StateChange) {
        let element = self.elements.list.len();
        self.elements.changes.push((Offset { element, corner }, change));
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
    let mut numbers = [0.0; N];
    let mut count = 0;
    for (number, word) in numbers.iter_mut().zip(statement::words(text)) {
        *number = text::number(word).ok_or_else(|| format!("{} is not a number", quote(word)))?;
        count += 1;
    }
    Ok((numbers, count))
}

/// A group that has a name in place of a number becomes group 1.
fn smoothing_group(arguments: &str) -> u32 {
    let word = statement::words(arguments).next().unwrap_or("off");
    if word.eq_ignore_ascii_case("off") || word.eq_ignore_ascii_case("null") {
        return SMOOTHING_OFF;
    }
    word.parse().unwrap_or(1)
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
        let packed = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        let [_mask, rgb @ ..] = packed.to_be_bytes();
        Some((Vec3::from(rgb.map(f32::from)) / 255.0).extend(1.0))
    })
}
