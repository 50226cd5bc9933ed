import { type KeyboardEvent, type ReactNode, useState } from 'react';
import styles from './chart.module.css';
import type { Slot } from './slots.ts';

/** One line of a tooltip. */
interface Reading {
  name: string;
  value: string;
  color?: string;
}

interface ChartProps {
  title: string;
  legend: ReactNode;
  /** The labels of the grid lines, lowest first. */
  ticks: string[];
  slots: Slot[];
  /** How many labels the time axis has room for. */
  labels: number;
  /** A slot's value, then its parts. */
  read(slot: Slot): { value: string; parts: Reading[] };
  /** Draws inside one slot's column. */
  column?(slot: Slot): ReactNode;
  /** Draws over all columns. */
  children?: ReactNode;
}

export const Swatch = ({ color }: { color: string }) => <span className={styles.swatch} style={{ color }} />;

/** Axes, and a tooltip that follows the pointer or the arrow keys. */
export function Chart({ title, legend, ticks, slots, labels, read, column, children }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  const last = slots.length - 1;
  const place = Math.min(pointed ?? last, last);
  const slot = slots[place];
  const reading = slot && read(slot);
  const every = Math.ceil(slots.length / labels);
  // Days count back from today, and hours on from midnight.
  const isLabelled = (index: number) => (slots[last]?.label === 'Today' ? last - index : index) % every === 0;

  function onKeyDown(event: KeyboardEvent) {
    const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    setPointed(Math.max(0, Math.min(next, last)));
  }

  return (
    <section className={styles.chart} aria-label={title}>
      <div className={styles.heading}>
        <h2>{title}</h2>
        <div className={styles.legend}>{legend}</div>
      </div>
      <div
        className={styles.plot}
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={place}
        aria-valuetext={`${slot?.title}: ${reading?.value}`}
        onKeyDown={onKeyDown}
        onFocus={() => setPointed(place)}
        onBlur={() => setPointed(undefined)}
        onPointerLeave={() => setPointed(undefined)}
      >
        <div className={styles.grid}>
          {ticks.map((tick) => (
            <div key={tick} data-tick={tick} />
          ))}
        </div>
        {slots.map((each, index) => (
          <div
            key={each.title}
            className={styles.column}
            data-pointed={index === pointed}
            onPointerEnter={() => setPointed(index)}
          >
            {column?.(each)}
            {isLabelled(index) && <span className={styles.label}>{index < every ? each.title : each.label}</span>}
          </div>
        ))}
        {children}
        {pointed !== undefined && slot && reading && (
          <div className={styles.tooltip} style={besideColumn(place, slots.length)}>
            <strong>{slot.title}</strong>
            <strong>{reading.value}</strong>
            {reading.parts.map(({ name, value, color }) => (
              <div key={name}>
                <span className="row">
                  {color && <Swatch color={color} />}
                  <span className="truncate">{name}</span>
                </span>
                <span>{value}</span>
              </div>
            ))}
          </div>
        )}
      </div>
    </section>
  );
}

/** On the side that has more room. */
const besideColumn = (place: number, count: number) =>
  place < count / 2 ? { left: `${((place + 1) / count) * 100}%` } : { right: `${(1 - place / count) * 100}%` };
