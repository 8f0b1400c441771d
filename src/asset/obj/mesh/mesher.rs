//! Joining chunks, in the file's order, into indexed parts.

use std::collections::VecDeque;
use std::{array, io, mem};

use glam::{DVec3, Vec3};

use super::indices::Indexer;
use super::part_builder::{FLAT, PartBuilder, PartBuilders};
use super::pool::Pool;
use super::preindexed::Preindexed;
use super::weld::{Key, Welder};
use crate::asset::obj::parse::{Change, Chunk, Corner, Element, Elements, Place, Unknown};
use crate::asset::polygon::{self, MAX_CORNERS};
use crate::asset::warning::Report;
use crate::error::{Error, Result, fail};
use crate::geometry::Primitive;

/// The most positions, uvs, normals or corners. It leaves two bits of an index free.
const MAX_COUNT: usize = 250_000_000;

/// A file that starts with this many unknown statements is refused without reading the rest.
const MAX_UNKNOWN_AT_START: u64 = 10_000;

/// Where a block starts.
#[derive(Clone, Copy, Default)]
struct Start {
    line: u64,
    defined: [u32; 3],
}

impl Start {
    fn after(self, more: [u32; 3]) -> Self {
        Self { defined: [0, 1, 2].map(|kind| self.defined[kind] + more[kind]), ..self }
    }
}

pub struct Mesher {
    pub pool: Pool,
    pub builders: PartBuilders,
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
    /// The form of all corners so far, while the file takes that fast path.
    pub preindexed: Option<Preindexed>,
    pub welder: Welder,
    indexer: Indexer,
    keys: Vec<Key>,
}

impl Mesher {
    pub fn new(file: String) -> Self {
        Self {
            pool: Pool::new(),
            builders: PartBuilders::default(),
            flat_normals: Vec::new(),
            libraries: Vec::new(),
            unknown: Unknown::default(),
            report: Report::new(file),
            lines: 0,
            corners: 0,
            waiting: VecDeque::new(),
            preindexed: None,
            welder: Welder::default(),
            indexer: Indexer::default(),
            keys: Vec::new(),
        }
    }

    /// Adds the next chunk, if its block could be `read`.
    pub fn add(&mut self, read: io::Result<()>, chunk: &mut Chunk) -> Result<()> {
        read.map_err(|source| Error::File { path: self.report.file.clone().into(), source })?;
        let start = Start { line: self.lines, defined: self.pool.counts() };
        self.add_diagnostics(chunk)?;
        self.pool.add(chunk);
        self.corners += chunk.elements.corners.len();
        let counts = self.pool.counts();
        if self.corners > MAX_COUNT || counts.iter().any(|&count| count as usize > MAX_COUNT) {
            let file = &self.report.file;
            fail!(Limit, "{file} has more than the limit of {MAX_COUNT} vertices or corners");
        }

        if self.waiting.is_empty() {
            let is_in_range = resolve(start, &mut chunk.elements, counts);
            let is_ahead = |corner: &Corner| (0..3).any(|kind| corner[kind] > counts[kind] as i32);
            if is_in_range || !chunk.elements.corners.iter().any(is_ahead) {
                return self.add_elements(start, &mut chunk.elements, is_in_range);
            }
        }
        self.waiting.push_back((start, mem::take(&mut chunk.elements)));
        Ok(())
    }

    /// At the end of the file, adds one block of the elements that had to wait, if there is any.
    pub fn add_waiting(&mut self) -> Result<bool> {
        let Some((start, mut elements)) = self.waiting.pop_front() else {
            return Ok(false);
        };
        let is_in_range = resolve(start, &mut elements, self.pool.counts());
        self.add_elements(start, &mut elements, is_in_range).map(|()| true)
    }

    /// Takes over all that a chunk says about its lines, numbering those from the file's start.
    fn add_diagnostics(&mut self, chunk: &mut Chunk) -> Result<()> {
        let before = self.lines;
        self.lines += u64::from(chunk.lines);
        let Unknown { count, first, first_free_form } = mem::take(&mut chunk.unknown);
        let unknown = &mut self.unknown;
        unknown.count += count;
        unknown.first = unknown.first.take().or(first.map(|(line, text)| (before + line, text)));
        unknown.first_free_form =
            unknown.first_free_form.or(first_free_form.map(|line| before + line));
        if let Some(cause) = chunk.error.take() {
            return Err(self.report.error(self.lines, cause));
        }
        let has_content = self.corners + chunk.elements.corners.len() + chunk.positions.len() > 0
            || self.pool.counts() != [0; 3];
        if self.unknown.count > MAX_UNKNOWN_AT_START && !has_content {
            return Err(self.not_obj());
        }
        let Report { file, warnings } = &mut self.report;
        for warning in &chunk.warnings.0 {
            warnings.add(file, before + warning.line, &warning.message, warning.count);
        }
        let libraries = chunk.libraries.drain(..);
        self.libraries.extend(libraries.map(|(line, names)| (before + u64::from(line), names)));
        Ok(())
    }

    /// Why a file with nothing to draw is no model.
    pub fn not_obj(&self) -> Error {
        match &self.unknown.first {
            Some((line, text)) => {
                let cause = format!("this is not an OBJ file: {text} is no OBJ statement");
                self.report.error(*line, cause)
            }
            None => self.report.error(self.lines.max(1), "this file has no positions (`v` lines)"),
        }
    }

