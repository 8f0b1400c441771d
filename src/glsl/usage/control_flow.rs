//! A conservative control-flow analysis, which finds the code that runs whichever branches a stage
//! takes. It walks the call graph from `main` and follows only the calls that always run.

use std::ops::Range;

use crate::glsl::interner::{SymbolMap, sym};
use crate::glsl::token::{OutputToken, Role, closing_bracket};

/// For each token, whether it is certain to run. Where that is in doubt, as in any loop's body,
/// the answer is no.
pub fn unconditional_tokens(tokens: &[OutputToken]) -> Vec<bool> {
    let mut bodies = function_bodies(tokens);
    let mut always_runs = vec![false; tokens.len()];
    let mut worklist = vec![sym!("main")];
    while let Some(name) = worklist.pop() {
        // Removing the body means that each function is visited once.
        let Some(start) = bodies.replace(name, None) else {
            continue;
        };
        let body = start..closing_bracket(tokens, start, sym!("}"));
        mark_body(tokens, body.clone(), &mut always_runs);
        for index in body {
            if always_runs[index] && tokens[index].role == Role::Name {
                worklist.push(tokens[index].symbol);
            }
        }
    }
    always_runs
}

/// The index of the `{` that starts each function's body. The last overload stands for them all.
fn function_bodies(tokens: &[OutputToken]) -> SymbolMap {
    let mut bodies = SymbolMap::default();
    let mut function = None;
    let mut index = 1;
    while index < tokens.len() {
        let previous = tokens[index - 1];
        match tokens[index].symbol {
            sym!("(") if previous.role == Role::Name => function = Some(previous.symbol),
            sym!("{") => {
                // Without a `)` before it, the brace starts a struct or a block.
                if let Some(name) = function
                    && previous.symbol == sym!(")")
                {
                    bodies.replace(name, Some(index));
                }
                function = None;
                index = closing_bracket(tokens, index, sym!("}"));
            }
            _ => {}
        }
        index += 1;
    }
    bodies
}

/// Marks the tokens of one function that run whenever it is called.
fn mark_body(tokens: &[OutputToken], body: Range<usize>, always_runs: &mut [bool]) {
    let mut parentheses = 0;
    let mut braces = 0;
    // The condition of a branch is itself certain to run.
    let mut in_condition = false;
    // Within a statement that may be skipped, this is the depth of braces at which it began.
    let mut branch_depth = None;
    for index in body {
        let mut starts_branch = false;
        let mut ends_statement = false;
        match tokens[index].symbol {
            sym!("if" | "while" | "switch") if branch_depth.is_none() => in_condition = true,
            sym!("for" | "do" | "else" | "?" | "&&" | "||") => starts_branch = true,
            // After an early return, nothing is certain.
            sym!("return") if branch_depth.is_some() => return,
            sym!("(") => parentheses += 1,
            sym!(")") => {
                parentheses -= 1;
                if parentheses == 0 && in_condition {
                    in_condition = false;
                    starts_branch = true;
                }
            }
            sym!("{") => braces += 1,
            sym!("}") => {
                braces -= 1;
                ends_statement = true;
            }
            sym!(";") => ends_statement = parentheses == 0,
            _ => {}
        }
        match branch_depth {
            None if starts_branch => branch_depth = Some(braces),
            Some(depth) if ends_statement && braces <= depth => branch_depth = None,
            _ => {}
        }
        always_runs[index] = branch_depth.is_none();
    }
}
