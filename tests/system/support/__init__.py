"""What the system tests are written with."""

from .buyer import Buyer, Order
from .captcha import PROVIDER_SECRET, Provider, solution
from .certificates import Authority
from .client import NETWORK_ERRORS, Port, Reply, Wire, request_bytes
from .databases import SQL_ERRORS, fresh_database, scratch_server
from .faults import Disk, clock_moved
from .node import Node, Program
from .openapi import OPENAPI_FILE, OPERATIONS, REPOSITORY, check_reply
from .pages import Page, Published, Watcher, directives
from .proxy import COMMIT, LOCK, STOCK_UPDATE, Proxy
from .service import Service
from .shop import ADMIN_TOKEN, BUYER_SECRET, Sale, item, sale_document, token_for
from .timing import (PATIENCE_SECONDS, eventually, from_now, in_background, is_waiting, seconds_of, together,
                     until_decided)

__all__ = [
    "ADMIN_TOKEN", "BUYER_SECRET", "COMMIT", "LOCK", "NETWORK_ERRORS", "OPENAPI_FILE", "OPERATIONS",
    "PATIENCE_SECONDS", "PROVIDER_SECRET", "REPOSITORY", "SQL_ERRORS", "STOCK_UPDATE", "Authority", "Buyer",
    "Disk", "Node", "Order", "Page", "Port", "Program", "Provider", "Proxy", "Published", "Reply", "Sale",
    "Service", "Watcher", "Wire", "check_reply", "clock_moved", "directives", "eventually", "fresh_database",
    "from_now", "in_background", "is_waiting", "item", "request_bytes", "sale_document", "scratch_server",
    "seconds_of", "solution", "together", "token_for", "until_decided",
]
