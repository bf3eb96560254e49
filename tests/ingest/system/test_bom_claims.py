"""BOMs in many vendors' styles. A value of None means that the fact must be absent."""

import pytest

from domain.catalogue import built_in
from ingest.system import bom_claims
from tests.ingest.parts.boms import classified, values

STYLES = {
    "DGX with built-in adapters": (
        """
        31 | DGXH-G640F+P2CMI36 | NVIDIA DGX H100 System, 8x 80GB, Full, Standard Support, 3 Years
        31 | 718-DG7018+P2CMI36 | DGX H100 Comprehensive Media Retention, 3 Years
        # Compute InfiniBand fabric
        12 | 920-9B210-00FN-0M0 | NVIDIA Quantum QM9700 switch (8 leaf + 4 spine)
        508 | 980-9I570-00N030 | NDR fibre cables, 400 Gb/s, 30 m
        384 | 980-9I510-00NS00 | Switch 2x400G OSFP finned-top multimode transceivers
        124 | 980-9I51A-00NS00 | System 2x400G OSFP flat-top multimode transceivers
        # Storage InfiniBand fabric
        4 | 920-9B210-00FN-0M0 | NVIDIA Quantum QM9700 switch
        # In-band management
        2 | 920-9N302-00F7-0C2 | NVIDIA SN4600C switch with Cumulus Linux
        """,
        "gpu_model=H100 gpu_count=248 node_count=31 gpus_per_node=8 gpu_memory_gb=80 node_max_kw=10.2 node_rack_units=8 "
        "cooling=air technology=infiniband ports_per_node=8 port_gbit_s=400 switch_count=12 leaf_count=8 spine_count=4 "
        "separate_storage_network=True switch_ports=64",
    ),
    "components as prose with bracketed counts": (
        """
        6 | | Vortex 4U Deep Learning Server for up to 8 GPUs
        > 4U rackmount chassis, supports up to 8 double-width GPUs
        > (2) AMD EPYC 9554 64-core processors
        > (24) 64GB DDR5 4800 MHz ECC registered memory
        > (4) NVIDIA H100 NVL PCI-E 94GB passive GPU (400W TDP)
        > (2) 7.68TB U.2 NVMe SSD
        > (2) NVIDIA ConnectX-7 single-port 400Gb NDR InfiniBand adapter
        > Four 2700W redundant (2+2) power supplies
        > Additional GPUs can be added later
        1 | | NDR InfiniBand Netwrok
        > (1) NVIDIA MQM9700-NS2F 64-port NDR switch
        > (6) NDR copper splitter cable, 800G to 2x 400G, 3 m
        24 | | Academic discount on NVIDIA H100 NVL | rebate
        """,
        "gpu_count=24 node_count=6 gpus_per_node=4 gpu_memory_gb=94 gpu_form=pcie host_memory_gb=1536 local_nvme_tb=15.36 "
        "psu_count=4 psu_needed=2 psu_kw=2.7 node_rack_units=4 switch_count=1 leaf_count=1 spine_count=None "
        "ports_per_node=2 port_gbit_s=400 technology=infiniband node_max_kw=None",
    ),
    "one labelled line for each GPU": (
        """
        2 | | Configurator
        > CPU: 2 x Intel Xeon Gold 6548Y+
        > RAM: 1024GB (16 x 64GB DDR5-5600 ECC RDIMMs)
        > NOTE: This system requires at least two GPU selections
        > GPU - 1: NVIDIA L40S, 48GB GDDR6, 350W
        > GPU - 2: NVIDIA L40S, 48GB GDDR6, 350W
        > GPU - 3: NVIDIA L40S, 48GB GDDR6, 350W
        > GPU - 4: No Item Selected
        6 | | Education promotion, NVIDIA L40S | rebate
        """,
        "gpu_model=L40S gpu_count=6 node_count=2 gpus_per_node=3 host_memory_gb=1024",
    ),
    "counts in words": (
        """
        5 | | Summit AI System
        > Eight NVIDIA B200 SXM GPUs on an HGX baseboard, 180GB each
        > Two Intel Xeon 8570 processors
        > Eight ConnectX-7 400Gb/s InfiniBand adapters
        > Liquid-cooled 4U chassis
        """,
        "gpu_model=B200 gpu_count=40 gpus_per_node=8 ports_per_node=8 port_gbit_s=400 cooling=direct-liquid node_rack_units=4",
    ),
    "flat HPE rows with factory-integration twins": (
        """
        4 | P76706-B21 | HPE DL380A GEN12 8DW CTO SVR
        4 | P76706-B21  ABA | HPE DL380A GEN12 8DW CTO SVR | free
        8 | P74571-B21 | INT XEON 6767P CPU FOR HPE
        128 | P69728-B21 | HPE 64GB 2RX4 PC5-6400B-R SMART KIT
        32 | S3U30C | NVIDIA H200 NVL 141GB PCIE ACCELERATOR
        32 | S3U30C  0D1 | FACTORY INTEGRATED | free
        16 | P45641-H24 | HPE IB NDR/EN 400G 1P OSFP ADPTR
        4 | P10115-B21 | BCM 57414 10/25GBE 2P SFP28 OCP3 ADPTR
        2 | P52499-B21 | HPE DL360 GEN11 8SFF CTO SVR
        4 | P67092-B21 | INT XEON-S 4514Y CPU FOR HPE
        1 | P45692-B21 | HPE IB NDR 64P OSFP MNG PWR AIRFLOW SW
        32 | HU4A6A5  R2M | HPE NVIDIA H200 NVL SUPP
        """,
        "gpu_count=32 node_count=4 gpus_per_node=8 ports_per_node=4 port_gbit_s=400 switch_count=1 technology=infiniband "
        "host_memory_gb=2048",
    ),
    "Supermicro part numbers, per system": (
        """
        12 | SYS-821GE-TNHR | X13 8U 8GPU System for NVIDIA HGX H100/H200
          2 | P4X-EMR8570-SRN6D | EMR 8570 2P 56C 2.1G 350W
          32 | MEM-DR564L-CL01-ER56 | 64GB DDR5-5600 2RX4 LP ECC RDIMM
          1 | GPU-NVHGX-H200-8141 | NVIDIA HGX H200 8 GPU 141GB Baseboard
          8 | AOC-CX766003N-SQ0 | Nvidia CX7 PCIe 1-port IB NDR 400G OSFP
          1 | AOC-CX7AH0078-DTZ | Nvidia CX7 2-port 200G QSFP112
          1 | EWCSC | 0% 3 YRS LABOR, 3 YRS PARTS, 1 YR CRS UNDER LIMITED WRNTY
        """,
        "gpu_model=H200 gpu_count=96 node_count=12 gpu_memory_gb=141 ports_per_node=8 port_gbit_s=400 host_memory_gb=2048",
    ),
    "GPUs of a baseboard counted one by one": (
        """
        4 | | 8U GPU server barebone
        4 | | HGX B200 baseboard
        32 | | NVIDIA B200 SXM 180GB GPU (on baseboard) | free
        """,
        "gpu_count=32 gpus_per_node=8",
    ),
    "training and serving servers": (
        """
        2 | | Inference node 2U, 4 x NVIDIA L40S 48GB, 2 x 100GbE
        6 | | Training node 8U, 8 x NVIDIA H200 SXM 141GB, 8 x 400Gb/s NDR, 2 x 200GbE
        """,
        "gpu_model=H200 gpu_count=56 node_count=8 gpus_per_node=8 gpu_memory_gb=141 node_rack_units=8 ports_per_node=8 "
        "port_gbit_s=400",
    ),
    "spare servers within a row": (
        """
        17 | | GPU server 8 x B200 SXM (16 production + 1 cold spare)
        136 | | ConnectX-7 400G adapter
        2 | | Spare B200 GPU baseboard
        """,
        "gpu_count=128 node_count=16 spare_nodes=1 ports_per_node=8",
    ),
    "a spare server in a row of its own with shared GPU rows": (
        """
        8 | | 4U GPU server chassis, dual EPYC
        1 | | 4U GPU server chassis, dual EPYC (cold spare)
        36 | | NVIDIA H200 NVL 141GB
        """,
        "gpu_count=32 node_count=8 gpus_per_node=4",
    ),
    "options and alternatives": (
        """
        4 | | GPU server with 8 x H200 SXM
        4 | | GPU server with 8 x B200 SXM | optional
        2 | | Option: further GPU server with 8 x H200 SXM
        """,
        "gpu_model=H200 gpu_count=32 node_count=4",
    ),
    "NVL72 racks without a row for trays": (
        """
        2 | | NVIDIA GB200 NVL72 rack-scale system (18 compute trays, 9 NVLink switch trays), liquid cooled
        4 | | QM9700 leaf switch
        3 | | QM9700 spine switch
        """,
        "gpu_model=GB200 gpu_count=144 node_count=36 gpus_per_node=4 gpu_form=rack cooling=direct-liquid node_max_kw=None "
        "node_rack_units=None ports_per_node=4 switch_count=7",
    ),
    "NVL72 trays under a rack": (
        """
        3 | | Integrated rack IR7000 for GB300 NVL72
          54 | | PowerEdge XE9712 compute tray, 2 Grace CPU, 4 GB300 GPU
          27 | | NVLink switch tray
          6 | | SN2201 management switch
        """,
        "gpu_count=216 node_count=54 gpus_per_node=4",
    ),
    "German": (
        """
        # Los 1: Rechenknoten
        6 | | GPU-Server 8 HE, wassergekühlt, mit 8x NVIDIA B200 180 GB, 2.304 GB RAM
        48 | | Netzwerkadapter ConnectX-7, 1 Port, 400 Gbit/s
        # Hochgeschwindigkeitsnetz
        2 | | InfiniBand-Switch NDR 64 Ports (Leaf)
        1 | | InfiniBand-Switch NDR 64 Ports (Spine)
        48 | | Kupferkabel NDR 400G, Server zu Leaf
        48 | | Kupferkabel NDR 400G, Leaf zu Spine
        # Verwaltung
        1 | | Switch 48x 1 GbE
        2 | | Verwaltungsserver 1 HE
        """,
        "gpu_count=48 node_rack_units=8 cooling=direct-liquid host_memory_gb=2304 ports_per_node=8 port_gbit_s=400 "
        "switch_count=3 leaf_count=2 spine_count=1 uplink_count=48 uplinks_per_leaf=24 control_nodes=2 "
        "management_network=True switch_ports=64",
    ),
    "Ethernet with front-end leaves and spines": (
        """
        16 | | AMD MI325X 8-GPU server, 8U
        128 | | Broadcom 400GbE single port RoCE NIC
        16 | | Broadcom dual port 100GbE NIC
        4 | | Dell Z9864F-ON back-end leaf
        2 | | Dell Z9864F-ON back-end spine
        2 | | Dell S5232F-ON front-end leaf
        2 | | Dell S5232F-ON front-end spine
        2 | | Dell Z9432F-ON storage leaf
        1 | | Dell N3248TE-ON iDRAC switch
        """,
        "gpu_model=MI325X gpu_count=128 gpu_memory_gb=256 technology=roce switch_count=6 leaf_count=4 spine_count=2 "
        "ports_per_node=8 separate_storage_network=True",
    ),
    "an Ethernet switch beside an unlabelled InfiniBand fabric": (
        """
        8 | | HGX H100 8-GPU server
        2 | | SN5600 800GbE leaf switch
        3 | | QM9790 switch
        """,
        "switch_count=3 technology=infiniband leaf_count=None spine_count=None",
    ),
    "a fabric priced as one lot": (
        """
        4 | | GPU server with 8 x H200
        1 | | Complete InfiniBand NDR fabric including switches, optics and cables
        2 | | 100GbE switch
        """,
        "switch_count=None leaf_count=None technology=infiniband",
    ),
    "a lot that counts its switches": (
        """
        16 | | GPU server with 8 x H200
        1 | | InfiniBand fabric bundle: 4 x QM9790 leaf switches, 2 x QM9700 spine switches, cables
        """,
        "switch_count=6 leaf_count=4 spine_count=2",
    ),
    "a cluster priced as one row": (
        """
        1 | | Turnkey AI cluster
          8 | | GPU server 6U, 8 x H200 SXM
          64 | | ConnectX-7 NDR 400G adapter
          1 | | QM9700 switch
          2 | | Head node
        """,
        "gpu_count=64 node_count=8 ports_per_node=8 switch_count=1 control_nodes=2",
    ),
    "a cluster in one description": (
        """
        1 | | AI pod comprising 4 x GPU servers each with 8 x H200 SXM, 1 x QM9700 switch and 2 x head nodes
        """,
        "gpu_count=32 node_count=4 switch_count=1",
    ),
    "Indian tender wording": (
        """
        4 | | Supply & Installation of GPU Server having 8 Nos. NVIDIA H200 141GB SXM GPUs & 8 Nos. 400G NDR ports
        2 | | Supply & Installation of 64 port NDR IB Switch
        1 | | Comprehensive AMC of GPU servers
        """,
        "gpu_count=32 gpu_memory_gb=141 ports_per_node=8 port_gbit_s=400 switch_count=2",
    ),
    "a server whose GPUs are only its capacity": (
        "4 | | 4U server for up to 8 GPUs (GPUs not included)",
        "gpu_count=None gpus_per_node=None",
    ),
    "a GPU family without its form": ("4 | | GPU server with 4 x H100", "gpu_count=16 gpu_memory_gb=None gpu_form=None"),
    "memory given for the whole server": ("2 | | DGX B200 with 1,440GB GPU memory", "gpu_count=16 gpu_memory_gb=180"),
    "GPU cards with no server": ("10 | | NVIDIA L40S 48GB", "gpu_count=10 node_count=None gpus_per_node=None"),
    "Gaudi's number is not a count": ("2 | | Server with Intel Gaudi 3 accelerators x8", "gpu_count=16"),
    "a card with two ports of which one is cabled": (
        """
        4 | | GPU server 8 x H200 SXM
        32 | | ConnectX-7 dual-port 200GbE adapter, GPU fabric
        1 | | SN4600 64 x 200GbE switch, GPU fabric
        32 | | 200G DAC 3 m, server to switch
        """,
        "ports_per_node=8 port_gbit_s=200",
    ),
    "a lone DPU is not the compute fabric": (
        """
        8 | | GPU server, HGX B300 8-GPU
        8 | | BlueField-3 B3240 dual-port 400G DPU
        1 | | Q3400-RA switch
        """,
        "ports_per_node=None port_gbit_s=None",
    ),
    "one network for compute and storage": (
        """
        4 | | GPU server 8 x H200 SXM
        1 | | SN5600 switch, converged compute and storage fabric
        """,
        "switch_count=1 separate_storage_network=False",
    ),
    "three tiers": (
        """
        512 | | DGX B200
        128 | | QM9700 leaf
        128 | | QM9700 spine
        64 | | QM9700 core
        """,
        "gpu_count=4096 switch_count=320 leaf_count=128 spine_count=128 core_count=64",
    ),
    "servers listed rack by rack": (
        """
        # Rack 1
        2 | X1 | GPU server 8 x H200 SXM
        1 | | QM9700 leaf switch
        # Rack 2
        3 | X1 | GPU server 8 x H200 SXM
        1 | | QM9700 leaf switch
        40 | | ConnectX-7 400G HCA
        """,
        "gpu_count=40 node_count=5 leaf_count=2 ports_per_node=8",
    ),
    "CPU nodes are not GPU servers": (
        """
        4 | | GPU compute node, 4 x H100 SXM 80GB
        20 | | CPU compute node, 2 x EPYC 9654, 768GB
        1 | | Visualisation / login node with 1 x L4
        """,
        "gpu_count=16 node_count=4",
    ),
    "required rear doors": (
        """
        4 | | Air-cooled GPU server 8 x B200
        2 | | Rear-door heat exchanger (required)
        """,
        "cooling=rear-door",
    ),
    "an 800G card run as two links": (
        """
        8 | | HGX B300 8-GPU server with 8 x ConnectX-8
        4 | | SN5610 Spectrum-X leaf
        64 | | Twin-port OSFP 2x400G transceiver, flat top, server side
        """,
        "ports_per_node=16 port_gbit_s=400 technology=roce",
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_facts_of_a_bom(style):
    rows, expected = STYLES[style]
    found = values(rows)
    wanted = dict(pair.split("=") for pair in expected.split())
    assert {key: str(found.get(key)) for key in wanted} == wanted


@pytest.mark.parametrize("style", STYLES)
def test_every_claim_has_a_source_and_its_working(style):
    claims = bom_claims(classified(STYLES[style][0]), built_in())
    assert all(claim.origin == "bom" and claim.source and claim.source.text and claim.note for claim in claims)
    assert len({claim.key for claim in claims}) == len(claims)


def test_a_quote_with_no_gpus_gives_no_compute_facts():
    found = values("2 | | Database server 2U\n2 | | 48-port 10GbE switch\n4 | | 10G DAC")
    assert not {"gpu_count", "node_count", "switch_count", "technology"} & found.keys()
