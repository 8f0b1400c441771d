//! How much of a download has arrived.
//!
//! A compressed response states its compressed length, but a page sees only the decompressed bytes.
//! So samples of those are compressed again, to estimate how many bytes were transferred.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStream, Response};

/// Twice the window of gzip, so that a sample compresses about as well as the whole.
const SAMPLE_BYTES: usize = 64 << 10;

/// About this many samples are taken of one file.
const SAMPLES_PER_FILE: f64 = 32.0;
/// An estimate stops here, so that it does not report the end too early.
const MAX_ESTIMATE: f64 = 0.99;

/// What a response's headers say about its length.
#[derive(Clone, Copy)]
pub(super) struct ContentLength {
    /// 0 if it is unknown.
    pub bytes: u64,
    pub is_compressed: bool,
}

/// This is a trait so that programs that show no progress do not download the estimator.
pub(super) trait ProgressReporter {
    /// Called after each chunk, with all the bytes that have `arrived` so far.
    fn report<'a>(&'a mut self, arrived: &'a [u8], length: ContentLength)
    -> LocalBoxFuture<'a, ()>;
}

/// A reporter that calls `on_progress` with the fraction that has arrived.
pub(super) fn reporter(on_progress: Rc<dyn Fn(f32)>) -> Box<dyn ProgressReporter> {
    Box::new(Estimator { on_progress, counted: 0, transferred: 0.0, ratio: 1.0, next_sample: 0 })
}

struct Estimator {
    on_progress: Rc<dyn Fn(f32)>,
    /// How many decompressed bytes `transferred` accounts for.
    counted: usize,
    /// The estimated number of bytes that came over the network.
    transferred: f64,
    /// The latest sample's compressed length divided by its length.
    ratio: f64,
    /// How many bytes must have arrived for the next sample to be taken.
    next_sample: usize,
}

impl Estimator {
    /// Updates the ratio from the last bytes that arrived.
    async fn sample(&mut self, arrived: &[u8], length: ContentLength) {
        let sample = &arrived[arrived.len().saturating_sub(SAMPLE_BYTES)..];
        if let Ok(compressed) = gzipped_length(sample).await {
            self.ratio = (f64::from(compressed) / sample.len() as f64).min(1.0);
        }
        let decompressed_length = length.bytes as f64 / self.ratio;
        let interval = decompressed_length / SAMPLES_PER_FILE;
        self.next_sample = arrived.len().saturating_add(interval as usize);
    }
}

impl ProgressReporter for Estimator {
    fn report<'a>(
        &'a mut self,
        arrived: &'a [u8],
        length: ContentLength,
    ) -> LocalBoxFuture<'a, ()> {
        Box::pin(async move {
            if length.bytes == 0 {
                return;
            }
            if length.is_compressed && arrived.len() >= self.next_sample {
                self.sample(arrived, length).await;
            }
            self.transferred += (arrived.len() - self.counted) as f64 * self.ratio;
            self.counted = arrived.len();
            let is_exact = !length.is_compressed && arrived.len() as u64 <= length.bytes;
            let max_fraction = if is_exact { 1.0 } else { MAX_ESTIMATE };
            let fraction = (self.transferred / length.bytes as f64).min(max_fraction);
            (self.on_progress)(fraction as f32);
        })
    }
}

// web-sys has these only among its unstable APIs.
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
