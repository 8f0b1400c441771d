//! Joining chunks, in the file's order, into indexed parts.

use std::collections::VecDeque;
use std::{io, mem};

use glam::{DVec3, Vec3};

use super::chunk::{Change, Chunk, Corner, Element, Elements, Unknown};
use super::drafts::{Draft, Drafts, FLAT};
use super::polygon::{self, Cutter, MAX_CORNERS};
use super::pool::Pool;
use super::warning::{Report, Warnings};
use super::weld::{Key, Welder};
use crate::error::{Error, Result, fail};
use crate::geometry::Primitive;

/// The most positions, uvs, normals or corners. It leaves two bits of an index free.
const MAX_COUNT: usize = 250_000_000;

/// Where a block starts.
#[derive(Clone, Copy, Default)]
struct Start {
    line: u64,
    defined: [u32; 3],
}

pub(super) struct Mesher {
    pub pool: Pool,
    pub drafts: Drafts,
    /// The normals of faces with `s off`.
    pub flat_normals: Vec<Vec3>,
    /// Each `mtllib` statement, with its line.
    pub libraries: Vec<(u64, String)>,
    pub unknown: Unknown,
    pub report: Report,
    pub lines: u64,
    pub corners: usize,
    /// Elements from the first block that refers to something further down the file.
    waiting: VecDeque<(Start, Elements)>,
    welder: Welder,
    cutter: Cutter,
    keys: Vec<Key>,
}

impl Mesher {
    pub fn new(file: String) -> Self {
        Self {
            pool: Pool::new(),
            drafts: Drafts::default(),
            flat_normals: Vec::new(),
            libraries: Vec::new(),
            unknown: Unknown::default(),
            report: Report {
                file,
                warnings: Warnings::default(),
            },
            lines: 0,
            corners: 0,
            waiting: VecDeque::new(),
            welder: Welder::default(),
            cutter: Cutter::default(),
            keys: Vec::new(),
        }
    }

    /// Adds the next chunk, if its block could be `read`.
    pub fn add(&mut self, read: io::Result<()>, chunk: &mut Chunk) -> Result<()> {
        read.map_err(|source| Error::File {
            path: self.report.file.clone().into(),
            source,
        })?;
        let start = Start {
            line: self.lines,
            defined: self.pool.counts(),
        };
        self.add_remarks(chunk)?;
        self.pool.add(chunk);
        self.corners += chunk.elements.corners.len();
        let counts = self.pool.counts();
        if self.corners > MAX_COUNT || counts.iter().any(|&count| count as usize > MAX_COUNT) {
            let file = &self.report.file;
            fail!(
                Limit,
                "{file} has more than the limit of {MAX_COUNT} vertices or corners"
            );
        }

        let is_ready = (0..3).all(|kind| chunk.elements.reach[kind] as u32 <= counts[kind]);
        if is_ready && self.waiting.is_empty() {
            return self.add_elements(start, &mut chunk.elements);
        }
        self.waiting
            .push_back((start, mem::take(&mut chunk.elements)));
        Ok(())
    }

    /// At the end of the file, adds one block of the elements that had to wait, if there is any.
    pub fn add_waiting(&mut self) -> Result<bool> {
        let Some((start, mut elements)) = self.waiting.pop_front() else {
            self.welder = Welder::default();
            return Ok(false);
        };
        self.add_elements(start, &mut elements).map(|()| true)
    }

    /// Takes over all that a chunk says about its lines, numbering those from the file's start.
    fn add_remarks(&mut self, chunk: &mut Chunk) -> Result<()> {
        let before = self.lines;
        self.lines += u64::from(chunk.lines);
        let Unknown {
            count,
            first,
            first_free_form,
        } = mem::take(&mut chunk.unknown);
        let unknown = &mut self.unknown;
        unknown.count += count;
        unknown.first = unknown
            .first
            .take()
            .or(first.map(|(line, text)| (before + line, text)));
        unknown.first_free_form = unknown
            .first_free_form
            .or(first_free_form.map(|line| before + line));
        if let Some(cause) = chunk.error.take() {
            return Err(self.report.error(self.lines, cause));
        }
        let Report { file, warnings } = &mut self.report;
        for warning in &chunk.warnings.0 {
            warnings.add(file, before + warning.line, &warning.message, warning.count);
        }
        let libraries = chunk.libraries.drain(..);
        self.libraries
            .extend(libraries.map(|(line, names)| (before + u64::from(line), names)));
        Ok(())
    }

