//! GeoTIFF: a TIFF file of numbers, with tags that place it on the Earth.

use std::io::Cursor;

use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::geo_tags::{GeoKeys, Placement, Tiff};
use super::grid::{Grid, MAX_SIDE, check_size};
use super::options::NoData;
use crate::error::{Error, Result, fail};

/// TIFF's `SampleFormat` for unsigned integers, which is also the default.
const UNSIGNED: u16 = 1;

/// Reads the heights in the first band. Returns `None` for an ordinary picture.
pub(super) fn read(bytes: &[u8], no_data: NoData) -> Result<Option<Grid>> {
    let mut limits = Limits::default();
    // One strip may be the whole map, but Deflate packs no more than about 1,000 bytes into one.
    limits.decoding_buffer_size = bytes.len().saturating_mul(1100).clamp(64 << 20, 1 << 30);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(explain)?.with_limits(limits);

    let (bits, bands) = match tiff.colortype().map_err(explain)? {
        ColorType::Gray(bits) => (bits, 1),
        ColorType::Multiband { bit_depth, num_samples } => (bit_depth, num_samples),
        _ => return Ok(None),
    };
    let placement = Placement::read(&mut tiff);
    let void = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| number(&text));
    let sample_formats = tiff.get_tag_u16_vec(Tag::SampleFormat).ok();
    let is_unsigned = sample_formats.is_none_or(|formats| formats.contains(&UNSIGNED));
    let is_picture =
        is_unsigned && bits <= 16 && bands == 1 && placement.is_none() && void.is_none();
    if is_picture || bits < 8 {
        return Ok(None);
    }

    let mut grid = read_first_band(&mut tiff)?;
    grid.eight_bits = bits == 8;
    grid.declares_voids = void.is_some();
    if let Some(void) = void.filter(|_| no_data != NoData::None) {
        grid.mark(void as f32);
    }
    if let NoData::Value(value) = no_data {
        grid.mark(value);
    }
    let keys = GeoKeys::read(&mut tiff);
    apply_scale_and_offset(&mut grid, &keys);
    if let Some(placement) = placement {
        placement.apply(&mut grid, &keys);
    }
    Ok(Some(grid))
}

fn apply_scale_and_offset(grid: &mut Grid, keys: &GeoKeys) {
    let property = |role| number(keys.band_property(role)?).map(|value| value as f32);
    let scale = property("scale").unwrap_or(1.0);
    let offset = property("offset").unwrap_or(0.0);
    for height in &mut grid.samples {
        // A float file often states its no-data value with too few digits to match its samples.
        let is_huge_marker = height.abs() >= 1e30;
        let scaled = *height * scale + offset;
        *height = if !is_huge_marker && scaled.is_finite() { scaled } else { f32::NAN };
    }
    grid.eight_bits &= scale == 1.0;
}

fn explain(error: TiffError) -> Error {
    Error::Terrain(match error {
        TiffError::UnsupportedError(cause) => format!(
            "This kind of TIFF file cannot be read: {cause}. Save it as one band of numbers, with \
             Deflate, LZW or no compression."
        ),
        cause => format!("The TIFF file is damaged or cut short: {cause}."),
    })
}

/// Decodes a strip or tile at a time, so that memory is only taken for data that is there.
fn read_first_band(tiff: &mut Tiff) -> Result<Grid> {
    let size = tiff.dimensions().map_err(explain)?;
    check_size(size)?;
    let (columns, rows) = (size.0 as usize, size.1 as usize);
    let (chunk_width, chunk_height) = tiff.chunk_dimensions();
    if chunk_width > MAX_SIDE {
        fail!(Limit, "The TIFF file's tiles are {chunk_width} wide, and the limit is {MAX_SIDE}.");
    }
    let (chunk_width, chunk_height) = (chunk_width as usize, chunk_height as usize);
    let lengths = tiff.get_tag_u64_vec(match tiff.get_chunk_type() {
        ChunkType::Strip => Tag::StripByteCounts,
        ChunkType::Tile => Tag::TileByteCounts,
    });
    let lengths = lengths.map_err(explain)?;
    let extra_samples = tiff.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    // These two values stand for premultiplied and for straight alpha.
    let has_alpha = matches!(extra_samples[..], [1 | 2]);

    let mut samples: Vec<f32> = Vec::new();
    let tops = (0..rows).step_by(chunk_height);
    let corners =
        tops.flat_map(|top| (0..columns).step_by(chunk_width).map(move |left| (left, top)));
    for ((index, (left, top)), length) in (0..).zip(corners).zip(lengths) {
        let (width, height) = (chunk_width.min(columns - left), chunk_height.min(rows - top));
        // A sparse file leaves out the chunks that are all void.
        let chunk = if length > 0 { Some(tiff.read_chunk(index).map_err(explain)?) } else { None };
        if samples.try_reserve_exact(columns * rows - samples.len()).is_err() {
            fail!(Limit, "There is not enough memory for {columns} × {rows} heights.");
        }
        samples.resize(columns * (top + height), f32::NAN);

        let Some(numbers) = chunk.map(to_floats) else { continue };
        let bands = (numbers.len() / (width * height)).max(1);
        let targets = samples[top * columns..].chunks_exact_mut(columns);
        for (target, source) in targets.zip(numbers.chunks_exact(width * bands)) {
            for (sample, pixel) in target[left..].iter_mut().zip(source.chunks_exact(bands)) {
                let is_transparent = has_alpha && pixel.get(1) == Some(&0.0);
                *sample = if is_transparent { f32::NAN } else { pixel[0] };
            }
        }
    }
    if samples.len() != columns * rows {
        fail!(Terrain, "The TIFF file is damaged: it lists too few strips or tiles.");
    }
    Ok(Grid::new(size, samples))
}

fn to_floats(numbers: DecodingResult) -> Vec<f32> {
    macro_rules! convert {
        ($($variant:ident)+) => {
            match numbers {
                DecodingResult::F32(numbers) => numbers,
                DecodingResult::F16(numbers) => numbers.into_iter().map(f32::from).collect(),
                $(DecodingResult::$variant(numbers) => numbers.iter().map(|&number| number as f32).collect(),)+
            }
        };
    }
    convert!(U8 U16 U32 U64 I8 I16 I32 I64 F64)
}

fn number(text: &str) -> Option<f64> {
    text.trim_matches([' ', '\0']).replace(',', ".").parse().ok()
}
