//! Shader text to shader text.
