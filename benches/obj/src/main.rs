//! Times loading OBJ files into indexed meshes, beside tobj with `GPU_LOAD_OPTIONS`.
//!
//! - `cargo run --release -p bench-obj [CASE or FILE]…` runs the given cases, or all of them.
//! - With `-- --picture` before those, it measures the time from a file to its first picture.
//! - `cargo test --release -p bench-obj --target wasm32-unknown-unknown -- --nocapture` measures
//!   both in Chromium.

#[cfg(not(target_arch = "wasm32"))]
mod agreement;
mod inputs;
mod picture;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod platform;

fn main() -> mini3d::Result<()> {
    platform::main()
}
