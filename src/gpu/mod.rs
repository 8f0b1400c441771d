//! Everything that calls GL.
