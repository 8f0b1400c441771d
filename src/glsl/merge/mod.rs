//! Makes the variant of a program that draws a merged batch, by vertex pulling.
//!
//! Each index holds a draw's number in its high bits and a vertex of that draw's mesh in its low
//! bits. The vertex stage fetches the draw's *row* from one texture, and the vertex from another.
//! A row holds the uniforms that differ between draws, and a *header* word. The header says where
//! the mesh's vertices are and, if the draws differ in their textures, which *slot* to sample: one
//! of several samplers, or a layer of an array texture.
//!
//! The variant is a set of [`Edits`](super::Edits) to the program, which use these names:
//!
//! | Name | Is |
//! |---|---|
//! | `m3dRow`, `m3dVertex`, `m3dSlot` | The first texel of the draw's row, the vertex and the slot. |
//! | `m3dRowTexel0`, … | The row's texels. |
//! | `m3dVertexTexel0`, … | The vertex's texels. |
//! | `m3dFlat0`, …, `m3dFlatRow` | Varyings that take words of the row, or `m3dRow`, to the fragment stage. |
//! | `m3dUniform3` | Family 3's value or, for an array, a function that fetches an element. |
//! | `m3dSampler3s0`, … | The samplers for family 3's slots. |

mod attributes;
mod layout;
mod samplers;
mod stages;
mod uniforms;
mod words;

pub(crate) use self::layout::{MergeRequest, MergedProgram, TEXTURE_WIDTH};