    fn add_elements(
        &mut self,
        start: Start,
        elements: &mut Elements,
        is_in_range: bool,
    ) -> Result<()> {
        let is_valid = is_in_range && !elements.has_odd_elements && !self.pool.has_broken_values;
        let (mut here, mut done, mut corners) = (start, Place::default(), &elements.corners[..]);
        let end = Place { element: elements.list.len(), corner: corners.len() };
        let changes = elements.changes.drain(..).map(|(place, change)| (place, Some(change)));
        for (place, change) in changes.chain([(end, None)]) {
            let run = &elements.list[done.element..place.element];
            let mut own;
            (own, corners) = corners.split_at(place.corner - done.corner);
            done = place;
            let needs_flat_normals =
                self.builders.smoothing == Some(0) && own.iter().any(|corner| corner[2] == 0);
            if is_valid && !needs_flat_normals {
                self.add_valid_faces(run, bytemuck::cast_slice(own));
            } else {
                for element in run {
                    let first;
                    (first, own) = own.split_at(element.corners as usize);
                    self.add_element(here, *element, first)?;
                }
            }
            match change {
                Some(Change::Defined(more)) => here = start.after(more),
                Some(Change::Object(name)) => self.builders.set_object(name),
                Some(Change::Group(name)) => self.builders.set_group(name),
                Some(Change::Material { name, line }) => {
                    self.builders.set_material(name, start.line + u64::from(line))
                }
                Some(Change::Smoothing(group)) => self.builders.smoothing = Some(group),
                None => {}
            }
        }
        Ok(())
    }

    /// The fast path, for faces with nothing to repair.
    #[inline(never)]
    fn add_valid_faces(&mut self, faces: &[Element], keys: &[Key]) {
        let Some(&first) = keys.first() else { return };
        if self.builders.list.is_empty() {
            self.preindexed = Some(Preindexed::like(first));
        }
        let (part, PartBuilder { vertices, indices, .. }) =
            self.builders.current(Primitive::Triangles);
        // Most small parts come in one run, and then never have to grow.
        indices.reserve(3 * (keys.len() - 2 * faces.len()));
        if part == 0 && self.preindexed.is_some_and(|form| form.fits(keys)) {
            self.indexer.add(&self.pool, faces, keys, indices, |key| key[0] - 1);
        } else {
            vertices.reserve(faces.len());
            self.weld(Primitive::Triangles, faces, keys);
        }
    }

    /// Gives up the fast path of a file that is already indexed.
    pub fn leave_preindexed(&mut self) {
        self.welder.grow(self.pool.positions.len());
        if let Some(preindexed) = self.preindexed.take() {
            preindexed.weld(&mut self.builders.list[0], &mut self.welder);
        }
    }

    fn weld(&mut self, primitive: Primitive, elements: &[Element], keys: &[Key]) {
        self.leave_preindexed();
        let (part, PartBuilder { vertices, indices, .. }) = self.builders.current(primitive);
        self.indexer.add(
            &self.pool,
            elements,
            keys,
            indices,
            #[inline(always)]
            |key| self.welder.weld(part, vertices, key),
        );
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
            self.report
                .warn(line, "a face or line has too few corners; it becomes a line or point");
        }
        self.keys.clear();
        for &corner in corners {
            let key = self.repair(corner, start.defined, line)?;
            self.keys.push(key);
        }
        if !self.keys.iter().all(|key| self.pool.positions[key[0] as usize].is_finite()) {
            return Ok(());
        }
        if primitive == Primitive::Triangles && self.builders.smoothing == Some(0) {
            self.flatten();
        }

        let keys = mem::take(&mut self.keys);
        self.weld(primitive, &[Element { primitive, ..element }], &keys);
        self.keys = keys;
        Ok(())
    }

    /// The key of a corner, with 0 for a uv or normal that is of no use.
    fn repair(&mut self, corner: Corner, defined: [u32; 3], line: u64) -> Result<Key> {
        let [position, mut uv, mut normal] = corner.map(i32::cast_unsigned);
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
            self.report.warn(line, "a texture coordinate's index is out of range; it is left out");
            uv = 0;
        }
        if normal > normals {
            self.report
                .warn(line, "a normal's index is out of range; it is rebuilt from the faces");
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
        self.keys.iter_mut().filter(|key| key[2] == 0).for_each(|key| key[2] = index);
    }
}

/// Turns indices that count backwards into ones that count from 1, unless they go past the start.
/// Returns whether all indices are then within `counts`.
fn resolve(start: Start, elements: &mut Elements, counts: [u32; 3]) -> bool {
    if is_in_range(&elements.corners, counts) {
        return true;
    }
    let steps = elements.changes.iter().rev().filter_map(|(place, change)| match change {
        Change::Defined(more) => Some((place.corner, start.after(*more))),
        _ => None,
    });
    let mut corners = &mut elements.corners[..];
    for (first, Start { defined, .. }) in steps.chain([(0, start)]) {
        let own;
        (corners, own) = corners.split_at_mut(first);
        for corner in own {
            for (index, defined) in corner.iter_mut().zip(defined) {
                if (-(defined as i32)..0).contains(index) {
                    *index += defined as i32 + 1;
                }
            }
        }
    }
    is_in_range(&elements.corners, counts)
}

fn is_in_range(corners: &[Corner], counts: [u32; 3]) -> bool {
    // With no branch, and four corners at a time, this becomes vector code.
    let lowest: [i32; 12] = array::from_fn(|at| i32::from(at % 3 == 0));
    let highest: [i32; 12] = array::from_fn(|at| counts[at % 3] as i32);
    let mut signs = [0; 12];
    let (fours, rest) = corners.as_flattened().as_chunks::<12>();
    let last = array::from_fn(|at| *rest.get(at).unwrap_or(&lowest[at]));
    for four in fours.iter().chain((!rest.is_empty()).then_some(&last)) {
        for at in 0..12 {
            signs[at] |= four[at].wrapping_sub(lowest[at]) | highest[at].wrapping_sub(four[at]);
        }
    }
    signs.iter().all(|&sign| sign >= 0)
}
