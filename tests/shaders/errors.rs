//! An error names the user's own line and names, whoever finds it.

use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{GREEN_100, VERTEX_100, VERTEX_300, painted};

/// The error for two sources, which must show no name of the translator's.
#[track_caller]
fn error(gl: &Context, vertex: &str, fragment: &str) -> String {
    let Err(Error::Shader(message)) = Shader::new(gl, vertex, fragment) else {
        panic!("no shader error for {fragment}");
    };
    assert!(!message.contains("m3d"), "{message}");
    message
}

#[test]
fn the_drivers_error_quotes_the_line_whatever_came_before() {
    let gl = context(1, 1);
    let fragment = "\r\n#ifdef GL_ES\r\nprecision mediump float;\r\n#endif\r\n/* two\r\nlines */
        #define ONE \\\n 1.0\n#line 100\nuniform sampler2D texture; float a[30];
        void main() {
            gl_FragColor = vec4(ONE) * brigthness; // a typo
        }";
    let message = error(&gl, VERTEX_100, fragment);
    assert!(message.starts_with("fragment shader:12: "), "{message}");
    assert!(message.lines().next().unwrap().contains("brigthness"), "{message}");
    assert!(
        message.ends_with("\n  12 | gl_FragColor = vec4(ONE) * brigthness; // a typo"),
        "{message}"
    );
    assert_eq!(painted(&gl, &Shader::new(&gl, VERTEX_100, GREEN_100).unwrap()), GREEN);
}

#[test]
fn the_drivers_error_uses_the_users_names() {
    let gl = context(1, 1);
    let cases = [
        ("float shade(vec2 p) { return 1.0; }\nvoid main() { shade(true); }", "shade"),
        ("uniform sampler2D map;\nvoid main() { texture2D(map); }", "texture2D"),
        ("uniform float _gain;\nvoid main() { _gain = 1.0; }", "_gain"),
    ];
    for (vertex, name) in cases {
        let message = error(&gl, vertex, GREEN_100);
        let [cause, quote] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
        assert!(cause.starts_with("vertex shader:2: ") && cause.contains(name), "{message}");
        assert_eq!(quote, format!("  2 | {}", vertex.lines().nth(1).unwrap()));
    }
}

#[test]
fn an_initial_value_that_moves_into_main_keeps_its_line() {
    let gl = context(1, 1);
    let vertex = "uniform vec2 u;\nbool wrong = u;\nvoid main() {}";
    assert!(error(&gl, vertex, GREEN_100).ends_with("2 | bool wrong = u;"));
}

#[test]
fn the_drivers_link_error_quotes_the_declarations() {
    let gl = context(1, 1);
    let vertex = "varying vec4 shades[2];\nvoid main() { gl_Position = shades[1]; }";
    let fragment = "\nvarying vec4 shades[3];\nvoid main() { gl_FragColor = shades[2]; }";
    let message = error(&gl, vertex, fragment);
    assert!(message.starts_with("vertex shader and fragment shader do not link: "), "{message}");
    assert!(message.contains("1 | varying vec4 shades[2];"), "{message}");
    assert!(message.contains("2 | varying vec4 shades[3];"), "{message}");
}

#[test]
fn stages_that_do_not_fit_are_explained() {
    let gl = context(1, 1);
    let vertex = "uniform vec3 tint; varying vec3 shade; void main() { shade = tint; }";
    let cases = [
        (
            "varying vec4 shade; void main() { gl_FragColor = shade; }",
            "`shade` is a `vec3` in the vertex shader",
        ),
        (
            "varying vec4 shady; void main() { gl_FragColor = shady; }",
            "the vertex shader has no output `shady`",
        ),
        (
            "uniform vec4 tint; void main() { gl_FragColor = tint; }",
            "`tint` has another type in the vertex",
        ),
        (VERTEX_100, "are the two shaders swapped?"),
    ];
    for (fragment, cause) in cases {
        let message = error(&gl, vertex, fragment);
        assert!(message.contains(cause) && message.ends_with(fragment), "{message}");
    }
    assert!(error(&gl, GREEN_100, VERTEX_100).contains("are the two shaders swapped?"));
}

