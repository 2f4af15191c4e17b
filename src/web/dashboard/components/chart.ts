import { type Html, html } from '../../html.ts';
import { money } from './format.ts';

const INTERVALS = 4;
const ROUND_STEPS = [1, 2, 3, 5, 10];
const DATE_LABELS = 4;
const TIME_UNITS = [
  [1440, 'd'],
  [60, 'h'],
  [1, 'min'],
] as const;

export interface Point {
  readonly label: string;
  /** Null where there was nothing to measure. The line has a gap there. */
  readonly value: number | null;
}

export interface Axis {
  readonly top: number;
  /** Formats a value for the axis. */
  tick(value: number): string;
}

export interface Chart {
  readonly name: string;
  readonly points: readonly Point[];
  axis(highest: number): Axis;
  format(value: number): string;
}

/** The scale starts at zero. Coordinates are percentages, so the chart fills any width while its text keeps its size. */
export function lineChart({ name, points, axis, format }: Chart): Html {
  const { top, tick } = axis(Math.max(...points.map(({ value }) => value ?? 0)));
  const x = (index: number): string => percentage((index + 0.5) / points.length);
  const y = (value: number): string => percentage(1 - value / top);
  const levels = Array.from({ length: INTERVALS + 1 }, (_, index) => (top * index) / INTERVALS);
  const grid = levels.map(
    (level) =>
      html`<line x2="100%" y1="${y(level)}" y2="${y(level)}"/>
        <text x="-8" y="${y(level)}" dy="4" text-anchor="end">${tick(level)}</text>`,
  );
  const labelInterval = Math.ceil(points.length / DATE_LABELS);
  const dates = points.map(
    ({ label }, index) =>
      (points.length - 1 - index) % labelInterval === 0 &&
      html`<text x="${x(index)}" y="100%" dy="22" text-anchor="middle">${label}</text>`,
  );
  const segments = points.map(({ value }, index) => {
    const previousValue = points[index - 1]?.value ?? null;
    if (value === null || previousValue === null) return null;
    return html`<line x1="${x(index - 1)}" y1="${y(previousValue)}" x2="${x(index)}" y2="${y(value)}"/>`;
  });
  const dots = points.map(
    ({ label, value }, index) =>
      value !== null &&
      html`<circle cx="${x(index)}" cy="${y(value)}" r="3.5"><title>Week of ${label}: ${format(value)}</title></circle>`,
  );
  return html`
    <div class="chart">
      <svg role="img" aria-label="${name}, week by week. The table below has the figures.">
        <g class="axes">${grid}${dates}</g><g class="series">${segments}${dots}</g>
      </svg>
    </div>`;
}

/** Counts in the largest unit of which the highest value is at least two. */
export function minutesAxis(highest: number): Axis {
  const [size, unit] = TIME_UNITS.find(([minutes]) => highest >= 2 * minutes) ?? [1 / 60, 's'];
  return { top: roundCeiling(highest / size) * size, tick: (minutes) => `${Math.round(minutes / size)} ${unit}` };
}

export function dollarsAxis(highest: number): Axis {
  const top = roundCeiling((highest || 1) * 100) / 100;
  return { top, tick: (usd) => money(usd, top < INTERVALS ? 2 : 0) };
}

/** Returns the smallest round maximum that is not below the value, and whose intervals are whole numbers. */
function roundCeiling(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest / INTERVALS, 1)));
  const tops = ROUND_STEPS.map((step) => step * magnitude * INTERVALS);
  return tops.find((top) => top >= highest) ?? highest;
}

function percentage(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}
