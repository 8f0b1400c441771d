//! Joining parsed blocks, in the file's order, into indexed parts.

use std::collections::VecDeque;
use std::{io, mem};

use glam::{DVec3, Vec3};

use super::indices::Indexer;
use super::part_builder::{FLAT, PartBuilder, PartBuilders};
use super::pool::Pool;
use super::preindexed::Preindexed;
use super::resolve::{Counts, add_counts, refers_ahead, resolve_indices};
use super::weld::{Key, Welder};
use crate::asset::obj::parse::{
    Corner, Element, Elements, Offset, ParsedBlock, SMOOTHING_OFF, StateChange, UnknownStatements,
};
use crate::asset::polygon::{self, MAX_CORNERS};
use crate::asset::warning::Report;
use crate::error::{Error, Result, fail};
use crate::geometry::Primitive;

/// The most positions, uvs, normals or corners. It leaves the top two bits of an index free.
const MAX_COUNT: usize = 250_000_000;

/// A file that starts with this many unknown statements is refused without reading the rest.
const MAX_UNKNOWN_AT_START: u64 = 10_000;

/// How much of the file comes before a block.
#[derive(Clone, Copy)]
struct BlockStart {
    lines: u64,
    counts: Counts,
}

pub struct Mesher {
    pub pool: Pool,
    pub builders: PartBuilders,
    /// The normals of faces with `s off`.
    pub flat_normals: Vec<Vec3>,
    /// Each `mtllib` statement, with its line.
    pub libraries: Vec<(u64, String)>,
    pub unknown: UnknownStatements,
    pub report: Report,
    /// How many lines have been added.
    pub lines: u64,
    pub corner_count: usize,
    /// Once a block refers to attributes further down the file, its elements and all later ones
    /// wait here until the whole file is read.
    deferred: VecDeque<(BlockStart, Elements)>,
    /// The form of all corners so far, while the file takes that fast path.
    pub preindexed: Option<Preindexed>,
    pub welder: Welder,
    indexer: Indexer,
    /// The keys of the element that is being repaired. It is a field so that its memory is reused.
    keys: Vec<Key>,
}

impl Mesher {
    pub fn new(file: String) -> Self {
        Self {
            pool: Pool::new(),
            builders: PartBuilders::default(),
            flat_normals: Vec::new(),
            libraries: Vec::new(),
            unknown: UnknownStatements::default(),
            report: Report::new(file),
            lines: 0,
            corner_count: 0,
            deferred: VecDeque::new(),
            preindexed: None,
            welder: Welder::default(),
            indexer: Indexer::default(),
            keys: Vec::new(),
        }
    }

    /// Adds the next block of the file.
    pub fn add(&mut self, parsed: &mut ParsedBlock) -> Result<()> {
        let start = BlockStart { lines: self.lines, counts: self.pool.counts() };
        self.add_diagnostics(parsed)?;
        self.pool.add(parsed);
        let elements = &mut parsed.elements;
        self.corner_count += elements.corners.len();
        let counts = self.pool.counts();
        if self.corner_count > MAX_COUNT || counts.iter().any(|&count| count as usize > MAX_COUNT) {
            let file = &self.report.file;
            fail!(Limit, "{file} has more than the limit of {MAX_COUNT} vertices or corners");
        }

        if self.deferred.is_empty() {
            let is_in_range = resolve_indices(elements, start.counts, counts);
            if is_in_range || !refers_ahead(&elements.corners, counts) {
                return self.add_elements(start, elements, is_in_range);
            }
        }
        self.deferred.push_back((start, mem::take(elements)));
        Ok(())
    }

    /// At the end of the file, adds one block of deferred elements. Returns whether there was one.
    pub fn add_next_deferred(&mut self) -> Result<bool> {
        let Some((start, mut elements)) = self.deferred.pop_front() else {
            return Ok(false);
        };
        let is_in_range = resolve_indices(&mut elements, start.counts, self.pool.counts());
        self.add_elements(start, &mut elements, is_in_range)?;
        Ok(true)
    }

    /// Takes over everything of a block that has a line number, and renumbers it for the file.
    fn add_diagnostics(&mut self, parsed: &mut ParsedBlock) -> Result<()> {
        let lines_before = self.lines;
        self.lines += u64::from(parsed.lines);
        self.unknown.append(mem::take(&mut parsed.unknown), lines_before);
        if let Some(cause) = parsed.error.take() {
            return Err(self.report.error(self.lines, cause));
        }
        let has_content =
            self.corner_count + parsed.elements.corners.len() + parsed.positions.len() > 0
                || self.pool.counts() != [0; 3];
        if self.unknown.count > MAX_UNKNOWN_AT_START && !has_content {
            return Err(self.not_obj());
        }
        let Report { file, warnings } = &mut self.report;
        for warning in &parsed.warnings.0 {
            warnings.add(file, lines_before + warning.line, &warning.message, warning.count);
        }
        for (line, names) in parsed.libraries.drain(..) {
            self.libraries.push((lines_before + u64::from(line), names));
        }
        Ok(())
    }

