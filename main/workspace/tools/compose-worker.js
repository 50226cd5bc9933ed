// Runs one script in QuickJS, on a thread of its own. Its only way out is a message to the engine.
import { parentPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';

const PAGE_BYTES = 65_536;
const { code, uses, memoryBytes, maxCalls } = workerData;

// This build of QuickJS does not count its allocations truly, so the limit is the size of its whole memory.
const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: memoryBytes / PAGE_BYTES });
const quickjs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
const vm = quickjs.newContext();
vm.runtime.setMaxStackSize(512 * 1024);

const PRELUDE = `(post, uses, code) => {
  const waiting = new Map();
  let calls = 0;
  const call = (tool) => (input = {}) => new Promise((resolve, reject) => {
    post(JSON.stringify({ id: ++calls, tool, input }));
    waiting.set(calls, { resolve, reject });
  });
  const tools = Object.fromEntries(uses.split(' ').map((tool) => [tool, call(tool)]));
  const run = async () => {
    const value = await new (async () => {}).constructor('tools', code)(tools);
    post(JSON.stringify({ value: typeof value === 'string' ? value : JSON.stringify(value) }));
  };
  run().catch((error) => post(JSON.stringify({ error: String(error ?? 'out of memory') })));
  return (id, ok, text) => ok ? waiting.get(id).resolve(text) : waiting.get(id).reject(new Error(text));
}`;

let [posted, answered] = [0, 0];
const post = vm.newFunction('post', (message) => {
  // One more than the limit reaches the engine, which ends the script. An endless loop must not flood it.
  if (++posted <= maxCalls + 1) parentPort.postMessage(vm.getString(message));
});
const prelude = vm.unwrapResult(vm.evalCode(PRELUDE));
const answer = vm.unwrapResult(
  vm.callFunction(prelude, vm.undefined, post, vm.newString(uses.join(' ')), vm.newString(code)),
);

function proceed() {
  vm.unwrapResult(vm.runtime.executePendingJobs());
  if (posted === answered)
    parentPort.postMessage(JSON.stringify({ error: 'It waits for a promise that nothing will settle' }));
}

parentPort.on('message', ({ id, ok, text }) => {
  answered++;
  const handle = vm.newString(text);
  vm.unwrapResult(vm.callFunction(answer, vm.undefined, vm.newNumber(id), ok ? vm.true : vm.false, handle));
  handle.dispose();
  proceed();
});
proceed();
