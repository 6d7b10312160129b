"""A bare aiohttp server that answers a POST with its body and a GET with nothing: the baseline for a host."""

import socket

from aiohttp import web


async def answer(request: web.Request) -> web.Response:
    if request.method == "GET":
        return web.Response(status=204)
    return web.Response(body=await request.read(), content_type="application/json")


if __name__ == "__main__":
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    listener = socket.create_server(("127.0.0.1", 0), backlog=socket.SOMAXCONN)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    web.run_app(app, sock=listener, backlog=socket.SOMAXCONN, access_log=None, print=None)
