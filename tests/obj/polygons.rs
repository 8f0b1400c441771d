//! Faces of any outline are covered exactly, by two triangles fewer than they have corners.

use std::collections::HashSet;
use std::f64::consts::TAU;

use fastrand::Rng;
use mini3d::glam::{DVec2, IVec2};
use mini3d::obj::Obj;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{area, assert_valid, parse};

fn face(outline: &[DVec2]) -> Obj {
    let positions = outline.iter().map(|point| format!("v {} {} 0\n", point.x, point.y));
    let corners = (1..=outline.len()).map(|index| format!(" {index}"));
    let obj = parse(positions.chain(["f".into()]).chain(corners).collect::<String>());
    assert_valid(&obj);
    assert_eq!(obj.triangles().count(), outline.len() - 2);
    obj
}

/// Overlapping or inverted triangles would add area.
#[track_caller]
fn assert_covered(outline: &[DVec2]) {
    let after = outline.iter().cycle().skip(1);
    let wanted: f64 = outline.iter().zip(after).map(|(a, b)| a.perp_dot(*b) / 2.0).sum();
    let found = area(&face(outline));
    let shown = &outline[..outline.len().min(200)];
    assert!((found / wanted.abs() - 1.0).abs() < 1e-5, "{found}, not {wanted}: {shown:?}");
}

fn polar(count: u32, mut radius: impl FnMut(u32) -> f64) -> Vec<DVec2> {
    let direction = |at: u32| DVec2::from_angle(TAU * f64::from(at) / f64::from(count));
    (0..count).map(|at| direction(at) * radius(at)).collect()
}

/// The outline of random cells that hang together. It runs between cells wherever they were not
/// joined, which makes slits, bridges to holes and corners in line, as exporters write them.
fn maze(random: &mut Rng, tries: usize) -> Vec<DVec2> {
    let square = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
    let (mut outline, mut cells) = (square.to_vec(), HashSet::from([IVec2::ZERO]));
    for _ in 0..tries {
        let at = random.usize(..outline.len());
        let (from, to) = (outline[at], outline[(at + 1) % outline.len()]);
        let out = -(to - from).perp();
        if cells.insert(from.min(to + out)) {
            outline.splice(at + 1..at + 1, [from + out, to + out]);
        }
    }
    outline.into_iter().map(IVec2::as_dvec2).collect()
}

#[test]
fn outlines_with_holes_slits_and_repeated_corners_are_covered() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let mut outline = maze(random, seed as usize % 150);
        for _ in 0..random.usize(..3) {
            let at = random.usize(..outline.len());
            outline.insert(at, outline[at]);
        }
        if random.bool() {
            outline.reverse();
        }
        assert_covered(&outline);
    }
}

#[test]
fn a_hole_stays_open() {
    let ring = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)];
    assert_eq!(area(&face(&ring.map(|point| IVec2::from(point).as_dvec2()))), 12.0);
}

#[test]
fn a_corner_in_the_middle_of_a_side_is_kept() {
    let outline = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 1)];
    let obj = face(&outline.map(|point| IVec2::from(point).as_dvec2()));
    let mut uses = HashSet::new();
    for triangle @ [a, b, c] in obj.triangles() {
        assert!((b - a).cross(c - a).z > 0.0);
        uses.extend(triangle.map(|corner| corner.as_ivec3()));
    }
    assert_eq!(uses.len(), outline.len());
}

#[test]
fn the_largest_faces_are_covered() {
    let random = &mut Rng::with_seed(0);
    assert_covered(&polar(100_000, |_| 100.0));
    assert_covered(&polar(100_000, |at| f64::from(100 + at / 2 % 2)));
    assert_covered(&polar(20_000, |_| 1.0 + 99.0 * random.f64()));
}

#[test]
fn an_outline_that_crosses_itself_still_gives_triangles() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut point = |_| DVec2::new(random.i8(..).into(), random.i8(0..5).into());
        face(&(0..5 + seed).map(&mut point).collect::<Vec<_>>());
    }
}
