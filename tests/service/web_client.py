"""Asks a worker's web server."""

import re
from http.client import HTTPConnection

from prometheus_client.parser import text_string_to_metric_families


def web_address(worker):
    """`host:port`, or None until the worker has logged it."""
    found = re.search(r"metrics are at http://([\d.]+:\d+)", worker.log)
    return found and found[1]


def ask(address, path, body=None, headers=None, timeout=60):
    connection = HTTPConnection(address, timeout=timeout)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def metrics(address):
    """Each sample's value, by its name without the prefix and then its labels' values."""
    return {
        " ".join([sample.name.removeprefix("stream_norm_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(ask(address, "/metrics")[1])
        for sample in family.samples
    }
