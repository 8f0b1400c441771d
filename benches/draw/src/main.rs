//! Times mini3d's draws and uploads beside raw GL and other libraries.
//!
//! On Linux, `cargo run --release -p bench-draw [WORD]…` runs the rows that have one of the words
//! in their names, or all rows. `browser.sh` runs them in a browser.

mod contender;
mod draws;
mod ours;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser/mod.rs")]
mod peers;
mod raw;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/context.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser/context.rs")]
mod raw_context;
mod raw_loop;
mod scene;
mod timing;
mod transfers;

use bench_common::{Filter, report};
use mini3d::prelude::*;

use raw_context::RawContext;

fn main() -> Result<()> {
    run(&Filter::from_arguments())
}

fn run(filter: &Filter) -> Result<()> {
    report!("{}", RawContext::new()?.renderer());
    draws::run(filter)?;
    transfers::run(filter)
}

/// In a browser, each group of rows is a test, which `browser.sh` can choose by its name.
#[cfg(target_arch = "wasm32")]
mod groups {
    use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

    use super::{Filter, Result};

    wasm_bindgen_test_configure!(run_in_browser);

    macro_rules! group {
        ($name:ident, $words:expr) => {
            #[wasm_bindgen_test]
            async fn $name() -> Result<()> {
                super::peers::load_twgl().await;
                super::run(&Filter { words: $words.map(String::from).into() })
            }
        };
    }

    group!(many, ["Many"]);
    group!(other, ["Other"]);
    group!(unmerged, ["Unmergeable", "Few", "Large"]);
    group!(updates, ["Update", "Write"]);
    group!(uploads, ["Make", "Upload", "Read"]);
}
