// The study's report, drawn from the same JSON that `--json` writes.
const {study, images} = data;
const {frame, ladder, counters, bvh} = study;

const pixels = size => `${size.width}\u00d7${size.height}`;
const percent = share => share == null ? null : 100 * share;
const percentText = share => share == null ? null : `${Math.round(100 * share)}%`;
const times = ratio => `${number(ratio < 10 ? +ratio.toFixed(1) : ratio)}\u00d7`;
const bytes = count => count < 1e6 ? `${number(count / 1e3)} kB` : `${number(count / 1e6)} MB`;
const percentAxis = {unit: '% of lanes active', axis: {max: 100}};

/** A series from spreads, any of which may be missing. */
function spreads(items, scale) {
  const part = key => items.map(spread => spread ? spread[key] * scale : null);
  return {data: part('median'), low: part('low'), high: part('high')};
}
const megarays = items => spreads(items.map(item => item?.rays_per_second), 1e-6);
const gain = (a, b) => a.rays_per_second.median / b.rays_per_second.median;

// A kind of ray keeps its colour throughout the page.
const allKinds = Object.keys(counters);
const kinds = allKinds.filter(kind => counters[kind].rays > 0);
const kindColour = kind => palette[allKinds.indexOf(kind)] ?? '#9aa3b5';

function overview() {
  const rays = sum(kinds.map(kind => counters[kind].rays));
  header('raylane study', study.scene.name,
      [plural(study.scene.objects, 'object'), plural(study.scene.lights, 'light'), pixels(frame.size),
       plural(frame.samples, 'sample'), `${frame.backend}, ${plural(frame.lanes, 'lane')}`,
       study.machine.processor].join(' \u00b7 '),
      [[number(ladder.at(-1).rays_per_second.median / 1e6), `Mrays/s on ${plural(frame.threads, 'thread')}`],
       [times(gain(ladder.at(-1), ladder[0])), 'the scalar reference'],
       [percentText(frame.utilisation), 'of lanes active'],
       [number(rays / frame.size.width / frame.size.height), 'rays a pixel']]);
  section(null, null, [
    card('The scene', null, element('img', {src: images.picture, alt: 'The rendered scene'})),
    card('What the figures say', null, element('ul', {}, study.findings.map(text => element('li', {}, text)))),
  ]);
}

function ladderSection() {
  const speeds = megarays(ladder);
  const sampled = ladder.filter(rung => pixels(rung.size) !== pixels(frame.size));
  const label = rung => sampled.includes(rung) ? `${rung.name} (at ${pixels(rung.size)})` : rung.name;
  const notes = ladder.map((rung, i) =>
    number(speeds.data[i]) + (i > 0 ? `  (${times(gain(rung, ladder[i - 1]))})` : ''));
  const figures = table(
      ['Rung', 'Back end', 'Traversal', 'Size', 'Runs', 'Mrays/s', 'Slowest', 'Fastest', 'Pixels that differ'],
      ladder.map((rung, i) => [rung.name, rung.backend, rung.traversal, pixels(rung.size), rung.runs,
                               speeds.data[i], speeds.low[i], speeds.high[i],
                               `${number(100 * rung.differing_pixels)}%`]));
  section('The ladder',
      'Each rung adds one idea and renders the same picture. The first is the float64 reference, so the ' +
      'step to arrays of floats also changes the precision and the intersection maths.',
      [card('Speed as each idea is added',
          'The median, with whiskers from the slowest run to the fastest; in brackets, the gain over the rung before.' +
          (sampled.length ? ' A rung too slow for the whole frame renders the same view at the size given.' : ''),
          chart({labels: ladder.map(label), unit: 'Mrays/s (logarithmic)', log: true, figures,
                 series: [{...speeds, notes}]}))]);
}

