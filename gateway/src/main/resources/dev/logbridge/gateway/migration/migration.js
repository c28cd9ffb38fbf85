'use strict';

// Everything from the server goes into the page as text nodes, never as markup.

const STAGES = ['pass-through', 'dual write', 'backfill', 'shadow', 'rollout', 'cut-over', 'migrated'];
const SIDES = {elasticsearch: 'Elasticsearch', clickhouse: 'ClickHouse'};
const REFRESH_MS = 2000;
const MOST_DIFFERENCES = 50;

const cards = new Map();
const drawn = new WeakMap();

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const quiet = text => html('p', {class: 'quiet'}, text);
const count = number => number.toLocaleString('en');
const millis = value => (value === null ? '–' : `${value < 10 ? value.toFixed(1) : count(Math.round(value))} ms`);

// Rounded down, so that one difference in a million never reads as 100%.
const percent = share => (share === null ? '–' : `${Math.floor(share * 1000) / 10}%`);

// Leaves a part alone while its data stays the same, so that selections and open details survive a refresh.
function draw(node, data, render) {
  const state = JSON.stringify(data);
  if (drawn.get(node) !== state) {
    drawn.set(node, state);
    node.replaceChildren(...render());
  }
}

async function call(method, path, body) {
  const reply = await fetch(`${location.origin}/_logbridge/${path}`, {
    method,
    headers: {'Content-Type': 'application/json'},
    body: body && JSON.stringify(body),
  });
  const json = await reply.json();
  if (!reply.ok) {
    throw new Error(json.error.reason ?? json.error);
  }
  return json;
}

function rolloutOf(fields) {
  const rollout = {};
  if (fields.percent.value !== '') {
    rollout.percent = Number(fields.percent.value);
  }
  if (fields.users.value.trim()) {
    rollout.users = fields.users.value.split(',').map(user => user.trim()).filter(Boolean);
  }
  if (fields.header.value.trim()) {
    const [name, ...value] = fields.header.value.split(':');
    rollout.header = {name: name.trim(), value: value.join(':').trim()};
  }
  return Object.keys(rollout).length ? rollout : undefined;
}

function flagsForm() {
  const form = document.querySelector('#flags').content.firstElementChild.cloneNode(true);
  const fields = form.elements;
  const output = form.querySelector('output');
  const send = async (method, body) => {
    fill(output, {class: 'quiet'}, []).textContent = 'Checking…';
    try {
      await call(method, `routes/${encodeURIComponent(fields.pattern.value.trim())}?force=${fields.force.checked}`, body);
      fields.force.checked = false;
      fill(output, {class: 'good'}, []).textContent = 'Saved.';
      await refresh();
    } catch (error) {
      fill(output, {class: 'bad'}, []).textContent = error.message;
    }
  };
  form.addEventListener('submit', event => {
    event.preventDefault();
    send('PUT', {write: fields.write.value, read: fields.read.value, rollout: rolloutOf(fields)});
  });
  fields.drop.addEventListener('click', () => {
    if (confirm(`Remove the flags of ${fields.pattern.value}? Its writes will no longer reach ClickHouse.`)) {
      send('DELETE');
    }
  });
  return form;
}

// Only when the flags themselves have changed, so that a refresh does not undo what is being typed.
function showFlags(form, pattern, {write, read, rollout = {}}) {
  const values = {
    pattern,
    write,
    read,
    percent: rollout.percent ?? '',
    users: (rollout.users ?? []).join(', '),
    header: rollout.header ? `${rollout.header.name}: ${rollout.header.value}` : '',
  };
  if (drawn.get(form) !== JSON.stringify(values)) {
    drawn.set(form, JSON.stringify(values));
    Object.entries(values).forEach(([name, value]) => (form.elements[name].value = value));
  }
}

function latencyPlot(latency) {
  const times = Object.keys(SIDES).flatMap(side => latency?.[side].histogram.map(([time]) => time) ?? []);
  if (!times.length) {
    return quiet('Latencies appear here once reads are shadowed.');
  }
  const [left, right, top, bottom] = [42, 490, 8, 132];
  const low = Math.floor(Math.log10(Math.min(...times)));
  const high = Math.max(low + 1, Math.ceil(Math.log10(Math.max(...times))));
  const x = time => left + ((Math.log10(time) - low) / (high - low)) * (right - left);
  const y = share => bottom - share * (bottom - top);
  const plot = svg('svg', {viewBox: '0 0 520 152', role: 'img', 'aria-label': 'Share of reads answered within each time'});
  for (const share of [0, 0.5, 1]) {
    plot.append(
      svg('line', {x1: left, x2: right, y1: y(share), y2: y(share)}),
      svg('text', {x: left - 6, y: y(share) + 4, 'text-anchor': 'end'}, percent(share)));
  }
  for (let power = low; power <= high; power++) {
    const at = x(10 ** power);
    plot.append(
      svg('line', {x1: at, x2: at, y1: top, y2: bottom}),
      svg('text', {x: at, y: bottom + 15, 'text-anchor': 'middle'}, `${count(10 ** power)} ms`));
  }
  const caption = html('figcaption', {}, quiet('Share of reads answered within a time'));
  for (const [side, name] of Object.entries(SIDES)) {
    const {histogram, median, p95} = latency[side];
    const total = histogram.reduce((sum, [, reads]) => sum + reads, 0);
    let seen = 0;
    const steps = histogram.map(([time, reads]) => `H${x(time)}V${y((seen += reads) / total)}`).join('');
    plot.append(svg('path', {class: side, d: `M${left} ${bottom}${steps}H${right}`}));
    caption.append(html('span', {class: side}, `${name}: median ${millis(median)}, 95% ${millis(p95)}`));
  }
  return html('figure', {}, caption, plot);
}

