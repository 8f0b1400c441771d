//! Wavefront OBJ and MTL files.
