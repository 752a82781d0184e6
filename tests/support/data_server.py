"""A loopback server that answers as OpenML's REST API v1 and UCI's file archive do."""

import gzip
import hashlib
import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import arff
import pandas as pd

NAMESPACE = 'xmlns:oml="http://openml.org/openml"'


class DataServer(ThreadingHTTPServer):
    """`replies` maps a path to bytes, a function of the handler, or a list to play in turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = {}
        self.requests = Counter()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def add_openml(self, data_id, table, target, **more):
        """Publish a table, and return the path of its ARFF file."""
        content = as_arff(table).encode()
        path = f"/data/v1/download/{data_id}/set.arff"
        entries = {
            "id": data_id,
            "name": f"set-{data_id}",
            "version": 1,
            "format": "ARFF",
            "licence": "Public",
            "url": self.url + path,
            "parquet_url": f"{self.url}/datasets/0000/{data_id:04}/dataset_{data_id}.pq",
            "default_target_attribute": target,
            "md5_checksum": hashlib.md5(content).hexdigest(),
            **more,
        }
        body = "".join(
            f"<oml:{key}>{escape(str(value))}</oml:{key}>"
            for key, values in entries.items()
            for value in (values if isinstance(values, list) else [values])
        )
        self.replies[f"/api/v1/xml/data/{data_id}"] = (
            f"<oml:data_set_description {NAMESPACE}>{body}</oml:data_set_description>".encode()
        )
        self.replies[path] = content
        return path

    def add_uci(self, path, content):
        path = f"/ml/machine-learning-databases/{path}"
        self.replies[path] = content.encode() if isinstance(content, str) else content
        return path


def as_arff(table):
    attributes = [
        (name, "NUMERIC" if pd.api.types.is_numeric_dtype(each) else sorted(set(each.dropna())))
        for name, each in table.items()
    ]
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return arff.dumps({"relation": "set", "attributes": attributes, "data": rows})


def status(code, body=b"<html>Something went wrong<br></html>"):
    return lambda handler: handler.answer(code, body)


def openml_error(code, message):
    body = f"<oml:code>{code}</oml:code><oml:message>{message}</oml:message>"
    return status(412, f"<oml:error {NAMESPACE}>{body}</oml:error>".encode())


def cut_short(content, then_wait=False):
    def reply(handler):
        handler.send_response(200)
        handler.send_header("Content-Length", str(len(content)))
        handler.end_headers()
        handler.wfile.write(content[: len(content) // 2])
        if then_wait:
            silence(handler)

    return reply


def without_length(content):
    def reply(handler):
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(content)

    return reply


def silence(handler):
    handler.server.closing.wait()


def hang_up(handler):
    handler.close_connection = True


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests[self.path] += 1
        absent = openml_error(111, "Unknown dataset") if "/api/" in self.path else status(404)
        reply = self.server.replies.get(self.path, absent)
        if isinstance(reply, list):
            reply = reply.pop(0)
        with suppress(ConnectionError):  # the client may have given up
            reply(self) if callable(reply) else self.answer(200, reply)

    def answer(self, code, body):
        body = gzip.compress(body, 1)
        self.send_response(code)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
