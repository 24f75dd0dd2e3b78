// @ts-check
// An exec driver: lets misstep fuzz the lock of a WritableStream, inside this process.
import { createInterface } from 'node:readline';

/** @typedef {{ stream: WritableStream, writer: WritableStreamDefaultWriter }} Subject */

/** @type {Map<number, Subject>} One for each session, and so for each sequence. */
const subjects = new Map();

/** @type {Record<string, (subject: Subject) => unknown>} Each throws where the stream refuses. */
const events = {
  lock: (subject) => (subject.writer = subject.stream.getWriter()),
  write: (subject) => subject.writer.write('chunk'),
  release: (subject) => subject.writer.releaseLock(),
};

/** @type {(session: number, send: string) => Promise<{ status: number, json?: object }>} */
async function answer(session, send) {
  if (send === 'new') {
    const stream = new WritableStream();
    subjects.set(session, { stream, writer: stream.getWriter() });
    return { status: 201 };
  }
  const subject = subjects.get(session);
  if (!subject) return { status: 404 };
  if (send === 'forget') {
    subjects.delete(session);
    return { status: 204 };
  }
  try {
    await events[send](subject);
    return { status: 200, json: { locked: subject.stream.locked } };
  } catch {
    return { status: 409 };
  }
}

// Answers may leave in any order, so nothing waits for the one before.
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, session, send } = JSON.parse(line);
  console.log(JSON.stringify({ id, ...(await answer(session, send)) }));
});
