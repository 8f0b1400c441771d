//! Drawing with another state or target, and restoring the user's afterwards, even after an error.

use crate::{Context, RenderState, RenderTarget, Result};

/// Calls `draw` with the context's current state. `draw` may change it, and it is then restored.
pub(crate) fn keeping_state<T>(gl: &Context, draw: impl FnOnce(RenderState) -> T) -> T {
    let user_state = gl.state();
    let result = draw(user_state);
    gl.set_state(user_state);
    result
}

/// Calls `draw` with `target` and the default state set, and then restores both.
pub(super) fn draw_into<T>(
    gl: &Context,
    target: &RenderTarget,
    draw: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let user_target = gl.target();
    gl.set_target(Some(target))?;
    let result = keeping_state(gl, |_| {
        gl.set_state(RenderState::default());
        draw()
    });
    gl.set_target(user_target.as_ref())?;
    result
}
