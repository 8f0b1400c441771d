//! Tests that need to reach inside a context: to lend it out, lose it, or change its quirks.

#[cfg(feature = "adopt")]
mod adopt;
#[cfg(not(target_arch = "wasm32"))]
mod drivers;
#[cfg(not(target_arch = "wasm32"))]
mod restoring;
#[cfg(not(target_arch = "wasm32"))]
mod support;
