// three.js, used as its manual shows: a clone for each object, and a mixer for each character.

let THREE, GLTFLoader, SkeletonUtils;

async function loadThree() {
  // Its add-ons import it by its bare name.
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports: { three: "/node_modules/three/build/three.module.js" } });
  document.head.append(map);
  THREE = await import("/node_modules/three/build/three.module.js");
  ({ GLTFLoader } = await import("/node_modules/three/examples/jsm/loaders/GLTFLoader.js"));
  SkeletonUtils = await import("/node_modules/three/examples/jsm/utils/SkeletonUtils.js");
}

export const blob_url = bytes => URL.createObjectURL(new Blob([bytes]));

export async function new_view(width, height, cameraNumbers, sunDirection) {
  if (!THREE) await loadThree();
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(width, height);
  renderer.toneMapping = THREE.NeutralToneMapping;

  const [x, y, z, qx, qy, qz, qw, near, far] = cameraNumbers;
  const camera = new THREE.PerspectiveCamera(45, width / height, near, far);
  camera.position.set(x, y, z);
  camera.quaternion.set(qx, qy, qz, qw);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.fromArray(sunDirection);
  const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0x99bbff, 0x665544, 1.5));

  const load = url => new GLTFLoader().loadAsync(url);
  const objects = [];
  const mixers = [];
  const view = {
    async load_and_draw(url) {
      scene.add((await load(url)).scene);
      renderer.render(scene, camera);
    },

    async add_objects(floorUrl, urls, positions, shadowResolution) {
      const files = await Promise.all(urls.map(load));
      for (let index = 0; index < positions.length / 3; index++) {
        const file = files[index % files.length];
        const object = SkeletonUtils.clone(file.scene);
        object.position.fromArray(positions, index * 3);
        object.traverse(node => (node.castShadow = node.receiveShadow = true));
        objects.push(object);
        if (file.animations.length > 0) {
          const mixer = new THREE.AnimationMixer(object);
          mixer.clipAction(file.animations[0]).play();
          mixer.update(index * 0.1);
          mixers.push(mixer);
        }
      }
      const floor = (await load(floorUrl)).scene;
      floor.traverse(node => (node.receiveShadow = true));
      scene.add(floor, ...objects);

      // The shadow map covers a sphere around the grid, whose first object is in a corner.
      const radius = objects[0].position.length() + 2;
      renderer.shadowMap.enabled = true;
      sun.castShadow = true;
      sun.position.setLength(radius + 1);
      sun.shadow.mapSize.setScalar(shadowResolution);
      const box = { left: -radius, right: radius, bottom: -radius, top: radius, far: 2 * radius + 2 };
      Object.assign(sun.shadow.camera, box);
    },

    frame(time) {
      mixers.forEach(mixer => mixer.update(1 / 60));
      objects.forEach((object, index) => (object.rotation.y = time + index));
      renderer.render(scene, camera);
    },

    // `finish` returns at once in a browser, but reading a pixel cannot.
    wait() {
      const gl = renderer.getContext();
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    },

    release: () => renderer.forceContextLoss(),
  };
  view.wait();
  return view;
}
