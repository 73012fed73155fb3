// The report: one HTML file with no script, which asks the network for nothing.

import { readFileSync } from 'node:fs';
import { count, counted, interval, percent } from '../../base/format.js';
import { sum } from '../../base/group.js';
import { packageFile } from '../../base/package.js';
import type { Views } from '../../store/views.js';
import { keepViews } from '../clusters.js';
import { DENOMINATORS, FIGURES, type Statistics, statistics } from '../statistics.js';
import { BREAKDOWNS, breakdownFigure, coverageFigure, cuesFigure } from './breakdown-figures.js';
import { figureHtml, type ReportFigure } from './figure.js';
import { type Content, Html, html } from './html.js';
import { methodHtml } from './method.js';
import { attackFigure, validationFigures } from './result-figures.js';
import { funnelFigure, NAMES, paperShare, readingsFigure, sitesFigure, toneOf, unitsFigure } from './risk-figures.js';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const absent = (text: Content): Html => html`<p class="absent">${text}</p>`;

async function sectionsOf(
  views: Views,
  stats: Statistics,
): Promise<Record<string, (ReportFigure | Html | undefined)[]>> {
  const breakdowns = [];
  for (const name of Object.keys(BREAKDOWNS)) {
    breakdowns.push(
      (await breakdownFigure(views, stats, name)) ?? absent(`No breakdown by ${name}: no counted page has one.`),
    );
  }
  const validation = validationFigures(views);
  return {
    Risk: stats.pages
      ? [
          await funnelFigure(views, stats),
          await readingsFigure(views, stats),
          await unitsFigure(views, stats),
          await sitesFigure(views),
        ]
      : [absent('No page is counted, so there is nothing to measure.')],
    Breakdowns: breakdowns.toSpliced(1, 0, ...[(await cuesFigure(views)) ?? []].flat()),
    Coverage: [(await coverageFigure(views)) ?? absent('The study has no pages.')],
    'Label quality': validation.length
      ? validation
      : [
          absent(
            html`These labels have not been checked against annotations. <code>prismata validate</code> adds that here.`,
          ),
        ],
    Attacks: [
      attackFigure(views) ?? absent(html`No attacks have been run. <code>prismata attack</code> adds them here.`),
    ],
    Method: [await methodHtml(views)],
  };
}

function tiles(stats: Statistics): Html[] {
  return FIGURES.map((name) => {
    const figure = stats[name];
    return html`<div class="tile ${toneOf(name)}"><h2>${NAMES[name]}</h2><b>${percent(figure.share)}</b>
      <p>${count(figure.count)} of ${count(figure.of)} ${DENOMINATORS[name]}</p>
      <p class="aside">Interval ${interval(figure)}<br>The paper: ${percent(paperShare(name))}</p></div>`;
  });
}

export async function reportPage(views: Views, title: string): Promise<string> {
  await keepViews(views, 'stored_pages', 'page_counts', 'origin_counts');
  const stats = await statistics(views);
  const anchor = (name: string) => `section-${name.toLowerCase().replace(' ', '-')}`;
  const sections = Object.entries(await sectionsOf(views, stats));
  let figures = 0;
  const body = sections.map(
    ([name, parts]) =>
      html`<section id="${anchor(name)}"><h2>${name}</h2>${parts.map((part) => (part instanceof Html ? part : part && figureHtml(part, ++figures)))}</section>`,
  );
  const leftOut = sum(Object.values(stats.left_out));
  const isDemo = views.study.runs().some(({ command }) => command === 'demo');
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Prismata report</title>
<style>${new Html(readFileSync(packageFile('data/report.css'), 'utf8'))}</style>
<main>
  <header>
    <p class="kicker">Prismata report · ${title}</p>
    <h1>Third-party content on critical paths</h1>
    <p class="lead">${counted(stats.pages, `${stats.mode} page`)} of ${counted(stats.sites, 'site')}, labelled by ${stats.label_run ?? 'nothing yet'}.
      ${leftOut > 0 && html`<a href="#coverage">${count(leftOut)} more</a> are not counted.`}
      ${isDemo && html`<strong class="warning">These figures describe the demo’s sample sites, not the web.</strong>`}</p>
    <div class="tiles">${tiles(stats)}</div>
    <nav>${sections.map(([name]) => html`<a href="#${anchor(name)}">${name}</a>`)}</nav>
  </header>
  ${body}
</main>
</html>
`.markup;
}
