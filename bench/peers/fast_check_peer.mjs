// fast_check_peer.mjs plain|guided TABLE URL SEED
// tests a table's server with fast-check, and prints the length of the shrunk counterexample.
import { once } from 'node:events';
import { request } from 'node:http';
import * as fc from 'fast-check';

/** @typedef {{state: number}} Model */
/** @typedef {{path: string, steps: number}} Thing */

const [style, table, url, seed] = process.argv.slice(2);
/** @type {number[][]} By state, then event; negative where the event must be refused. */
const next = JSON.parse(table);

/**
 * node:http takes a fraction of the time that fetch does, and keeps its connection too.
 * @param {string} method
 * @param {string} path
 * @returns {Promise<{status: number, id?: number, state?: string}>}
 */
async function ask(method, path) {
  const [response] = await once(request(url + path, { method }).end(), 'response');
  const chunks = [];
  await once(response.on('data', (chunk) => chunks.push(chunk)), 'end');
  return { status: response.statusCode, ...JSON.parse(chunks.join('')) };
}

class Send {
  /** @param {number} event */
  constructor(event) {
    this.event = event;
  }

  /** @param {Model} model */
  isValid(model) {
    return next[model.state][this.event] >= 0;
  }

  check() {
    return true;
  }

  /**
   * @param {Model} model
   * @param {Thing} thing
   */
  async run(model, thing) {
    thing.steps += 1;
    const isValid = this.isValid(model);
    if (isValid) model.state = next[model.state][this.event];
    const { status, state = `s${model.state}` } = await ask('POST', `${thing.path}/e${this.event}`);
    const agrees = status === (isValid ? 200 : 409) && state === `s${model.state}`;
    if (!agrees) throw new Error('divergence', { cause: thing.steps });
  }
}

// Where its event is invalid, fast-check skips it at no cost in requests.
class SendIfValid extends Send {
  /** @param {Model} model */
  check(model) {
    return this.isValid(model);
  }
}

const { kinds, maxCommands } = {
  plain: { kinds: [Send], maxCommands: 50 },
  guided: { kinds: [Send, SendIfValid, SendIfValid, SendIfValid], maxCommands: 200 },
}[style];
const commands = kinds.flatMap((Kind) => next[0].map((_, event) => fc.constant(new Kind(event))));

const followsTable = fc.property(fc.commands(commands, { maxCommands, size: 'max' }), async (sequence) => {
  const { id } = await ask('POST', '/things');
  const real = { path: `/things/${id}`, steps: 0 };
  await fc.asyncModelRun(() => ({ model: { state: 0 }, real }), sequence).finally(() => ask('DELETE', real.path));
});

// The report's cause is the divergence of the shrunk sequence, and the cause of that is its length.
await fc.assert(followsTable, { seed: Number(seed), numRuns: 1_000_000 })
  .catch((report) => console.log(report.cause.cause));
