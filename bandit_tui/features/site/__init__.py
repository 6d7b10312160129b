"""The game as a folder of static files, whose models run in the browser under Pyodide."""
