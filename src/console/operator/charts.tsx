/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// Charts are SVG with no style attribute, which the page's policy would refuse.
import { number } from "../format.ts";

const [STEP, GAP, HEIGHT] = [20, 5, 100];

interface ColumnsProps {
  label: string;
  /** Each series' name and colour, from the back to the front. */
  series: Record<string, string>;
  columns: { caption: string; values: number[] }[];
  format(value: number): string;
  start: string;
}

/** A column's values stand in front of each other, so each includes those after it. */
export function Columns({ label, series, columns, format, start }: ColumnsProps) {
  const top = Math.max(1, ...columns.flatMap(({ values }) => values));
  return (
    <figure class="chart">
      <span>{format(top)}</span>
      <svg
        viewBox={`0 0 ${columns.length * STEP} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={label}
      >
        {columns.map(({ caption, values }, index) => (
          <g>
            <title>{caption}</title>
            <rect class="slot" x={index * STEP} width={STEP} height={HEIGHT} />
            {values.map((value, layer) => {
              const height = value && Math.max(1, Math.round((value / top) * HEIGHT));
              const box = { x: index * STEP + GAP / 2, y: HEIGHT - height, width: STEP - GAP, height };
              return height > 0 && <rect class={Object.values(series)[layer]} {...box} />;
            })}
          </g>
        ))}
      </svg>
      <figcaption>
        <span>{start}</span>
        <span class="legend">
          {Object.entries(series).map(([name, tone]) => (
            <span class={tone}>{name}</span>
          ))}
        </span>
        <span>now</span>
      </figcaption>
    </figure>
  );
}

export const Bar = ({
  label,
  value,
  of,
  text,
}: {
  label: string;
  value: number;
  of: number;
  text?: string;
}) => (
  <label class="bar">
    <span>{label}</span>
    <b>{text ?? number(value)}</b>
    <progress value={value} max={Math.max(1, of)} />
  </label>
);
