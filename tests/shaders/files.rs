//! Shaders from files, and `#include`.

use mini3d::prelude::*;

use crate::painted;
use crate::support::{test, *};

/// In the browser, the test runner serves the package's folder.
async fn load_the_fixture() {
    let (gl, assets) = (context(1, 1), Assets::default());
    let (vertex, fragment) = ("tests/shaders/files/quad.vert", "tests/shaders/files/tinted.frag");
    let mut shader = Shader::load(&gl, &assets, vertex, fragment).await.unwrap();
    shader.set_uniform("u_tint", Vec3::Y).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
    assert_error(Shader::load(&gl, &assets, vertex, "absent.frag").await, "absent.frag");
}

#[cfg(target_arch = "wasm32")]
#[test]
async fn includes_are_fetched_from_beside_their_file() {
    load_the_fixture().await;
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn includes_are_read_from_beside_their_file() {
    block_on(load_the_fixture());
}

#[cfg(not(target_arch = "wasm32"))]
mod on_disk {
    use super::{test, *};
    use crate::{GREEN_100, VERTEX_100};

    /// What the first of these files paints, as a fragment shader.
    fn paint(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Rgba> {
        let (gl, folder) = (context(1, 1), tempfile::tempdir()?);
        std::fs::write(folder.path().join("a.vert"), VERTEX_100)?;
        for (name, bytes) in files {
            std::fs::write(folder.path().join(name.as_ref()), bytes)?;
        }
        let assets = Assets::new(folder.path());
        let shader = block_on(Shader::load(&gl, &assets, "a.vert", files[0].0.as_ref()))?;
        Ok(painted(&gl, &shader))
    }

    /// Files `0` to `count`, of which the last is `last`, and each other holds `line(next)`.
    fn chain(count: usize, line: impl Fn(usize) -> String, last: &str) -> Vec<(String, String)> {
        let text = |i| if i == count { last.into() } else { line(i + 1) };
        (0..=count).map(|i| (i.to_string(), text(i))).collect()
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "#version 100\n// größe\n#define G \\\n 1\nvoid main() {
            gl_FragColor = vec4(0, G, 0, 1);\n}";
        let saved = |text: &str| {
            let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
                format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
            };
            let mut forms: Vec<Vec<u8>> = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            forms.push(text.chars().map(|latin1| latin1 as u8).collect());
            forms.extend(["\r\n", "\r", "\r\r\n"].map(|end| text.replace('\n', end).into()));
            forms.extend([format!("\u{feff}{text}").into(), format!("{text}\n\x1a\0").into()]);
            forms
        };
        for bytes in saved(text) {
            assert_eq!(paint(&[("a.frag", bytes)]).unwrap(), GREEN);
        }
        for bytes in saved(&text.replace("G, 0", "H, 0")) {
            assert_error(paint(&[("a.frag", bytes)]), "\n  6 | gl_FragColor = vec4(0, H, 0, 1);");
        }
        let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_error(paint(&[("a.frag", unmarked)]), "save the file as UTF-8");
    }

    #[test]
    fn an_error_names_the_included_file_or_the_line_after_it() {
        let main = "#include \"b c.glsl\"\nvoid main() { oops; }";
        let broken = paint(&[("a.frag", main), ("b c.glsl", "\n\nvoid f() { typo; }")]);
        let message = broken.unwrap_err().to_string();
        assert!(message.starts_with("b c.glsl:3: "), "{message}");
        assert!(message.contains("3 | void f() { typo; }\na.frag:2: "), "{message}");
    }

    #[test]
    fn a_missing_include_matters_only_if_it_is_reached() {
        let skipped = format!("#if 0\n#include \"gone\"\n#endif\n// #include \"too\"\n{GREEN_100}");
        assert_eq!(paint(&[("a.frag", skipped)]).unwrap(), GREEN);
        let message = paint(&[("a.frag", "\n#include \"gone\"")]).unwrap_err().to_string();
        assert!(
            message.starts_with("a.frag:2: cannot include ") && message.contains("gone: "),
            "{message}"
        );
    }

    #[test]
    fn a_cycle_is_spelled_out_unless_a_guard_ends_it() {
        let a = ("a", "#include \"b\"");
        assert_error(
            paint(&[a, ("b", "#include \"c\""), ("c", "#include \"./b\"")]),
            "cycle: b -> c -> b",
        );
        assert_error(paint(&[("b", a.1)]), "cycle: b -> b");
        let guarded = format!("#ifndef A\n#define A\n#include \"b\"\n{GREEN_100}\n#endif");
        assert_eq!(paint(&[("a", &*guarded), ("b", "#include \"a\"")]).unwrap(), GREEN);
    }

    #[test]
    fn includes_are_limited_in_depth_number_and_size() {
        let once = |next| format!("#include \"{next}\"\n");
        assert_eq!(paint(&chain(32, once, GREEN_100)).unwrap(), GREEN);
        assert_error(paint(&chain(33, once, GREEN_100)), "limit of 32 includes within each other");
        assert_error(
            paint(&chain(1, |next| once(next).repeat(1025), "")),
            "limit of 1024 includes",
        );
        assert_error(
            paint(&chain(30, |next| once(next).repeat(2), "")),
            "bytes from macros and includes",
        );
        let large = |next| once(next) + &" ".repeat(600_000);
        assert_error(paint(&chain(2, large, GREEN_100)), "limit of 1048576 bytes");
        let huge = paint(&[("a.frag", vec![b' '; 3 << 20])]);
        assert!(matches!(huge, Err(Error::Limit(_))), "{huge:?}");
    }
}
