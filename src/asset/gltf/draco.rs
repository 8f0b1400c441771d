//! Decoding primitives that are compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::{Accessor, Normalization};
use super::buffers::Document;
use super::fault::{fault, invalid, item};
use super::schema::Draco;
use crate::error::Result;

/// A point takes at least three floats, and a face takes three indices.
const POINT_BYTES: u64 = 12;
const FACE_BYTES: u64 = 12;

pub struct Decoded<'a> {
    mesh: Mesh,
    extension: &'a Draco,
}

impl<'a> Decoded<'a> {
    pub fn new(document: &Document, extension: &'a Draco) -> Result<Self> {
        let left = document.budget.left();
        let limits = DecodeLimits::default()
            .with_max_points(left / POINT_BYTES)
            .with_max_faces(left / FACE_BYTES)
            .with_max_decoded_bytes(left);
        let mut buffer =
            DecoderBuffer::new(document.view(extension.buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut buffer, &mut mesh);
        outcome.map_err(|error| fault(format!("its Draco data cannot be decoded ({error})")))?;
        document.budget.spend(mesh.num_faces(), FACE_BYTES as usize)?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The attribute called `name`, if it is compressed. Its `accessor` says whether it is
    /// normalised.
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
        document.budget.spend(count, size_of::<f32>() * width)?;
        let mut values = attribute.read_f32s(count, width);
        if attribute.data_type() != DataType::Float32 {
            let json = item(&document.root.accessors, "accessor", accessor)?;
            let normalization = Normalization::of(json)?;
            for value in &mut values {
                *value = normalization.apply(*value);
            }
        }
        Ok(Some(Accessor::of_floats(&values, count, width)))
    }
}
