"""What the system tests are written with."""

from .certificates import Authority
from .client import NETWORK_ERRORS, Reply, Wire, request_bytes
from .databases import SQL_ERRORS, fresh_database, scratch_server
from .faults import Disk, clock_moved
from .node import Node, Program
from .openapi import OPENAPI_FILE, OPERATIONS, REPOSITORY, check_reply
from .proxy import COMMIT, LOCK, STOCK_UPDATE, Proxy
from .service import Service
from .shop import ADMIN_TOKEN, BUYER_SECRET, item, sale_document, token_for
from .timing import (PATIENCE_SECONDS, eventually, from_now, in_background, is_waiting, seconds_of, together,
                     until_decided)

__all__ = [
    "ADMIN_TOKEN", "BUYER_SECRET", "COMMIT", "LOCK", "NETWORK_ERRORS", "OPENAPI_FILE", "OPERATIONS",
    "PATIENCE_SECONDS", "REPOSITORY", "SQL_ERRORS", "STOCK_UPDATE", "Authority", "Disk", "Node", "Program",
    "Proxy", "Reply", "Service", "Wire", "check_reply", "clock_moved", "eventually", "fresh_database",
    "from_now", "in_background", "is_waiting", "item", "request_bytes", "sale_document", "scratch_server",
    "seconds_of", "together", "token_for", "until_decided",
]
