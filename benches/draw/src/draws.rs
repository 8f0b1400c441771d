//! The draw loop: set three uniforms and draw, once for each object.

use std::rc::Rc;

use bench_common::{Filter, report};
use mini3d::prelude::*;

use crate::contender::Contender;
use crate::ours::Ours;
use crate::peers;
use crate::raw_loop::{Method, RawLoop};
use crate::scene::{Recipe, Scene, small_shapes};
use crate::timing::{Timed, race, table_row};

pub fn run(filter: &Filter) -> Result<()> {
    report!("\n| Frame | mini3d, ms | Others, ms, and × mini3d's |\n|---|---|---|");
    for (title, scene) in scenes()? {
        if filter.matches(&title) {
            compare(&title, scene)?;
        }
    }
    Ok(())
}

fn compare(title: &str, scene: Scene) -> Result<()> {
    let mut contenders = contenders(scene)?;
    let mut names = Vec::new();
    let mut timed: Vec<&mut dyn Timed> = Vec::new();
    for contender in &mut contenders {
        names.push(contender.name());
        timed.push(contender.as_mut());
    }
    report!("{}", table_row(title, &names, &race(&mut timed)?));
    check_pictures(&mut contenders)?;

    // A contender deletes its GL objects in whichever context is current.
    for mut contender in contenders {
        contender.make_current()?;
        drop(contender);
    }
    Ok(())
}

/// All scenes, with their titles.
fn scenes() -> Result<Vec<(String, Scene)>> {
    let cube = [Geometry::cube(1.0)];
    let mixed = small_shapes()?;
    let quad = |side| Geometry::plane(Vec2::splat(side), [1, 1]);
    let mut scenes = Vec::new();
    let mut add = |name: &str, recipe, shapes: &[Geometry]| {
        scenes.push((name.to_owned(), Scene::new(recipe, shapes)));
    };

    let many = Recipe::of(10_000);
    add("Many: 10,000 of one cube", many, &cube);
    add("Many: 10,000 of 20 meshes", many, &mixed);
    add("Many: 10,000 of 20 meshes and 8 textures", Recipe { textures: 8, ..many }, &mixed);

    let some = Recipe::of(2000);
    let sprites = Recipe { textures: 4, blended: true, ..some };
    add("Other: 2,000 blended sprites of 4 textures", sprites, &[quad(3.0)?]);
    add("Other: 2,000 of 20 meshes and 20 textures", Recipe { textures: 20, ..some }, &mixed);
    let shader_runs = Recipe { shaders: 3, shader_run: 50, ..some };
    add("Other: 2,000 with 3 shaders, 50 at a time", shader_runs, &mixed);
    add("Other: 2,000 with a depth pass", Recipe { depth_pass: true, ..some }, &mixed);
    let large_quads = Recipe { textures: 8, ..Recipe::of(1000) };
    add("Other: 1,000 large quads of 8 textures", large_quads, &[quad(20.0)?]);
    add("Unmergeable: 2,000 with 3 shaders in turn", Recipe { shaders: 3, ..some }, &mixed);

    for count in [100, 20, 1] {
        add(&format!("Few: {count} of 20 meshes"), Recipe::of(count), &mixed);
    }
    for (count, rings) in [(1000, 4), (400, 8), (100, 16), (30, 32)] {
        let segments = [2 * rings, rings];
        let spheres = [Geometry::sphere(1.0, segments)?, Geometry::sphere(0.8, segments)?];
        let triangles = spheres[0].indices.len() / 3;
        let title = format!("Large: {count} of 2 spheres of {triangles} triangles");
        add(&title, Recipe::of(count), &spheres);
    }
    Ok(scenes)
}

/// mini3d comes first.
fn contenders(scene: Scene) -> Result<Vec<Box<dyn Contender>>> {
    let scene = Rc::new(scene);
    let mut contenders: Vec<Box<dyn Contender>> = vec![
        Box::new(Ours::new(scene.clone())?),
        Box::new(RawLoop::new(scene.clone(), Method::DrawPerObject)?),
    ];
    if scene.is_simple() {
        contenders.push(Box::new(RawLoop::new(scene.clone(), Method::Instanced)?));
    }
    contenders.extend(peers::for_scene(&scene)?);
    Ok(contenders)
}

/// Fails if a peer's picture differs from mini3d's in more than 1% of the lit pixels.
///
/// Peers choose their own depth formats, so a few pixels differ where objects intersect.
fn check_pictures(contenders: &mut [Box<dyn Contender>]) -> Result<()> {
    // This makes Mesa draw nothing, so that only the CPU's work is timed.
    if std::env::var_os("GALLIUM_NOOP").is_some() {
        return Ok(());
    }
    let (ours, peers) = contenders.split_first_mut().ok_or("there are no contenders")?;
    ours.make_current()?;
    let expected = ours.picture()?;
    let lit = expected.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
    for peer in peers {
        peer.make_current()?;
        let picture = peer.picture()?;
        let pixel_pairs = expected.chunks(4).zip(picture.chunks(4));
        let wrong = pixel_pairs.filter(|(a, b)| differ_beyond_rounding(a, b)).count();
        if picture.len() != expected.len() || wrong * 100 > lit {
            return Err(format!("{} differs in {wrong} of {lit} lit pixels", peer.name()).into());
        }
    }
    Ok(())
}

fn differ_beyond_rounding(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 1)
}
