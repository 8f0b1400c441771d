//! Rays against models.

use mini3d::Part;
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::test;

#[test]
fn a_model_is_hit_where_its_geometry_is() {
    let gl = stage();
    let mut ring = Geometry::torus(1.0, 0.4, [31, 13]).unwrap();
    let model = Model::new(&gl, ring.clone(), matte()).unwrap();
    let scale = vec3(2.0, 1.0, 0.5);
    let transform = Transform { scale, rotation: Quat::from_rotation_x(1.0), position: Vec3::X };
    ring.transform(transform.matrix());

    let mut random = fastrand::Rng::with_seed(15);
    let mut point = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let mut hits = 0;
    for _ in 0..300 {
        let origin = point() * 4.0;
        let ray = Ray { origin, direction: (point() - origin).normalize() };
        let (found, wanted) = (model.hit(ray, transform), ring.hit(ray));
        assert_eq!(found.map(|hit| hit.triangle), wanted.map(|hit| hit.triangle));
        if let Some((found, wanted)) = found.zip(wanted) {
            assert!((found.distance - wanted.distance).abs() < 1e-4);
            assert!(found.point.abs_diff_eq(wanted.point, 1e-4));
            assert!(found.normal.abs_diff_eq(wanted.normal, 1e-3));
            hits += 1;
        }
    }
    assert!(hits > 50);
}

awaiting! {
    async fn a_list_gives_the_nearest_model_and_its_shown_part() {
        let gl = stage();
        let part = |name: &str, size| Part { name: name.into(), ..Geometry::cube(size).into() };
        let data = ModelData::from_parts(vec![part("core", 1.0), part("shell", 2.0)], Vec::new());
        let mut model = built(&gl, data).await;
        let pick = |model: &Model| {
            let mut list = DrawList::new();
            list.extend([-9.0, -5.0, -7.0, 5.0].map(|z| model.at(Transform::at(Vec3::Z * z))));
            let hit = list.hit(Ray { origin: Vec3::ZERO, direction: Vec3::NEG_Z });
            hit.map(|(index, hit)| (index, hit.part, hit.distance))
        };
        assert_eq!(pick(&model), Some((1, 1, 4.0)));
        model.show_parts(|part| part.name == "core");
        assert_eq!(pick(&model), Some((1, 0, 4.5)));
        model.show_parts(|_| false);
        assert_eq!(pick(&model), None);
    }
}