    /// The error for a block that could not be read from the file.
    pub fn unreadable(&self, source: io::Error) -> Error {
        Error::File { path: self.report.file.clone().into(), source }
    }

    /// The error for a file that has nothing to draw.
    pub fn not_obj(&self) -> Error {
        match &self.unknown.first {
            Some((line, text)) => {
                let cause = format!("this is not an OBJ file: {text} is not an OBJ statement");
                self.report.error(*line, cause)
            }
            None => self.report.error(self.lines.max(1), "this file has no positions (`v` lines)"),
        }
    }

    /// Adds a block's elements in runs, each of which lasts until the next change of state.
    fn add_elements(
        &mut self,
        start: BlockStart,
        elements: &mut Elements,
        is_in_range: bool,
    ) -> Result<()> {
        let Elements { list, corners, changes, has_irregular_elements } = elements;
        let is_valid = is_in_range && !*has_irregular_elements && !self.pool.has_broken_values;
        let block_end = Offset { element: list.len(), corner: corners.len() };
        let run_ends = changes.drain(..).map(|(offset, change)| (offset, Some(change)));

        let mut run_start = Offset::default();
        let mut counts_so_far = start.counts;
        for (run_end, change) in run_ends.chain([(block_end, None)]) {
            let run = &list[run_start.element..run_end.element];
            let mut run_corners = &corners[run_start.corner..run_end.corner];
            run_start = run_end;

            let needs_flat_normals =
                self.is_flat_shaded() && run_corners.iter().any(|&[_, _, normal]| normal == 0);
            if is_valid && !needs_flat_normals {
                self.add_valid_faces(run, bytemuck::cast_slice(run_corners));
            } else {
                for &element in run {
                    let (own_corners, rest) = run_corners.split_at(element.corner_count as usize);
                    run_corners = rest;
                    let line = start.lines + u64::from(element.line);
                    self.repair_and_add(element, own_corners, counts_so_far, line)?;
                }
            }

            match change {
                Some(StateChange::Counts(more)) => counts_so_far = add_counts(start.counts, more),
                Some(StateChange::Object(name)) => self.builders.set_object(name),
                Some(StateChange::Group(name)) => self.builders.set_group(name),
                Some(StateChange::Material { name, line }) => {
                    self.builders.set_material(name, start.lines + u64::from(line))
                }
                Some(StateChange::Smoothing(group)) => self.builders.smoothing = Some(group),
                None => {}
            }
        }
        Ok(())
    }

    fn is_flat_shaded(&self) -> bool {
        self.builders.smoothing == Some(SMOOTHING_OFF)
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
        let triangle_count = keys.len() - 2 * faces.len();
        indices.reserve(3 * triangle_count);
        if part == 0 && self.preindexed.is_some_and(|form| form.fits(keys)) {
            self.indexer.add(&self.pool, faces, keys, indices, |key| key.position - 1);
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

    /// The slow path, which checks one element. `counts_so_far` are those before its `line`.
    fn repair_and_add(
        &mut self,
        element: Element,
        corners: &[Corner],
        counts_so_far: Counts,
        line: u64,
    ) -> Result<()> {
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
            let key = self.repair_corner(corner, counts_so_far, line)?;
            self.keys.push(key);
        }
        if !self.keys.iter().all(|key| self.pool.positions[key.position as usize].is_finite()) {
            return Ok(());
        }
        if primitive == Primitive::Triangles && self.is_flat_shaded() {
            self.add_flat_normal();
        }

        let keys = mem::take(&mut self.keys);
        self.weld(primitive, &[Element { primitive, ..element }], &keys);
        self.keys = keys;
        Ok(())
    }

    /// The key of a corner, with 0 for a uv or normal that is out of range or broken.
    fn repair_corner(&mut self, corner: Corner, counts_so_far: Counts, line: u64) -> Result<Key> {
        let [position, mut uv, mut normal] = corner.map(i32::cast_unsigned);
        let [positions, uvs, normals] = self.pool.counts();
        if position == 0 || position > positions {
            let [earlier, ..] = counts_so_far;
            let cause = match position.cast_signed() {
                0 => "there is no position 0: indices start at 1".into(),
                index @ ..0 => {
                    format!("there is no position {index}: only {earlier} come before this line")
                }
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
        Ok(Key { position, uv, normal })
    }

    /// Gives the face's own normal to those of its corners that have none.
    fn add_flat_normal(&mut self) {
        if self.keys.iter().all(|key| key.normal != 0) {
            return;
        }
        let points = self.keys.iter().map(|key| self.pool.exact(key));
        let normal = polygon::normal(points).normalize_or(DVec3::Y).as_vec3();
        // Reusing the last normal lets neighbouring faces in one plane share their vertices.
        if self.flat_normals.last() != Some(&normal) {
            self.flat_normals.push(normal);
        }
        let index = FLAT + (self.flat_normals.len() as u32 - 1);
        for key in self.keys.iter_mut().filter(|key| key.normal == 0) {
            key.normal = index;
        }
    }
}
