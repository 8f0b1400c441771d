//! The draw loop: set three uniforms and draw, once for each object.

use std::rc::Rc;

use mini3d::prelude::*;

use crate::host;
use crate::ours::Ours;
use crate::raw::RawLoop;
use crate::scene::{Alternate, Scene};
use crate::timing::{Timed, race, row};

/// A way to draw a scene. Its work is one frame.
pub trait Contender: Timed {
    /// The last frame as RGBA, bottom row first.
    fn picture(&mut self) -> Result<Vec<u8>>;
}

pub type Named = (&'static str, Box<dyn Contender>);

pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    let cube = Geometry::cube(1.0);
    let mut scenes = Vec::new();
    for count in [10_000, 100, 10, 1] {
        scenes.push((format!("{count} cubes"), Scene::new(count, &cube, Alternate::Nothing)));
    }
    for what in [Alternate::Meshes, Alternate::Shaders, Alternate::Textures] {
        let name = format!("{what:?} alternating, 2000 draws");
        scenes.push((name, Scene::new(2000, &cube, what)));
    }
    let quad = Geometry::plane(Vec2::splat(10.0), [1, 1])?;
    scenes.push(("1000 large quads".into(), Scene::new(1000, &quad, Alternate::Nothing)));
    for (count, rings) in [(1000, 4), (400, 8), (100, 16), (30, 32)] {
        let sphere = Geometry::sphere(1.0, [2 * rings, rings])?;
        let name = format!("{count} spheres of {} triangles", sphere.indices.len() / 3);
        scenes.push((name, Scene::new(count, &sphere, Alternate::Nothing)));
    }

    host::print("\n| Frame | mini3d, ms | Others, ms (× mini3d's) |\n|---|---|---|");
    for (name, scene) in scenes.into_iter().filter(|(name, _)| wanted(name)) {
        let (names, mut contenders): (Vec<_>, Vec<_>) = contenders(scene)?.into_iter().unzip();
        let mut timed: Vec<_> =
            contenders.iter_mut().map(|it| &mut **it as &mut dyn Timed).collect();
        let times = race(&mut timed)?;
        check_pictures(&names, &mut contenders)?;
        host::print(&row(&name, &names, &times));
        // Each frees its objects in its own context.
        contenders.into_iter().try_for_each(|mut contender| contender.enter())?;
    }
    Ok(())
}

fn contenders(scene: Scene) -> Result<Vec<Named>> {
    let scene = Rc::new(scene);
    let mut all: Vec<Named> = vec![
        ("mini3d", Box::new(Ours::new(scene.clone(), true)?)),
        ("raw glow", Box::new(RawLoop::new(scene.clone(), false)?)),
    ];
    if scene.alternate == Alternate::Nothing {
        all.push(("unmerged", Box::new(Ours::new(scene.clone(), false)?)));
        all.push(("instanced by hand", Box::new(RawLoop::new(scene.clone(), true)?)));
        all.extend(host::peers(&scene)?);
    }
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
        if picture.len() != ours.len() || wrong * 100 >= lit {
            return Err(format!("{name} differs in {wrong} of {lit} lit pixels").into());
        }
    }
    Ok(())
}
