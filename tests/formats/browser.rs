//! What only a browser does: URLs, compressed downloads, and its own JPEG decoder.

use std::cell::RefCell;
use std::rc::Rc;

use mini3d::image::{ImageFormat, Rgb, RgbImage};
use mini3d::prelude::*;
use mini3d::{Image, ImageSource};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use crate::images::save;
use crate::*;

wasm_bindgen_test_configure!(run_in_browser);

/// Answers for `https://models.invalid` in place of the network, and notes each request.
const SERVER: &str = r#"
    window.realFetch ??= fetch;
    window.requests = [];
    const files = {
        '/shop/a.obj?v=1/2': 'mtllib a #1.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3',
        '/shop/a%20%231.mtl': 'newmtl a\nKd 1 0 0\nmap_Kd ../../a.png',
    };
    const gzipped = async () => {
        const lines = Array.from({ length: 80000 }, (_, n) => `v ${Math.sin(n).toFixed(6)} 0.5 0.5\n`);
        const bytes = new TextEncoder().encode(lines.join(''));
        const stream = new Response(bytes).body.pipeThrough(new CompressionStream('gzip'));
        const length = (await new Response(stream).arrayBuffer()).byteLength;
        const tenth = n => bytes.slice(n * bytes.length / 10, (n + 1) * bytes.length / 10);
        const body = new ReadableStream({ start(out) {
            for (let n = 0; n < 10; n++) out.enqueue(tenth(n));
            out.close();
        } });
        return new Response(body, { headers: { 'content-length': length, 'content-encoding': 'gzip' } });
    };
    window.fetch = async (url, options) => {
        if (!String(url).startsWith('https://models.invalid/')) return realFetch(url, options);
        const path = url.slice('https://models.invalid'.length);
        requests.push({ path, signal: options.signal });
        return path == '/gzip' ? gzipped() : new Response(files[path], { status: path in files ? 200 : 404 });
    };
"#;

fn evaluate(script: &str) -> String {
    js_sys::eval(script).unwrap().as_string().unwrap_or_default()
}

#[wasm_bindgen_test]
async fn a_url_is_fetched_as_it_is_and_its_files_from_beside_it() {
    evaluate(SERVER);
    let assets = Assets::default();
    assert_eq!(assets.load("data:text/plain,a%20b").await.unwrap(), b"a b");
    let url = "https://models.invalid/shop/a.obj?v=1/2";
    let data = ModelData::load(&assets, url).await.unwrap();
    assert_eq!(data.materials[0].base_color, vec4(1.0, 0.0, 0.0, 1.0));
    assert_warns(&data, "`a.png` cannot be loaded (it lies outside");
    assert_eq!(evaluate("String(requests.some(request => request.path.includes('..')))"), "false");
}

#[wasm_bindgen_test]
fn dropping_a_load_ends_its_download() {
    evaluate(SERVER);
    let load = Assets::default().load("https://models.invalid/gzip");
    assert_eq!(evaluate("String(requests[0].signal.aborted)"), "false");
    drop(load);
    assert_eq!(evaluate("String(requests[0].signal.aborted)"), "true");
}

#[wasm_bindgen_test]
async fn a_compressed_download_reports_even_progress() {
    evaluate(SERVER);
    let shares = Rc::new(RefCell::new(Vec::new()));
    let seen = shares.clone();
    let watch = move |share| seen.borrow_mut().push(share);
    Assets::default().load_watched("https://models.invalid/gzip", watch).await.unwrap();
    let shares = shares.take();
    let is_even =
        (1..=10).zip(&shares).all(|(tenth, share)| (share - tenth as f32 / 10.0).abs() < 0.1);
    assert!(is_even && shares.len() == 11, "{shares:?}");
}

#[wasm_bindgen_test]
async fn a_large_jpeg_image_is_the_same_from_the_browsers_decoder() {
    let ramps = RgbImage::from_fn(512, 256, |x, y| Rgb([(x / 2) as u8, y as u8, 99]));
    let file = save(ramps, ImageFormat::Jpeg);
    let image = |bytes: &[u8]| Image { name: "a".into(), source: ImageSource::Bytes(bytes.into()) };
    let decoded = image(&file).decode(4096).await.unwrap();
    let wanted = mini3d::decode_image(&file).unwrap().into_rgba8();
    assert_eq!(decoded.dimensions(), wanted.dimensions());
    assert!(decoded.iter().zip(wanted.iter()).all(|(a, b)| a.abs_diff(*b) <= 3));
    assert!(image(&file[..file.len() / 2]).decode(4096).await.is_err());
}
