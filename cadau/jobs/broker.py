"""Celery, used as a doorbell: a message only says that there is work, so it may be lost or doubled without harm."""

import logging
import threading
from functools import cache
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

TASK = "cadau.work"
# Without Redis a message cannot leave the process, so it is only worth sending to a worker inside it.
has_own_worker = threading.Event()
_wanted = threading.Event()


@cache
def celery_app() -> Any:
    from celery import Celery

    app = Celery("cadau", broker=settings.REDIS_URL or "memory://localhost", fixups=[], set_as_current=False)
    app.conf.update(
        task_default_queue="cadau",
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 5} if settings.REDIS_URL else {"polling_interval": 0.05},
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app


def wake() -> None:
    """Tell a worker that there is work. The message leaves from another thread, so no request waits on the broker."""
    if settings.REDIS_URL or has_own_worker.is_set():
        _start_ringing()
        _wanted.set()


@cache
def _start_ringing() -> None:
    threading.Thread(target=_ring, name="doorbell", daemon=True).start()


def _ring() -> None:
    while _wanted.wait():
        _wanted.clear()
        try:
            celery_app().send_task(TASK)
        except Exception as error:
            logger.warning("Redis cannot be reached (%s). Workers find new jobs by polling.", type(error).__name__)
