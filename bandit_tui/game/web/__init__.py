"""One game on a web page. `model/` says what the page shows, and `page/` draws that in a browser."""
