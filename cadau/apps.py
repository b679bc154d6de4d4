from django.apps import AppConfig
from django.utils.translation import gettext

from cadau import i18n


class CadauConfig(AppConfig):
    name = "cadau"

    def ready(self) -> None:
        i18n.install(gettext)
