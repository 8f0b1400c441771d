//! Times loading OBJ files into indexed meshes, beside tobj with `GPU_LOAD_OPTIONS`.
//!
//! - `cargo run --release -p bench-obj [CASE or FILE]…` runs all cases, or the given ones.
//! - With `-- --picture` in front of those, it times the way from a file to its first picture.
//! - `cargo test --release -p bench-obj --target wasm32-unknown-unknown -- --nocapture` times both
//!   in Chromium.

#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod host;
mod inputs;
mod picture;

fn main() -> mini3d::Result<()> {
    host::main()
}
