"""Benchmark logs, recognised by their content."""

from domain.measurement import Measurement
from ingest.document import Document


def read_measurements(document: Document) -> tuple[Measurement, ...]:
    return ()
