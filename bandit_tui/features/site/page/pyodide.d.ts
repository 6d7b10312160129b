// The little of Pyodide that the site uses.

export function loadPyodide(options: object): Promise<{
  runPython(code: string): any;
  unpackArchive(content: ArrayBuffer, format: string, options: { extractDir: string }): void;
}>;
