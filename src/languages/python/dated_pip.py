"""Runs pip with these arguments. For an old commit, it first offers only the releases that existed in its time.

Only the newest pip can do that itself, and no old Python runs it. So pip is pointed at a copy of the index's pages
on loopback, without the later files. If the index gives no dates, pip sees it as it is.
The last line of the output says when today's releases were used after all.
"""

import html
import json
import os
import socketserver
import subprocess
import sys
import threading
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urljoin
from urllib.request import Request, urlopen

PIP = [sys.executable, "-I", "-m", "pip"] + sys.argv[1:]
OLD = timedelta(days=365)
PAGE_SECONDS = 60
undated = threading.Event()


def last_day():
    """The commit's day, or half a year after this Python came out, since earlier releases do not work on it."""
    try:
        seconds = subprocess.check_output(["git", "log", "-1", "--format=%ct"], stderr=subprocess.DEVNULL)
        made = date.fromtimestamp(int(seconds)) if int(seconds) > 0 else date.today()
        return max(made + timedelta(days=1), date(2012 + sys.version_info[1], 4, 1))
    except (OSError, OverflowError, ValueError, subprocess.CalledProcessError):
        return date.today()


def link(page, file):
    digest = file["hashes"].get("sha256")
    attributes = {
        "href": urljoin(page, file["url"]) + ("#sha256=" + digest if digest else ""),
        "data-requires-python": file.get("requires-python"),
        "data-yanked": file.get("yanked"),
    }
    written = " ".join('%s="%s"' % (name, html.escape(str(value))) for name, value in attributes.items() if value)
    return "<a %s>%s</a>" % (written, html.escape(file["filename"]))


def serve(index, day):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = index.rstrip("/") + self.path
            try:
                request = Request(page, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
                with urlopen(request, timeout=PAGE_SECONDS) as response:
                    page, files = response.geturl(), json.loads(response.read().decode())["files"]
                if files and not any(file.get("upload-time") for file in files):
                    undated.set()
                early = [file for file in files if (file.get("upload-time") or "")[:10] <= day.isoformat()]
                status, links = 200, [link(page, file) for file in early or files]
            except (KeyError, OSError, ValueError) as error:
                # A package that this index lacks may come from another, or from nowhere.
                if getattr(error, "code", None) != 404:
                    undated.set()
                status, links = 302, []
            self.send_response(status)
            self.send_header("Location", page)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(("<!DOCTYPE html>" + "\n".join(links)).encode())

        def log_message(self, *_):
            pass

    class Server(socketserver.ThreadingMixIn, HTTPServer):
        daemon_threads = True

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    # pip matches a port in `no_proxy` only after a name, and an operator's index may be on loopback too.
    return "localhost:%d" % server.server_port


day = last_day()
if date.today() - day <= OLD:
    os.execv(sys.executable, PIP)

from pip._internal.models.index import PyPI

address = serve(os.environ.get("PIP_INDEX_URL", PyPI.simple_url), day)
if subprocess.call(PIP, env=dict(os.environ, PIP_INDEX_URL="http://" + address, no_proxy=address)) != 0:
    print("The releases up to %s do not install, so today's are tried." % day, flush=True)
    if subprocess.call(PIP) != 0:
        sys.exit(1)
    print("Some Python packages of %s do not install, so today's were used." % day)
elif undated.is_set():
    print("Some Python packages of %s have no date in the index, so today's were used." % day)
