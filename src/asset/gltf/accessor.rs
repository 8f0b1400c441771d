//! Reading typed values out of buffers.

use std::borrow::Cow;
use std::ops::Range;

use super::budget::Budget;
use super::buffers::Document;
use super::fault::{Within, invalid, item};
use super::schema;
use crate::asset::text::quote;
use crate::error::Result;

/// The type of each number.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    /// The codes are GL's, from `BYTE` to `FLOAT`.
    fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // The signed type is not allowed, but some exporters call their indices that.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => invalid!("{code} is not a component type"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// How an accessor's integers become floats. A normalised one ranges from 0 or -1 to 1.
#[derive(Clone, Copy)]
pub struct Normalization {
    scale: f32,
    /// A signed type has one more negative value than positive ones, which is clamped to this.
    lowest: f32,
}

impl Normalization {
    const NONE: Self = Self { scale: 1.0, lowest: f32::MIN };

    pub fn of(accessor: &schema::Accessor) -> Result<Self> {
        let highest = match Component::from_code(accessor.component_type)? {
            _ if !accessor.normalized => return Ok(Self::NONE),
            Component::I8 => 127.0,
            Component::U8 => 255.0,
            Component::I16 => 32_767.0,
            Component::U16 => 65_535.0,
            Component::U32 | Component::F32 => return Ok(Self::NONE),
        };
        Ok(Self { scale: 1.0 / highest, lowest: -1.0 })
    }

    pub fn apply(self, value: impl Into<f32>) -> f32 {
        (value.into() * self.scale).max(self.lowest)
    }
}

/// Which of an accessor's elements to read.
pub enum Rows {
    Range(Range<usize>),
    /// The rows are in ascending order.
    List(Vec<u32>),
}

impl Rows {
    fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::List(list) => list.len(),
        }
    }

    /// Where `row` comes among them, if it does.
    pub fn position(&self, row: u32) -> Option<usize> {
        match self {
            Self::Range(range) => {
                range.contains(&(row as usize)).then(|| row as usize - range.start)
            }
            Self::List(list) => list.binary_search(&row).ok(),
        }
    }
}

/// An accessor whose elements are known to lie within its bytes.
pub struct Accessor<'a> {
    pub count: usize,
    /// How many numbers each element has.
    pub width: usize,
    component: Component,
    normalization: Normalization,
    /// Without bytes, every element is zero.
    bytes: Option<Cow<'a, [u8]>>,
    stride: usize,
    /// The rows that a sparse accessor replaces.
    sparse_rows: Vec<u32>,
    /// The new values of those rows, with no gaps between them.
    sparse_values: &'a [u8],
}

impl<'a> Accessor<'a> {
    pub fn new(document: &'a Document, index: usize) -> Result<Self> {
        let json = item(&document.root.accessors, "accessor", index)?;
        Self::from_json(document, json).within("accessor", index)
    }

    fn from_json(document: &'a Document, json: &schema::Accessor) -> Result<Self> {
        let component = Component::from_code(json.component_type)?;
        let width = match &*json.kind {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => invalid!("the type {} is of no use here", quote(other)),
        };
        let size = width * component.size();
        let mut accessor = Self::packed(None, json.count, width, component);
        accessor.normalization = Normalization::of(json)?;
        if let Some(view) = json.buffer_view {
            let stride = item(&document.root.buffer_views, "buffer view", view)?.byte_stride;
            if (1..size).contains(&stride) {
                invalid!("its elements take {size} bytes, but are only {stride} apart");
            }
            accessor.stride = stride.max(size);
            let bytes =
                elements(document, view, json.byte_offset, json.count, accessor.stride, size)?;
            accessor.bytes = Some(bytes.into());
        }
        if let Some(schema::Sparse { count, indices, values }) = &json.sparse {
            let kind = Component::from_code(indices.component_type)?;
            let packed = |data: &schema::SparseData, size| {
                elements(document, data.buffer_view, data.byte_offset, *count, size, size)
            };
            let rows = Self::packed(Some(packed(indices, kind.size())?.into()), *count, 1, kind);
            let rows = rows.indices(&document.budget)?;
            if let Some(row) = rows.iter().find(|&&row| row as usize >= json.count) {
                invalid!("it replaces element {row}, but has only {}", json.count);
            }
            accessor.sparse_rows = rows;
            accessor.sparse_values = packed(values, size)?;
        }
        Ok(accessor)
    }

