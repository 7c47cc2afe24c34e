// Steps a tank of water in liquidfun-wasm. race.py describes the exchange on stdin and stdout.
const fs = require("fs");
const factory = require("liquidfun-wasm");

const job = JSON.parse(process.argv[2]);
const wasmBinary = fs.readFileSync(require.resolve("liquidfun-wasm/dist/umd/Box2D.simd.wasm"));

function cpuSeconds() {
  const used = process.cpuUsage();
  return (used.user + used.system) / 1e6;
}

function makeTank(b2) {
  const world = new b2.b2World(new b2.b2Vec2(0, -job.gravity));
  const ground = world.CreateBody(new b2.b2BodyDef());
  // LiquidFun's particles rest a whole spacing from a wall, so its walls stand half a spacing further out.
  const [x, y] = job.size.map((side) => side / 2);
  const out = 0.5 + job.spacing / 2;
  for (const wall of [[0.5, y + 1, -out, y], [0.5, y + 1, 2 * x + out, y],
                      [x + 1, 0.5, x, -out], [x + 1, 0.5, x, 2 * y + out]]) {
    const shape = new b2.b2PolygonShape();
    shape.SetAsBox(wall[0], wall[1], new b2.b2Vec2(wall[2], wall[3]), 0);
    ground.CreateFixture(shape, 0);
  }
  const definition = new b2.b2ParticleSystemDef();
  definition.radius = job.spacing / 1.5; // they rest three quarters of a diameter apart
  const water = world.CreateParticleSystem(definition);
  const particle = new b2.b2ParticleDef();
  for (let column = 0; column < job.lattice[0]; column++) {
    for (let row = 0; row < job.lattice[1]; row++) {
      particle.position.Set((column + 0.5) * job.spacing, (row + 0.5) * job.spacing);
      water.CreateParticle(particle);
    }
  }
  return [world, water];
}

factory({ wasmBinary }).then((b2) => {
  // A first tank gives V8 the time to optimise, as ours is given the time to compile.
  const [warmUp] = makeTank(b2);
  const iterations = job.iterations ?? warmUp.CalculateReasonableParticleIterations(job.step);
  for (let step = 0; step < 5; step++) warmUp.Step(job.step, 1, 1, iterations);
  const [world, water] = makeTank(b2);
  process.stdin.on("data", () => {
    const [cpu, wall] = [cpuSeconds(), performance.now()];
    world.Step(job.step, 1, 1, iterations);
    const times = [cpuSeconds() - cpu, (performance.now() - wall) / 1000];
    const first = b2.getPointer(water.GetPositionBuffer()) / 4;
    const points = b2.HEAPF32.subarray(first, first + 2 * water.GetParticleCount());
    process.stdout.write(JSON.stringify([...times, ...points]) + "\n");
  });
});
