//! Files to plain data, with no GL.
