//! Transforms, cameras, controls and models, on GL, on GLES and in the browser.

/// Declares tests that await files, which are read from or served out of the crate's folder.
macro_rules! awaiting {
    ($(async fn $name:ident() $body:block)+) => {$(
        #[cfg(target_arch = "wasm32")]
        #[$crate::support::test]
        async fn $name() $body

        #[cfg(not(target_arch = "wasm32"))]
        #[$crate::support::test]
        fn $name() {
            block_on(async $body)
        }
    )+};
}

mod animation;
mod camera;
mod lighting;
mod list;
mod loading;
mod materials;
mod model;
mod picking;
mod stage;
#[path = "../render/support.rs"]
mod support;
mod surfaces;
