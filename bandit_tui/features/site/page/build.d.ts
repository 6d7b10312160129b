// What `tools/build_site.py` tells the service worker.

declare const BUILD: { folder: string; files: string[]; page: string };
