//! The bytes of buffers and images, from the GLB chunk, from data URIs or from other files.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::budget::Budget;
use super::fault::{Within, fault, invalid, item};
use super::schema::Root;
use crate::asset::files::{self, Files};
use crate::asset::job::Job;
use crate::asset::text::{self, quote};
use crate::asset::warning::cause;
use crate::error::{Error, Result};

/// A file's JSON, with the bytes of its buffers.
pub struct Document<'a> {
    pub root: &'a Root,
    pub budget: Budget,
    /// For each view, what it decompresses to, if it is compressed.
    pub decompressed: Vec<Option<Vec<u8>>>,
    buffers: Vec<Buffer<'a>>,
}

enum Buffer<'a> {
    /// The binary chunk of a GLB file.
    Chunk(&'a [u8]),
    Loaded(Arc<Vec<u8>>),
    Absent,
}

impl<'a> Document<'a> {
    /// Reads the buffers. `length` is the size in bytes of the glTF file itself.
    pub async fn load(
        root: &'a Root,
        chunk: Option<&'a [u8]>,
        length: usize,
        files: &Files<'_>,
        job: &Job,
    ) -> Result<Self> {
        let mut buffers = Vec::new();
        let mut named = Vec::new();
        let mut locations = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            // A fallback buffer is only for readers that cannot decompress meshopt.
            let meshopt = buffer.extensions.meshopt.as_ref();
            let is_unneeded =
                cfg!(feature = "meshopt") && meshopt.is_some_and(|meshopt| meshopt.fallback);
            let uri = if is_unneeded { None } else { buffer.uri.as_deref() };
            let buffer = match (uri, chunk) {
                (Some(uri), _) if is_data_uri(uri) => {
                    Buffer::Loaded(decode_data_uri(uri).within("buffer", index)?.into())
                }
                (Some(uri), _) => {
                    let name = file_name(uri);
                    let location = files.locate(&files::candidates(&[&name, uri], &[""]));
                    locations.push(location.map_err(|error| unreadable(&name, &error))?);
                    named.push((index, name));
                    // All files are read together, below.
                    Buffer::Absent
                }
                (None, Some(chunk)) if index == 0 => Buffer::Chunk(chunk),
                (None, _) => Buffer::Absent,
            };
            buffers.push(buffer);
        }
        let (contents, file_indices) = files::read_all(&locations, job).await;
        for ((index, name), file) in named.into_iter().zip(file_indices) {
            let file = contents[file].as_ref().map_err(|error| unreadable(&name, error))?;
            buffers[index] = Buffer::Loaded(file.bytes.clone());
        }
        let buffer_bytes: u64 = contents.iter().flatten().map(|file| file.bytes.len() as u64).sum();
        let budget = Budget::for_input(length as u64 + buffer_bytes);
        Ok(Self { root, budget, decompressed: Vec::new(), buffers })
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, "buffer view", index)?;
        if let Some(Some(bytes)) = self.decompressed.get(index) {
            return Ok(bytes);
        }
        self.range(view.buffer, view.byte_offset, view.byte_length).within("buffer view", index)
    }

    /// Some bytes of a buffer.
    pub fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes: &[u8] = match item(&self.buffers, "buffer", buffer)? {
            Buffer::Chunk(bytes) => bytes,
            Buffer::Loaded(bytes) => bytes,
            Buffer::Absent => invalid!("buffer {buffer} has no data"),
        };
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let end = offset.saturating_add(length);
            let size = bytes.len();
            fault(format!("it ends at byte {end}, but buffer {buffer} is cut short at {size}"))
        })
    }
}

fn unreadable(name: &str, error: &Error) -> Error {
    fault(format!("cannot read the buffer {} ({})", quote(name), cause(error)))
}

pub fn is_data_uri(uri: &str) -> bool {
    uri.starts_with("data:")
}

/// The name of the file that a relative URI stands for.
pub fn file_name(uri: &str) -> String {
    text::decode(&Cow::from(percent_decode_str(uri))).into()
}

pub fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let Some((kind, data)) = uri.split_once(',') else {
        invalid!("its data URI has no data");
    };
    if !kind.ends_with(";base64") {
        return Ok(percent_decode_str(data).collect());
    }
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(data.trim());
    decoded.map_err(|error| fault(format!("its data URI is not Base64 ({error})")))
}
