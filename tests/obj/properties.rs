//! Property tests on seeded random files: their spelling and the number of threads do not matter,
//! and no file causes a panic.

use std::collections::HashSet;

use fastrand::Rng;
use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{assert_valid, parse, parse_on, warnings};

/// Attributes in the order `v`, `vt`, `vn`, and faces whose corners index them from 0.
struct Model {
    attributes: [Vec<Vec<f64>>; 3],
    faces: Vec<Face>,
}

struct Face {
    material: u8,
    corners: Vec<[Option<usize>; 3]>,
}

impl Model {
    fn random(random: &mut Rng, size: usize) -> Self {
        let mut list = |width: usize| -> Vec<Vec<f64>> {
            let mut number =
                || f64::from(random.i32(1..2_000_000)) / [1e2, -1e4, 1e6, -1e8][random.usize(..4)];
            (0..size).map(|_| (0..width).map(|_| number()).collect()).collect()
        };
        let attributes = [list(3), list(2), list(3)];
        let mut face = |at: usize| {
            let has = [true, random.bool(), random.u8(..4) != 0];
            let same = random.bool();
            let corners = (0..[3, 3, 3, 4, 4, 5, 8][random.usize(..7)]).map(|corner| {
                let position = (at + corner) % size;
                has.map(|has| {
                    has.then(|| if same { position } else { (at + random.usize(..9)) % size })
                })
            });
            Face { corners: corners.collect(), material: (at / 7 % 3) as u8 }
        };
        Self { faces: (0..size).map(&mut face).collect(), attributes }
    }

    /// Writes the model with an unusual spelling in one of every `oddity_interval` places on
    /// average, or with none if that is 0.
    fn write(&self, random: &mut Rng, oddity_interval: u32) -> Vec<u8> {
        let mut writer = Writer { random, oddity_interval, text: String::new(), defined: [0; 3] };
        let is_interleaved = writer.is_odd();
        if !writer.is_odd() && !is_interleaved {
            (0..3).for_each(|kind| writer.define(self, kind, usize::MAX));
        }
        let mut material = None;
        for face in &self.faces {
            for (kind, index) in face.corners.iter().flat_map(|corner| corner.iter().enumerate()) {
                if let (Some(index), true) = (index, is_interleaved) {
                    writer.define(self, kind, index + 1);
                }
            }
            if material.replace(face.material) != Some(face.material) || writer.is_odd() {
                writer.line("usemtl", &[format!("größe{}", face.material)]);
            }
            let corners: Vec<_> = face.corners.iter().map(|corner| writer.corner(corner)).collect();
            writer.line("f", &corners);
        }
        (0..3).for_each(|kind| writer.define(self, kind, usize::MAX));

        let marked = format!("\u{FEFF}{}", writer.text);
        match writer.pick(&["UTF-8", "marked", "UTF-16LE", "UTF-16BE", "unended"]) {
            "marked" => marked.into(),
            "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "unended" => writer.text.trim_end().into(),
            _ => writer.text.into(),
        }
    }
}

struct Writer<'a> {
    random: &'a mut Rng,
    oddity_interval: u32,
    text: String,
    defined: [usize; 3],
}

impl Writer<'_> {
    fn is_odd(&mut self) -> bool {
        self.oddity_interval != 0 && self.random.u32(..self.oddity_interval) == 0
    }

    /// The first choice is the plain one.
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[if self.is_odd() { self.random.usize(..choices.len()) } else { 0 }]
    }

    fn add(&mut self, choices: &[&'static str]) {
        let choice = self.pick(choices);
        self.text += choice;
    }

    fn line(&mut self, keyword: &str, words: &[String]) {
        self.add(&["", " ", "\t", "\n", "# v 1 2 3\r\n"]);
        self.text += keyword;
        for word in words {
            self.add(&[" ", "  ", "\t", "\u{A0}", " \\\n", " \\ \r\n  "]);
            self.text += word;
        }
        if keyword != "usemtl" {
            self.add(&["", " ", " # 4 5 6", "#"]);
        }
        self.add(&["\n", "\r\n", "\r"]);
    }

    /// Writes the attributes of one kind until there are `count`.
    fn define(&mut self, model: &Model, kind: usize, count: usize) {
        for numbers in model.attributes[kind].iter().take(count).skip(self.defined[kind]) {
            let mut spell = |number: &f64| match self
                .pick(&["plain", "exponent", "comma", "signed", "padded"])
            {
                "exponent" => format!("{number:E}"),
                "comma" => number.to_string().replace('.', ","),
                "signed" => format!("{number:+}").replace("-0.", "-."),
                "padded" => format!("{number:.20}"),
                _ => number.to_string(),
            };
            let words: Vec<_> = numbers.iter().map(&mut spell).collect();
            self.line(["v", "vt", "vn"][kind], &words);
            self.defined[kind] += 1;
        }
    }

    fn corner(&mut self, corner: &[Option<usize>; 3]) -> String {
        let indices = [0, 1, 2].map(|kind| match corner[kind] {
            Some(index) if index < self.defined[kind] && self.is_odd() => {
                format!("-{}", self.defined[kind] - index)
            }
            Some(index) => format!("{}{}", self.pick(&["", "+", "00000"]), index + 1),
            None => String::new(),
        });
        let text = indices.join("/");
        if self.is_odd() { text } else { text.trim_end_matches('/').into() }
    }
}

