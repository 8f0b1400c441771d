//! The window or canvas, its events and the frame loop.
