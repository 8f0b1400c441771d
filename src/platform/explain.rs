//! Whether likely mistakes are explained.

use std::sync::{LazyLock, Mutex, PoisonError};

/// The program's choice in `Config::explain`. `None` means the default.
static CONFIGURED: Mutex<Option<bool>> = Mutex::new(None);

/// The choice in `MINI3D_EXPLAIN`. An empty variable counts as unset.
static FROM_ENVIRONMENT: LazyLock<Option<bool>> = LazyLock::new(|| {
    let value = std::env::var_os("MINI3D_EXPLAIN").filter(|value| !value.is_empty())?;
    Some(value != "0")
});

/// Overrides the default, which is on in debug builds only.
pub(crate) fn set_explanations(enabled: Option<bool>) {
    *CONFIGURED.lock().unwrap_or_else(PoisonError::into_inner) = enabled;
}

/// Whether likely mistakes are explained. `MINI3D_EXPLAIN` overrides the program's own choice.
pub(crate) fn explanations_on() -> bool {
    if !cfg!(target_arch = "wasm32")
        && let Some(enabled) = *FROM_ENVIRONMENT
    {
        return enabled;
    }
    let configured = *CONFIGURED.lock().unwrap_or_else(PoisonError::into_inner);
    configured.unwrap_or(cfg!(debug_assertions))
}

/// Whether explanations can be on although the program has not asked for them. A page has no
/// environment variables, so its release build leaves their code out.
pub(crate) const MAY_EXPLAIN_UNASKED: bool =
    cfg!(debug_assertions) || !cfg!(target_arch = "wasm32");
