//! The header, which declares the tables that follow it.

use crate::asset::text::{self, quote};
use crate::asset::warning::Report;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// The type of a number.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn parse(name: &str) -> Result<Self, String> {
        Ok(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(format!("{} is not a PLY type", quote(name))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// A column of a table.
pub struct Property {
    /// The name, in lower case.
    pub name: String,
    pub scalar: Scalar,
    /// For a list, the type of its length.
    pub list: Option<Scalar>,
}

/// A table.
pub struct Element {
    /// The name, in lower case.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The images that MeshLab's `comment TextureFile` names.
    pub textures: Vec<String>,
    /// How many lines the header has.
    pub lines: u64,
}

/// Takes the header off `bytes`.
pub fn parse(bytes: &mut &[u8], report: &Report) -> Result<Header> {
    // Binary data may start with an LF, which must not be taken for the second half of a CRLF.
    // So the first line decides whether lines end in LF, or in a CR alone.
    let first_end = memchr::memchr2(b'\n', b'\r', bytes).map_or(&[][..], |at| &bytes[at..]);
    let ends_with_cr = matches!(first_end, [b'\r', next, ..] if !matches!(next, b'\n' | b'\r'));
    let line_end = if ends_with_cr { b'\r' } else { b'\n' };

    let mut header =
        Header { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), lines: 0 };
    loop {
        header.lines += 1;
        let Some(end) = memchr::memchr(line_end, bytes) else {
            return Err(report.error(header.lines, "the file is cut short: its header has no end"));
        };
        let line = text::decode(&bytes[..end]);
        *bytes = &bytes[end + 1..];
        if line.trim().eq_ignore_ascii_case("end_header") {
            return Ok(header);
        }
        header.add(line.trim()).map_err(|cause| report.error(header.lines, cause))?;
    }
}

impl Header {
    fn add(&mut self, line: &str) -> Result<(), String> {
        let lower = line.to_ascii_lowercase();
        let words: Vec<&str> = lower.split_whitespace().take(6).collect();
        let (name, scalar, list) = match words[..] {
            ["property", "list", length, scalar, name, ..] => (name, scalar, Some(length)),
            ["property", scalar, name, ..] => (name, scalar, None),
            _ => return self.add_other(line, &words),
        };
        let element = self.elements.last_mut().ok_or("this property comes before any element")?;
        let scalar = Scalar::parse(scalar)?;
        let list = list.map(Scalar::parse).transpose()?;
        element.properties.push(Property { name: name.into(), scalar, list });
        Ok(())
    }

    /// Adds a line that does not declare a property.
    fn add_other(&mut self, line: &str, words: &[&str]) -> Result<(), String> {
        match *words {
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            ["element", name, count, ..] => {
                let count =
                    count.parse().map_err(|_| format!("{} is not a count", quote(count)))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["comment", "texturefile", _, ..] => {
                let after_comment = line["comment".len()..].trim_start();
                self.textures.push(after_comment["texturefile".len()..].trim().into());
            }
            ["format" | "element" | "property", ..] => {
                return Err(format!("{} is not a PLY declaration", quote(line)));
            }
            // Comments, and the lines of their own that some exporters add.
            _ => {}
        }
        Ok(())
    }
}
