//! Completes a Shadertoy shader, which has a `mainImage` but no `main` and no declared inputs.

use super::preprocessor::Preprocessor;
use super::version::Version;
use crate::glsl::diagnostic::{Line, ParseResult};
use crate::glsl::interner::sym;
use crate::glsl::lexer::lex;
use crate::glsl::token::Token;

/// What Shadertoy declares, and then what [`MAIN`] needs. Each name is its statement's third token.
const DECLARATIONS: &str = "uniform vec3 iResolution; uniform float iTime; \
    uniform float iTimeDelta; uniform float iFrameRate; uniform int iFrame; uniform vec4 iMouse; \
    uniform vec4 iDate; uniform float iSampleRate; uniform float iChannelTime[4]; \
    uniform vec3 iChannelResolution[4]; uniform sampler2D iChannel0; uniform sampler2D iChannel1; \
    uniform sampler2D iChannel2; uniform sampler2D iChannel3; \
    uniform vec2 shadertoyOrigin = vec2(0); uniform bool shadertoyKeepsAlpha = false; \
    out vec4 shadertoyColor;";

const MAIN: &str = "void main() { vec2 shadertoyPixel = gl_FragCoord.xy - shadertoyOrigin; \
    mainImage(shadertoyColor, shadertoyPixel); if (!shadertoyKeepsAlpha) shadertoyColor[3] = 1.0; }";

impl Preprocessor<'_> {
    /// Like [`Self::run`], but it adds Shadertoy's declarations and a `main`.
    pub(super) fn run_as_shadertoy(&mut self) -> ParseResult {
        self.is_shadertoy = true;
        self.output.version = Version::ES_300;
        // `main` is preprocessed after the user's code, because `mainImage` may be a macro.
        self.input = self.lex_generated(MAIN)?;
        self.input.reverse();
        self.run()?;
        let declarations = self.lex_generated(DECLARATIONS)?;
        self.output.tokens = prepend_declarations(&declarations, &self.output.tokens);
        Ok(())
    }

    /// The tokens of code that is in none of the user's files.
    fn lex_generated(&mut self, code: &str) -> ParseResult<Vec<Token>> {
        let mut tokens = Vec::new();
        lex(code, 0, self.interner, &mut tokens)?;
        for token in &mut tokens {
            token.line = Line::NONE;
        }
        Ok(tokens)
    }
}

/// Puts `declarations` before `code`. If the code declares one of those uniforms itself, such as a
/// channel that is a cube map, its own declaration is moved to the front and replaces the default.
fn prepend_declarations(declarations: &[Token], code: &[Token]) -> Vec<Token> {
    let ends_statement = |token: &Token| matches!(token.symbol, sym!(";" | "}"));
    let is_overridden_by = |default: &[Token], statement: &[Token]| {
        let name = default[2].symbol;
        statement[0].symbol == sym!("uniform") && statement.iter().any(|it| it.symbol == name)
    };
    let mut defaults = Vec::new();
    for default in declarations.split_inclusive(ends_statement) {
        defaults.push(default);
    }

    let mut front = Vec::new();
    let mut rest = Vec::new();
    for statement in code.split_inclusive(ends_statement) {
        let count_before = defaults.len();
        defaults.retain(|default| !is_overridden_by(default, statement));
        let overrides_a_default = defaults.len() < count_before;
        let list = if overrides_a_default { &mut front } else { &mut rest };
        list.extend_from_slice(statement);
    }
    for default in defaults {
        front.extend_from_slice(default);
    }
    front.extend_from_slice(&rest);
    front
}
