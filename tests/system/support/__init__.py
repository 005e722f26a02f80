"""What the system tests are written with."""

from .client import NETWORK_ERRORS, Reply, Wire, request_bytes
from .faults import Disk, clock_moved
from .node import Node, Program
from .openapi import OPENAPI_FILE, OPERATIONS, REPOSITORY, check_reply
from .service import Service
from .shop import ADMIN_TOKEN, BUYER_SECRET, item, sale_document, token_for
from .timing import PATIENCE_SECONDS, eventually, from_now, in_background, is_waiting, seconds_of, together

__all__ = [
    "ADMIN_TOKEN", "BUYER_SECRET", "NETWORK_ERRORS", "OPENAPI_FILE", "OPERATIONS", "PATIENCE_SECONDS",
    "REPOSITORY", "Disk", "Node", "Program", "Reply", "Service", "Wire", "check_reply", "clock_moved",
    "eventually", "from_now", "in_background", "is_waiting", "item", "request_bytes", "sale_document",
    "seconds_of", "together", "token_for",
]
