//! Directives take the branches that WebGL takes, on every target.

use crate::support::{test, *};
use crate::{VERTEX_100, holds, holds_300, paint};

/// Defines `TAKEN` as whether `#if` takes the condition.
fn taken(condition: &str) -> String {
    format!("#if {condition}\n#define TAKEN true\n#else\n#define TAKEN false\n#endif")
}

#[test]
fn predefined_macros_are_those_of_the_sources_version() {
    let both = "GL_ES == 1 && GL_FRAGMENT_PRECISION_HIGH && !defined GL_core_profile";
    let old = "__VERSION__ == 100 && GL_OES_standard_derivatives && defined(GL_EXT_draw_buffers)";
    holds(&taken(&format!("{both} && {old}")), "", "TAKEN");
    let new = "__VERSION__ == 300 && !defined(GL_EXT_frag_depth) && !defined(GL_ARB_gpu_shader5)";
    holds_300(&taken(&format!("{both} && {new}")), "", "TAKEN");
    holds("\nconst int line = __LINE__;", "", "line == 3");
}

#[test]
fn conditions_compute_as_c_does() {
    let sums =
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && 8 % -3 == 2 && ~4 == -5 && (1 << 4 | 0x1F ^ 017) == 16";
    holds(&taken(&format!("{sums} && !(2 > 3) && (1 || 1 / 0)")), "", "TAKEN");
}

#[test]
fn skipped_branches_can_hold_anything() {
    let globals = "#if 0\n it's \"not GLSL ©\n#if 1 / 0\n#bogus\n#else\n#error no\n#endif
        #elif 1\nconst int n = 1;\n#elif 1\nconst int n = 2;\n#else\nconst int n = 3;\n#endif";
    holds(globals, "", "n == 1");
}

#[test]
fn macros_expand_as_in_c() {
    let twice = "#define TWICE(x) ((x) + (x))\n#define CALL(f, x) f(x)\n#define BRACKET (2)";
    holds(twice, "int TWICE = 1", "CALL(TWICE, TWICE(\nBRACKET)) + TWICE == 9");
    holds("const int a = 1;\n#define a (a + b)\n#define b 2\n", "", "a == 3");
    holds("#define N 1\n#define N 1\n#undef N\n#define N() 2", "", "N() == 2");
    holds_300("#define JOIN(a, b, c) a ## b ## c", "int xy = JOIN(1, , 2)", "JOIN(x, y, ) == 12");
    // Tokens that macros bring together stay apart.
    holds("#define MINUS -", "int n = 1", "-MINUS n == 1");
}

#[test]
fn a_macro_can_declare_uniforms_and_rename_keywords() {
    let fragment = "#define varying in\n#define UNIFORM(type, name) uniform lowp type name;
        UNIFORM(float, one)\n#define OUT gl_FragColor\nvoid main() { OUT = vec4(0, one, 0, 1); }";
    assert_eq!(paint(VERTEX_100, fragment), GREEN);
}

#[test]
fn a_backslash_continues_a_line() {
    let globals = "#define SUM 1 \\\n + 2 // and not \\\n + 3
        const in\\\nt line = 0; const int n = \n__LINE__;";
    holds_300(globals, "", "SUM == 3 && n == 8");
}

#[test]
fn comments_hold_any_text_and_pasted_spaces_are_spaces() {
    let globals = "/* größe\n#error 頂点 */ // \"😀\" /*
        #define UNUSED \\ $\n#pragma optimize(off)\n#\n#line 40";
    holds(globals, "float\u{a0}x\u{3000}=\u{200b}one", "x == 1.0");
}

#[test]
fn an_unknown_extension_can_be_asked_for() {
    holds("#extension GL_EXT_no_such_thing : enable\n#extension all : warn", "", "one == 1.0");
}
