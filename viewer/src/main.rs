//! A viewer for glTF, OBJ, STL and PLY models and for height maps, built on mini3d's public API.
//! Its panel lists the parts, the animations and everything that was repaired while loading.
//!
//! Installed with `cargo install`, it also makes thumbnails with no display.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Right-drag or two fingers: pan
//! - Scroll or pinch: zoom
//! - `R`: reset the camera
//! - `W`: show the wireframe
//! - `N`: show the normals
//! - `Space`: play or pause the animation
//! - Drop a model and its files, a folder, a height map or an HDR panorama: show it

#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod files;
mod loader;
mod panel;
mod settings;
mod stage;
mod subject;
mod window;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    cli::run()
}

/// A page has no arguments, and starts with a model from "examples/assets".
#[cfg(target_arch = "wasm32")]
fn main() -> mini3d::Result<()> {
    window::open(vec!["lighthouse/lighthouse.obj".into()], None, Default::default())
}
