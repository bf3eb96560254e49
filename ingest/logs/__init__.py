"""Benchmark logs, recognised by their content. Each tool's module lists the metrics that it gives."""

from ingest.logs.reader import read_measurements

__all__ = ["read_measurements"]
