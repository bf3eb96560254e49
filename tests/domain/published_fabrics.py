"""NVIDIA's DGX SuperPOD tables: servers, rails, planes, switch, link speed, then leaf, spine and core switches.

H100: reference architecture RA-11333-001 V11, tables 3 and 4. The others: docs.nvidia.com/dgx-superpod, the reference
architectures for B200, B300 and B300 with XDR. GB300 is second-hand, from table 3 of its reference architecture.
"""

import pytest


def _table(name, rails, planes, switch, speed, rows):
    return [
        pytest.param(nodes, rails, planes, switch, speed, leaves, spines, cores, id=f"{name}-{nodes}-servers")
        for nodes, leaves, spines, cores in rows
    ]


FIELDS = ("nodes", "rails", "planes", "switch", "speed", "leaves", "spines", "cores")
_TWO_TIERS = [(31, 8, 4, 0), (63, 16, 8, 0), (64, 16, 8, 0), (95, 24, 16, 0), (127, 32, 16, 0), (128, 32, 16, 0)]
_LARGE = [(256, 64, 32, 0), (512, 128, 128, 64), (1024, 256, 256, 128), (2048, 512, 512, 256)]
_DUAL_PLANE = [(64, 16, 8, 0), (128, 32, 16, 0), (256, 64, 32, 0), (512, 128, 64, 0), (1024, 256, 128, 0)]
_XDR = [(72, 8, 4, 0), (144, 16, 8, 0), (288, 32, 18, 0), (576, 64, 36, 0), (1296, 144, 72, 0)]
DESIGNS = [
    *_table("h100-and-b200", 8, 1, "QM9700", 400, _TWO_TIERS + _LARGE),
    *_table("b300-ethernet", 8, 2, "SN5600", 400, _DUAL_PLANE),
    *_table("b300-xdr", 8, 1, "Q3400", 800, _XDR),
    *_table("gb300", 4, 1, "Q3400", 800, [(576, 32, 18, 0), (1152, 64, 36, 0), (2304, 128, 72, 0)]),
]
