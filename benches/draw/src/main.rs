//! Times mini3d beside raw GL and other libraries.
//!
//! `cargo run --release -p bench-draw [WORD]…` runs, on Linux, the rows that have one of the words
//! in their names, or all rows. `browser.sh` does the same in a browser.

mod draws;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
mod host;
mod ours;
mod raw;
mod scene;
mod timing;
mod transfers;

use mini3d::prelude::*;

fn main() -> Result<()> {
    run(&std::env::args().skip(1).collect::<Vec<_>>())
}

fn run(words: &[String]) -> Result<()> {
    let wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    host::print(&host::Plain::new()?.renderer());
    draws::run(&wanted)?;
    transfers::run(&wanted)
}
