// Draws the dashboard from the data that dashboard.py gives it. A figure is [median, low, high].
'use strict';

const distinct = values => [...new Set(values)];
const grey = '#8b93a5';
const tracerOrder = ['embree', 'reference', 'scalar', 'sse4.2', 'neon', 'avx2', 'avx512'];
const tracerColours = new Map([['embree', grey], ['avx2', palette[0]], ['avx512', palette[1]],
                               ['sse4.2', palette[2]], ['neon', palette[2]], ['scalar', palette[3]],
                               ['reference', palette[7]]]);

// What a chart shows of a benchmark, in order of preference.
const measures = {
  rays: {figure: 'rays_per_second', scale: 1e-6, unit: 'million rays a second'},
  tests: {figure: 'tests_per_second', scale: 1e-6, unit: 'million tests a second'},
  text: {figure: 'bytes_per_second', scale: 1e-6, unit: 'MB a second'},
  time: {figure: 'seconds', scale: 1e3, unit: 'milliseconds'},
  memory: {figure: 'bytes', scale: 1e-6, unit: 'MB'},
};

function series(label, figures, scale = 1, more = {}) {
  const [data, low, high] = [0, 1, 2].map(end => figures.map(f => f ? f[end] * scale : null));
  const colour = tracerColours.get(label);
  return {label, data, low, high, ...colour && {backgroundColor: colour, borderColor: colour}, ...more};
}

/** The newest result of each benchmark, so that a filtered run does not empty the page. */
function newest(runs) {
  return [...new Map(runs.flatMap(run => run.benchmarks))]
      .map(([name, figures]) => ({parts: name.split('/'), figures}));
}

/** A card of bars. `place` gives a result's [row, series], or nothing to leave it out. */
function bars(title, caption, results, measure, by, place, log = false) {
  const cells = results.filter(result => result.figures[measure.figure])
      .map(result => ({at: place(result.parts), figure: result.figures[measure.figure]}))
      .filter(cell => cell.at?.every(Boolean));
  if (cells.length === 0) return null;
  const labels = distinct(cells.map(cell => cell.at[0]));
  const columns = distinct(cells.map(cell => cell.at[1]))
      .sort((a, b) => tracerOrder.indexOf(a) - tracerOrder.indexOf(b));
  const figure = (row, column) => cells.find(({at}) => at[0] === row && at[1] === column)?.figure;
  return card(title, caption, chart({
    labels, by, log, unit: measure.unit,
    series: columns.map(column => series(column, labels.map(row => figure(row, column)), measure.scale)),
  }));
}

/** Leaves out missing cards, and the section if none is left. */
function cards(title, introduction, ...rows) {
  rows = rows.map(row => row.filter(Boolean)).filter(row => row.length > 0);
  if (rows.length > 0) section(title, introduction, ...rows);
}

const rayKinds = [['primary', 'From the camera'], ['shadow', 'From the light to each hit'],
                  ['bounce', 'From each hit in a random direction']];
const sideOf = family => family.split('-')[1] ?? '1024';

function ratioSection({family, cells, backends}, run) {
  const top = Math.max(...backends.flatMap(backend => backend.ratios.map(ratio => ratio[2])));
  cards(`Against Embree, ${sideOf(family)} × ${sideOf(family)} rays`,
      `Our speed over that of Embree ${run.peer} in its fastest form, on one thread and the same rays, ` +
      `at ${run.commit}. The dark line is Embree.`,
      rayKinds.map(([rays, caption]) => {
        const chosen = cells.filter(cell => cell.rays === rays);
        const ratios = backend => backend.ratios.filter((_, i) => cells[i].rays === rays);
        return chosen.length > 0 && card(`${rays} rays`, caption, chart({
          labels: chosen.map(cell => cell.scene), by: 'scene', unit: 'times Embree’s speed',
          axis: {suggestedMax: top, grid: {color: ({tick}) => tick?.value === 1 ? '#1b2130' : '#e9ebf0'}},
          series: backends.map(backend => series(backend.name, ratios(backend), 1,
              {notes: ratios(backend).map(ratio => `${ratio[0].toFixed(2)}×`)})),
        }), element('details', {}, element('summary', {}, 'Embree’s forms'),
                    table(['scene', 'form'], chosen.map(cell => [cell.scene, cell.form]))));
      }));
}

