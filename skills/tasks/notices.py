from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from cadau.jobs.runner import Run
from cadau.workspaces.links import absolute_url
from cadau.workspaces.mail import mail
from cadau.workspaces.models.notice import Notice


def mail_notice(run: Run, notice_id: int) -> None:
    notice = Notice.objects.filter(pk=notice_id, is_read=False).first()
    if notice is None:
        return
    user, workspace = notice.membership.user, notice.membership.workspace
    with translation.override(user.preference.language if hasattr(user, "preference") else run.job.language):
        where = _("Open Review in the workspace %(name)s to see it, and any others that wait.") % {"name": workspace}
        link = [absolute_url(notice.path)] if settings.CADAU_PUBLIC_URL else []
        mail(user.email, str(notice), str(notice), where, *link)
