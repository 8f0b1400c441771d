//! Loading the textures of all materials, each image once.

use futures_util::{StreamExt, stream};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::images::{self, Role, Texels};
use crate::obj::{Map, Material, Progress, Warning};
use crate::{Context, Error, Result, Texture, TextureFormat, TextureOptions, Wrap, background};

/// How many images are fetched and decoded at a time, which bounds the memory that they take.
const AT_ONCE: usize = 6;

/// The uniforms that take each of a material's maps, and its scale and offset.
pub(super) const UNIFORMS: [[&str; 2]; 5] = [
    ["u_diffuseMap", "u_diffuseUv"],
    ["u_specularMap", "u_specularUv"],
    ["u_emissiveMap", "u_emissiveUv"],
    ["u_normalMap", "u_normalUv"],
    ["u_alphaMap", "u_alphaUv"],
];
const NORMAL: usize = 3;
const ALPHA: usize = 4;

/// A map on the GPU.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub texture: Texture,
    /// The scale in x and y, and the offset in z and w.
    pub placement: Vec4,
    has_alpha: bool,
    is_cut_out: bool,
}

/// The maps of one material, in the order of [`UNIFORMS`]. One that it lacks changes nothing.
#[derive(Clone, Debug)]
pub(super) struct Layers(pub [Layer; 5]);

impl Layers {
    pub fn has_alpha(&self) -> bool {
        self.0[ALPHA].has_alpha
    }
}

#[derive(Debug)]
pub(super) struct Maps {
    of_materials: Vec<Layers>,
    blank: Layers,
}

impl Maps {
    /// A map that cannot be loaded is taken out of its material, with a warning.
    pub async fn load(
        gl: &Context,
        materials: &mut [Material],
        warnings: &mut Vec<Warning>,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut jobs, mut known) = (Vec::new(), FxHashMap::default());
        let mut job_of = |(map, role): (&Map, Role)| {
            *known.entry((map.path.clone(), role, map.clamp)).or_insert_with(|| {
                jobs.push((map.clone(), role));
                jobs.len() - 1
            })
        };
        let wanted: Vec<_> = (materials.iter())
            .map(|material| uses(material).map(|it| it.map(|it| (job_of(it), placement(it.0)))))
            .collect();

        let mut loaded = Vec::new();
        let mut loads = stream::iter(&jobs).map(|job| load(gl, &job.0, job.1)).buffered(AT_ONCE);
        while let Some(outcome) = loads.next().await {
            let warn = |error: &Error| warnings.push(left_out(&jobs[loaded.len()].0, error));
            let layer = outcome.inspect_err(warn).ok();
            loaded.push(layer);
            progress.set(loaded.len() as f32 / jobs.len() as f32);
        }

        let blank = blank(gl)?;
        let of_materials = materials.iter_mut().zip(wanted).map(|(material, wanted)| {
            let found = wanted.map(|wanted| {
                let (job, placement) = wanted?;
                Some(Layer { placement, ..loaded[job].clone()? })
            });
            forget_missing(material, found.each_ref().map(Option::is_none));
            let layer = |slot: usize| match slot {
                // Games keep other things in a diffuse image's alpha, so it counts only if it must.
                ALPHA => found[ALPHA].as_ref().or(found[0].as_ref().filter(|it| it.is_cut_out)),
                _ => found[slot].as_ref(),
            };
            Layers(std::array::from_fn(|slot| layer(slot).unwrap_or(&blank.0[slot]).clone()))
        });
        Ok(Self { of_materials: of_materials.collect(), blank })
    }

    pub fn of(&self, material: Option<usize>) -> &Layers {
        material.map_or(&self.blank, |index| &self.of_materials[index])
    }
}

/// A material's maps, in the order of [`UNIFORMS`].
fn uses(material: &Material) -> [Option<(&Map, Role)>; 5] {
    let Material { diffuse_map, specular_map, emissive_map, normal_map, alpha_map, .. } = material;
    let [diffuse, specular, emissive] =
        [diffuse_map, specular_map, emissive_map].map(|map| Some((map.as_ref()?, Role::Color)));
    let normal = normal_map.as_ref().map(|map| (map, Role::Normal(map.channel)));
    let alpha = alpha_map.as_ref().map(|map| match diffuse {
        // Naming the diffuse image again means its alpha, even if it has none.
        Some((diffuse, _)) if diffuse.path == map.path && map.channel.is_none() => {
            (map, Role::Color)
        }
        _ => (map, Role::Alpha(map.channel)),
    });
    [diffuse, specular, emissive, normal, alpha]
}

fn placement(map: &Map) -> Vec4 {
    (map.scale, map.offset).into()
}

/// Does what the OBJ loader does for a file that it cannot find.
fn forget_missing(material: &mut Material, is_missing: [bool; 5]) {
    let [diffuse, specular, emissive, normal, alpha] = is_missing;
    material.diffuse_map.take_if(|_| diffuse);
    material.normal_map.take_if(|_| normal);
    material.alpha_map.take_if(|_| alpha);
    if material.specular_map.take_if(|_| specular).is_some() {
        material.specular = Vec3::ZERO;
    }
    if material.emissive_map.take_if(|_| emissive).is_some() {
        material.emissive = Vec3::ZERO;
    }
}

async fn load(gl: &Context, map: &Map, role: Role) -> Result<Layer> {
    let (bytes, repeats) = (map.load().await?, !map.clamp);
    let max_side = gl.capabilities().max_texture_size;
    let Texels { image, has_alpha, is_cut_out } =
        background(move || images::prepare(&bytes, role, repeats, max_side)).await?;
    let wrap = [if repeats { Wrap::Repeat } else { Wrap::Clamp }; 3];
    let texture = Texture::from_image(gl, image, TextureOptions { wrap, ..Default::default() })?;
    Ok(Layer { texture, placement: placement(map), has_alpha, is_cut_out })
}

fn left_out(map: &Map, error: &Error) -> Warning {
    let cause = match error {
        Error::File { source, .. } => source.to_string(),
        other => other.to_string(),
    };
    map.warning(&format!("cannot be loaded ({}); it is left out", cause.trim_end_matches('.')))
}

fn blank(gl: &Context) -> Result<Layers> {
    let layer = |texel: [u8; 4]| -> Result<Layer> {
        let options = TextureOptions::default();
        let texture = Texture::from_pixels(gl, (1, 1), TextureFormat::Rgba8, &texel, options)?;
        Ok(Layer {
            texture,
            placement: Vec4::new(1.0, 1.0, 0.0, 0.0),
            has_alpha: false,
            is_cut_out: false,
        })
    };
    let (white, flat) = (layer([255; 4])?, layer([128, 128, 255, 255])?);
    Ok(Layers(std::array::from_fn(|slot| if slot == NORMAL { &flat } else { &white }.clone())))
}