function facts(route, tally) {
  const {indices, verified_indices: verified, copied_logs: logs, fraction} = route.backfill;
  const rows = {
    Ready: route.ready ? [html('span', {class: 'good'}, 'ClickHouse holds everything')]
      : route.missing.map(reason => html('div', {class: 'bad'}, reason)),
    Backfill: [
      html('progress', {value: fraction, 'aria-label': 'Backfill'}),
      `${percent(fraction)}: ${count(logs)} logs copied, ${verified} of ${indices} indices verified`],
    'Match rate': tally?.compared ? [
      html('strong', {class: `rate ${tally.match_rate === 1 ? 'good' : 'bad'}`}, percent(tally.match_rate)),
      ` of ${count(tally.compared)} reads`,
      quiet(['different', 'refused', 'unsettled', 'skipped'].map(what => `${count(tally[what])} ${what}`).join(', '))]
      : ['No reads compared yet'],
    Fallbacks: [
      count(tally?.fallbacks ?? 0),
      ...Object.entries(tally?.fallback_reasons ?? {}).map(([reason, times]) => quiet(`${count(times)} × ${reason}`))],
  };
  if (route.forced) {
    rows.Forced = [html('span', {class: 'bad'}, 'Reads go to ClickHouse even where it is incomplete')];
  }
  if (route.elasticsearch_behind_since) {
    rows['Way back'] = [`Elasticsearch has missed writes since ${route.elasticsearch_behind_since}`];
  }
  return html('dl', {}, ...Object.entries(rows).flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, ...value)]));
}

function showPatterns(routes, tallies) {
  for (const [pattern, card] of cards) {
    if (!Object.hasOwn(routes, pattern)) {
      card.remove();
      cards.delete(pattern);
    }
  }
  for (const [pattern, route] of Object.entries(routes)) {
    if (!cards.has(pattern)) {
      cards.set(pattern, html('section', {'data-pattern': pattern}, html('h2', {}, pattern), html('div', {}), flagsForm()));
      document.querySelector('#patterns').append(cards.get(pattern));
    }
    const [, state, form] = cards.get(pattern).children;
    const tally = tallies.find(each => each.name === pattern);
    draw(state, [route, tally], () => [
      html('ol', {class: 'stages'}, ...STAGES.map(stage => html('li', stage === route.stage ? {'aria-current': 'step'} : {}, stage))),
      html('div', {class: 'summary'}, facts(route, tally), latencyPlot(tally?.latency_ms))]);
    showFlags(form, pattern, route);
  }
}

function showTable(id, headings, rows, whenEmpty) {
  const row = (tag, cells) => html('tr', {}, ...cells.map(cell => html(tag, {}, cell)));
  draw(document.getElementById(id), rows, () => [
    rows.length ? html('table', {}, row('th', headings), ...rows.map(cells => row('td', cells))) : quiet(whenEmpty)]);
}

function showGroups(id, heading, groups, whenEmpty) {
  const rows = groups.map(group => [
    group.name,
    percent(group.match_rate),
    ...[group.compared, group.different, group.refused].map(count),
    ...Object.keys(SIDES).map(side => millis(group.latency_ms[side].median))]);
  showTable(id, [heading, 'Match', 'Compared', 'Different', 'Refused', ...Object.values(SIDES)], rows, whenEmpty);
}

function showDifferences(shapes) {
  const examples = shapes.flatMap(shape => shape.examples.map(example => ({name: shape.name, ...example})));
  const shown = examples.slice(0, MOST_DIFFERENCES).map(example => () => html('article', {},
    html('h3', {}, example.name),
    quiet(`At ${example.path}, in ${count(example.count)} ${example.count === 1 ? 'read' : 'reads'}`),
    html('div', {class: 'sides'},
      ...Object.entries(SIDES).map(([side, name]) => html('span', {class: side}, name)),
      ...Object.keys(SIDES).map(side => html('pre', {}, example[side]))),
    html('details', {}, html('summary', {}, 'Request'), html('pre', {}, example.request))));
  const more = examples.length - shown.length;
  draw(document.querySelector('#differences'), examples, () => [
    ...shown.map(render => render()),
    quiet(more ? `${count(more)} more are in /_logbridge/report.` : shown.length ? '' : 'None found.')]);
}

function showHistory(changes) {
  const rows = changes.map(({time, user, pattern, flags, force, overridden}) => [
    time.replace('T', ' ').replace(/(\.\d+)?Z/, ' UTC'),
    user,
    pattern,
    flags ? `write ${flags.write}, read ${flags.read}${flags.rollout ? ` for ${JSON.stringify(flags.rollout)}` : ''}` : 'removed',
    force ? overridden.join('; ') || 'nothing to override' : '']);
  showTable('history', ['Time', 'User', 'Pattern', 'Flags', 'Forced past'], rows, 'No flag has been changed.');
}

async function refresh() {
  const updated = document.querySelector('#updated');
  try {
    const [routes, report, history] = await Promise.all(['routes', 'report', 'history'].map(path => call('GET', path)));
    showPatterns(routes, report.patterns);
    showDifferences(report.shapes);
    showGroups('dashboards', 'Dashboard', report.dashboards, 'No compared read has named a dashboard.');
    showGroups('shapes', 'Shape', report.shapes, 'No reads compared yet.');
    showHistory(history.changes);
    fill(updated, {class: ''}, []).textContent = 'Live';
  } catch (error) {
    fill(updated, {class: 'bad'}, []).textContent = `Out of date: ${error.message}`;
  }
}

async function keepFresh() {
  await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

document.querySelector('#new').append(flagsForm());
keepFresh();
