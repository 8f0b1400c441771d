//! What `cargo xtask` does, in a library so that its window and browser tests share it.

pub mod cargo;
pub mod engine;
pub mod examples;
pub mod platform;
pub mod process;
pub mod screen;
pub mod server;
pub mod setup;
pub mod site;
pub mod steps;
pub mod wine;

use std::path::Path;

pub use process::{output, run};

/// The target that browsers run.
pub const WASM: &str = "wasm32-unknown-unknown";

/// The target that Linux can link for Windows.
pub const WINDOWS: &str = "x86_64-pc-windows-gnu";

/// The viewer's package and program, which has a page in the gallery like an example.
pub const VIEWER: &str = "mini3d-view";

/// The root of the repository.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is a folder of the repository")
}
