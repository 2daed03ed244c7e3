// Building blocks of the study's report and of the benchmark dashboard. Text enters a page only as
// text nodes, so nothing in the data can become markup.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);

// Okabe and Ito's colours, which stay distinct under colour blindness.
const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#f0e442', '#000000'];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = '#3d4556';
Chart.defaults.borderColor = '#e9ebf0';
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 13;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

/** Three significant digits, or every digit of a larger number; a dash for null. */
function number(value) {
  if (value == null) return '\u2013';
  const digits = Math.abs(value) < 1000 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0};
  return value.toLocaleString('en', digits);
}

/** Children are nodes, strings or arrays of them; null, undefined and false are left out. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return node;
}

/** Opens the page. `tiles` are its headline figures, as [figure, caption]. */
function header(kicker, title, subtitle, tiles = []) {
  document.title = `${title} \u2013 ${kicker}`;
  document.body.append(element('header', {},
      element('p', {className: 'kicker'}, kicker), element('h1', {}, title), element('p', {}, subtitle),
      element('div', {className: 'tiles'}, tiles.map(([figure, caption]) =>
        element('div', {}, element('strong', {}, figure), element('span', {}, caption))))));
}

/** Adds a section. Each of `rows` is an array of cards that stand side by side. */
function section(title, introduction, ...rows) {
  document.body.append(element('section', {},
      title && element('h2', {}, title), introduction && element('p', {}, introduction),
      rows.map(cards => element('div', {className: 'cards'}, cards))));
}

function card(title, caption, ...content) {
  return element('div', {className: 'card'},
      element('h3', {}, title), caption && element('p', {}, caption), content);
}

/** A cell is a string, a node, a number or null. `head` may be null. */
function table(head, rows) {
  const row = (tag, cells) => element('tr', {}, cells.map(cell =>
    element(tag, {}, cell == null || typeof cell === 'number' ? number(cell) : cell)));
  return element('div', {className: 'table'},
      element('table', {}, head && row('th', head), rows.map(cells => row('td', cells))));
}

/** A Chart.js plugin: whiskers from each point's `low` to its `high`, and the text after a bar. */
const marks = {
  id: 'marks',
  afterDatasetsDraw(plot) {
    const {ctx} = plot, sideways = plot.options.indexAxis === 'y';
    const scale = plot.scales[sideways ? 'x' : 'y'];
    ctx.save();
    ctx.font = Chart.helpers.toFont({size: 12, weight: 'bold'}).string;
    ctx.fillStyle = ctx.strokeStyle = '#1b2130';
    ctx.textBaseline = 'middle';
    ctx.lineWidth = 1;
    plot.data.datasets.forEach((series, s) => plot.getDatasetMeta(s).data.forEach((point, i) => {
      if (!plot.isDatasetVisible(s) || series.data[i] == null) return;
      const [low, high] = [series.low, series.high].map(end => scale.getPixelForValue(end?.[i] ?? series.data[i]));
      const at = (along, across) => sideways ? [along, point.y + across] : [point.x + across, along];
      if (series.low) {
        ctx.beginPath();
        for (const [a, b, c, d] of [[low, 0, high, 0], [low, -3, low, 3], [high, -3, high, 3]]) {
          ctx.moveTo(...at(a, b));
          ctx.lineTo(...at(c, d));
        }
        ctx.stroke();
      }
      if (sideways) ctx.fillText(series.notes?.[i] ?? number(series.data[i]), high + 6, point.y);
    }));
    ctx.restore();
  },
};

/**
 * A chart, with its figures in a table behind it.
 *
 * type      'bar', which lies sideways, or 'line'
 * labels    one for each bar or point; `by` says what they are
 * series    [{label, data, low, high, notes}]: `low` and `high` are the spread, and `notes` replace
 *           the figures after the bars. Other members go to Chart.js as they are.
 * unit      the title of the values' axis; `axis` has more Chart.js settings for it
 * log       whether that axis is logarithmic
 * figures   a table, in place of the one made from the series
 */
function chart({type = 'bar', labels, by = '', series, unit, axis = {}, log = false, height, figures}) {
  const bars = type === 'bar', legend = series.length > 1;
  const ends = series.flatMap(s => [s.data, s.low ?? [], s.high ?? []].flat()).filter(v => v > 0);
  const values = {
    suggestedMin: log ? Math.min(...ends) / 2 : 0, suggestedMax: Math.max(0, ...ends),
    type: log ? 'logarithmic' : 'linear', title: {display: true, text: unit},
    // A logarithmic axis is marked only at 1, 2 and 5 times each power of ten.
    ticks: {maxRotation: 0, callback: v => !log || /^[125]\.0e/.test(v.toExponential(1)) ? number(v) : null},
    ...axis,
  };
  const names = {grid: {display: false}, ticks: {autoSkip: !bars}, title: {display: !bars && by !== '', text: by}};
  const longest = Math.max(5, ...series.flatMap(s => s.notes ?? []).map(note => note?.length ?? 0));
  const canvas = element('canvas', {role: 'img', ariaLabel: `A chart of ${unit}; its table follows`});
  // Chart.js takes its size from the page, so it starts once the script has placed the canvas.
  queueMicrotask(() => new Chart(canvas, {
    type,
    plugins: [marks],
    data: {
      labels,
      datasets: series.map((s, i) => ({
        backgroundColor: palette[i % palette.length], borderColor: palette[i % palette.length],
        ...(bars ? {borderRadius: 3, maxBarThickness: 26} : {borderWidth: 2, pointRadius: 3.5}), ...s,
      })),
    },
    options: {
      indexAxis: bars ? 'y' : 'x',
      scales: bars ? {x: values, y: names} : {x: names, y: values},
      layout: {padding: {right: bars ? 8 * longest + 12 : 0}},
      plugins: {legend: {display: legend}},
    },
  }));

  const cell = (s, i) => s.data[i] != null && s.low
      ? `${number(s.data[i])} (${number(s.low[i])} to ${number(s.high[i])})` : s.data[i];
  figures ??= table([by, ...series.map(s => legend ? `${s.label} (${unit})` : unit)],
      labels.map((label, i) => [String(label), ...series.map(s => cell(s, i))]));
  height ??= bars ? 60 + 30 * legend + labels.length * (14 + 18 * series.length) : 280;
  return [element('div', {className: 'plot', style: `height: ${height}px`}, canvas),
          element('details', {}, element('summary', {}, 'Table'), figures)];
}
