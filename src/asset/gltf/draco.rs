//! Primitives that Draco compressed.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::{self, Accessor};
use super::buffers::Document;
use super::fault::{fault, invalid, item};
use super::schema::Draco;
use crate::error::Result;

pub struct Decoded<'a> {
    mesh: Mesh,
    extension: &'a Draco,
}

impl<'a> Decoded<'a> {
    pub fn new(document: &Document, extension: &'a Draco) -> Result<Self> {
        let left = document.budget.left();
        let limits = DecodeLimits::default()
            .with_max_points(left / 12)
            .with_max_faces(left / 12)
            .with_max_decoded_bytes(left);
        let mut buffer =
            DecoderBuffer::new(document.view(extension.buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut buffer, &mut mesh);
        outcome.map_err(|error| fault(format!("its Draco data cannot be decoded ({error})")))?;
        document.budget.spend(mesh.num_faces(), 12)?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The attribute called `name`, if it is compressed. Its `accessor` says how to take it.
    pub fn attribute(
        &self,
        document: &Document,
        name: &str,
        accessor: usize,
    ) -> Result<Option<Accessor<'static>>> {
        let Some(&id) = self.extension.attributes.get(name) else {
            return Ok(None);
        };
        let attribute = u32::try_from(id).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let Some(attribute) = attribute else {
            invalid!("its Draco data has no attribute {id}, for `{name}`");
        };
        let (count, width) = (self.mesh.num_points(), usize::from(attribute.num_components()));
        document.budget.spend(count, 4 * width)?;
        let mut values = attribute.read_f32s(count, width);
        if attribute.data_type() != DataType::Float32 {
            let (scale, lowest) =
                accessor::normalization(item(&document.root.accessors, "accessor", accessor)?)?;
            values.iter_mut().for_each(|value| *value = (*value * scale).max(lowest));
        }
        Ok(Some(Accessor::of_floats(&values, count, width)))
    }
}
