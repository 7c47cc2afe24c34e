import asyncio
import socket
import ssl

import aiohttp
from aiohttp import web
from pylopdf_fonts_zh_cn import sans_path

from benchmarks.phones.phone import make_certificate
from water_wall_ros.venue.console.pages import page_routes
from water_wall_ros.venue.console.serving import serve


def test_browsers_that_leave_in_mid_font_put_nothing_in_the_log_and_the_next_gets_it_whole(tmp_path, caplog):
    certificate, key = make_certificate(tmp_path).values()
    context, trust = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context(cafile=certificate)
    context.load_cert_chain(certificate, key)
    application = web.Application()
    application.add_routes(page_routes({}))

    async def visit(listener):
        url = f"https://127.0.0.1:{listener.getsockname()[1]}/chinese.otf"
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust)) as session:
            for _ in range(10):
                response = await session.get(url)
                await response.content.readexactly(100_000)
                response.connection.transport.abort()
                response.close()
            async with session.head(url) as response:
                assert response.content_length == sans_path().stat().st_size
            async with session.get(url) as response:
                assert await response.read() == sans_path().read_bytes()

    async def host(listener):
        done, visitor = asyncio.Event(), asyncio.create_task(visit(listener))
        visitor.add_done_callback(lambda _: done.set())
        await serve(application, listener, lambda: context, done)
        visitor.result()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(host(listener))
    assert not caplog.text