#[test]
fn a_model_loads_the_same_however_it_is_written() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let model = Model::random(random, 30);
        let plain = parse(model.write(random, 0));
        assert_valid(&plain);
        for oddity_interval in [1, 2, 20] {
            let odd = parse(model.write(random, oddity_interval));
            assert!(odd.parts == plain.parts, "seed {seed}: {}", warnings(&odd));
            assert_eq!(odd.materials, plain.materials);
        }
    }
}

#[test]
fn every_triangle_has_its_files_values_and_no_vertex_comes_twice() {
    let random = &mut Rng::with_seed(0);
    let mut model = Model::random(random, 600);
    model
        .faces
        .retain(|face| face.corners.len() == 3 && face.corners[0].iter().all(Option::is_some));
    let obj = parse(model.write(random, 0));
    for part in &obj.parts {
        let name = &obj.materials[part.material.unwrap()].name;
        let faces = model.faces.iter().filter(|face| name.ends_with(&face.material.to_string()));
        let corners: Vec<_> = faces.flat_map(|face| &face.corners).collect();
        let Geometry { positions, uvs, normals, indices, .. } = &part.geometry;
        assert_eq!(
            (indices.len(), positions.len()),
            (corners.len(), HashSet::<_>::from_iter(&corners).len())
        );
        for (&index, corner) in indices.iter().zip(corners) {
            let [position, uv, normal] = [0, 1, 2].map(|kind| {
                model.attributes[kind][corner[kind].unwrap()]
                    .iter()
                    .map(|&value| value as f32)
                    .collect::<Vec<_>>()
            });
            assert_eq!(positions[index as usize], Vec3::from_slice(&position));
            assert_eq!(uvs[index as usize], Vec2::from_slice(&uv));
            assert!(
                normals[index as usize].abs_diff_eq(Vec3::from_slice(&normal).normalize(), 1e-3)
            );
        }
    }
}

#[test]
fn a_large_model_loads_the_same_on_one_thread_or_many() {
    let random = &mut Rng::with_seed(1);
    let model = Model::random(random, 12_000);
    let plain = parse_on(1, &model.write(random, 0)).unwrap();
    for oddity_interval in [0, 1, 1, 2, 2, 50] {
        let text = model.write(random, oddity_interval);
        assert!(text.len() > 1 << 20);
        let one = parse_on(1, &text).unwrap();
        assert!(one.parts == plain.parts);
        assert!([2, 5].iter().all(|&threads| parse_on(threads, &text).unwrap() == one));
    }
}

#[test]
fn the_first_error_is_reported_on_one_thread_or_many() {
    for ending in ["\n", "\r\n", "\r"] {
        let good = format!("v 0.5 0.5 0.5{ending}").repeat(70_001);
        let text = format!("{good}v x{ending}{good}v y{ending}{good}");
        for threads in [1, 2, 5] {
            let error = parse_on(threads, text.as_bytes()).unwrap_err();
            assert_eq!(error.to_string(), "model.obj:70002: `x` is not a number");
        }
    }
}

#[test]
fn mutated_files_give_an_error_or_a_valid_model() {
    let pieces = [
        "\n",
        " ",
        "/",
        "-",
        "\\\n",
        "#",
        "0",
        "e99",
        "e-44",
        "\0",
        "é",
        "99999999999",
        "-2147483648",
        " nan",
        "\ns off\n",
        "\ns 2\n",
        "\nl 1 2\n",
        "\np 1\n",
        "\no a\n",
        "\ng b\n",
        " 1 1 1",
        "\nf\n",
        " -s ",
        "\"",
        "..",
    ];
    let library =
        "newmtl größe0\nKd 1 0.5 0\nd 0.5\nmap_Kd -s 1 2 -clamp on a b.png -bm 2\nbump ..\\c.png\n";
    let mut loaded = 0;
    for seed in 0..4000 {
        let random = &mut Rng::with_seed(seed);
        let model = [&b"mtllib a.mtl\n"[..], &Model::random(random, 9).write(random, 0)].concat();
        let [model, library] = [model, library.into()].map(|mut bytes| {
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..bytes.len());
                let end = (at + random.usize(..4)).min(bytes.len());
                match random.u8(..4) {
                    0 => bytes[at] = random.u8(..),
                    _ => drop(bytes.splice(at..end, pieces[random.usize(..pieces.len())].bytes())),
                }
            }
            bytes
        });
        match Obj::from_bytes_with(&model, LoadOptions::default(), |_| Some(library.clone())) {
            Ok(obj) => {
                assert_valid(&obj);
                loaded += 1;
            }
            Err(error) => {
                assert!(matches!(error, Error::Parse { line: 1.., .. }), "seed {seed}: {error}")
            }
        }
    }
    assert!(loaded > 400, "only {loaded} mutants got past the parser");
}
