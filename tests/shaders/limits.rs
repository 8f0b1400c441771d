//! Shaders that are too large, or damaged, are refused and crash nothing.

use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{VERTEX_100, holds};

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn each_limit_is_named() {
    let gl = context(1, 1);
    let in_main = |code: String| format!("void main() {{ float x; {code} }}");
    let doubling = numbered(40, |i| format!("#define M{} M{i} M{i}\n", i + 1));
    let structs = |members: &str, depth| {
        let next = |i| format!("struct S{} {{ S{i} {members}; }};", i + 1);
        format!("struct S0 {{ float a; }}; {}", numbered(depth, next))
    };
    let cases = [
        (" ".repeat((1 << 20) + 1), "1048576 bytes in a shader"),
        (format!("#define M0\n{doubling} M40"), "4194304 bytes from macros"),
        (format!("#define F(x) x\n{}", "F(".repeat(200) + &")".repeat(200)), "128 macro calls"),
        (in_main("(".repeat(100_000)), "128 brackets or statements"),
        (in_main("{".repeat(100_000)), "128 brackets or statements"),
        (in_main("x + ".repeat(100_000)), "1024 operators"),
        (in_main("- ".repeat(100_000) + "x"), "1024 operators"),
        (in_main(format!("(x{0}){0}", " + x".repeat(600))), "1024 operators"),
        (in_main("if (true) ; else ".repeat(10_000)), "1024 `else if`"),
        (format!("float {};", "a".repeat(501)), "500 characters"),
        (numbered(257, |i| format!("void f(float[{}]);", i + 1)), "256 overloads"),
        ("float a[65537];".into(), "65536 elements"),
        (structs("a", 9), "8 structs"),
        (structs("a, b, c, d, e, f, g, h", 8) + "uniform S8 u;", "4096 members"),
        (structs("a, b, c, d, e, f, g, h", 8) + "S8 g;", "4194304 bytes of generated code"),
        (numbered(4097, |i| format!("uniform float u{i};")), "4096 uniforms"),
    ];
    for (fragment, limit) in cases {
        let Err(Error::Limit(message)) = Shader::new(&gl, VERTEX_100, &fragment) else {
            panic!("no limit of {limit}");
        };
        assert!(message.contains(&format!("past the limit of {limit}")), "{message}");
        assert!(message.len() < 300, "{message}");
    }
}

#[test]
fn large_real_shaders_are_within_the_limits() {
    holds("", "", &format!("0.0{} == 200.0", " + one * one".repeat(200)));
    holds("", "", &format!("{}one{} == 1.0", "(".repeat(100), ")".repeat(100)));
    let branches = numbered(60, |i| format!("if (one * 59.0 == {i}.0) n = {i}; else "));
    holds("", &format!("int n; {branches}"), "n == 59");
}

#[test]
fn the_longest_chains_do_not_overflow_the_drivers_stack() {
    let gl = context(1, 1);
    let fragment = format!(
        "uniform float u; void main() {{ {} gl_FragColor.r = {}u{}; }}",
        "if (u > 0.0) discard; else ".repeat(1025),
        "(".repeat(120),
        " + u".repeat(1022) + &")".repeat(120),
    );
    // Browsers stop sooner, with an error of their own.
    let linked = Shader::new(&gl, VERTEX_100, &fragment);
    assert!(matches!(linked, Ok(_) | Err(Error::Shader(_))), "{linked:?}");
}

#[test]
fn damaged_shaders_link_or_give_an_error_in_the_users_words() {
    let words: Vec<_> = "#version 300 es\n #define F( a , b ) a ## b \n #if defined ( F ) && 1 \n
        const int N = 2 ; struct S { sampler2D map [ N ] ; vec2 at ; } ; uniform S s [ 2 ] ;
        uniform B { mat2 m ; } b ; layout ( location = 0 ) out vec4 c ; \n #endif \n
        float g = s [ 0 ] . at . x , h [ ] = float [ ] ( 1.0 ) ; void f ( out float x [ 2 ] ) { }
        void main ( ) { for ( int i ; i < N ; i ++ ) if ( g > 0.0 ) discard ; else
        c += F( tex , ture ) ( s [ i ] . map [ i ] , b . m [ 0 ] * 2 , 1 ) ; }
        uniform mat2 u [ ] = { mat2 ( 2 ) * mat2 ( max ( 1 , 2.0 ) ) , { vec2 ( 1 ) . yx , { 1 , N } } } ;"
        .split(' ')
        .filter(|word| !word.is_empty())
        .collect();
    let (gl, mut random) = (context(1, 1), fastrand::Rng::with_seed(1));
    Shader::new(&gl, VERTEX_100, &words.join(" ")).unwrap();
    for _ in 0..500 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..4) {
            damaged[random.usize(..words.len())] = match random.bool() {
                true => words[random.usize(..words.len())],
                false => "",
            };
        }
        if let Err(error) = Shader::new(&gl, VERTEX_100, &damaged.join(" ")) {
            let message = error.to_string();
            assert!(message.contains("fragment shader") && !message.contains("m3du"), "{message}");
        }
    }
}