#[test]
fn syntax_errors_are_explained() {
    let gl = context(1, 1);
    // Each is on line 2.
    let cases = [
        ("void main() {\nfloat a = 1.0\nfloat b; }", "expected `;` before `float`"),
        ("void main() {\nfloat a = (1.0; }", "expected `)` before `;`"),
        ("void main() {\nfloat a = 1.0 + ; }", "expected a value before `;`"),
        ("void main() {\n<b>bold</b>;\n}", "expected a value before `<`"),
        ("\n\x1b[0m", ": U+001B is allowed only in comments"),
        ("void main() {\nfloat a =", "expected a value, but the shader ends"),
        ("\nvoid main() {\nif (true) {}", "this `{` has no `}`"),
        ("void f() {\nuniform float x; void main() {}", "is a `}` missing above?"),
        ("void main() {\nelse {} }", "this `else` follows no `if`"),
        ("struct S { float x;\n}\nvoid main() {}", "expected `;` before `void`"),
        ("\nfloat if;", "expected a name before `if`"),
        ("\nvec4 gl_Color;", "names that start with `gl_`"),
        ("\nuniform sampler1D ramp;", "`sampler1D` is not a struct of this shader or a type"),
        ("\nprecision float;", "expected `lowp`, `mediump` or `highp`"),
        ("\nin vec2 uv;", "`in` needs `#version 300 es`"),
        ("uniform float a;\nuniform float a;", "`a` is already declared"),
        ("uniform int n;\nuniform float a[n];", "cannot work out the array's size"),
        ("\nfloat a[1 - 1];", "size must be at least 1"),
        ("\nfloat a[2][2];", "no arrays of arrays"),
        ("\nvarying sampler2D map;", "`map` is a sampler, so it must be a uniform"),
        ("\nuniform vec2 a = 1.0;", "the initial value of `a` has another type"),
        ("uniform float a;\nuniform float b = a;", "cannot work out the initial value of `b`"),
        ("\nuniform float a = distance(1.0);", "cannot work out the initial value of `a`"),
        ("\nfloat a = 1.0q;", "a malformed number"),
        ("\n#version 500", "use `300 es`, `330 core`, or none"),
        ("\n#version 300", "use `300 es`, `330 core`, or none"),
        ("float a;\n#version 300 es", "`#version` must come before any code"),
        ("\n/* open", "this comment has no `*/`"),
        ("\nfloat a = −1.0;", "`−` (U+2212) is allowed only in comments"),
        ("\n#define A 1 \\ \n+ 1", "a `\\` must end its line"),
        ("\nfloat a; #define B", "a directive must start its line"),
        ("\n#ifdef A", "this condition has no `#endif`"),
        ("\n#endif", "this has no `#if` before it"),
        ("\n#if 1 +\n#endif", "needs an integer expression"),
        ("\n#if defined(\n#endif", "expected `defined(NAME)`"),
        ("\n#error Too few lights", "2 | #error Too few lights"),
        ("\n#import light", "`#import` is not a directive"),
        ("#define A 1\n#define A 2", "already defined differently"),
        ("#define F(a, b) a\nint n = F(1);", "the macro `F` takes 2 arguments, not 1"),
        ("#define F(a) a\nint n = F(1;", "has no `)`"),
        ("\n#include \"light.glsl\"", "use `Shader::load`"),
        ("\n#include <light>", "expected a path in quotes"),
    ];
    for (fragment, cause) in cases {
        let message = error(&gl, VERTEX_300, fragment);
        assert!(message.starts_with("fragment shader:2: ") && message.contains(cause), "{message}");
    }
    assert_eq!(error(&gl, "", GREEN_100), "vertex shader: there is no `void main()`");
}
