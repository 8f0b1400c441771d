//! What the benchmarks share. `docs/performance.md` has their commands and results.
//!
//! In all of them, a *contender* is one of the things that are timed, and a *peer* is a contender
//! other than mini3d.

#[cfg(all(feature = "egl", not(target_arch = "wasm32")))]
pub mod egl;
pub mod inputs;
#[cfg(all(feature = "loaders", not(target_arch = "wasm32")))]
pub mod loaders;
pub mod memory;
pub mod timing;

/// Prints a line of results to the terminal, also from a browser.
#[cfg(not(target_arch = "wasm32"))]
pub use std::println as report;
#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::console_log as report;

/// The words by which the user chooses rows of a benchmark.
pub struct Filter {
    pub words: Vec<String>,
}

impl Filter {
    /// Takes the program's arguments. A page has none, so there the words come from the variable
    /// `BENCH_WORDS` at build time, with commas between them.
    pub fn from_arguments() -> Self {
        if cfg!(target_arch = "wasm32") {
            let words = option_env!("BENCH_WORDS").unwrap_or("").split_terminator(',');
            return Self { words: words.map(String::from).collect() };
        }
        Self { words: std::env::args().skip(1).collect() }
    }

    /// Whether the row's name contains one of the words. With no words, every row matches.
    pub fn matches(&self, row: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| row.contains(word))
    }
}
