export default function createPyodideModule(): unknown;
