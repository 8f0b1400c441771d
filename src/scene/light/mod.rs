//! The one lighting model, which models and terrain share.