    fn add_elements(&mut self, start: Start, elements: &mut Elements) -> Result<()> {
        if !elements.list.is_empty() {
            self.welder.grow(self.pool.positions.len());
        }
        let (mut here, mut done, mut corners) = (start, 0, &elements.corners[..]);
        for (count, change) in elements.changes.drain(..) {
            self.add_run(here, &elements.list[done..count], &mut corners)?;
            done = count;
            match change {
                Change::Defined(more) => {
                    here.defined = [0, 1, 2].map(|kind| start.defined[kind] + more[kind])
                }
                Change::Object(name) => self.drafts.set_object(name),
                Change::Group(name) => self.drafts.set_group(name),
                Change::Material { name, line } => {
                    self.drafts.set_material(name, start.line + u64::from(line))
                }
                Change::Smoothing(group) => self.drafts.smoothing = Some(group),
            }
        }
        self.add_run(here, &elements.list[done..], &mut corners)
    }

    /// Adds elements that have no change between them, and takes their corners off `corners`.
    fn add_run(
        &mut self,
        start: Start,
        mut elements: &[Element],
        corners: &mut &[Corner],
    ) -> Result<()> {
        while let [element, rest @ ..] = elements {
            let (own, others) = corners.split_at(element.corners as usize);
            self.add_element(start, *element, own)?;
            (elements, *corners) = (rest, others);
            if self.drafts.is_on_triangles() {
                self.add_usual_faces(start.defined, &mut elements, corners);
            }
        }
        Ok(())
    }

    /// The fast way through triangles and quads with nothing to mend. It stops at anything else.
    fn add_usual_faces(
        &mut self,
        defined: [u32; 3],
        elements: &mut &[Element],
        corners: &mut &[Corner],
    ) {
        let is_flat = self.drafts.smoothing == Some(0);
        let Self { pool, welder, .. } = self;
        let (
            part,
            Draft {
                vertices, indices, ..
            },
        ) = self.drafts.current(Primitive::Triangles);
        let counts = pool.counts();
        let key = |corner: Corner| {
            let key = resolve(corner, defined);
            let is_usual = key[0].wrapping_sub(1) < counts[0]
                && key[1] <= counts[1]
                && key[2] <= counts[2]
                && (key[2] != 0 || !is_flat)
                && (!pool.has_broken_values || pool.is_sound(key));
            is_usual.then_some(key)
        };
        let (mut count, mut rest) = (0, *corners);
        for element in elements
            .iter()
            .take_while(|element| element.primitive == Primitive::Triangles)
        {
            match (element.corners, rest) {
                (3, &[a, b, c, ref others @ ..]) => {
                    let (Some(a), Some(b), Some(c)) = (key(a), key(b), key(c)) else {
                        break;
                    };
                    let welded = [
                        welder.weld(part, vertices, a),
                        welder.weld(part, vertices, b),
                        welder.weld(part, vertices, c),
                    ];
                    indices.extend_from_slice(&welded);
                    rest = others;
                }
                (4, &[a, b, c, d, ref others @ ..]) => {
                    let (Some(a), Some(b), Some(c), Some(d)) = (key(a), key(b), key(c), key(d))
                    else {
                        break;
                    };
                    let mut welded = [0; 4];
                    for (vertex, key) in welded.iter_mut().zip([a, b, c, d]) {
                        *vertex = welder.weld(part, vertices, key);
                    }
                    let points = [
                        pool.exact(a[0]),
                        pool.exact(b[0]),
                        pool.exact(c[0]),
                        pool.exact(d[0]),
                    ];
                    indices.extend_from_slice(&polygon::cut_quad(points, welded));
                    rest = others;
                }
                _ => break,
            }
            count += 1;
        }
        (*elements, *corners) = (&elements[count..], rest);
    }

