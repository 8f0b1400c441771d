// The same scenes in three.js: one batch of fat lines, or a sprite with a canvas for each label.

let THREE, LineSegments2, LineSegmentsGeometry, LineMaterial;
export async function load_three() {
  const root = "/node_modules/three";
  // The add-ons import three.js by its bare name.
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports: { three: `${root}/build/three.module.js` } });
  document.head.append(map);
  THREE = await import("three");
  const lines = `${root}/examples/jsm/lines`;
  ({ LineSegments2 } = await import(`${lines}/LineSegments2.js`));
  ({ LineSegmentsGeometry } = await import(`${lines}/LineSegmentsGeometry.js`));
  ({ LineMaterial } = await import(`${lines}/LineMaterial.js`));
}

export class Peer {
  constructor(width, height, samples, view, projection) {
    this.renderer = new THREE.WebGLRenderer();
    this.renderer.setSize(width, height);
    this.target = new THREE.WebGLRenderTarget(width, height, { samples, resolveDepthBuffer: false });
    this.renderer.setRenderTarget(this.target);
    this.camera = new THREE.PerspectiveCamera();
    this.camera.applyMatrix4(new THREE.Matrix4().fromArray(view).invert());
    this.camera.projectionMatrix.fromArray(projection);
    this.scene = new THREE.Scene();
    this.pixel = new Uint8Array(4);
  }

  add_segments(ends, linewidth) {
    const geometry = new LineSegmentsGeometry().setPositions(ends);
    this.positions = geometry.attributes.instanceStart.data.setUsage(THREE.DynamicDrawUsage);
    this.scene.add(new LineSegments2(geometry, new LineMaterial({ linewidth })));
  }

  add_labels(positions, texts, size) {
    const font = `${size}px "DejaVu Sans Mono", monospace`;
    const advance = 0.61 * size;
    const lineHeight = 1.2 * size;
    // A sprite of this scale covers one pixel. Element 5 is the projection's vertical scale.
    const pixel = 2 / this.target.height / this.camera.projectionMatrix.elements[5];
    texts.forEach((text, index) => {
      const canvas = new OffscreenCanvas(Math.ceil(advance * text.length), Math.ceil(lineHeight));
      const context = canvas.getContext("2d", { willReadFrequently: true });
      Object.assign(context, { font, fillStyle: "white", textBaseline: "top" });
      context.fillText(text, 0, 2);
      const map = new THREE.CanvasTexture(canvas);
      Object.assign(map, { generateMipmaps: false, minFilter: THREE.LinearFilter });
      const material = new THREE.SpriteMaterial({ map, sizeAttenuation: false, depthTest: false });
      const sprite = new THREE.Sprite(material);
      sprite.position.fromArray(positions, 3 * index);
      sprite.scale.set(canvas.width * pixel, canvas.height * pixel, 1);
      sprite.center.set(0, 1);
      this.scene.add(sprite);
    });
  }

  frame() {
    if (this.positions) this.positions.needsUpdate = true;
    this.renderer.render(this.scene, this.camera);
    this.renderer.readRenderTargetPixels(this.target, 0, 0, 1, 1, this.pixel);
  }

  picture() {
    const { width, height } = this.target;
    const pixels = new Uint8Array(4 * width * height);
    this.renderer.readRenderTargetPixels(this.target, 0, 0, width, height, pixels);
    return pixels;
  }

  release() {
    this.renderer.forceContextLoss();
  }
}
