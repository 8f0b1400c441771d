//! The timings in a browser, where a file is bytes in memory and there is one thread.

use std::hint::black_box;

use mini3d::obj::Obj;
use mini3d::prelude::*;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};
use web_time::{Duration, Instant};

use crate::inputs::CASES;
use crate::picture;

const SAMPLES: usize = 3;

wasm_bindgen_test_configure!(run_in_browser);

pub fn main() -> Result<()> {
    Err("the browser's timings run with `cargo test`".into())
}

#[wasm_bindgen_test]
async fn timings() -> Result<()> {
    let mut pictures = vec![picture::HEADER.to_owned()];
    console_log!("| Case | File | tobj | mini3d | Ratio |\n|---|---|---|---|---|");
    for case in CASES.iter().filter(|case| ["large", "tenth", "small"].contains(&case.name)) {
        let mut bytes = Vec::new();
        case.write(&mut bytes)?;
        let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
        let peer = median(|| {
            let options = &tobj::GPU_LOAD_OPTIONS;
            tobj::load_obj_buf(&mut &bytes[..], options, no_materials).map_err(Error::other)
        })?;
        let ours = median(|| Obj::from_bytes(&bytes))?;
        let (size, ratio) = (bytes.len() as f64 / 1e6, peer.div_duration_f64(ours));
        console_log!("| {} | {size:.3} MB | {peer:.1?} | {ours:.1?} | {ratio:.1}× |", case.name);

        let load = async |gl: &Context| Model::from_obj(gl, Obj::from_bytes(&bytes)?).await;
        pictures.push(picture::row(case.name, load).await?);
    }
    console_log!("\n{}", pictures.join("\n"));
    Ok(())
}

/// A page's clock is coarse, so each sample repeats a short load for a while.
fn median<T>(load: impl Fn() -> Result<T>) -> Result<Duration> {
    let mut samples = [Duration::ZERO; SAMPLES];
    for sample in &mut samples {
        let (start, mut loads) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(100) {
            black_box(load()?);
            loads += 1;
        }
        *sample = start.elapsed() / loads;
    }
    samples.sort();
    Ok(samples[SAMPLES / 2])
}