function heatSection() {
  const captions = {
    nodes: 'BVH nodes that the pixel\'s rays visited, alone or in a group.',
    primitives: 'Intersection tests that the pixel\'s rays needed.',
    idle_lanes: 'A test\'s idle lanes are shared among the rays that needed it.',
    time: 'For 64\u00d764 pixels on one thread.',
  };
  const cards = study.heat_maps.map(map => card(map.name,
      `${captions[map.key]} Mean ${number(map.mean)}, peak ${number(map.peak)}.` +
      (pixels(map.size) === pixels(frame.size) ? '' : ` Measured at ${pixels(map.size)}.`),
      element('img', {src: images[map.key], alt: `A heat map: ${map.name}`}),
      element('img', {src: images.scale, alt: 'The colour scale', className: 'scale'}),
      element('div', {className: 'ticks'},
          ['0', map.unit, number(map.scale_top) + (map.peak > map.scale_top ? ' or more' : '')]
              .map(text => element('span', {}, text)))));
  section('Where the work is', 'The same view, coloured by what each pixel cost.', cards.slice(0, 2), cards.slice(2));
}

function lanesSection() {
  const split = (member, by) => {
    const names = Object.keys(counters.primary[member])
        .filter(name => kinds.some(kind => counters[kind][member][name].total > 0));
    if (names.length === 0) return element('p', {}, 'No ray came near a primitive.');
    const series = kinds.map(kind => {
      const shares = names.map(name => counters[kind][member][name].utilisation);
      return {label: kind, data: shares.map(percent), notes: shares.map(percentText), backgroundColor: kindColour(kind)};
    });
    const figures = table([by, 'Calls', 'Active lanes', 'All lanes'], names.flatMap(name => kinds.map(kind => {
      const {calls, active, total} = counters[kind][member][name];
      return [`${name}, ${kind}`, calls, active, total];
    })));
    return chart({labels: names, series, figures, ...percentAxis});
  };
  const shares = kinds.map(kind => study.lane_utilisation[kind]);
  const perKind = (title, figure) => [title, ...kinds.map(kind => figure(counters[kind]))];
  const ways = Object.keys(counters.primary.by_traversal)
      .filter(way => kinds.some(kind => counters[kind].by_traversal[way] > 0));
  section('Where every lane went',
      'A vector instruction costs the same whether its lanes are needed or not. These are exact counts ' +
      'from the real kernels.',
      [card('By kind of ray', 'Over all stages.',
          chart({labels: kinds, by: 'Rays', ...percentAxis,
                 series: [{data: shares.map(percent), notes: shares.map(percentText), backgroundColor: kinds.map(kindColour)}]})),
       card('Work a ray', null, table(['', ...kinds], [
         perKind('Rays', c => c.rays),
         perKind('Box tests a ray', c => c.box_tests_per_ray),
         perKind('Primitive tests a ray', c => c.primitive_tests_per_ray),
         perKind('Culling tests a ray', c => c.cull_tests_per_ray),
         ...ways.map(way => perKind(`Traversal: ${way}`, c => percentText(c.by_traversal[way] / c.rays))),
       ]))],
      [card('By stage', 'In culling a lane holds a box or a packet; elsewhere it holds a ray or a primitive.', split('by_stage', 'Stage')),
       card('By primitive type', 'The primitive tests alone.', split('by_type', 'Type'))]);
}

