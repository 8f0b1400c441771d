//! The timings in a browser, where a file is bytes in memory and there is one thread.

use std::hint::black_box;
use std::time::Duration;

use bench_common::report;
use bench_common::timing::{mean_time, median};
use mini3d::obj::Obj;
use mini3d::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use crate::inputs::CASES;
use crate::picture;

const CASE_NAMES: [&str; 3] = ["large", "tenth", "small"];
const ROUNDS: usize = 3;
/// A sample repeats a short load for this long.
const SAMPLE_TIME: Duration = Duration::from_millis(100);

wasm_bindgen_test_configure!(run_in_browser);

pub fn main() -> Result<()> {
    Err("the browser's timings run with `cargo test`".into())
}

#[wasm_bindgen_test]
async fn timings() -> Result<()> {
    let mut picture_table = vec![picture::HEADER.to_owned()];
    report!("| Case | File | tobj | mini3d | Ratio |\n|---|---|---|---|---|");
    for case in CASES.iter().filter(|case| CASE_NAMES.contains(&case.name)) {
        let mut bytes = Vec::new();
        case.write(&mut bytes)?;
        let peer = median_time(|| load_with_tobj(&bytes))?;
        let ours = median_time(|| Obj::from_bytes(&bytes))?;
        let megabytes = bytes.len() as f64 / 1e6;
        let ratio = peer.div_duration_f64(ours);
        report!("| {} | {megabytes:.3} MB | {peer:.1?} | {ours:.1?} | {ratio:.1}× |", case.name);

        let load = async |gl: &Context| Model::from_obj(gl, Obj::from_bytes(&bytes)?).await;
        picture_table.push(picture::row(case.name, load).await?);
    }
    report!("\n{}", picture_table.join("\n"));
    Ok(())
}

fn load_with_tobj(mut bytes: &[u8]) -> Result<Vec<tobj::Model>> {
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let loaded = tobj::load_obj_buf(&mut bytes, &tobj::GPU_LOAD_OPTIONS, no_materials);
    let (models, _materials) = loaded.map_err(Error::other)?;
    Ok(models)
}

fn median_time<T>(load: impl Fn() -> Result<T>) -> Result<Duration> {
    let mut samples = Vec::new();
    for _ in 0..ROUNDS {
        samples.push(mean_time(SAMPLE_TIME, || {
            black_box(load()?);
            Ok(())
        })?);
    }
    Ok(median(samples))
}
