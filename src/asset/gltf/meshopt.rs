//! Decompressing buffer views that are compressed with meshoptimizer.

use meshoptimizer_rs::{Workspace, codec};

use super::buffers::Document;
use super::fault::{Within, fault, invalid};
use super::schema::Meshopt;
use crate::asset::job::Job;
use crate::asset::text::quote;
use crate::error::Result;

/// Below this many bytes, one thread is faster than several.
const MANY_BYTES: usize = 200_000;

pub async fn decompress_views<'a>(mut document: Document<'a>, job: &Job) -> Result<Document<'a>> {
    let views = || document.root.buffer_views.iter().map(|view| view.extensions.meshopt.as_ref());
    let Some(longest) = views().flatten().map(|view| view.byte_length).max() else {
        return Ok(document);
    };
    let decoded = job.map(views().enumerate(), longest > MANY_BYTES, |(index, view)| {
        view.map(|view| decompress(&document, view).within("buffer view", index)).transpose()
    });
    let decoded = decoded.await?.into_iter().collect::<Result<_>>()?;
    document.decompressed = decoded;
    Ok(document)
}

fn decompress(document: &Document, view: &Meshopt) -> Result<Vec<u8>> {
    let source = document.range(view.buffer, view.byte_offset, view.byte_length)?;
    let (count, stride) = (view.count, view.byte_stride);
    document.budget.spend(count, stride)?;
    let damaged = |error| fault(format!("its meshopt data is damaged ({error})"));
    let workspace = &mut Workspace::default();
    let mut bytes = match &*view.mode {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
        other => invalid!("{} is not a meshopt mode", quote(other)),
    }
    .map_err(damaged)?;
    match &*view.filter {
        "" | "NONE" => Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        other => invalid!("{} is not a meshopt filter", quote(other)),
    }
    .map_err(damaged)?;
    Ok(bytes)
}
