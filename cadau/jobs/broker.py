"""Celery, used as a doorbell: a message carries a job's id and may be lost or doubled without harm."""

import logging
import threading
from functools import cache
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

TASK = "cadau.run_job"
# Without Redis a message cannot leave the process, so it is only worth sending to a worker inside it.
has_own_worker = threading.Event()


@cache
def celery_app() -> Any:
    from celery import Celery

    app = Celery("cadau", broker=settings.REDIS_URL or "memory://", fixups=[], set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app


def wake(job_id: int) -> None:
    if not settings.REDIS_URL and not has_own_worker.is_set():
        return
    try:
        celery_app().send_task(TASK, args=[job_id])
    except Exception as error:
        logger.warning("The broker is unreachable (%s); job %d waits for the sweeper.", type(error).__name__, job_id)
