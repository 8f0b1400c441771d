//! Taking the JSON and the binary chunk out of a file.

use super::fault::{fault, invalid};
use super::schema::Root;
use crate::asset::text::{self, quote};
use crate::error::{Error, Result};

/// A GLB file starts with its signature, its version and its length, in four bytes each.
const HEADER_BYTES: usize = 12;
/// A chunk starts with its length and its type.
const CHUNK_HEADER_BYTES: usize = 8;

/// Returns the JSON and, for a GLB file, the binary chunk that is its first buffer.
pub fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(bytes)?, None));
    }
    let version = read_u32(bytes, 4)?;
    check_version(&version.to_string())?;
    let file_length = read_u32(bytes, 8)?;

    let mut json = None;
    let mut binary = None;
    let mut offset = HEADER_BYTES;
    while offset + CHUNK_HEADER_BYTES <= file_length && (json.is_none() || binary.is_none()) {
        let length = read_u32(bytes, offset)?;
        let start = offset + CHUNK_HEADER_BYTES;
        let Some(chunk) = bytes.get(start..).and_then(|rest| rest.get(..length)) else {
            invalid!("the file is cut short: it has {} of its {file_length} bytes", bytes.len());
        };
        match &bytes[offset + 4..start] {
            b"JSON" => json = Some(chunk),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        offset = start + length;
    }
    let json = json.ok_or_else(|| fault("this GLB file has no JSON chunk".into()))?;
    Ok((parse_json(json)?, binary))
}

fn read_u32(bytes: &[u8], offset: usize) -> Result<usize> {
    match bytes.get(offset..).and_then(<[u8]>::first_chunk) {
        Some(&number) => Ok(u32::from_le_bytes(number) as usize),
        None => invalid!("the file is cut short"),
    }
}

fn parse_json(bytes: &[u8]) -> Result<Root> {
    let bytes = text::without_bom(bytes);
    let text = text::decode(&bytes);
    let text = text.trim_end_matches(['\0', '\x1A', ' ', '\r', '\n']);
    let root: Root = serde_json::from_str(text).map_err(|error| explain(text, &error))?;
    check_version(&root.asset.version)?;
    Ok(root)
}

fn explain(text: &str, error: &serde_json::Error) -> Error {
    // Version 1 has another layout, and that is the cause to name.
    if let Ok(json) = serde_json::from_str::<serde_json::Value>(text)
        && let Some(version) = json.pointer("/asset/version")
        && let Err(error) = check_version(version.to_string().trim_matches('"'))
    {
        return error;
    }
    let cause = if error.is_eof() {
        "the file is cut short".into()
    } else {
        format!("this is not the JSON of a glTF file: {}", quote(&error.to_string()))
    };
    Error::Parse { file: String::new(), line: error.line() as u64, cause }
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("") => invalid!("this JSON is not glTF: it has no `asset.version`"),
        _ => invalid!("this is glTF version {}; export it as version 2", quote(version)),
    }
}
