"""A feature is one module in its app's `models`, `pages`, `api`, `admin` or `tasks` package; these find them."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any


def import_submodules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{module.name}") for module in found]


def routes(*packages: str, name: str = "urlpatterns") -> list[Any]:
    """The URL patterns that the packages' modules list under `name`."""
    modules = [module for package in packages for module in import_submodules(package)]
    return [route for module in modules for route in getattr(module, name, [])]
