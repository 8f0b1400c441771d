//! Height-map terrain.
