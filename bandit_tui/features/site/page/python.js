// Starts Pyodide, and gives it the game's packages. `tools/build_site.py` makes the files that are named here.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const here = new URL(".", import.meta.url).href;
const plainFetch = fetch;

/** @param {string} name */
async function fetchFile(name) {
  const response = await plainFetch(here + name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

export async function startPython() {
  const packages = fetchFile("packages.zip").then((response) => response.arrayBuffer());
  // Many a web space neither compresses WebAssembly nor knows its type, so the site holds it compressed already.
  const packed = await fetchFile("pyodide.wasm.bin");
  const unpacked = packed.body?.pipeThrough(new DecompressionStream("gzip"));
  const wasm = new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
  globalThis.fetch = async (file, options) => (String(file).endsWith(".wasm") ? wasm : plainFetch(file, options));
  const lockFileContents = fetchFile("pyodide-lock.json").then((response) => response.text());
  const python = await loadPyodide({ indexURL: here, packageBaseUrl: here, createPyodideModule, lockFileContents });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(await packages, "zip", { extractDir });
  return python;
}
