//! Whether likely mistakes are explained, and where the explanations go.

use std::sync::{LazyLock, Mutex, PoisonError};

/// What `Config::explain` said.
static CHOSEN: Mutex<Option<bool>> = Mutex::new(None);

/// Overrides the default, which is on in debug builds only.
#[cfg(window)]
pub(crate) fn choose_explanations(on: Option<bool>) {
    *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner) = on;
}

/// Whether likely mistakes are explained. `MINI3D_EXPLAIN` outranks the program's own choice.
pub(crate) fn explanations_on() -> bool {
    static FORCED: LazyLock<Option<bool>> = LazyLock::new(|| {
        let value = std::env::var_os("MINI3D_EXPLAIN").filter(|value| !value.is_empty())?;
        Some(value != "0")
    });
    let forced = if cfg!(target_arch = "wasm32") { None } else { *FORCED };
    let chosen = || *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner);
    forced.or_else(chosen).unwrap_or(cfg!(debug_assertions))
}

/// Whether explanations can be on although the program has not asked for them. A page has no
/// environment variables, so its release build leaves their code out.
pub(crate) const MAY_EXPLAIN_UNASKED: bool =
    cfg!(debug_assertions) || !cfg!(target_arch = "wasm32");