    /// An accessor whose elements have no gaps between them.
    fn packed(
        bytes: Option<Cow<'a, [u8]>>,
        count: usize,
        width: usize,
        component: Component,
    ) -> Self {
        Self {
            count,
            width,
            component,
            normalization: Normalization::NONE,
            bytes,
            stride: width * component.size(),
            sparse_rows: Vec::new(),
            sparse_values: &[],
        }
    }

    /// An accessor of `count` elements that are already decoded.
    #[cfg(feature = "draco")]
    pub fn of_floats(values: &[f32], count: usize, width: usize) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self::packed(Some(Cow::Owned(bytes)), count, width, Component::F32)
    }

    pub fn all_rows(&self) -> Rows {
        Rows::Range(0..self.count)
    }

    /// Reads elements of `N` numbers. `rows` must be below `count`.
    pub fn floats<const N: usize>(&self, rows: &Rows, budget: &Budget) -> Result<Vec<[f32; N]>> {
        let scale = self.normalization;
        match self.component {
            Component::I8 => self.read(rows, budget, |raw| scale.apply(i8::from_le_bytes(raw))),
            Component::U8 => self.read(rows, budget, |raw| scale.apply(u8::from_le_bytes(raw))),
            Component::I16 => self.read(rows, budget, |raw| scale.apply(i16::from_le_bytes(raw))),
            Component::U16 => self.read(rows, budget, |raw| scale.apply(u16::from_le_bytes(raw))),
            Component::U32 => self.read(rows, budget, |raw| u32::from_le_bytes(raw) as f32),
            Component::F32 => self.read(rows, budget, f32::from_le_bytes),
        }
    }

    pub fn indices(&self, budget: &Budget) -> Result<Vec<u32>> {
        let rows = &self.all_rows();
        let indices: Vec<[u32; 1]> = match self.component {
            Component::U8 => self.read(rows, budget, |raw| u8::from_le_bytes(raw).into())?,
            Component::U16 => self.read(rows, budget, |raw| u16::from_le_bytes(raw).into())?,
            Component::U32 => self.read(rows, budget, u32::from_le_bytes)?,
            _ => invalid!("indices must be unsigned integers"),
        };
        Ok(indices.into_flattened())
    }

    /// `convert` turns the `SIZE` bytes of a number into its value.
    fn read<T: Copy + Default, const N: usize, const SIZE: usize>(
        &self,
        rows: &Rows,
        budget: &Budget,
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<[T; N]>> {
        if self.width != N {
            invalid!("its elements have {} numbers, but need {N}", self.width);
        }
        let element = |bytes: &[u8], at: usize| {
            let numbers = bytes[at..at + N * SIZE].as_chunks::<SIZE>().0;
            std::array::from_fn(|index| convert(numbers[index]))
        };
        let mut values = budget.allocate(rows.len())?;
        match (self.bytes.as_deref(), rows) {
            (None, _) => values.resize(rows.len(), [T::default(); N]),
            (Some(bytes), Rows::Range(range)) => {
                values.extend(range.clone().map(|row| element(bytes, row * self.stride)));
            }
            (Some(bytes), Rows::List(list)) => {
                values.extend(list.iter().map(|&row| element(bytes, row as usize * self.stride)));
            }
        }
        for (number, &row) in self.sparse_rows.iter().enumerate() {
            if let Some(position) = rows.position(row) {
                values[position] = element(self.sparse_values, number * N * SIZE);
            }
        }
        Ok(values)
    }
}

/// The bytes of a `view` from `offset` on, if they hold `count` elements.
fn elements<'a>(
    document: &'a Document,
    view: usize,
    offset: usize,
    count: usize,
    stride: usize,
    size: usize,
) -> Result<&'a [u8]> {
    let bytes = document.view(view)?;
    let needed = match count {
        0 => 0,
        _ => (count - 1).saturating_mul(stride).saturating_add(size),
    };
    match bytes.get(offset..).filter(|rest| rest.len() >= needed) {
        Some(rest) => Ok(rest),
        None => invalid!(
            "{count} elements from byte {offset} do not fit the {} bytes of buffer view {view}",
            bytes.len()
        ),
    }
}
