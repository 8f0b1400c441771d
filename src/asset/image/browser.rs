//! Decoding a large JPEG image with the browser's own decoder, which has SIMD and threads.

use image::RgbaImage;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ColorSpaceConversion, ImageBitmap, ImageBitmapOptions, OffscreenCanvas,
    OffscreenCanvasRenderingContext2d,
};

use super::{decode, size};
use crate::platform;

/// The library decodes a smaller image faster than the browser can answer.
const MIN_PIXELS: u64 = 256 * 256;

/// Some browsers falsify what is read from a canvas, to prevent fingerprinting. A row of this known
/// colour is drawn below the image to detect that.
const CHECK_PIXEL: [u8; 4] = [0x0c, 0x22, 0x38, 0xff];
const CHECK_STYLE: &str = "#0c2238";

/// Returns `None` where the library's own decoder should do the work, or explain the failure.
pub async fn decode(bytes: &[u8], max_side: u32) -> Option<RgbaImage> {
    let (width, height) = decode::whole_jpeg_size(bytes)?;
    let pixels = u64::from(width) * u64::from(height);
    if width.max(height) > max_side || pixels < MIN_PIXELS {
        return None;
    }
    let bitmap = create_bitmap(bytes).await.ok()?;
    let image = size::check_memory(4 * pixels).ok().and_then(|()| read_pixels(&bitmap));
    bitmap.close();
    image
}

async fn create_bitmap(bytes: &[u8]) -> Result<ImageBitmap, JsValue> {
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
    let blob = Blob::new_with_u8_array_sequence(&parts)?;
    let options = ImageBitmapOptions::new();
    options.set_color_space_conversion(ColorSpaceConversion::None);
    let (window, _) = platform::page().map_err(|_| JsValue::NULL)?;
    let bitmap = window.create_image_bitmap_with_blob_and_image_bitmap_options(&blob, &options)?;
    Ok(JsFuture::from(bitmap).await?.unchecked_into())
}

fn read_pixels(bitmap: &ImageBitmap) -> Option<RgbaImage> {
    let (width, height) = (bitmap.width(), bitmap.height());
    let canvas = OffscreenCanvas::new(width, height + 1).ok()?;
    // This keeps the canvas off the GPU, from which reading back is slow.
    let options = js_sys::JSON::parse(r#"{"willReadFrequently": true}"#).ok()?;
    let context = canvas.get_context_with_context_options("2d", &options).ok()??;
    let context: OffscreenCanvasRenderingContext2d = context.unchecked_into();
    let (right, bottom) = (f64::from(width), f64::from(height));
    context.draw_image_with_image_bitmap(bitmap, 0.0, 0.0).ok()?;
    context.set_fill_style_str(CHECK_STYLE);
    context.fill_rect(0.0, bottom, right, 1.0);
    let mut bytes = context.get_image_data(0.0, 0.0, right, bottom + 1.0).ok()?.data().0;
    // The canvas would otherwise keep its memory until it is collected.
    canvas.set_width(0);

    let length = 4 * width as usize * height as usize;
    let is_unaltered = bytes.get(length..)?.chunks(4).all(|pixel| pixel == CHECK_PIXEL);
    bytes.truncate(length);
    RgbaImage::from_raw(width, height, bytes).filter(|_| is_unaltered)
}
