//! How vertices are laid out in a buffer.