function coherenceSection() {
  const distinct = (runs, key) => [...new Set(runs.map(key))];
  const ways = distinct(study.coherence, run => run.traversal);
  const look = way => way === 'automatic'
      ? {borderColor: '#1b2130', backgroundColor: '#1b2130', borderDash: [4, 4], borderWidth: 1.5, pointRadius: 0}
      : {borderColor: palette[ways.indexOf(way)], backgroundColor: palette[ways.indexOf(way)]};
  const cards = allKinds.map(kind => {
    const runs = study.coherence.filter(run => run.rays === kind);
    if (runs.length === 0) return null;
    const sizes = distinct(runs, run => pixels(run.size));
    const series = distinct(runs, run => run.traversal).map(way => ({
      label: way, ...look(way),
      ...megarays(sizes.map(size => runs.find(run => run.traversal === way && pixels(run.size) === size))),
    }));
    const figures = table(['Traversal', 'Mrays/s', 'Range', 'Active'], runs.map(run => {
      const {data: [median], low, high} = megarays([run]);
      return [`${run.traversal}, ${pixels(run.size)}`, median, `${number(low[0])}\u2013${number(high[0])}`, percentText(run.utilisation)];
    }));
    return card(`${kind === 'secondary' ? 'Bounce' : capital(kind)} rays`, null,
        chart({type: 'line', labels: sizes, by: 'Image size', unit: 'Mrays/s', height: 330, series, figures}));
  });
  section('Coherence',
      'Tracing alone, on one thread, with each traversal forced. The larger the image, the more alike ' +
      'neighbouring rays are; bounces leave each hit in a random direction at any size.', cards);
}

function timeSection() {
  const {steps, size} = study.frame_time, scaling = study.thread_scaling;
  const used = steps.filter(step => step.share > 0), speeds = megarays(scaling);
  section('Where the time goes', `A whole frame at ${pixels(size)}.`, [
    card('Steps of a frame', 'On one thread.', chart({
      labels: used.map(step => capital(step.name)), by: 'Step', unit: 'milliseconds',
      series: [{...spreads(used.map(step => step.seconds), 1e3), notes: used.map(step => percentText(step.share)),
                backgroundColor: used.map(step => kindColour(step.key))}],
    })),
    card('Thread scaling', 'The ideal is the speed of one thread times their number.', chart({
      type: 'line', labels: scaling.map(run => run.threads), by: 'Threads', unit: 'Mrays/s',
      series: [{label: 'measured', ...speeds},
               {label: 'ideal', data: scaling.map(run => run.threads * speeds.data[0]), borderDash: [4, 4]}],
    })),
  ]);
}

function bvhSection() {
  const leaves = sum(bvh.leaves_by_count), types = Object.entries(study.scene.primitives).filter(([, n]) => n > 0);
  const memory = bvh.node_bytes + bvh.leaf_bytes, primitives = sum(types.map(([, n]) => n));
  const histogram = (title, caption, by, counts) => leaves > 0 && card(title, caption,
      chart({labels: counts.map((_, i) => i + 1), by, unit: 'leaves', series: [{data: counts}]}));
  section('The BVH', `A node has up to ${bvh.fan} children, and a leaf up to ${bvh.fan} primitives of one type. ` +
      'Planes have no bounds, so they stay outside it.', [
    card('Size and memory', null, table(['', ''], [
      ...types.map(([type, count]) => [`${capital(type)}s`, count]),
      ['Nodes', bvh.nodes], ['Leaves', leaves],
      ['Children a node', bvh.nodes ? bvh.children / bvh.nodes : null],
      ['Memory for nodes', bytes(bvh.node_bytes)], ['Memory for leaves', bytes(bvh.leaf_bytes)],
      ['Bytes a primitive', primitives ? memory / primitives : null],
      ['Time to build', `${number(1e3 * bvh.build_seconds)} ms`],
    ])),
    histogram('Leaves by depth', 'Nodes on the path from the root.', 'Depth', bvh.leaves_by_depth),
    histogram('Leaves by fill', 'Primitives in the leaf.', 'Primitives', bvh.leaves_by_count),
  ]);
}

function machineSection() {
  const {processor, compiler, flags, raylane} = study.machine;
  section(null, null, [card('Measured on', null, table(['', ''], [
    ['Processor', processor], ['Compiler', compiler], ['Flags', flags], ['raylane', raylane],
    ['Frame', `${frame.backend}, ${frame.traversal} traversal, ${plural(frame.threads, 'thread')}, ` +
              `${plural(frame.ao_rays, 'occlusion ray')} a hit`],
  ]))]);
}

overview();
ladderSection();
heatSection();
lanesSection();
coherenceSection();
timeSection();
bvhSection();
machineSection();