/** A ratio above its spread, on blue where we are faster and on orange where Embree is. */
function ratioCell(ratio) {
  if (!ratio) return null;
  const [middle, low, high] = ratio.map(end => end.toFixed(2));
  const strength = Math.min(45, 30 * Math.abs(Math.log2(ratio[0])));
  const tint = `color-mix(in srgb, ${palette[ratio[0] >= 1 ? 0 : 1]} ${strength}%, white)`;
  return element('div', {style: `padding: 2px 5px; border-radius: 4px; white-space: nowrap; background: ${tint}`},
      element('strong', {}, middle), element('br', {}), element('small', {}, `${low}–${high}`));
}

function raceCards({race, peer}) {
  const speeds = race.tables.map(({backend, kinds, rows, cells}) => card(backend,
      `Against Embree ${peer} ${backend === 'avx512' ? 'allowed AVX-512' : 'limited to AVX2'}, ${race.side} × ${race.side} pixels`,
      table(['scene', ...kinds], rows.map(([scene, ratios]) => [scene, ...ratios.map(ratioCell)])),
      element('details', {}, element('summary', {}, 'Rates and Embree’s forms'),
          table(['scene', 'kind', 'ours, Mrays/s', 'Embree, Mrays/s', 'form'], cells.map(([scene, kind, rates, form]) =>
            [scene, kind, rates && rates[0] / 1e6, rates && rates[1] / 1e6, form])))));
  const memory = race.memory.length > 0 && card('Memory', 'Our tree with its primitives, and Embree’s default tree',
      table(['scene', 'ours, MB', 'Embree, MB', 'ours over Embree’s'],
            race.memory.map(([scene, ours, theirs]) => [scene, ours / 1e6, theirs / 1e6, ours / theirs])));
  return [...speeds, memory].filter(Boolean).map(one => element('div', {className: 'cards'}, one));
}

/** Races may be of different files, so one is shown at a time, the newest first. */
function raceSection(runs) {
  const raced = runs.filter(run => run.race).reverse();
  if (raced.length === 0) return;
  const shown = element('div', {}, raceCards(raced[0]));
  const choice = element('select', {ariaLabel: 'Race', onchange: () => shown.replaceChildren(...raceCards(raced[choice.selectedIndex]))},
      raced.map(run => element('option', {}, `${run.commit} of ${run.date}`)));
  document.body.append(element('section', {}, element('h2', {}, 'Against Embree, on scene files'),
      element('p', {}, 'Our speed over that of Embree’s fastest form, through the public API on one thread, at ', choice),
      shown));
}

function resultSections(results) {
  const of = family => results.filter(result => result.parts[0] === family);
  const byKind = (family, by, place) => rayKinds.map(([rays, caption]) =>
    bars(`${rays} rays`, caption, of(family).filter(result => result.parts[2] === rays),
         measures.rays, by, place, true));
  const frames = (family, title, caption) => bars(title, caption, of(family), measures.rays, 'scene',
      ([, scene, tracer, threads]) => [`${scene}, ${threads} thread${threads === '1' ? '' : 's'}`, tracer], true);
  const builds = (title, caption, measure) => bars(title, caption, [...of('build'), ...of('parallel-build')],
      measure, 'scene', ([family, scene, tracer]) => family === 'build'
        ? [scene, tracer.startsWith('embree') ? tracer === 'embree' && tracer : 'raylane']
        : measure === measures.time && [scene, `raylane, ${tracer} threads`] || null, true);

  cards('Rays a second', 'One thread, 1024 × 1024 rays, on a logarithmic scale.',
      byKind('trace', 'scene', ([, scene, , tracer]) => [scene, !tracer?.startsWith('embree-') && tracer]));
  cards('Traversals', 'The same rays with each traversal forced.',
      byKind('traversal', 'scene', ([, scene, , traversal]) => [scene, traversal]));
  cards('Kernels and builds', null,
      [bars('Kernels by width', 'Every ray against every primitive, with no BVH', of('kernel'),
            measures.tests, 'shape', ([, shape, backend]) => [shape, backend]),
       builds('Build time', 'From shapes to ready to trace; shorter is better', measures.time),
       builds('Memory', 'The structure and the primitives that it needs', measures.memory)]);
  cards('Whole frames', '1920 × 1080 pixels, shaded.',
      [frames('frame', 'One sample', 'Hard shadows'), frames('frame-soft', '16 samples', 'Soft shadows')]);
  cards('Loading', null,
      [bars('Parsing', 'From text to a scene', of('parse'), measures.text, 'scene', ([, scene]) => [scene, 'raylane']),
       bars('From file to image', 'Read, build, render and write', of('file-to-image'), measures.time,
            'spheres', ([, count]) => [`${count} spheres`, 'raylane'])]);
}

