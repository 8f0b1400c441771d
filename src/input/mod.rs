//! Pointer, touch and key state.