    fn add_element(&mut self, start: Start, element: Element, corners: &[Corner]) -> Result<()> {
        let line = start.line + u64::from(element.line);
        let primitive = match (element.primitive, corners.len()) {
            (_, 0) => return Ok(()),
            (Primitive::Points, _) | (_, 1) => Primitive::Points,
            (Primitive::Lines, _) | (_, 2) => Primitive::Lines,
            (_, ..=MAX_CORNERS) => Primitive::Triangles,
            (_, count) => {
                let cause =
                    format!("this face has {count} corners, and the limit is {MAX_CORNERS}");
                return Err(self.report.error(line, cause));
            }
        };
        if primitive != element.primitive {
            self.report.warn(
                line,
                "a face or line has too few corners; it becomes a line or point",
            );
        }
        self.keys.clear();
        for &corner in corners {
            let key = self.mend(corner, start.defined, line)?;
            self.keys.push(key);
        }
        if !self
            .keys
            .iter()
            .all(|key| self.pool.positions[key[0] as usize].is_finite())
        {
            return Ok(());
        }
        if primitive == Primitive::Triangles && self.drafts.smoothing == Some(0) {
            self.flatten();
        }

        let (
            part,
            Draft {
                vertices, indices, ..
            },
        ) = self.drafts.current(primitive);
        let points = self.keys.iter().map(|key| self.pool.exact(key[0]));
        let mut vertex = |corner: usize| self.welder.weld(part, vertices, self.keys[corner]);
        match (primitive, corners.len()) {
            (Primitive::Lines, count) => {
                indices.extend((1..count).flat_map(|end| [end - 1, end]).map(vertex))
            }
            (Primitive::Points, count) | (_, count @ 3) => indices.extend((0..count).map(vertex)),
            (_, 4) => {
                let points = [0, 1, 2, 3].map(|corner| self.pool.exact(self.keys[corner][0]));
                indices.extend(polygon::cut_quad(points, [0, 1, 2, 3].map(vertex)));
            }
            _ => indices.extend(
                self.cutter
                    .cut(points)
                    .iter()
                    .map(|&corner| vertex(corner as usize)),
            ),
        }
        Ok(())
    }

    /// The key of a corner, with 0 for a uv or normal that is of no use.
    fn mend(&mut self, corner: Corner, defined: [u32; 3], line: u64) -> Result<Key> {
        let [position, mut uv, mut normal] = resolve(corner, defined);
        let [positions, uvs, normals] = self.pool.counts();
        if position == 0 || position > positions {
            let cause = match corner[0] {
                0 => "there is no position 0: indices start at 1".into(),
                index @ ..0 => format!(
                    "there is no position {index}: only {} come before this line",
                    defined[0]
                ),
                index => format!("there is no position {index}: the file has only {positions}"),
            };
            return Err(self.report.error(line, cause));
        }
        if uv > uvs {
            self.report.warn(
                line,
                "a texture coordinate's index is out of range; it is left out",
            );
            uv = 0;
        }
        if normal > normals {
            self.report.warn(
                line,
                "a normal's index is out of range; it is rebuilt from the faces",
            );
            normal = 0;
        } else if self.pool.normals[normal as usize] == Vec3::ZERO {
            normal = 0;
        }
        Ok([position, uv, normal])
    }

    /// Gives the face's own normal to those of its corners that have none.
    fn flatten(&mut self) {
        if self.keys.iter().all(|key| key[2] != 0) {
            return;
        }
        let points = self.keys.iter().map(|key| self.pool.exact(key[0]));
        let normal = polygon::normal(points).normalize_or(DVec3::Y).as_vec3();
        // The two halves of a wall then share their vertices.
        if self.flat_normals.last() != Some(&normal) {
            self.flat_normals.push(normal);
        }
        let index = FLAT + (self.flat_normals.len() as u32 - 1);
        self.keys
            .iter_mut()
            .filter(|key| key[2] == 0)
            .for_each(|key| key[2] = index);
    }
}

/// Turns indices that count back from the `defined` attributes into ones that count from 1.
#[inline(always)]
fn resolve(corner: Corner, defined: [u32; 3]) -> Key {
    let one = |index: i32, defined: u32| {
        if index < 0 {
            (defined + 1).wrapping_add_signed(index)
        } else {
            index as u32
        }
    };
    [
        one(corner[0], defined[0]),
        one(corner[1], defined[1]),
        one(corner[2], defined[2]),
    ]
}