function historySection({runs, comparison}) {
  const labels = runs.map(run => run.commit), tables = runs.map(run => new Map(run.benchmarks));
  const names = distinct(tables.flatMap(benchmarks => [...benchmarks.keys()]));
  const plot = element('div', {});
  const draw = name => {
    const measure = Object.values(measures).find(({figure}) => tables.some(t => t.get(name)?.[figure]));
    Chart.getChart(plot.querySelector('canvas'))?.destroy();
    plot.replaceChildren(...chart({
      type: 'line', labels, by: 'commit', unit: measure.unit,
      series: [series(name, tables.map(t => t.get(name)?.[measure.figure]), measure.scale, {spanGaps: true})],
    }));
  };
  const choice = element('select', {ariaLabel: 'Benchmark', onchange: () => draw(names[choice.selectedIndex]), style: 'max-width: 100%'},
      names.map(name => element('option', {}, name)));
  choice.selectedIndex = Math.max(0, names.findIndex(name => name.endsWith('/avx2')));
  draw(names[choice.selectedIndex]);

  // A mean is comparable only with one over the same cells.
  const whole = runs.map(run => run.ratios.find(({family, cells}) => family === 'trace' && cells.length === 15));
  const backends = distinct(whole.flatMap(ratios => ratios?.backends.map(backend => backend.name) ?? []));
  const changed = comparison?.changes.filter(([, , , verdict]) => ['slower', 'faster'].includes(verdict));
  cards('History', 'The machine’s own speed drifts between runs; the ratio to Embree does not follow it.',
      [backends.length > 0 && card('Against Embree', 'The geometric mean of the 15 ratios', chart({
         type: 'line', labels, by: 'commit', unit: 'times Embree’s speed', height: 305,
         series: backends.map(name => series(name, whole.map(ratios =>
           ratios?.backends.find(backend => backend.name === name)?.mean), 1, {spanGaps: true})),
       })),
       card('Each benchmark', 'Choose one', choice, plot)],
      [comparison && card(`Since ${comparison.old}`, comparison.summary, changed.length > 0 &&
         table(['benchmark', 'verdict', 'time', 'p'], changed.map(([name, factor, p, verdict]) =>
           [name, verdict, `${factor > 1 ? '+' : ''}${number(100 * (factor - 1))}%`, p.toExponential(1)])))]);
}

function show(machine) {
  Object.values(Chart.instances).forEach(plot => plot.destroy());
  document.querySelectorAll('header, section').forEach(node => node.remove());
  const last = machine.runs.at(-1);
  // For each size, the newest of the runs that measured the most cells.
  const ratios = new Map();
  for (const run of machine.runs) {
    for (const table of run.ratios) {
      if (table.cells.length >= (ratios.get(table.family)?.[0].cells.length ?? 0)) ratios.set(table.family, [table, run]);
    }
  }
  const headline = ratios.get('trace')?.[0], results = newest(machine.runs);
  header('raylane benchmarks', machine.processor,
      `Commit ${last.commit}, ${last.date} UTC, ${last.compiler}. Bars are medians, and whiskers span the quartiles.`,
      [...headline?.backends.slice(-2).map(({name, mean}) =>
         [`${mean[0].toFixed(2)}× Embree`, `${name}, geometric mean of ${headline.cells.length}`]) ?? [],
       [number(results.length), 'benchmarks'], [number(machine.runs.length), 'runs in the history']]);
  if (data.machines.length > 1) {
    const choice = element('select', {ariaLabel: 'Processor', onchange: () => show(data.machines[choice.selectedIndex])},
        data.machines.map(other => element('option', {selected: other === machine}, other.processor)));
    section(null, null, [card('Processor', 'Each has a history of its own', choice)]);
  }
  if (data.damaged.length > 0) {
    section(null, null, [card('Skipped files', null, element('ul', {}, data.damaged.map(fault => element('li', {}, fault))))]);
  }
  raceSection(machine.runs);
  if (headline) ratioSection(...ratios.get('trace'));
  historySection(machine);
  resultSections(results);
  for (const [family, [table, run]] of ratios) if (family !== 'trace') ratioSection(table, run);
}

show(data.machines[0]);
