//! How large a shader may be. Each figure is far above what real shaders use.

/// Bytes in one stage's files together.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Bytes that includes and macros may add to one stage, and that translation may then add.
pub const EXPANDED_BYTES: usize = 4 << 20;
/// `#include` lines in one stage's files.
pub const INCLUDES: usize = 1024;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 32;
/// Brackets, statements or macro calls within each other.
pub const NESTING: usize = 128;
/// Operators applied one after another, and links of `else if`. Drivers recurse over both, and
/// would run out of stack.
pub const CHAIN: usize = 1024;
/// Structs within structs.
pub const STRUCT_DEPTH: usize = 8;
/// Members of a struct or block, parameters of a macro, overloads of a function, and
/// a stage's inputs, outputs or blocks.
pub const MEMBERS: usize = 256;
/// Characters in a name, or in the path to a struct's member. WebGL2 stops at 1,024, and
/// renaming adds a few.
pub const NAME_LENGTH: usize = 500;
/// Uniforms, with each member of each struct counted.
pub const UNIFORMS: usize = 4096;
/// Elements in an array.
pub const ELEMENTS: usize = 1 << 16;
/// Components of constants that are worked out. Later ones are left to the driver.
pub const CONSTANTS: usize = 1 << 20;
