//! Defines `cfg(window)`, which holds if the library has `run`.
//!
//! The Cargo feature `window` is `x11` and `wayland` together, and either of those is enough.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(window)");
    if cfg!(any(feature = "x11", feature = "wayland")) {
        println!("cargo::rustc-cfg=window");
    }
}
