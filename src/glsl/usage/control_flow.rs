//! Which code runs whichever way a stage's branches go.

use std::ops::Range;

use crate::glsl::interner::{Atom, AtomMap, t};
use crate::glsl::piece::{Piece, Role};

/// Marks the pieces that are certain to run. In doubt, as in any loop, a piece is not marked.
pub fn unconditional_pieces(pieces: &[Piece]) -> Vec<bool> {
    let mut bodies = function_bodies(pieces);
    let mut marks = vec![false; pieces.len()];
    let mut called = vec![t!("main")];
    while let Some(function) = called.pop() {
        // Taking the body out visits each function once.
        let Some(start) = bodies.replace(function, None) else {
            continue;
        };
        let body = start..end_of_block(pieces, start);
        mark_body(pieces, body.clone(), &mut marks);
        let names = body.filter(|&at| marks[at] && pieces[at].role == Role::Name);
        called.extend(names.map(|at| pieces[at].atom));
    }
    marks
}

/// Where the body of each function starts. Of overloads, the last one stands for all.
fn function_bodies(pieces: &[Piece]) -> AtomMap {
    let mut bodies = AtomMap::default();
    let mut function: Option<Atom> = None;
    let mut at = 1;
    while at < pieces.len() {
        let previous = pieces[at - 1];
        match pieces[at].atom {
            t!("(") if previous.role == Role::Name => function = Some(previous.atom),
            t!("{") => {
                if let Some(name) = function.take().filter(|_| previous.atom == t!(")")) {
                    bodies.replace(name, Some(at));
                }
                at = end_of_block(pieces, at);
            }
            _ => {}
        }
        at += 1;
    }
    bodies
}

/// The `}` that matches the `{` at `open`.
fn end_of_block(pieces: &[Piece], open: usize) -> usize {
    let mut depth = 0;
    let closes = |piece: &Piece| {
        depth += i32::from(piece.atom == t!("{")) - i32::from(piece.atom == t!("}"));
        depth == 0
    };
    pieces[open..].iter().position(closes).map_or(pieces.len(), |length| open + length)
}

fn mark_body(pieces: &[Piece], body: Range<usize>, marks: &mut [bool]) {
    let mut parentheses = 0;
    let mut braces = 0;
    // The condition of a branch is itself certain to run.
    let mut in_condition = false;
    // The depth of braces at which the statement that may be skipped began.
    let mut branch = None;
    for at in body {
        match pieces[at].atom {
            t!("if" | "while" | "switch") if branch.is_none() => in_condition = true,
            t!("for" | "do" | "else" | "?" | "&&" | "||") => branch = branch.or(Some(braces)),
            t!("return") if branch.is_some() => return,
            t!("(") => parentheses += 1,
            t!(")") => {
                parentheses -= 1;
                if parentheses == 0 && std::mem::take(&mut in_condition) {
                    branch = branch.or(Some(braces));
                }
            }
            t!("{") => braces += 1,
            t!("}") => {
                braces -= 1;
                branch = branch.filter(|&began| began < braces);
            }
            t!(";") if parentheses == 0 => branch = branch.filter(|&began| began < braces),
            _ => {}
        }
        marks[at] = branch.is_none();
    }
}
