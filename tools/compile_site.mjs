// Runs compile_site.py under the site's own Pyodide. Usage: node compile_site.mjs WORK_FOLDER

/* global process */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const work = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(work, "package", "pyodide.mjs")).href);
const python = await loadPyodide();
python.mountNodeFS("/work", work);
try {
  python.runPython(readFileSync(new URL("compile_site.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message); // Node would bury it under a line of Pyodide's minified code
  process.exit(1);
}
