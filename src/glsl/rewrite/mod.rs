//! One pass over a stage's tokens, which notes its declarations and writes its translation.
//!
//! It follows declarations, statements, scopes and the types of expressions, so that it can spell
//! out implicit conversions. A type that is wrong is left for the driver to report.

mod aggregate;
mod call;
mod constructor;
mod declaration;
mod entry;
mod expression;
mod function;
mod linkage;
mod operand;
mod qualifier;
mod rewriter;
mod scope;
mod shape;
mod statement;
mod value;

pub use self::entry::rewrite;
