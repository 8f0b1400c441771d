//! Completes a Shadertoy shader, which has a `mainImage` and neither `main` nor declarations.

use crate::glsl::fault::{Parsed, Place};
use crate::glsl::interner::{Interner, t};
use crate::glsl::lexer::{Token, lex};

/// What Shadertoy declares, and then what [`MAIN`] needs.
const DECLARATIONS: &str = "uniform vec3 iResolution; uniform float iTime; \
    uniform float iTimeDelta; uniform float iFrameRate; uniform int iFrame; uniform vec4 iMouse; \
    uniform vec4 iDate; uniform float iSampleRate; uniform float iChannelTime[4]; \
    uniform vec3 iChannelResolution[4]; uniform sampler2D iChannel0; uniform sampler2D iChannel1; \
    uniform sampler2D iChannel2; uniform sampler2D iChannel3; \
    uniform vec2 shadertoyOrigin = vec2(0); uniform bool shadertoyKeepsAlpha = false; \
    out vec4 shadertoyColor;";

/// Macros apply to this, since `mainImage` may be one.
pub const MAIN: &str = "void main() { vec2 shadertoyPixel = gl_FragCoord.xy - shadertoyOrigin; \
    mainImage(shadertoyColor, shadertoyPixel); if (!shadertoyKeepsAlpha) shadertoyColor[3] = 1.0; }";

/// The tokens of code that is in none of the user's files.
pub fn generated(code: &str, interner: &mut Interner) -> Parsed<Vec<Token>> {
    let mut tokens = Vec::new();
    lex(code, 0, interner, &mut tokens)?;
    for token in &mut tokens {
        token.place = Place::default();
    }
    Ok(tokens)
}

/// Puts Shadertoy's declarations before `code`. Where the code has its own, such as a channel that
/// is a cube map, that one is moved up in its place.
pub fn declare_inputs(code: &[Token], interner: &mut Interner) -> Parsed<Vec<Token>> {
    let ends_statement = |token: &Token| matches!(token.atom, t!(";" | "}"));
    let defaults = generated(DECLARATIONS, interner)?;
    let mut defaults: Vec<_> = defaults.split_inclusive(ends_statement).collect();
    let (mut completed, mut rest) = (Vec::new(), Vec::new());
    for statement in code.split_inclusive(ends_statement) {
        let missing = defaults.len();
        if statement[0].atom == t!("uniform") {
            // Each of the declarations has its name as its third token.
            defaults.retain(|default| statement.iter().all(|token| token.atom != default[2].atom));
        }
        let list = if defaults.len() < missing { &mut completed } else { &mut rest };
        list.extend_from_slice(statement);
    }
    for default in defaults {
        completed.extend_from_slice(default);
    }
    completed.extend_from_slice(&rest);
    Ok(completed)
}
