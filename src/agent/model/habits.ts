import type { ModelSpec } from '../../config/models.ts';
import type { ToolCalls } from '../../config/models-file.ts';
import type { Body } from './mends.ts';
import { type Adaptation, QUIRKS, type Quirk } from './quirks.ts';

/** What a model's refusals have taught. Every task shares it, so that only the first of them pays. */
export class Habits {
  readonly #model: ModelSpec;
  readonly #adopted = new Set<Adaptation>();
  #window: number;

  constructor(model: ModelSpec) {
    this.#model = model;
    this.#window = model.contextWindow;
  }

  get window(): number {
    return this.#window;
  }

  get toolCalls(): ToolCalls {
    const isRefused = this.#adopted.values().some(({ emulatesTools }) => emulatesTools);
    return this.#model.toolCalls === 'native' && isRefused ? 'json' : this.#model.toolCalls;
  }

  learnWindow(window: number): void {
    this.#window = Math.min(this.#model.contextWindow, window);
  }

  mend(body: Body): Body {
    return QUIRKS.filter(isAdaptation)
      .filter((quirk) => this.#adopted.has(quirk))
      .reduce((mended, { mend }) => mend(mended), body);
  }

  /** Adopts the first of the quirks that would have changed the refused request. False if none would. */
  adapt(quirks: readonly Quirk[], refused: Body): boolean {
    const sent = JSON.stringify(refused);
    const cure = quirks.filter(isAdaptation).find(({ mend }) => JSON.stringify(mend(refused)) !== sent);
    if (cure) this.#adopted.add(cure);
    return cure !== undefined;
  }
}

function isAdaptation(quirk: Quirk): quirk is Adaptation {
  return 'mend' in quirk;
}
