//! How large a shader may be. The limits bound the compiler's time, memory and stack on any input,
//! and each is far above what real shaders use.

/// Bytes in one stage's files together.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Bytes that includes and macros may add to one stage. Translation may add as many again.
pub const EXPANDED_BYTES: usize = 4 << 20;
/// `#include` lines in one stage's files.
pub const INCLUDES: usize = 1024;
/// The depth of nested includes.
pub const INCLUDE_DEPTH: usize = 32;
/// The depth of nested brackets, statements or macro calls.
pub const NESTING: usize = 128;
/// Operators applied one after another, and `else if`s in a row. Drivers recurse over both, and
/// would run out of stack.
pub const CHAIN: usize = 1024;
/// The depth of nested structs.
pub const STRUCT_DEPTH: usize = 8;
/// Members of a struct or block, parameters of a macro or function, overloads of a function, and
/// a stage's inputs, outputs or blocks.
pub const MEMBERS: usize = 256;
/// Characters in a name, or in the path to a struct's member. WebGL2 allows 1,024, but renaming
/// makes names longer and can join two.
pub const NAME_LENGTH: usize = 500;
/// Uniforms, with each member of each struct counted.
pub const UNIFORMS: usize = 4096;
/// Elements in an array.
pub const ELEMENTS: usize = 1 << 16;
/// Components of folded constants. Past this limit, expressions are left for the driver to fold.
pub const CONSTANTS: usize = 1 << 20;
