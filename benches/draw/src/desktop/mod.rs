//! The other libraries on the desktop.

#[cfg(feature = "peers")]
mod glium;
#[cfg(feature = "peers")]
mod miniquad;
#[cfg(feature = "peers")]
mod three_d;

use std::rc::Rc;

use mini3d::Result;

use crate::contender::Contender;
use crate::scene::Scene;

/// The libraries that can draw `scene`.
pub fn for_scene(scene: &Rc<Scene>) -> Result<Vec<Box<dyn Contender>>> {
    if !scene.is_simple() {
        return Ok(Vec::new());
    }
    Ok(vec![
        #[cfg(feature = "peers")]
        Box::new(miniquad::Miniquad::new(scene.clone())?),
        #[cfg(feature = "peers")]
        Box::new(glium::Glium::new(scene.clone())?),
        #[cfg(feature = "peers")]
        Box::new(three_d::ThreeD::new(scene.clone())?),
    ])
}
