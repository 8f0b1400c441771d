//! The draw loop: set three uniforms and draw, once for each object.

use std::rc::Rc;

use mini3d::prelude::*;

use crate::host;
use crate::ours::Ours;
use crate::raw::RawLoop;
use crate::scene::{Recipe, Scene, small_shapes};
use crate::timing::{Timed, race, row};

/// A way to draw a scene. Its work is one frame.
pub trait Contender: Timed {
    /// The last frame as RGBA, bottom row first.
    fn picture(&mut self) -> Result<Vec<u8>>;
}

pub type Named = (&'static str, Box<dyn Contender>);

pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    let scenes = scenes()?;
    host::print("\n| Frame | mini3d, ms | Others, ms, and × mini3d's |\n|---|---|---|");
    for (name, scene) in scenes.into_iter().filter(|(name, _)| wanted(name)) {
        let (names, mut contenders): (Vec<_>, Vec<_>) = contenders(scene)?.into_iter().unzip();
        let mut timed: Vec<_> =
            contenders.iter_mut().map(|it| &mut **it as &mut dyn Timed).collect();
        let times = race(&mut timed)?;
        host::print(&row(&name, &names, &times));
        check_pictures(&names, &mut contenders)?;
        // Each frees its objects in its own context.
        contenders.into_iter().try_for_each(|mut contender| contender.enter())?;
    }
    Ok(())
}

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
    add(
        "Other: 2,000 with 3 shaders, 50 at a time",
        Recipe { shaders: 3, shader_run: 50, ..some },
        &mixed,
    );
    add("Other: 2,000 with a depth pass", Recipe { depth_pass: true, ..some }, &mixed);
    add(
        "Other: 1,000 large quads of 8 textures",
        Recipe { textures: 8, ..Recipe::of(1000) },
        &[quad(20.0)?],
    );
    add("Unmergeable: 2,000 with 3 shaders in turn", Recipe { shaders: 3, ..some }, &mixed);

    for count in [100, 20, 1] {
        add(&format!("Few: {count} of 20 meshes"), Recipe::of(count), &mixed);
    }
    for (count, rings) in [(1000, 4), (400, 8), (100, 16), (30, 32)] {
        let spheres = [
            Geometry::sphere(1.0, [2 * rings, rings])?,
            Geometry::sphere(0.8, [2 * rings, rings])?,
        ];
        let triangles = spheres[0].indices.len() / 3;
        add(
            &format!("Large: {count} of 2 spheres of {triangles} triangles"),
            Recipe::of(count),
            &spheres,
        );
    }
    Ok(scenes)
}

fn contenders(scene: Scene) -> Result<Vec<Named>> {
    let scene = Rc::new(scene);
    let mut all: Vec<Named> = vec![
        ("mini3d", Box::new(Ours::new(scene.clone())?)),
        ("raw glow", Box::new(RawLoop::new(scene.clone(), false)?)),
    ];
    if scene.is_simple() {
        all.push(("instanced by hand", Box::new(RawLoop::new(scene.clone(), true)?)));
    }
    all.extend(host::peers(&scene)?);
    Ok(all)
}

/// Peers choose their own depth formats, so a few pixels where objects cut each other may differ.
fn check_pictures(names: &[&str], contenders: &mut [Box<dyn Contender>]) -> Result<()> {
    let mut ours = None;
    for (name, contender) in names.iter().zip(contenders) {
        contender.enter()?;
        let picture = contender.picture()?;
        let ours: &Vec<u8> = ours.get_or_insert_with(|| picture.clone());
        let lit = ours.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
        let differ = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 1);
        let wrong = ours.chunks(4).zip(picture.chunks(4)).filter(differ).count();
        if picture.len() != ours.len() || wrong * 100 > lit {
            return Err(format!("{name} differs in {wrong} of {lit} lit pixels").into());
        }
    }
    Ok(())
}
