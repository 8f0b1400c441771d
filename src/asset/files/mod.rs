//! Finding and reading the files that a model names. Every rule for that is here.
//!
//! Such a file is read only from inside the assets folder or, for a model outside that, from inside
//! the parent of the model's folder. So a downloaded model cannot reach the user's other files.

#[cfg_attr(not(target_arch = "wasm32"), path = "disk.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
mod folder;
mod location;
mod names;
mod search;

pub(super) use location::{Contents, Location, Place, read_all};
pub(super) use names::{candidates, folder_of, without_repeats};
pub(super) use search::{Files, ReadFile, texture_left_out};
