//! How much of a download has arrived.
//!
//! A compressed response states its length on the wire, but a page sees only the decompressed
//! bytes. So samples of those are compressed again, to estimate how much of the wire they took.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStream, Response};

/// Twice the window of gzip, so that a sample compresses about as well as the whole.
const SAMPLE_BYTES: usize = 64 << 10;

/// What a response says of its length.
#[derive(Clone, Copy)]
pub(super) struct Length {
    /// 0 if it says nothing.
    pub stated: u64,
    pub is_compressed: bool,
}

/// Hears of each chunk. A trait keeps the estimate out of programs that watch no download.
pub(super) trait Meter {
    /// Takes all the bytes that have `arrived` so far.
    fn add<'a>(&'a mut self, arrived: &'a [u8], length: Length) -> LocalBoxFuture<'a, ()>;
}

/// A meter that tells `watch` the share that has arrived.
pub(super) fn meter(watch: Rc<dyn Fn(f32)>) -> Box<dyn Meter> {
    Box::new(Estimate { watch, counted: 0, on_wire: 0.0, ratio: 1.0, next_sample: 0 })
}

struct Estimate {
    watch: Rc<dyn Fn(f32)>,
    /// How many bytes of the file `on_wire` stands for.
    counted: usize,
    on_wire: f64,
    /// Bytes on the wire for each byte of the latest sample.
    ratio: f64,
    /// How many bytes must have arrived for the next sample to be taken.
    next_sample: usize,
}

impl Meter for Estimate {
    fn add<'a>(&'a mut self, arrived: &'a [u8], length: Length) -> LocalBoxFuture<'a, ()> {
        Box::pin(async move {
            if length.stated == 0 {
                return;
            }
            if length.is_compressed && arrived.len() >= self.next_sample {
                let sample = &arrived[arrived.len().saturating_sub(SAMPLE_BYTES)..];
                if let Ok(compressed) = gzipped_length(sample).await {
                    self.ratio = (f64::from(compressed) / sample.len() as f64).min(1.0);
                }
                // About 32 samples cover a file.
                let step = length.stated as f64 / self.ratio / 32.0;
                self.next_sample = arrived.len().saturating_add(step as usize);
            }
            self.on_wire += (arrived.len() - self.counted) as f64 * self.ratio;
            self.counted = arrived.len();
            let is_exact = !length.is_compressed && arrived.len() as u64 <= length.stated;
            let most = if is_exact { 1.0 } else { 0.99 };
            (self.watch)((self.on_wire / length.stated as f64).min(most) as f32);
        })
    }
}

#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Result<CompressionStream, JsValue>;

    type Pipe;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Pipe, transform: &CompressionStream) -> ReadableStream;
}

async fn gzipped_length(bytes: &[u8]) -> Result<u32, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&Uint8Array::from(bytes)))?;
    let gzipped =
        blob.stream().unchecked_into::<Pipe>().pipe_through(&CompressionStream::new("gzip")?);
    let buffer = Response::new_with_opt_readable_stream(Some(&gzipped))?.array_buffer()?;
    Ok(JsFuture::from(buffer).await?.unchecked_into::<ArrayBuffer>().byte_length())
}
